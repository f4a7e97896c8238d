#include "fiber/table/two_way.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr double kNegligible = 36.8;  // nats below the data's probability: 1e-16
constexpr double kDeepest = 750;      // past any p-value that a double holds
constexpr double kUnit = 1e100;       // the weight of certainty, which keeps the deepest in range
constexpr double kLargestUnpruned = 2e4;
constexpr std::size_t kMostTwoWayCells = 2000;  // bounds the recursion's depth

// How many nats below certainty a branch can still matter.
double depth_needed(const TwoWay& table) {
  double depth = kNegligible + log_factorial(table.total);
  for (const int count : table.counts) depth += log_factorial(count);
  for (const int sum : table.rows) depth -= log_factorial(sum);
  for (const int sum : table.columns) depth -= log_factorial(sum);
  return std::min(depth, kDeepest);
}

// One cell's terms of one statistic, over the counts asked for so far. Neighbouring branches ask
// for nearly the same counts.
class Terms {
 public:
  // The terms at `size` counts from `least` up.
  const double* from(int least, std::size_t size, const Measure& measure, const Means& fit,
                     std::size_t cell) {
    if (terms_.empty()) least_ = least;
    if (least < least_) {
      const auto more = static_cast<std::size_t>(least_ - least);
      terms_.insert(terms_.begin(), more, 0);
      measure.add_line(fit, cell, least, more, terms_.data());
      least_ = least;
    }
    const auto skipped = static_cast<std::size_t>(least - least_);
    if (const std::size_t known = terms_.size(); skipped + size > known) {
      terms_.resize(skipped + size);
      measure.add_line(fit, cell, least_ + static_cast<int>(known), terms_.size() - known,
                       &terms_[known]);
    }
    return &terms_[skipped];
  }

 private:
  std::vector<double> terms_;
  int least_ = 0;
};

// Fills the table column by column. Given the cells before it, a cell is hypergeometric, so a
// branch's probability is known on the way down.
class Descent {
 public:
  Descent(const TwoWay& table, const TableFit& fit, double least, double max_tables,
          const TakeLine& take, const Monitor& monitor)
      : table_(table),
        fit_(fit),
        take_(take),
        monitor_(monitor),
        least_(least),
        allowed_(max_tables),
        height_(table.rows.size()),
        left_(table.rows),
        sums_((table.counts.size() + 1) * fit.measures.size()),
        weights_(table.counts.size()),
        corners_(fit.measures.size()) {}

  // `column` counts are still to be placed in this cell and below it, among rows with `rest` left.
  bool fill(std::size_t cell, int column, int rest, double weight) {
    const std::size_t row = cell % height_;
    const int here = left_[row];
    if (row + 1 == height_) {
      const std::size_t next = cell / height_ + 1;
      set(cell, column);
      left_[row] -= column;
      const int total = std::accumulate(left_.begin(), left_.end(), 0);
      const bool is_done = fill(cell + 1, table_.columns[next], total, weight);
      left_[row] = here;
      return is_done;
    }
    std::vector<double>& weights = weights_[cell];
    const int first = spread(here, column, rest, weight, weights);
    if (cell + height_ + 2 == table_.counts.size()) return hand_over(cell, first, column, weights);
    bool is_done = true;
    for (std::size_t i = 0; i < weights.size() && is_done; ++i) {
      const int count = first + static_cast<int>(i);
      set(cell, count);
      left_[row] = here - count;
      is_done = fill(cell + 1, column - count, rest - here, weights[i]);
    }
    left_[row] = here;
    return is_done;
  }

 private:
  // The weights of a hypergeometric count that are not negligible. Returns the first such count.
  int spread(std::int64_t row, std::int64_t column, std::int64_t total, double weight,
             std::vector<double>& weights) const {
    const std::int64_t rest = total - row - column;
    const std::int64_t mode = (row + 1) * (column + 1) / (total + 2);
    const auto rise = [&](std::int64_t k) { return static_cast<double>((row - k) * (column - k)); };
    const auto fall = [&](std::int64_t k) { return static_cast<double>(k * (rest + k)); };
    const double peak =
        weight * std::exp(log_factorial(row) + log_factorial(column) + log_factorial(total - row) +
                          log_factorial(total - column) - log_factorial(total) -
                          log_factorial(mode) - log_factorial(row - mode) -
                          log_factorial(column - mode) - log_factorial(rest + mode));
    weights.clear();
    std::int64_t k = mode;
    for (double w = peak; (w *= fall(k) / rise(k - 1)) > least_; --k) weights.push_back(w);
    const auto first = static_cast<int>(k);
    std::reverse(weights.begin(), weights.end());
    weights.push_back(peak);
    k = mode;
    for (double w = peak; (w *= rise(k) / fall(k + 1)) > least_; ++k) weights.push_back(w);
    return first;
  }

  void set(std::size_t cell, int count) {
    const std::size_t width = fit_.measures.size();
    for (std::size_t k = 0; k < width; ++k) {
      double& sum = sums_[(cell + 1) * width + k];
      sum = sums_[cell * width + k];
      fit_.measures[k]->add_line(fit_, cell, count, 1, &sum);
    }
  }

