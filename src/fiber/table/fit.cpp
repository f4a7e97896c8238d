#include "fiber/table/fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace exactmarkov::fiber {
namespace {

constexpr std::uint64_t kPrime = 2147483629;
constexpr int kIterations = 300;
constexpr double kSmallestPivot = 1e-13;
constexpr double kSmallestMean = 1e-280;

std::size_t row_start(std::size_t row) { return row * (row + 1) / 2; }

// Not negative, and congruent to `x`.
std::uint64_t residue(std::int64_t x) {
  constexpr auto kModulus = static_cast<std::int64_t>(kPrime);
  return static_cast<std::uint64_t>(x % kModulus + kModulus);
}

std::uint64_t inverse_modulo(std::uint64_t x) {
  std::uint64_t result = 1;
  for (std::uint64_t power = kPrime - 2; power > 0; power >>= 1U, x = x * x % kPrime) {
    if ((power & 1U) != 0) result = result * x % kPrime;
  }
  return result;
}

double dot(const double* a, const double* b, std::size_t length) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= length; i += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < length; ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

std::vector<bool> independent_rows(const Sparse& design, const Monitor& monitor) {
  const std::size_t rows = design.width();
  // A row depends on those before it when its pivot in the Gram matrix is 0.
  std::vector<std::uint64_t> gram(row_start(rows));
  for (std::size_t cell = 0; cell < design.lines(); ++cell) {
    monitor.check();
    for (const Entry& a : design[cell]) {
      for (const Entry b : Line{design[cell].first, &a + 1}) {
        std::uint64_t& sum = gram[row_start(a.index) + b.index];
        sum = (sum + residue(std::int64_t{a.value} * b.value)) % kPrime;
      }
    }
  }
  std::vector<bool> independent(rows);
  std::vector<std::uint64_t> column(rows);
  for (std::size_t k = 0; k < rows; ++k) {
    monitor.check();
    independent[k] = gram[row_start(k) + k] != 0;
    if (!independent[k]) continue;
    const std::uint64_t scale = kPrime - inverse_modulo(gram[row_start(k) + k]);
    for (std::size_t i = k + 1; i < rows; ++i) {
      std::uint64_t* row = &gram[row_start(i)];
      column[i] = row[k];
      if (row[k] == 0) continue;
      const std::uint64_t multiple = row[k] * scale % kPrime;
      for (std::size_t j = k + 1; j <= i; ++j) row[j] = (row[j] + multiple * column[j]) % kPrime;
    }
  }
  return independent;
}

bool Fitter::fit(const Point& counts, std::vector<double>& mean) {
  response_.resize(counts.size());
  double last = INFINITY;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    for (std::size_t i = 0; i < counts.size(); ++i) response_[i] = counts[i] - mean[i];
    const bool regular = solve(mean, response_);
    double longest = 0;
    double gain = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      longest = std::max(longest, std::abs(step_[i]));
      gain += mean[i] * step_[i] * step_[i];
    }
    advance(counts, mean);
    // mean (1 + step) has the data's statistics, and is positive once the step is short. Steps
    // that are short and no longer shrink are rounding.
    if (longest < 1e-7 || (longest < 1e-4 && longest > last / 2)) return regular;
    if (longest > 0.5 && gain < 1e-11) return false;
    last = longest;
  }
  return false;
}

void Fitter::start(const Point& counts, std::vector<double>& mean) {
  std::vector<double> weight(counts.size());
  response_.resize(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    weight[i] = counts[i] + 0.5;
    response_[i] = weight[i] * std::log(weight[i] / mean[i]) - 0.5;
  }
  solve(weight, response_);
  advance(counts, mean);
}

bool Fitter::solve(const std::vector<double>& weight, const std::vector<double>& response) {
  const std::size_t rows = design_.width();
  matrix_.assign(row_start(rows), 0);
  solution_.assign(rows, 0);
  for (std::size_t cell = 0; cell < design_.lines(); ++cell) {
    monitor_.check();
    for (const Entry& a : design_[cell]) {
      solution_[a.index] += a.value * response[cell];
      double* row = &matrix_[row_start(a.index)];
      const double scale = weight[cell] * a.value;
      for (const Entry b : Line{design_[cell].first, &a + 1}) row[b.index] += scale * b.value;
    }
  }
  const bool regular = factor();
  for (std::size_t i = 0; i < rows; ++i) {
    solution_[i] = (solution_[i] - dot(&matrix_[row_start(i)], solution_.data(), i)) * inverse_[i];
  }
  for (std::size_t i = rows; i-- > 0;) {
    solution_[i] *= inverse_[i];
    for (std::size_t j = 0; j < i; ++j) solution_[j] -= matrix_[row_start(i) + j] * solution_[i];
  }
  step_.assign(design_.lines(), 0);
  for (std::size_t cell = 0; cell < design_.lines(); ++cell) {
    for (const Entry a : design_[cell]) step_[cell] += a.value * solution_[a.index];
  }
  return regular;
}

// Cholesky's factorisation, which skips each row's leading zeros.
bool Fitter::factor() {
  const std::size_t rows = design_.width();
  inverse_.resize(rows);
  std::vector<std::size_t> first(rows);
  bool regular = true;
  for (std::size_t i = 0; i < rows; ++i) {
    monitor_.check();
    double* row = &matrix_[row_start(i)];
    while (first[i] < i && row[first[i]] == 0) ++first[i];
    for (std::size_t j = first[i]; j < i; ++j) {
      const std::size_t from = std::max(first[i], first[j]);
      row[j] = (row[j] - dot(row + from, &matrix_[row_start(j) + from], j - from)) * inverse_[j];
    }
    const double pivot = row[i] - dot(row, row, i);
    const bool usable = pivot > kSmallestPivot * row[i];
    inverse_[i] = usable ? 1 / std::sqrt(pivot) : 0;
    regular = regular && usable;
  }
  return regular;
}

void Fitter::advance(const Point& counts, std::vector<double>& mean) const {
  double longest = 0;
  for (const double step : step_) longest = std::max(longest, std::abs(step));
  double length = 1;
  // A short step always gains, though rounding may hide it.
  while (length * longest > 0.1) {
    double gain = 0;
    for (std::size_t i = 0; i < mean.size(); ++i) {
      gain += counts[i] * length * step_[i] - mean[i] * std::expm1(length * step_[i]);
    }
    if (gain > 0) break;
    length /= 2;
  }
  for (std::size_t i = 0; i < mean.size(); ++i) {
    mean[i] = std::max(kSmallestMean, mean[i] * std::exp(length * step_[i]));
  }
}

}  // namespace exactmarkov::fiber
