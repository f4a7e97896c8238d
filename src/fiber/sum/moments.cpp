// The mean and variance of a sum over the cells of a two-way table, when a trellis has left most
// tables out.
//
// Given one column, a cell of another is hypergeometric and depends only on the column's count in
// its own row. So the expected sum given column j is a sum of one function of each of that column's
// cells, and the variance needs only pairs of cells in one row or one column.
#include <numeric>

#include "fiber/sum/networks.h"
#include "fiber/sum/terms.h"

namespace exactmarkov::fiber::sum {
namespace {

// Less probable counts are left out, which changes a variance by about a part in 1e12.
constexpr double kRareCount = 1e-17;
constexpr double kExpectationWork = 5;  // nanoseconds for each count

// Rows, or columns, that have the same sum.
struct Kind {
  int sum;
  double count;
  std::size_t first;
};

std::vector<Kind> kinds_of(const std::vector<int>& sums) {
  std::vector<Kind> kinds;
  for (const std::size_t at : order_of(sums)) {
    if (kinds.empty() || kinds.back().sum != sums[at]) kinds.push_back({sums[at], 0, at});
    ++kinds.back().count;
  }
  return kinds;
}

class CellMoments {
 public:
  CellMoments(const CellSum& measure, const TwoWay& table, const Means& fit, Budget& budget)
      : rows_(kinds_of(table.rows)),
        columns_(kinds_of(table.columns)),
        total_(table.total),
        budget_(budget) {
    for (const Kind& row : rows_) {
      for (const Kind& column : columns_) {
        Terms& law = laws_.emplace_back();
        law.least = hypergeometric_law(row.sum, column.sum, total_, kRareCount, law.values);
        Terms& terms = terms_.emplace_back(tabulate(
            measure, fit, table.cell(row.first, column.first), law.least, law.most(), budget));
        const double mean =
            std::inner_product(law.values.begin(), law.values.end(), terms.values.begin(), 0.0);
        for (double& term : terms.values) term -= mean;
        mean_ += row.count * column.count * mean;
      }
    }
  }

  Moments sum() {
    double variance = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      std::vector<Terms> effects;
      for (std::size_t row = 0; row < rows_.size(); ++row) effects.push_back(effect(row, column));
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        variance += rows_[row].count * columns_[column].count * covariance(row, column, effects);
      }
    }
    return {mean_, std::max(0.0, variance)};
  }

 private:
  std::size_t at(std::size_t row, std::size_t column) const {
    return row * columns_.size() + column;
  }

  // For each count of a cell, the expected sum of the centred terms of its whole row.
  Terms effect(std::size_t row, std::size_t column) {
    Terms effect = terms_[at(row, column)];
    const Terms& law = laws_[at(row, column)];
    for (std::size_t other = 0; other < columns_.size(); ++other) {
      const double copies = columns_[other].count - (other == column ? 1 : 0);
      for (int count = law.least; count <= law.most() && copies > 0; ++count) {
        effect.values[count - law.least] +=
            copies * expected(terms_[at(row, other)], rows_[row].sum - count, columns_[other].sum,
                              total_ - columns_[column].sum, law(count));
      }
    }
    return effect;
  }

  // Of a cell's term with the whole sum. `effects` are those of its column, by kind of row.
  double covariance(std::size_t row, std::size_t column, const std::vector<Terms>& effects) {
    const Terms& law = laws_[at(row, column)];
    double total = 0;
    for (int count = law.least; count <= law.most(); ++count) {
      double sum = effects[row](count);
      for (std::size_t other = 0; other < rows_.size(); ++other) {
        const double copies = rows_[other].count - (other == row ? 1 : 0);
        if (copies == 0) continue;
        sum += copies * expected(effects[other], rows_[other].sum, columns_[column].sum - count,
                                 total_ - rows_[row].sum, law(count));
      }
      total += law(count) * terms_[at(row, column)](count) * sum;
    }
    return total;
  }

  // The mean of `terms` at a hypergeometric count, in a case that has probability `chance`.
  double expected(const Terms& terms, int row, int column, int total, double chance) {
    const int first = hypergeometric_law(row, column, total, kRareCount / chance, scratch_);
    const int last = std::min(terms.most(), first + static_cast<int>(scratch_.size()) - 1);
    charge(budget_, kExpectationWork * static_cast<double>(scratch_.size() + 4));
    double mean = 0;
    for (int count = std::max(first, terms.least); count <= last; ++count) {
      mean += scratch_[count - first] * terms(count);
    }
    return mean;
  }

  std::vector<Kind> rows_;
  std::vector<Kind> columns_;
  int total_;
  Budget& budget_;
  double mean_ = 0;
  std::vector<Terms> laws_;   // by kind of cell
  std::vector<Terms> terms_;  // less their means
  std::vector<double> scratch_;
};

}  // namespace

Moments cell_sum_moments(const CellSum& measure, const TwoWay& table, Data data, Budget& budget) {
  return CellMoments(measure, table, data.fit, budget).sum();
}

}  // namespace exactmarkov::fiber::sum