  // The last free cell sets a 2 x 2 corner, and the rest of the last column is what its rows have
  // left.
  bool hand_over(std::size_t cell, int first, int column, const std::vector<double>& weights) {
    const std::size_t size = weights.size();
    const std::size_t width = fit_.measures.size();
    const std::size_t last = table_.counts.size() - height_;
    for (std::size_t k = 0; k < width; ++k) {
      const Measure& measure = *fit_.measures[k];
      double sum = sums_[cell * width + k];
      for (std::size_t row = 0; row + 2 < height_; ++row) {
        measure.add_line(fit_, last + row, left_[row], 1, &sum);
      }
      // Along the line, two of the corner's counts rise and two fall.
      const int highest = first + static_cast<int>(size) - 1;
      std::array<Terms, 4>& corner = corners_[k];
      const double* top_left = corner[0].from(first, size, measure, fit_, cell);
      const double* low_left = corner[1].from(column - highest, size, measure, fit_, cell + 1);
      const double* top_right =
          corner[2].from(left_[height_ - 2] - highest, size, measure, fit_, cell + height_);
      const double* low_right =
          corner[3].from(left_.back() - column + first, size, measure, fit_, cell + height_ + 1);
      values_.resize(size);
      for (std::size_t i = 0, j = size - 1; i < size; ++i, --j) {
        values_[i] = sum + top_left[i] + low_left[j] + top_right[j] + low_right[i];
      }
      take_(k, values_.data(), weights.data(), size);
    }
    monitor_.check();
    allowed_ -= static_cast<double>(size);
    return allowed_ >= 0;
  }

  const TwoWay& table_;
  const TableFit& fit_;
  const TakeLine& take_;
  const Monitor& monitor_;
  double least_;
  double allowed_;
  std::size_t height_;
  std::vector<int> left_;                     // by row
  std::vector<double> sums_;                  // by cell and statistic: of the terms before the cell
  std::vector<std::vector<double>> weights_;  // by cell
  std::vector<std::array<Terms, 4>> corners_;  // by statistic
  std::vector<double> values_;
};

// The ways to take `total` from boxes that hold `boxes`; exact up to 2^53.
double count_choices(const std::vector<int>& boxes, int total) {
  const auto from_two = [&](std::int64_t taken) {
    const std::int64_t least = std::max<std::int64_t>(0, taken - boxes[1]);
    return static_cast<double>(
        std::max<std::int64_t>(0, std::min<std::int64_t>(taken, boxes[0]) - least + 1));
  };
  if (boxes.size() == 2) return from_two(total);
  std::vector<double> ways(total + 1);
  for (int taken = 0; taken <= total; ++taken) ways[taken] = from_two(taken);
  for (auto box = boxes.begin() + 2; box != boxes.end(); ++box) {
    for (int taken = total; taken > *box; --taken) ways[taken] -= ways[taken - *box - 1];
    std::partial_sum(ways.begin(), ways.end(), ways.begin());
  }
  return ways.back();
}

// About how many tables pruning leaves: the volume of the normal approximation's ellipsoid.
double tables_left(const TwoWay& table, const TableFit& fit) {
  const auto freedom = static_cast<double>((table.rows.size() - 1) * (table.columns.size() - 1));
  double log_spread = std::accumulate(fit.log_mean.begin(), fit.log_mean.end(), 0.0);
  for (const int sum : table.rows) log_spread -= std::log(sum);
  for (const int sum : table.columns) log_spread -= std::log(sum);
  log_spread += std::log(table.total) + freedom * std::log(6.283 * depth_needed(table));
  return std::exp(log_spread / 2 - log_factorial(static_cast<std::int64_t>(freedom / 2)));
}

}  // namespace

TwoWay::TwoWay(Point table, std::size_t height)
    : counts(std::move(table)), rows(height), columns(counts.size() / height) {
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    rows[cell % height] += counts[cell];
    columns[cell / height] += counts[cell];
    total += counts[cell];
  }
}

std::vector<double> TwoWay::independent_fit() const {
  std::vector<double> means;
  for (const int column : columns) {
    for (const int row : rows) means.push_back(1.0 * row * column / total);
  }
  return means;
}

bool sum_two_way(const TwoWay& table, const TableFit& fit, bool prune, double max_tables,
                 const TakeLine& take, const Monitor& monitor) {
  if (table.counts.size() > kMostTwoWayCells) return false;
  const double least = std::exp(std::log(kUnit) - (prune ? depth_needed(table) : kDeepest));
  return Descent(table, fit, least, max_tables, take, monitor)
      .fill(0, table.columns[0], table.total, kUnit);
}

void enumerate_narrow(const TwoWay& table, const TableFit& fit, Census& census,
                      const Monitor& monitor) {
  const bool is_wide = table.rows.size() == 2;
  const std::vector<int>& pair = is_wide ? table.rows : table.columns;
  const std::vector<int>& boxes = is_wide ? table.columns : table.rows;
  const int taken = std::min(pair[0], pair[1]);
  const double most = census.plan().max_size;
  if (boxes.size() > 2 && static_cast<double>(boxes.size()) * taken > 5e7) return census.give_up();
  const double size = count_choices(boxes, taken);
  const bool prune = size > kLargestUnpruned;
  if (!(size <= most || (prune && tables_left(table, fit) <= 2 * most))) return census.give_up();
  const auto take = [&](std::size_t statistic, const double* values, const double* weights,
                        std::size_t count) {
    census.add_values(statistic, values, weights, count);
  };
  if (!sum_two_way(table, fit, prune, 2 * most, take, monitor)) return census.give_up();
  census.set_size(size, prune);
}

}  // namespace exactmarkov::fiber
