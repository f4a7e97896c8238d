// The bindings that count and bound fibers.
#include "bindings/fiber/count.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "bindings/fiber/table.h"
#include "fiber/count/bounds.h"
#include "fiber/count/estimate.h"
#include "fiber/count/exact.h"

namespace fiber = exactmarkov::fiber;
namespace count = exactmarkov::fiber::count;
using exactmarkov::Workers;

namespace {

fiber::Fiber read_equations(const Rcpp::List& equations) {
  fiber::Fiber whole = fiber::read_fiber(equations, equations["design"]);
  for (std::size_t cell = 0; cell < whole.observed.size(); ++cell) {
    fiber::require(whole.design[cell].size() > 0, "design");
  }
  return whole;
}

std::optional<count::Draw> prepare_draws(const fiber::Fiber& whole, const Rcpp::List& limits,
                                         const Rcpp::List& session) {
  const double work = limits["work"];
  const double bytes = limits["bytes"];
  return exactmarkov::run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Counting the fiber", 0);
    exactmarkov::Budget budget(exactmarkov::Limits::of_work(work, bytes), workers.monitor);
    return count::uniform_draws(whole, budget);
  });
}

Rcpp::List wrap_size(count::Size size) {
  for (int& cell : size.open) ++cell;
  return Rcpp::List::create(Rcpp::Named("value") = size.value, Rcpp::Named("log") = size.log,
                            Rcpp::Named("digits") = size.digits, Rcpp::Named("open") = size.open);
}

}  // namespace

count::Draw fiber::read_counted_draws(const Rcpp::List& sampler, std::size_t cells,
                                      const Rcpp::List& session) {
  const Fiber whole = read_equations(sampler["equations"]);
  require(whole.observed.size() == cells, "sampler");
  std::optional<count::Draw> draw = prepare_draws(whole, sampler["limits"], session);
  if (!draw) throw InputError("The fiber is too large for independent draws.");
  return std::move(*draw);
}

// [[Rcpp::export(rng = false)]]
bool cpp_count_can_draw(const Rcpp::List& equations, const Rcpp::List& limits,
                        const Rcpp::List& session) {
  return prepare_draws(read_equations(equations), limits, session).has_value();
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_exact(const Rcpp::List& equations, double work, double bytes,
                           const Rcpp::List& session) {
  const fiber::Fiber whole = read_equations(equations);
  return wrap_size(exactmarkov::run_watched(session, [&](const Workers& workers) {
    exactmarkov::Budget budget(exactmarkov::Limits::of_work(work, bytes), workers.monitor);
    return count::exact_size(whole, budget, workers.threads);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_binomials(const std::vector<int>& n, const std::vector<int>& k,
                               const Rcpp::List& session) {
  const auto fits = [](int chosen, int places) { return chosen >= 0 && chosen <= places; };
  fiber::require(std::equal(k.begin(), k.end(), n.begin(), n.end(), fits), "list of strata");
  return wrap_size(exactmarkov::run_watched(session, [&](const Workers& workers) {
    return count::binomial_product(n, k, workers.monitor);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_estimate(const Rcpp::List& equations, int runs, int particles, double seed,
                              const Rcpp::List& session) {
  const fiber::Fiber whole = read_equations(equations);
  fiber::require(runs >= 1 && particles >= 1 && seed >= 0 && seed <= 0x1p53, "plan");
  const count::EstimatePlan plan{static_cast<std::size_t>(runs),
                                 static_cast<std::size_t>(particles),
                                 static_cast<std::uint64_t>(seed)};
  const count::Estimates found = exactmarkov::run_watched(
      session, [&](const Workers& workers) { return count::estimate_size(whole, plan, workers); });
  return Rcpp::List::create(Rcpp::Named("logs") = found.logs, Rcpp::Named("work") = found.work);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_bounds(const Rcpp::List& equations, const Rcpp::List& limits,
                            const Rcpp::List& session) {
  const fiber::Fiber whole = read_equations(equations);
  const exactmarkov::Limits allowed{limits["seconds"], limits["bytes"]};
  const count::Bounds bounds = exactmarkov::run_watched(session, [&](const Workers& workers) {
    exactmarkov::Budget budget(allowed, workers.monitor);
    return count::sharp_bounds(whole, budget, workers.threads);
  });
  return Rcpp::List::create(Rcpp::Named("lower") = bounds.lower,
                            Rcpp::Named("upper") = bounds.upper);
}

// The counts of a member whose cells after the first `cells` are 0, or NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_count_member(const Rcpp::List& equations, int cells, double bytes,
                      const Rcpp::List& session) {
  const fiber::Fiber whole = read_equations(equations);
  const auto member = exactmarkov::run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Finding a table", 0);
    exactmarkov::Budget budget(exactmarkov::Limits::of_work(HUGE_VAL, bytes), workers.monitor);
    return count::find_member(whole, cells, budget);
  });
  return member ? Rcpp::wrap(*member) : R_NilValue;
}
