#include "fiber/table/two_way.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr double kDeepest = 707;  // nats, past which a weight would be subnormal
constexpr double kUnit = 1e100;   // the weight of the first column, which keeps products in range
constexpr std::size_t kMostColumns = 1000;  // bounds the recursion's depth
constexpr double kMostCountingSteps = 5e7;  // some hundredths of a second
constexpr int kStride = 2;                  // the ends of a line are found to within this

// Given their total, the columns' counts in the first row are independent binomials. This has one
// column's weights, 1 at the mode, and the terms of its two cells.
struct Column {
  Column(const TwoWay& table, std::size_t column, const TableFit& fit, double least_weight)
      : cases(table.columns[column]) {
    const double odds = static_cast<double>(table.rows[0]) / table.rows[1];
    const int fewest = std::max(0, cases - table.rows[1]);
    const int most = std::min(cases, table.rows[0]);
    const int mode = std::clamp(mode_of(table, cases), fewest, most);
    weights.reserve(std::min(most - fewest + 1, 256));
    low = high = mode;
    for (double w = 1; low > fewest && (w *= low / (odds * (cases - low + 1))) > least_weight;
         --low) {
      weights.push_back(w);
    }
    std::reverse(weights.begin(), weights.end());
    weights.push_back(1);
    for (double w = 1; high < most && (w *= odds * (cases - high) / (high + 1)) > least_weight;
         ++high) {
      weights.push_back(w);
    }
    const std::size_t size = weights.size();
    terms.resize(size * fit.measures.size());
    for (std::size_t k = 0; k < fit.measures.size(); ++k) {
      const CellSum& measure = *fit.measures[k]->as_cell_sum();
      double* own = &terms[k * size];
      measure.add_line(fit, table.cell(1, column), cases - high, size, own);
      std::reverse(own, own + size);
      measure.add_line(fit, table.cell(0, column), low, size, own);
    }
  }

  static int mode_of(const TwoWay& table, int cases) {
    return static_cast<int>((cases + std::int64_t{1}) * table.rows[0] / table.total);
  }

  // From now on the counts are those of the second row.
  void turn_over() {
    std::reverse(weights.begin(), weights.end());
    for (auto own = terms.begin(); own != terms.end(); own += high - low + 1) {
      std::reverse(own, own + (high - low + 1));
    }
    low = cases - std::exchange(high, cases - low);
  }

  const double* weights_from(int count) const { return &weights[count - low]; }
  const double* terms_from(int count, std::size_t statistic) const {
    return &terms[statistic * weights.size() + (count - low)];
  }

  int cases;
  int low = 0;  // the range of counts
  int high = 0;
  std::vector<double> weights;
  std::vector<double> terms;  // by statistic and count
};

