#include "fiber/count/series.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace exactmarkov::fiber::count {
namespace {

constexpr unsigned kSeriesModulusBits = 62;

std::uint64_t add(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return std::min(a + b, a + b - modulus);
}

}  // namespace

double log_compositions(double total, double cells) {
  double sum = 0;
  for (int k = 1; k <= std::min(total, cells - 1); ++k) {
    sum += std::log1p(std::max(total, cells - 1) / k);
  }
  return sum;
}

Series::Series(std::vector<int> rows, std::vector<int> columns)
    : rows_(std::move(rows)), columns_(std::move(columns)) {
  std::sort(rows_.begin(), rows_.end());
  std::sort(columns_.begin(), columns_.end());
  const double upright = work();
  rows_.swap(columns_);
  if (upright < work()) rows_.swap(columns_);
}

double Series::terms() const {
  return std::accumulate(rows_.begin(), rows_.end() - 1, 1.0,
                         [](double terms, int total) { return terms * (total + 1.0); });
}

// Enough for a bound on the count: the last column follows from the others.
double Series::moduli() const {
  double bound = 0;
  for (std::size_t k = 0; k + 1 < columns_.size(); ++k) {
    bound += log_compositions(columns_[k], static_cast<double>(rows_.size()));
  }
  return std::floor(bound / std::log(2.0) / (kSeriesModulusBits - 1)) + 1;
}

double Series::work() const {
  const double passes = rows_.size() == 2
                            ? 3 * static_cast<double>(columns_.size())
                            : static_cast<double>(rows_.size()) *
                                  std::accumulate(columns_.begin(), columns_.end() - 2, 0.0);
  return moduli() * (terms() * (passes + 10) + 200 * moduli());
}

double Series::bytes() const { return 8 * terms() * static_cast<double>(rows_.size() + 1); }

// Multiplies by all monomials of degree at most `column`. After d rounds, layer i is the series
// times the monomials of degree d in the variables up to i.
void Series::multiply(Residues& series, int column, std::uint64_t modulus,
                      const Monitor& monitor) const {
  const std::size_t size = series.size();
  if (rows_.size() == 2) {
    monitor.check();
    for (std::size_t k = 1; k < size; ++k) series[k] = add(series[k], series[k - 1], modulus);
    for (std::size_t k = size - 1; k > static_cast<std::size_t>(column); --k) {
      series[k] = add(series[k], modulus - series[k - column - 1], modulus);
    }
    return;
  }
  const Residues none(size);
  std::vector<Residues> layers(rows_.size() - 1, series);
  for (int degree = 1; degree <= column; ++degree) {
    std::size_t stride = 1;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      monitor.check();
      const std::size_t span = stride * (rows_[i] + 1);
      for (std::size_t start = 0; start < size; start += span) {
        const std::uint64_t* const before = (i == 0 ? none : layers[i - 1]).data() + start;
        std::uint64_t* const layer = layers[i].data() + start;
        for (std::size_t k = span - 1; k >= stride; --k) {
          layer[k] = add(before[k], layer[k - stride], modulus);
        }
        std::copy(before, before + stride, layer);
      }
      stride = span;
    }
    for (std::size_t k = 0; k < size; ++k) series[k] = add(series[k], layers.back()[k], modulus);
  }
}

// The two largest columns cost nothing: one starts the series, and one takes what is left.
std::uint64_t Series::residue(std::uint64_t modulus, const Monitor& monitor) const {
  std::vector<int> degrees{0};
  for (std::size_t i = 0; i + 1 < rows_.size(); ++i) {
    const std::size_t stride = degrees.size();
    degrees.resize(stride * (rows_[i] + std::size_t{1}));
    for (std::size_t k = stride; k < degrees.size(); ++k) degrees[k] = degrees[k - stride] + 1;
  }
  const std::size_t first = columns_.size() - 2;
  Residues series(degrees.size());
  for (std::size_t k = 0; k < series.size(); ++k) series[k] = degrees[k] <= columns_[first] ? 1 : 0;
  for (std::size_t k = 0; k < first; ++k) multiply(series, columns_[k], modulus, monitor);
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < series.size(); ++k) {
    if (degrees.back() - degrees[k] <= columns_.back()) sum = add(sum, series[k], modulus);
  }
  return sum;
}

Naturals::Id Series::count(Naturals& numbers, const Workers& workers) const {
  const auto wanted = static_cast<std::size_t>(moduli());
  const Residues moduli = coprime_moduli(wanted, kSeriesModulusBits);
  Residues residues(wanted);
  parallel_for(wanted, workers, [&](std::size_t task, std::size_t /*worker*/) {
    residues[task] = residue(moduli[task], workers.monitor);
  });
  return numbers.from_residues(residues, moduli);
}

}  // namespace exactmarkov::fiber::count
