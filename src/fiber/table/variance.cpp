#include "fiber/table/variance.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "fiber/table/counts.h"
#include "fiber/table/normal.h"

namespace exactmarkov::fiber {
namespace {

constexpr int kVarianceIterations = 40;

struct Moments {
  double mean;
  double variance;
};

// Of a Poisson count that cannot pass `upper`.
Moments truncated_poisson(double log_rate, int upper) {
  const double rate = std::exp(log_rate);
  const double reach = 10 * std::sqrt(std::min<double>(rate, upper)) + 20;
  if (rate + reach < upper) return {rate, rate};
  const auto mode = static_cast<int>(std::min<double>(rate, upper));
  double total = 0;
  double sum = 0;
  double squares = 0;
  for (auto count = static_cast<std::int64_t>(std::max(0.0, mode - reach)); count <= upper;
       ++count) {
    const auto gap = static_cast<double>(count - mode);
    const double weight = std::exp(gap * log_rate + log_factorial(mode) - log_factorial(count));
    total += weight;
    sum += weight * gap;
    squares += weight * gap * gap;
  }
  const double shift = sum / total;
  return {mode + shift, std::max(0.0, squares / total - shift * shift)};
}

}  // namespace

// Independent counts are fitted within the bounds. Fixing the statistics then takes from each
// variance its leverage's share.
std::vector<double> cell_variances(const Fiber& fiber, const std::vector<double>& mean,
                                   const std::vector<int>& cells, const Monitor& monitor) {
  const std::size_t size = mean.size();
  NormalEquations equations(fiber.design, monitor);
  std::vector<double> log_rate(size);
  std::vector<double> variance(size);
  std::vector<double> response(size);
  for (std::size_t cell = 0; cell < size; ++cell) log_rate[cell] = std::log(mean[cell]);
  for (int iteration = 0; iteration < kVarianceIterations; ++iteration) {
    for (std::size_t cell = 0; cell < size; ++cell) {
      const Moments moments = truncated_poisson(log_rate[cell], fiber.upper[cell]);
      variance[cell] = moments.variance;
      response[cell] = fiber.observed[cell] - moments.mean;
    }
    equations.factor(variance);
    const std::vector<double> step = equations.fit(response);
    double gain = 0;
    double longest = 1;
    for (std::size_t cell = 0; cell < size; ++cell) {
      gain += variance[cell] * step[cell] * step[cell];
      longest = std::max(longest, std::abs(step[cell]) / 2);
    }
    if (!(gain > 1e-3)) break;
    for (std::size_t cell = 0; cell < size; ++cell) log_rate[cell] += step[cell] / longest;
  }
  std::vector<double> found;
  for (const int cell : cells) {
    monitor.check();
    response.assign(size, 0);
    response[cell] = variance[cell];
    found.push_back(std::max(0.0, variance[cell] * (1 - equations.fit(response)[cell])));
  }
  return found;
}

}  // namespace exactmarkov::fiber