// Fills the first row column by column. The last two columns make a line of tables.
class Descent {
 public:
  Descent(const TwoWay& table, const TableFit& fit, double depth, double max_tables,
          const TakeLine& take, const Monitor& monitor)
      : take_(take),
        monitor_(monitor),
        least_(std::exp(std::log(kUnit) - depth)),
        allowed_(max_tables),
        width_(fit.measures.size()),
        sums_(table.columns.size() * width_),
        later_(table.columns.size() + 1) {
    columns_.reserve(table.columns.size());
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
      columns_.emplace_back(table, j, fit, std::exp(-std::min(depth, kDeepest)));
    }
    for (std::size_t j = columns_.size(); j-- > 0;) {
      later_[j] = {later_[j + 1].first + columns_[j].low, later_[j + 1].second + columns_[j].high};
    }
    // Its second row rises along a line, as the first row of the column before it does.
    columns_.back().turn_over();
  }

  // `left` cases of the first row are still to be placed.
  bool fill(std::size_t index, int left, double weight) {
    const Column& column = columns_[index];
    const int low = std::max(column.low, left - later_[index + 1].second);
    const int high = std::min(column.high, left - later_[index + 1].first);
    if (index + 2 == columns_.size()) return low > high || hand_over(left, low, high, weight);
    for (int count = low; count <= high; ++count) {
      const double product = weight * *column.weights_from(count);
      if (product <= least_) continue;
      for (std::size_t k = 0; k < width_; ++k) {
        sums_[(index + 1) * width_ + k] = sums_[index * width_ + k] + *column.terms_from(count, k);
      }
      if (!fill(index + 1, left - count, product)) return false;
    }
    return true;
  }

 private:
  bool hand_over(int left, int low, int high, double weight) {
    const std::size_t index = columns_.size() - 2;
    const Column& first = columns_[index];
    const Column& last = columns_.back();
    const int shift = last.cases - left;
    const auto matters = [&](int count) {
      return weight * *first.weights_from(count) * *last.weights_from(count + shift) > least_;
    };
    const double middle = (first.cases + 1.0) * (left + 1.0) / (2.0 + first.cases + last.cases);
    const int mode = std::clamp(static_cast<int>(middle), low, high);
    // A line is about as long as the one before it.
    int from = std::max(low, mode - reach_);
    int to = mode + std::min(high - mode, reach_);
    while (from > low && matters(from)) from = std::max(low, from - kStride);
    while (to < high && matters(to)) to = std::min(high, to + kStride);
    reach_ = std::max(0, std::min(mode - from, to - mode) - kStride);
    const auto size = static_cast<std::size_t>(to - from) + 1;
    for (std::size_t k = 0; k < width_; ++k) {
      take_({k,
             size,
             sums_[index * width_ + k],
             {first.terms_from(from, k), last.terms_from(from + shift, k)},
             weight,
             {first.weights_from(from), last.weights_from(from + shift)}});
    }
    monitor_.check();
    allowed_ -= static_cast<double>(size);
    return allowed_ >= 0;
  }

  const TakeLine& take_;
  const Monitor& monitor_;
  double least_;
  double allowed_;
  std::size_t width_;                       // the number of statistics
  std::vector<double> sums_;                // by column and statistic: of the terms before it
  std::vector<std::pair<int, int>> later_;  // by column: the range of the counts from it on
  std::vector<Column> columns_;
  int reach_ = 0;
};

}  // namespace

TakeLine into_census(Census& census) {
  return [&census, values = std::vector<double>(),
          weights = std::vector<double>()](const TableLine& line) mutable {
    values.resize(line.size);
    weights.resize(line.size);
    for (std::size_t i = 0; i < line.size; ++i) {
      values[i] = line.value + line.terms[0][i] + line.terms[1][i];
      weights[i] = line.weight * line.factors[0][i] * line.factors[1][i];
    }
    census.add_values(line.statistic, values.data(), weights.data(), line.size);
  };
}

TwoWay::TwoWay(const Point& counts, std::vector<int> places, std::size_t width)
    : cells(std::move(places)), rows(cells.size() / width), columns(width) {
  const int* place = cells.data();
  for (int& row : rows) {
    for (int& column : columns) {
      row += counts[*place];
      column += counts[*place++];
    }
    total += row;
  }
}

TwoWay TwoWay::whole(const Point& counts, std::size_t height) {
  std::vector<int> places(counts.size());
  std::iota(places.begin(), places.end(), 0);
  return {counts, std::move(places), height};
}

TwoWay TwoWay::transposed() const {
  TwoWay table = *this;
  table.rows.swap(table.columns);
  for (std::size_t k = 0; k < cells.size(); ++k)
    table.cells[k] = cell(k % rows.size(), k / rows.size());
  return table;
}

TwoWay TwoWay::reordered(const std::vector<std::size_t>& row_order,
                         const std::vector<std::size_t>& column_order) const {
  TwoWay table = *this;
  int* place = table.cells.data();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    table.rows[i] = rows[row_order[i]];
    for (const std::size_t column : column_order) *place++ = cell(row_order[i], column);
  }
  for (std::size_t j = 0; j < columns.size(); ++j) table.columns[j] = columns[column_order[j]];
  return table;
}

