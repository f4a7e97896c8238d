// What the bindings of every kind of fiber share. `plan` is the list that R's driver hands to a
// problem's methods; R/fiber-problem.R describes them.
#pragma once

#include <Rcpp/Lightest>
#include <string>
#include <vector>

#include "fiber/round.h"
#include "fiber/tally.h"
#include "r_session.h"

namespace exactmarkov::fiber {

// The names of the built-in statistics to compute, in order. There may be none.
std::vector<std::string> read_statistics(const Rcpp::List& plan);

RoundPlan read_round_plan(const Rcpp::List& plan);
CensusPlan read_census_plan(const Rcpp::List& plan);
Rcpp::List wrap_round(const std::vector<LegResult>& legs, std::size_t width);
Rcpp::List wrap_census(const CensusResult& census);

// The value of problem_advance(). `make_chain` must not touch R.
inline Rcpp::List advance_chains(const ChainFactory& make_chain, const Rcpp::List& plan,
                                 const Rcpp::List& session) {
  const RoundPlan round = read_round_plan(plan);
  const auto job = [&](const Workers& workers) { return run_round(make_chain, round, workers); };
  return wrap_round(run_watched(session, job), round.ties.size());
}

// The value of problem_enumerate(). `enumerate(Census&, Monitor&)` adds every point of the fiber,
// stops early when the census says so, and must not touch R.
template <class Enumerate>
Rcpp::List take_census(Enumerate enumerate, const Rcpp::List& plan, const Rcpp::List& session) {
  Census census(read_census_plan(plan));
  return wrap_census(run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Enumerating the fiber", 0);
    enumerate(census, workers.monitor);
    return census.finish();
  }));
}

}  // namespace exactmarkov::fiber
