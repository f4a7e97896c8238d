// The trellis of a two-way table. A level fills one cell, column by column, and a node has what is
// left of each row's sum and of the column's.
#include <numeric>

#include "fiber/sum/networks.h"
#include "fiber/sum/terms.h"

namespace exactmarkov::fiber::sum {
namespace {

// Rows share their terms only up to this total. Past it, the terms of a row that is far from the
// average would lose digits and take long to tabulate.
constexpr int kLargestSharedTotal = 10000;

// A cell that has just been filled.
struct Filled {
  std::size_t row;
  std::size_t column;
  int count;
  int row_left;    // what later columns hold in its row
  int below_left;  // and in the rows below it
};

// `Rule` gives the statistic:
//   double value(Filled)                what a cell adds
//   double bound(row, column, left)     the least that a row's last `left` cases add from a column
//                                       on, which in the last column is exactly what they add
//   void tidy(State&, row)              puts the rows up to this one in a standard order
template <class Rule>
class TableSteps {
 public:
  TableSteps(const std::vector<int>& rows, const std::vector<int>& columns, const Rule& rule)
      : rows_(rows), columns_(columns), rule_(rule) {}

  // The last row and the last column have no choice.
  std::size_t size() const { return (rows_.size() - 1) * (columns_.size() - 1); }

  State start() const {
    State state = rows_;
    state.push_back(columns_[0]);
    return state;
  }

  void branch(std::size_t level, const int* state, double negligible, Builder& builder) {
    const std::size_t height = rows_.size();
    const std::size_t row = level % (height - 1);
    const std::size_t column = level / (height - 1);
    const bool ends_column = row + 2 == height;
    // With one column to follow, a row that is done has nothing left to choose.
    const bool ends_rows = column + 2 == columns_.size();
    const int wanted = state[height];
    const int below = std::accumulate(state + row + 1, state + height, 0);
    const double others = bound_of_others(state, row, column, ends_column, ends_rows);
    int count = hypergeometric_law(state[row], wanted, state[row] + below, negligible, law_) - 1;
    for (const double probability : law_) {
      const int rest = wanted - ++count;
      const int left = state[row] - count;
      double value = rule_.value({row, column, count, left, below - rest});
      double later = rule_.bound(row, column + 1, left);
      if (ends_column) {
        value += rule_.value({row + 1, column, rest, below - rest, 0});
        later += rule_.bound(row + 1, column + 1, below - rest);
      }
      const auto make = [&](State& next) {
        std::copy(state, state + height, next.begin());
        next[row] = ends_rows ? 0 : left;
        next[height] = ends_column ? columns_[column + 1] : rest;
        rule_.tidy(next, row);
        if (!ends_column) return;
        next[row + 1] = below - rest;
        rule_.tidy(next, row + 1);
      };
      builder.offer(probability, ends_rows ? value + later : value,
                    ends_rows ? others : others + later, make);
    }
  }

 private:
  double bound_of_others(const int* state, std::size_t row, std::size_t column, bool ends_column,
                         bool ends_rows) const {
    double bound = 0;
    for (std::size_t i = 0; i < row && !ends_rows; ++i)
      bound += rule_.bound(i, column + 1, state[i]);
    for (std::size_t i = row + 1; i < rows_.size() && !ends_column; ++i) {
      bound += rule_.bound(i, column, state[i]);
    }
    return bound;
  }

  const std::vector<int>& rows_;
  const std::vector<int>& columns_;
  const Rule& rule_;
  std::vector<double> law_;
};

// A sum over the cells of a table whose rows rise in size. Rows that have the same terms form a
// class, within which their order does not matter.
class CellSumRule {
 public:
  CellSumRule(const CellSum& measure, const TwoWay& table, const Means& fit, Budget& budget)
      : width_(table.columns.size()) {
    const std::size_t height = table.rows.size();
    const bool is_shared = measure.shape() == CellSum::Shape::kLikelihood && height > 2 &&
                           table.total <= kLargestSharedTotal;
    for (std::size_t row = 0; row < height; ++row) {
      const bool is_like_last =
          row > 0 && (is_shared || (measure.is_convex() && table.rows[row] == table.rows[row - 1]));
      if (!is_like_last) add_class(measure, table, fit, row, is_shared, budget);
      first_terms_.push_back(terms_.size() - width_);
    }
  }

  double value(const Filled& cell) const { return term(cell.row, cell.column, cell.count); }

  double term(std::size_t row, std::size_t column, int count) const {
    return terms_[first_terms_[row] + column](count);
  }

