#include "fiber/tree/search.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <utility>

namespace exactmarkov::fiber {

Search::Search(const Fiber& fiber, const std::vector<Equation>& equations)
    : fiber_(fiber),
      counts_(fiber.observed),
      upper_(fiber.upper),
      sums_(counts_.size()),
      left_(fiber.design.width()) {
  std::vector<std::size_t> level_of(counts_.size());
  for (int cell = 0; cell < static_cast<int>(counts_.size()); ++cell) {
    const Equation& equation = equations[cell];
    if (equation.empty()) {
      level_of[cell] = levels_.size();
      levels_.push_back({{cell}, {{-1, 1}}, {}, {}});
    } else if (equation.size() > 1) {  // A cell with no free cell in its equation never moves.
      const Term last = equation[equation.size() - 2];
      Level& level = levels_[level_of[last.cell]];
      level.cells.push_back(cell);
      level.links.push_back({last.weight, equation.back().weight});
      level.is_dense = level.is_dense && std::abs(equation.back().weight) == 1;
      for (std::size_t k = 0; k + 2 < equation.size(); ++k) {
        levels_[level_of[equation[k].cell]].later.push_back({cell, equation[k].weight});
      }
      if (equation.size() > 2) {
        spans_.push_back({cell, level_of[equation[0].cell], level_of[last.cell]});
      }
    }
  }
  add_checks();
}

void Search::add_checks() {
  for (const Level& level : levels_) {
    for (const int cell : level.cells) {
      for (const Entry a : fiber_.design[cell]) left_[a.index] += 1.0 * a.value * counts_[cell];
    }
  }
  for (const double total : left_) slack_ = std::max(slack_, 0.01 + 1e-12 * total);
  std::vector<double> room(left_.size());
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    std::map<int, Check> checks;
    for (int place = 0; place < static_cast<int>(level->cells.size()); ++place) {
      const int cell = level->cells[place];
      const Link link = level->links[place];
      for (const Entry a : fiber_.design[cell]) {
        const double most = (left_[a.index] + slack_) / a.value;
        if (most < upper_[cell]) upper_[cell] = static_cast<int>(most);
      }
      for (const Entry a : fiber_.design[cell]) {
        Check& check =
            checks.try_emplace(a.index, Check{a.index, room[a.index], 0, {}}).first->second;
        check.slope -= static_cast<double>(a.value * link.weight) / static_cast<double>(link.pivot);
        check.parts.push_back({place, a.value});
        room[a.index] += 1.0 * a.value * upper_[cell];
      }
    }
    for (auto& [row, check] : checks) {
      // A row that ends here holds by the equations.
      if (check.room > 0) level->checks.push_back(std::move(check));
    }
    base_.resize(std::max(base_.size(), level->cells.size()));
  }
}

Search::Range Search::range(std::size_t level) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Level& here = levels_[level];
  double low = -kInfinity;
  double high = kInfinity;
  // Narrows the free cell's move to keep `value` + `slope` * move from 0 to `most`.
  const auto keep = [&](double value, double slope, double most, double slack) {
    if (std::abs(slope) < 1e-12) {
      if (value < -slack || value > most + slack) high = -kInfinity;
      return;
    }
    const double a = (-slack - value) / slope;
    const double b = (most + slack - value) / slope;
    low = std::max(low, std::min(a, b));
    high = std::min(high, std::max(a, b));
  };
  for (std::size_t place = 0; place < here.cells.size(); ++place) {
    const int cell = here.cells[place];
    const auto pivot = static_cast<double>(here.links[place].pivot);
    base_[place] = fiber_.observed[cell] - static_cast<double>(sums_[cell]) / pivot;
    keep(base_[place], -static_cast<double>(here.links[place].weight) / pivot, upper_[cell], 0.25);
  }
  for (const Check& check : here.checks) {
    double left = left_[check.row];
    for (const Entry part : check.parts) left -= part.value * base_[part.index];
    keep(left, -check.slope, check.room, slack_);
  }
  if (low > high) return {0, -1};
  const std::int64_t observed = fiber_.observed[here.cells[0]];
  return {observed + static_cast<std::int64_t>(std::ceil(low)),
          observed + static_cast<std::int64_t>(std::floor(high))};
}

bool Search::assign(std::size_t level, std::int64_t count) {
  const Level& here = levels_[level];
  const std::int64_t move = count - fiber_.observed[here.cells[0]];
  for (std::size_t place = 0; place < here.cells.size(); ++place) {
    const int cell = here.cells[place];
    const Link link = here.links[place];
    const std::int64_t sum = sums_[cell] + link.weight * move;
    if (!here.is_dense && sum % link.pivot != 0) return false;
    const std::int64_t value =
        fiber_.observed[cell] - (here.is_dense ? sum * link.pivot : sum / link.pivot);
    if (value < 0 || value > upper_[cell]) return false;
    counts_[cell] = static_cast<int>(value);
  }
  return true;
}

void Search::commit(std::size_t level, int sign) {
  const Level& here = levels_[level];
  const std::int64_t move = counts_[here.cells[0]] - fiber_.observed[here.cells[0]];
  for (const Term term : here.later) sums_[term.cell] += sign * move * term.weight;
  for (const int cell : here.cells) {
    const double count = sign * counts_[cell];
    for (const Entry a : fiber_.design[cell]) left_[a.index] -= a.value * count;
  }
}

std::vector<std::int64_t> Search::state(std::size_t level) const {
  std::vector<std::int64_t> sums;
  for (const Span span : spans_) {
    if (span.first < level && level <= span.last) sums.push_back(sums_[span.cell]);
  }
  return sums;
}

}  // namespace exactmarkov::fiber
