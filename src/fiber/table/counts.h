// Poisson terms and hypergeometric draws, for counts below 2^31.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "support/factorial.h"
#include "support/random.h"

namespace exactmarkov::fiber {

constexpr int kTabledLogs = 4096;
extern const std::array<double, kTabledLogs> kLog;  // with 0 for the log of 0

// count log(count / mean) - count + mean, without cancellation at large counts.
inline double half_deviance(int count, double mean, double log_mean) {
  const double gap = count - mean;
  return count * (count < kTabledLogs ? kLog[count] - log_mean : std::log1p(gap / mean)) - gap;
}

// Minus the log of a Poisson probability, likewise (Loader 2000).
inline double poisson_surprise(int count, double mean, double log_mean) {
  if (count < kTabledLogs) return mean - count * log_mean + kLogFactorial[count];
  return half_deviance(count, mean, log_mean) + stirling_rest(count);
}

// The first cell of a 2 x 2 table, given the sums of its row and column and the table's total.
int draw_hypergeometric(Random& random, std::int64_t row, std::int64_t column, std::int64_t total);

// The law of that cell, without the counts that are `negligible` beside the most probable. Returns
// the first count of `law`.
int hypergeometric_law(int row, int column, int total, double negligible, std::vector<double>& law);

}  // namespace exactmarkov::fiber
