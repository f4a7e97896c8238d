#include "fiber/table/counts.h"

#include <algorithm>

namespace exactmarkov::fiber {

const std::array<double, kTabledLogs> kLog = []() noexcept {
  std::array<double, kTabledLogs> table{};
  for (int n = 2; n < kTabledLogs; ++n) table[n] = std::log(n);
  return table;
}();

namespace {

// Inversion costs a few operations for each standard deviation, rejection a fixed amount.
constexpr double kLargestVarianceToInvert = 30;

class Hypergeometric {
 public:
  Hypergeometric(std::int64_t row, std::int64_t column, std::int64_t total)
      : row_(row),
        column_(column),
        rest_(total - row - column),
        low_(std::max<std::int64_t>(0, -rest_)),
        high_(std::min(row, column)),
        mode_((row + 1) * (column + 1) / (total + 2)) {}

  // Subtracts probabilities from a uniform number, outwards from the mode.
  std::int64_t invert(Random& random) const {
    const double peak = std::exp(log_weight(mode_) + log_factorial(row_) + log_factorial(column_) +
                                 log_factorial(rest_ + row_) + log_factorial(rest_ + column_) -
                                 log_factorial(rest_ + row_ + column_));
    for (;;) {  // Rounding can leave a sliver of the unit interval uncovered.
      double left = random.uniform() - peak;
      if (left < 0) return mode_;
      double above = peak;
      double below = peak;
      for (std::int64_t up = mode_, down = mode_; above + below > 1e-20; ++up, --down) {
        above = up < high_ ? above * (rise(up) / fall(up + 1)) : 0;
        left -= above;
        if (left < 0) return up + 1;
        below = down > low_ ? below * (fall(down) / rise(down - 1)) : 0;
        left -= below;
        if (left < 0) return down - 1;
      }
    }
  }

  // The ratio of uniforms, with the hat of Stadlober (1990).
  std::int64_t reject(Random& random, double mean, double variance) const {
    const double width = 1.7155277699214135 * std::sqrt(variance + 0.5) + 0.8989161620588988;
    const double peak = log_weight(mode_);
    for (;;) {
      const double u = 1 - random.uniform();
      const double x = mean + 0.5 + width * (random.uniform() - 0.5) / u;
      if (x < static_cast<double>(low_) || x >= static_cast<double>(high_ + 1)) continue;
      const auto count = static_cast<std::int64_t>(x);
      if (2 * std::log(u) <= log_weight(count) - peak) return count;
    }
  }

 private:
  double log_weight(std::int64_t k) const {
    return -log_factorial(k) - log_factorial(row_ - k) - log_factorial(column_ - k) -
           log_factorial(rest_ + k);
  }

  // P(k + 1) / P(k) is rise(k) / fall(k + 1).
  double rise(std::int64_t k) const { return static_cast<double>((row_ - k) * (column_ - k)); }
  double fall(std::int64_t k) const { return static_cast<double>(k * (rest_ + k)); }

  std::int64_t row_;
  std::int64_t column_;
  std::int64_t rest_;
  std::int64_t low_;
  std::int64_t high_;
  std::int64_t mode_;
};

}  // namespace

int draw_hypergeometric(Random& random, std::int64_t row, std::int64_t column, std::int64_t total) {
  if (row == 0 || column == 0 || row == total || column == total) {
    return static_cast<int>(std::min(row, column));
  }
  const auto n = static_cast<double>(total);
  const double mean = static_cast<double>(row * column) / n;
  const double variance =
      mean * static_cast<double>((total - row) * (total - column)) / (n * (n - 1));
  const Hypergeometric law(row, column, total);
  return static_cast<int>(variance < kLargestVarianceToInvert ? law.invert(random)
                                                              : law.reject(random, mean, variance));
}

int hypergeometric_law(int row, int column, int total, double negligible,
                       std::vector<double>& law) {
  if (row == 0 || column == 0 || row == total || column == total) {
    law.assign(1, 1);
    return std::min(row, column);
  }
  const double rest = static_cast<double>(total) - row - column;
  const auto rise = [&](double k) { return (row - k) * (column - k); };
  const auto fall = [&](double k) { return k * (rest + k); };
  const double mode = std::clamp(std::floor((row + 1.0) * (column + 1.0) / (total + 2.0)),
                                 std::max(0.0, -rest), 1.0 * std::min(row, column));
  law.clear();
  double sum = 1;
  for (double k = mode, w = 1; (w *= fall(k) / rise(k - 1)) > negligible; --k) {
    sum += law.emplace_back(w);
  }
  const int first = static_cast<int>(mode) - static_cast<int>(law.size());
  std::reverse(law.begin(), law.end());
  law.push_back(1);
  for (double k = mode, w = 1; (w *= rise(k) / fall(k + 1)) > negligible; ++k) {
    sum += law.emplace_back(w);
  }
  const double scale = 1 / sum;
  for (double& weight : law) weight *= scale;
  return first;
}

}  // namespace exactmarkov::fiber