std::vector<double> TwoWay::independent_fit() const {
  std::vector<double> means;
  means.reserve(cells.size());
  for (const int row : rows) {
    for (const int column : columns) means.push_back(1.0 * row * column / total);
  }
  return means;
}

double TwoWay::log_probability(const Point& counts) const {
  double sum = -log_factorial(total);
  for (const int place : cells) sum -= log_factorial(counts[place]);
  for (const int row : rows) sum += log_factorial(row);
  for (const int column : columns) sum += log_factorial(column);
  return sum;
}

NarrowTable::NarrowTable(const TwoWay& table, const Point& counts)
    : table_(table.rows.size() == 2 ? table : table.transposed()) {
  table_ = table_.reordered(order_of(table_.rows), order_of(table_.columns));
  // The weights are relative to each column's mode, and the modes need not make a table.
  const double log_odds = std::log(static_cast<double>(table_.rows[0]) / table_.rows[1]);
  double log_weight = 0;
  for (std::size_t j = 0; j < table_.columns.size(); ++j) {
    const int cases = table_.columns[j];
    const int mode = Column::mode_of(table_, cases);
    const int count = counts[table_.cell(0, j)];
    log_weight += log_factorial_ratio(mode, count) +
                  log_factorial_ratio(cases - mode, cases - count) + (count - mode) * log_odds;
  }
  depth_ =
      std::min(kDeepest, kNegligibleNats - std::min(log_weight, table_.log_probability(counts)));
}

double NarrowTable::size() const {
  const std::vector<int>& boxes = table_.columns;
  const int total = table_.rows[0];
  const auto from_two = [&](std::int64_t taken) {
    const std::int64_t least = std::max<std::int64_t>(0, taken - boxes[1]);
    return static_cast<double>(
        std::max<std::int64_t>(0, std::min<std::int64_t>(taken, boxes[0]) - least + 1));
  };
  if (boxes.size() == 2) return from_two(total);
  if (static_cast<double>(boxes.size()) * total > kMostCountingSteps) {
    return std::numeric_limits<double>::infinity();
  }
  std::vector<double> ways(total + 1);
  for (int taken = 0; taken <= total; ++taken) ways[taken] = from_two(taken);
  for (auto box = boxes.begin() + 2; box != boxes.end(); ++box) {
    for (int taken = total; taken > *box; --taken) ways[taken] -= ways[taken - *box - 1];
    std::partial_sum(ways.begin(), ways.end(), ways.begin());
  }
  return ways.back();
}

// The volume of the normal approximation's ellipsoid.
double NarrowTable::likely_tables() const {
  constexpr double kTwoPi = 6.283185307179586;
  const std::size_t freedom = table_.columns.size() - 1;
  const double share = static_cast<double>(table_.rows[0]) / table_.total;
  double log_spread =
      static_cast<double>(freedom) * std::log(kTwoPi * depth_ * share * (1 - share));
  for (const int sum : table_.columns) log_spread += std::log(sum);
  return std::exp((log_spread - std::log(table_.total)) / 2 - log_factorial(freedom / 2));
}

bool NarrowTable::list(const TableFit& fit, bool prune, double max_tables, const TakeLine& take,
                       const Monitor& monitor) const {
  return table_.columns.size() <= kMostColumns &&
         Descent(table_, fit, prune ? depth_ : kDeepest, max_tables, take, monitor)
             .fill(0, table_.rows[0], kUnit);
}

void NarrowTable::enumerate(const TableFit& fit, Census& census, const Monitor& monitor) const {
  const double most = census.plan().max_size;
  const double tables = size();
  const bool prune = tables > kLargestUnpruned;
  if (!std::isfinite(tables) || !(tables <= most || (prune && likely_tables() <= 2 * most))) {
    return census.give_up();
  }
  if (!list(fit, prune, 2 * most, into_census(census), monitor)) return census.give_up();
  census.set_size(tables, prune);
}

}  // namespace exactmarkov::fiber
