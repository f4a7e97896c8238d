#include "fiber/table/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr std::size_t kRememberedNumbers = 2000000;

Measure measure_named(const std::string& name) {
  if (name == "pearson") return Measure::kPearson;
  if (name == "deviance") return Measure::kDeviance;
  if (name == "probability") return Measure::kProbability;
  throw InputError("Tables have no statistic named " + name + ".");
}

}  // namespace

TableFit::TableFit(std::vector<double> fitted, Sparse against,
                   const std::vector<std::string>& names)
    : mean(std::move(fitted)), larger(std::move(against)) {
  for (const double value : mean) {
    log_mean.push_back(std::log(value));
    inverse.push_back(1 / value);
  }
  for (const std::string& name : names) measures.push_back(measure_named(name));
}

template <Measure kMeasure>
double TableStatistics::sum(const Point& counts) const {
  const std::size_t cells = fit_.mean.size();
  std::array<double, 4> sums{};
  std::size_t cell = 0;
  for (; cell + 4 <= cells; cell += 4) {
    sums[0] += fit_.term(kMeasure, cell, counts[cell]);
    sums[1] += fit_.term(kMeasure, cell + 1, counts[cell + 1]);
    sums[2] += fit_.term(kMeasure, cell + 2, counts[cell + 2]);
    sums[3] += fit_.term(kMeasure, cell + 3, counts[cell + 3]);
  }
  for (; cell < cells; ++cell) sums[0] += fit_.term(kMeasure, cell, counts[cell]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void TableStatistics::compute(const Point& counts, double* values) {
  for (const Measure measure : fit_.measures) {
    if (fit_.is_nested()) {
      const Contrast found = contrast(counts);
      *values++ = measure == Measure::kPearson ? found.pearson : found.deviance;
    } else if (measure == Measure::kPearson) {
      *values++ = sum<Measure::kPearson>(counts);
    } else if (measure == Measure::kDeviance) {
      *values++ = std::max(0.0, sum<Measure::kDeviance>(counts));
    } else {
      *values++ = sum<Measure::kProbability>(counts);
    }
  }
}

TableStatistics::Contrast TableStatistics::contrast(const Point& counts) {
  const std::size_t cells = fit_.mean.size();
  key_.assign(fit_.larger.width(), 0);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (const Entry a : fit_.larger[cell]) key_[a.index] += std::int64_t{a.value} * counts[cell];
  }
  const auto found = known_.find(key_);
  if (found != known_.end()) return found->second;

  const Monitor unwatched;
  std::vector<double> mean = fit_.mean;
  Fitter(fit_.larger, unwatched).fit(Point(counts.data(), counts.data() + cells), mean);
  Contrast result{0, 0};
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const double gap = mean[cell] - fit_.mean[cell];
    result.pearson += gap * gap * fit_.inverse[cell];
    result.deviance += 2 * (counts[cell] * std::log(mean[cell] / fit_.mean[cell]) - gap);
  }
  result.deviance = std::max(0.0, result.deviance);
  if (known_.size() * (key_.size() + 12) > kRememberedNumbers) known_.clear();
  known_.emplace(key_, result);
  return result;
}

}  // namespace exactmarkov::fiber