  // The columns' sums are ignored. They matter little, since the terms are least at the fit.
  double bound(std::size_t row, std::size_t column, int left) const {
    const Terms& bounds = bounds_[first_terms_[row] + column];
    return bounds.values.empty() ? 0 : bounds(left);
  }

  void tidy(State& state, std::size_t row) const {
    for (; row > 0 && first_terms_[row - 1] == first_terms_[row] && state[row - 1] > state[row];
         --row) {
      std::swap(state[row - 1], state[row]);
    }
  }

 private:
  // With `is_shared`, all rows take the terms of the middle one.
  void add_class(const CellSum& measure, const TwoWay& table, const Means& fit, std::size_t row,
                 bool is_shared, Budget& budget) {
    const std::size_t first = terms_.size();
    const int largest = is_shared ? table.rows.back() : table.rows[row];
    for (std::size_t column = 0; column < width_; ++column) {
      const int sum = table.columns[column];
      const int cell = table.cell(is_shared ? table.rows.size() / 2 : row, column);
      const int least = std::max(0, table.rows[row] - (table.total - sum));
      terms_.push_back(tabulate(measure, fit, cell, least, std::min(largest, sum), budget));
    }
    bounds_.resize(terms_.size());
    bounds_.back() = terms_.back();
    for (std::size_t at = terms_.size() - 1; at-- > first && measure.is_convex();) {
      Terms& bounds = bounds_[at] = least_sums(terms_[at], bounds_[at + 1]);
      bounds.values.resize(std::min(bounds.most(), largest) - bounds.least + 1);
      charge(budget, 4 * static_cast<double>(bounds.values.size()));
    }
  }

  std::size_t width_;
  std::vector<std::size_t> first_terms_;  // by row: where its class begins in the next two
  std::vector<Terms> terms_;              // by class and column
  std::vector<Terms> bounds_;
};

// Each case makes a pair with every case in a later column and another row.
class ConcordanceRule {
 public:
  explicit ConcordanceRule(const std::vector<int>& columns) : later_(columns.size()) {
    std::partial_sum(columns.rbegin(), columns.rend() - 1, later_.rbegin() + 1);
  }

  double value(const Filled& cell) const {
    const int above_left = later_[cell.column] - cell.row_left - cell.below_left;
    return static_cast<double>(cell.count) * (cell.below_left - above_left);
  }

  static double bound(std::size_t /*row*/, std::size_t /*column*/, int /*left*/) { return 0; }

  // Only the order of the rows that still have cases matters.
  static void tidy(State& state, std::size_t row) {
    const auto at = state.begin() + static_cast<std::ptrdiff_t>(row);
    if (*at == 0) std::rotate(state.begin(), at, at + 1);
  }

 private:
  std::vector<int> later_;  // by column: the cases after it
};

// The nodes have an entry for each row, so the rows are the variable with fewer levels. The first
// and the last column cost least, so they are the largest.
TwoWay arranged(const TwoWay& given) {
  const TwoWay table = given.rows.size() <= given.columns.size() ? given : given.transposed();
  std::vector<std::size_t> columns = order_of(table.columns);
  std::reverse(columns.begin(), columns.end());
  std::rotate(columns.begin(), columns.begin() + 1, columns.end());
  return table.reordered(order_of(table.rows), columns);
}

}  // namespace

Network cell_sum_network(const CellSum& measure, const TwoWay& given, Data data, Cutoffs cutoffs,
                         Budget& budget) {
  const TwoWay table = arranged(given);
  const CellSumRule rule(measure, table, data.fit, budget);
  Network network;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      network.observed += rule.term(row, column, data.counts[table.cell(row, column)]);
    }
  }
  cutoffs.ceiling += network.observed;
  TableSteps steps(table.rows, table.columns, rule);
  network.trellis = Builder(cutoffs, budget).build(steps);
  return network;
}

Network concordance_network(const Concordance& measure, const TwoWay& table, Data data,
                            double negligible, Budget& budget) {
  std::vector<int> rows = totals_by(measure.row, table.cells, data.counts).totals;
  std::vector<int> columns = totals_by(measure.column, table.cells, data.counts).totals;
  if (rows.size() > columns.size()) rows.swap(columns);
  if (rows.size() < 2) return {};
  const ConcordanceRule rule(columns);
  TableSteps steps(rows, columns, rule);
  Point own(data.counts.size());
  for (const int cell : table.cells) own[cell] = data.counts[cell];
  charge(budget, static_cast<double>(own.size()));
  return {Builder({negligible}, budget).build(steps), measure.sum(data.fit, own)};
}

}  // namespace exactmarkov::fiber::sum
