// What the bindings of every kind of fiber share. `plan` is the list that R's driver hands to a
// problem's methods; R/fiber-problem.R describes them.
#pragma once

#include <Rcpp/Lightest>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bindings/session.h"
#include "fiber/round.h"
#include "fiber/tally.h"

namespace exactmarkov::fiber {

// Throws InputError, naming `what`, unless `holds`. Every length and index from R is checked.
void require(bool holds, const char* what);

// A field that is one whole number from `least` to `most`.
std::uint64_t read_whole(const Rcpp::List& list, const char* name, double least = 0,
                         double most = 0x1p53);

// A field of R's indices from 1 to `count`, as indices from 0.
std::vector<int> read_places(const Rcpp::List& list, const char* name, std::size_t count);

// The codes of the built-in statistics to compute, in order. There may be none.
std::vector<std::string> read_statistics(const Rcpp::List& plan);

std::vector<Tie> read_ties(const Rcpp::List& plan);
CensusPlan read_census_plan(const Rcpp::List& plan);
Rcpp::List wrap_tails(const std::vector<Tails>& tails);
Rcpp::List wrap_census(const CensusResult& census);

// The value of problem_advance(). `make_chain` must not touch R, and must check its point.
Rcpp::List advance_chains(const ChainFactory& make_chain, const Rcpp::List& plan,
                          const Rcpp::List& session);

// The same, for chains with steps or statistics so slow that they check for cancellation
// themselves.
using WatchedFactory = std::function<std::unique_ptr<Chain>(const Point&, const Monitor&)>;
Rcpp::List advance_chains(const WatchedFactory& make_chain, const Rcpp::List& plan,
                          const Rcpp::List& session);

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
