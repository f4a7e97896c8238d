#include <Rcpp/Lightest>
#include <memory>
#include <numeric>

#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "fiber/glm/law.h"
#include "fiber/glm/likelihood.h"
#include "fiber/glm/walk.h"

namespace glm = exactmarkov::glm;
using exactmarkov::require_intact;

namespace {

std::int64_t as_count(double x, double most) {
  require_intact(x >= 0 && x <= most && x == std::floor(x));
  return static_cast<std::int64_t>(x);
}

glm::Integers row_of(const Rcpp::NumericMatrix& matrix, int row, double total) {
  glm::Integers values;
  for (int k = 0; k < matrix.ncol(); ++k) {
    values.push_back(as_count(matrix(row, k), 0x1p53 / total));
  }
  return values;
}

// `fiber` comes from glm_fiber() in R.
glm::Patterns as_patterns(const Rcpp::List& fiber) {
  const Rcpp::NumericMatrix nuisance = fiber["nuisance"];
  const Rcpp::NumericMatrix targets = fiber["targets"];
  const int count = targets.nrow();
  require_intact(count > 0 && nuisance.nrow() == count && targets.ncol() > 0);
  const auto column = [&](const char* name) {
    std::vector<double> values = Rcpp::as<std::vector<double>>(fiber[name]);
    require_intact(values.size() == static_cast<std::size_t>(count));
    return values;
  };
  const std::vector<double> strata = column("stratum");
  const std::vector<double> observed = column("events");
  const std::vector<double> most = column("most");
  const std::vector<double> trials = column("trials");
  const std::vector<double> offsets = column("offset");
  const double total = std::max(std::accumulate(observed.begin(), observed.end(), 0.0), 1.0);
  require_intact(total <= INT32_MAX && std::is_sorted(strata.begin(), strata.end()));
  glm::Patterns patterns;
  for (std::size_t i = 0; i < strata.size(); ++i) {
    const auto row = static_cast<int>(i);
    require_intact(std::isfinite(offsets[i]) && (trials[i] <= 0x1p53 || std::isinf(trials[i])));
    patterns.push_back({static_cast<std::size_t>(as_count(strata[i], INT32_MAX)),
                        as_count(observed[i], most[i]),
                        as_count(most[i], std::min(trials[i], total)), trials[i], offsets[i],
                        row_of(nuisance, row, total), row_of(targets, row, total)});
  }
  return patterns;
}

}  // namespace

// `work` is in about nanoseconds.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm_law(const Rcpp::List& fiber, double work, double memory,
                       const Rcpp::List& session) {
  const glm::Patterns patterns = as_patterns(fiber);
  const glm::Law law = exactmarkov::run_watched(session, [&](const auto& workers) {
    exactmarkov::Budget budget({HUGE_VAL, memory, work}, workers.monitor);
    return glm::exact_law(patterns, budget);
  });
  return Rcpp::List::create(Rcpp::Named("gap") = law.gaps,
                            Rcpp::Named("log_weight") = law.log_weights);
}

// It is called hundreds of times and is nearly always brief, so R watches between the calls.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm_likelihood(const Rcpp::List& fiber, const std::vector<double>& coefficients) {
  const glm::Patterns patterns = as_patterns(fiber);
  require_intact(coefficients.size() == patterns[0].nuisance.size() + patterns[0].targets.size());
  const glm::Likelihood found = glm::likelihood(patterns, coefficients);
  return Rcpp::List::create(
      Rcpp::Named("value") = found.value, Rcpp::Named("score") = found.score,
      Rcpp::Named("information") = found.information,
      Rcpp::Named("log_intercept_information") = found.log_intercept_information);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_glm_walker(const Rcpp::List& fiber, const std::vector<double>& variances,
                    const Rcpp::List& session) {
  const glm::Patterns patterns = as_patterns(fiber);
  require_intact(variances.size() == patterns.size());
  auto walk = exactmarkov::run_watched(session, [&](const auto& workers) {
    return std::make_unique<glm::Walk>(patterns, variances, workers.monitor);
  });
  return Rcpp::XPtr<glm::Walk>(walk.release());
}

// `responses` has a member of the fiber for each tilt of each chain.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm_walk(SEXP walker, const std::vector<int>& responses,
                        const std::vector<double>& tilts, int draws, double thin, double seed,
                        const Rcpp::List& session) {
  const glm::Walk& walk = *Rcpp::XPtr<glm::Walk>(walker).checked_get();
  const glm::Patterns& patterns = walk.patterns();
  const std::size_t each = patterns.size() * tilts.size();
  require_intact(each > 0 && responses.size() % each == 0 && draws >= 0 && thin >= 0);
  for (std::size_t i = 0; i < responses.size(); ++i) {
    require_intact(responses[i] >= 0 && responses[i] <= patterns[i % patterns.size()].most);
  }
  const glm::Run run{tilts, responses.size() / each, static_cast<std::size_t>(draws),
                     static_cast<std::size_t>(thin), static_cast<std::uint64_t>(seed)};
  const glm::Draws drawn = exactmarkov::run_watched(
      session, [&](const auto& workers) { return walk.run(run, responses, workers); });
  return Rcpp::List::create(Rcpp::Named("gaps") = drawn.gaps,
                            Rcpp::Named("responses") = drawn.responses,
                            Rcpp::Named("has_varied") = drawn.has_varied);
}
