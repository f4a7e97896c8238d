#include "fiber/count/simplex.h"

#include <algorithm>
#include <cmath>

#include "fiber/count/parts.h"
#include "support/random.h"

namespace exactmarkov::fiber::count {
namespace {

constexpr double kFeasible = 1e-6;
constexpr double kLeastPivot = 1e-9;
constexpr double kNoise = 1e-13;
constexpr int kMostRestarts = 3;

}  // namespace

Simplex::Simplex(const Fiber& fiber, Budget& budget)
    : fiber_(fiber),
      budget_(budget),
      totals_(row_totals(fiber)),
      cells_(fiber.upper.size()),
      width_(cells_ + totals_.size()),
      lower_(width_),
      upper_(fiber.upper),
      basic_(totals_.size()) {
  upper_.resize(width_);
  restart();
}

void Simplex::restart() {
  Random random(pivots_, 0);
  pivots_ = 0;
  tableau_.assign(totals_.size() * width_, 0);
  costs_.assign(width_, 0);
  values_.assign(width_, 0);
  is_basic_.assign(width_, false);
  for (std::size_t k = 0; k < totals_.size(); ++k) {
    basic_[k] = cells_ + k;
    is_basic_[basic_[k]] = true;
    row(k)[basic_[k]] = 1;
    values_[basic_[k]] = static_cast<double>(totals_[k]);
  }
  for (std::size_t cell = 0; cell < cells_; ++cell) {
    costs_[cell] = 1 + random.uniform();
    values_[cell] = lower_[cell];
    for (const auto [k, value] : fiber_.design[cell]) {
      row(k)[cell] = value;
      values_[basic_[k]] -= values_[cell] * value;
    }
  }
  budget_.spend(tableau_.size());
}

void Simplex::restrict(std::size_t cell, int lower, int upper) {
  lower_[cell] = lower;
  upper_[cell] = upper;
  if (!is_basic_[cell]) move(cell, costs_[cell] >= 0 ? lower : upper);
}

// Sets a column that is not basic, and keeps the equations.
void Simplex::move(std::size_t column, double value) {
  const double change = value - values_[column];
  if (change == 0) return;
  for (std::size_t k = 0; k < basic_.size(); ++k) values_[basic_[k]] -= row(k)[column] * change;
  values_[column] = value;
}

// How far the row's basic column is above its bounds, or below them if negative.
double Simplex::violation(std::size_t k) const {
  const std::size_t column = basic_[k];
  return values_[column] - std::clamp<double>(values_[column], lower_[column], upper_[column]);
}

// The column that mends the row at the least cost, or `cells_` if none can. Columns that would
// cross their whole range on the way are left at its far end.
std::size_t Simplex::entering(std::size_t k, double sign) {
  const double* const entries = row(k);
  crossed_.clear();
  support_.clear();
  for (std::size_t cell = 0; cell < cells_; ++cell) {
    if (std::abs(entries[cell]) < kLeastPivot || is_basic_[cell]) continue;
    if (values_[cell] != (sign * entries[cell] > 0 ? upper_ : lower_)[cell])
      support_.push_back(cell);
  }
  // The small term prefers large pivots among ties.
  const auto ratio = [&](std::size_t j) {
    return (std::abs(costs_[j]) + 1e-9) / std::abs(entries[j]);
  };
  const auto costs_more = [&](std::size_t a, std::size_t b) { return ratio(a) > ratio(b); };
  std::make_heap(support_.begin(), support_.end(), costs_more);
  for (; !support_.empty(); support_.pop_back()) {
    std::pop_heap(support_.begin(), support_.end(), costs_more);
    const std::size_t cell = support_.back();
    const double reach = std::abs(entries[cell]) * (upper_[cell] - lower_[cell]);
    if (reach + kFeasible >= std::abs(violation(k))) return cell;
    crossed_.push_back(cell);
    move(cell, (sign * entries[cell] > 0 ? upper_ : lower_)[cell]);
  }
  // No pivot follows to make the far ends the cheap ones.
  for (const std::size_t cell : crossed_) restrict(cell, lower_[cell], upper_[cell]);
  return cells_;
}

void Simplex::pivot(std::size_t k, std::size_t column) {
  double* const source = row(k);
  const std::size_t leaving = basic_[k];
  const double bound = violation(k) > 0 ? upper_[leaving] : lower_[leaving];
  const double scale = 1 / source[column];
  move(column, values_[column] + violation(k) * scale);
  values_[leaving] = bound;
  support_.clear();
  for (std::size_t j = 0; j < width_; ++j) {
    if (source[j] == 0) continue;
    source[j] *= scale;
    support_.push_back(j);
  }
  std::size_t work = 3 * width_ + 10 * basic_.size();
  const auto eliminate = [&](double* target) {
    const double factor = target[column];
    if (factor == 0) return;
    for (const std::size_t j : support_) {
      const double entry = target[j] - factor * source[j];
      target[j] = std::abs(entry) < kNoise ? 0 : entry;
    }
    target[column] = 0;
    work += support_.size();
  };
  for (std::size_t other = 0; other < basic_.size(); ++other) {
    if (other != k) eliminate(row(other));
  }
  eliminate(costs_.data());
  is_basic_[leaving] = false;
  is_basic_[column] = true;
  basic_[k] = column;
  ++pivots_;
  budget_.spend(work);
}

// Whether no table within the bounds satisfies this combination of the rows, by a margin that
// covers all rounding in the check (Neumaier and Shcherbina 2004).
bool Simplex::is_disproved_by(const double* multipliers) const {
  double least = 0;
  double size = 0;
  for (std::size_t k = 0; k < totals_.size(); ++k) {
    least -= multipliers[k] * static_cast<double>(totals_[k]);
    size += std::abs(multipliers[k] * static_cast<double>(totals_[k]));
  }
  double most = least;
  for (std::size_t cell = 0; cell < cells_; ++cell) {
    double weight = 0;
    for (const auto [k, value] : fiber_.design[cell]) {
      weight += multipliers[k] * value;
      size += std::abs(multipliers[k] * value) * upper_[cell];
    }
    least += weight * (weight > 0 ? lower_ : upper_)[cell];
    most += weight * (weight > 0 ? upper_ : lower_)[cell];
  }
  const double margin = size * static_cast<double>(2 * width_) * 0x1p-52;
  return least > margin || most < -margin;
}

bool Simplex::solve() {
  if (pivots_ > 20 * width_) restart();
  for (int restarts = 0; restarts <= kMostRestarts; ++restarts, restart()) {
    while (pivots_ < 100 * width_) {
      std::size_t worst = 0;
      for (std::size_t k = 1; k < basic_.size(); ++k) {
        if (std::abs(violation(k)) > std::abs(violation(worst))) worst = k;
      }
      budget_.spend(5 * basic_.size());
      if (std::abs(violation(worst)) <= kFeasible) return true;
      const std::size_t column = entering(worst, violation(worst) > 0 ? 1 : -1);
      if (column == cells_ && is_disproved_by(row(worst) + cells_)) return false;
      if (column == cells_) break;
      pivot(worst, column);
    }
  }
  throw LimitError(
      "The bounds cannot be proved: the counts or the design's entries are too large.");
}

}  // namespace exactmarkov::fiber::count
