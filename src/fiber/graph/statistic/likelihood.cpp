// Statistics from the likelihood: the deviance, and a valued graph's probability.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "fiber/graph/counts.h"
#include "fiber/graph/statistics.h"
#include "support/factorial.h"

namespace exactmarkov::fiber::graph {
namespace {

constexpr std::size_t kRememberedCounts = std::size_t{1} << 22U;

// Refits the larger model, once for each value of its sufficient statistics.
Measure nested_deviance(const Model& larger, double null_log_likelihood) {
  return [&larger, null_log_likelihood, known = std::map<std::vector<int>, double>()](
             View& view, const Monitor& monitor) mutable {
    std::vector<int> key = sufficient_statistics(larger, view.graph());
    if (const auto found = known.find(key); found != known.end()) return found->second;
    const double gain =
        fit_model(larger, view.graph(), monitor).log_likelihood - null_log_likelihood;
    const double deviance = std::max(0.0, 2 * gain);
    if (known.size() * key.size() < kRememberedCounts) known.emplace(std::move(key), deviance);
    return deviance;
  };
}

Measure deviance(const Setting& setting, const Detail&) {
  if (setting.larger) return nested_deviance(*setting.larger, setting.fit.log_likelihood);
  return [&setting](View& view, const Monitor&) {
    double sum = 0;
    for (const auto [arc, count] : view.cells()) {
      sum += count * std::log(count / setting.fit.mean(setting.model, arc.tail, arc.head));
    }
    return std::max(2 * sum, 0.0);
  };
}

// A refit passes over the pairs of classes about a hundred times. The few values that a single
// further count takes are soon all known.
double deviance_cost(const Setting& setting) {
  if (!setting.larger) return one_pass(setting);
  const Model& larger = *setting.larger;
  const Fixed small = setting.model.fixed();
  const Fixed large = larger.fixed();
  const bool adds_one = small.out == large.out && small.in == large.in && !large.node_mutual &&
                        larger.blocks == setting.model.blocks;
  if (adds_one) return 8 * one_pass(setting);
  const auto classes =
      static_cast<double>(find_classes(larger, setting.observed, Monitor()).size());
  return 50 * classes * classes + 2000;
}

// Minus the log of the graph's probability under the fit.
Measure probability(const Setting& setting, const Detail&) {
  return [&setting](View& view, const Monitor&) {
    double sum = -setting.fit.log_likelihood;
    for (const View::Cell& cell : view.cells()) sum += log_factorial(cell.count);
    return sum;
  };
}

}  // namespace

const Recipe kDeviance{
    "deviance", Recipe::kValuedOrNested, Recipe::kOne, Recipe::kMisfit, deviance, deviance_cost};

const Recipe kProbability{"probability",   Recipe::kValued, Recipe::kOne,
                          Recipe::kMisfit, probability,     one_pass};

}  // namespace exactmarkov::fiber::graph
