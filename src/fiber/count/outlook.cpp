#include "fiber/count/outlook.h"

#include <algorithm>

#include "fiber/count/parts.h"
#include "support/integers.h"

namespace exactmarkov::fiber::count {
namespace {

constexpr double kWorkForTables = 3e8;
constexpr double kWorkForEquations = 2e8;
// No probability falls below this, so that a product of two never underflows to 0.
constexpr double kFloor = 1e-150;

// The law of a sum with `value` times the cell added, up to `total`, scaled to a maximum of 1.
std::vector<double> convolve(const std::vector<double>& law, const Outlook::Cell& cell,
                             std::size_t value, std::size_t total) {
  std::vector<double> next(std::min(total, law.size() - 1 + value * cell.upper) + 1);
  for (int count = 0; count <= cell.upper; ++count) {
    const int from_mode = cell.rate > 0 ? count : count - cell.upper;
    const double own = std::max(std::exp(-cell.rate * from_mode), kFloor);
    const std::size_t shift = value * count;
    for (std::size_t sum = 0; sum < law.size() && sum + shift < next.size(); ++sum) {
      next[sum + shift] += own * law[sum];
    }
  }
  const double top = *std::max_element(next.begin(), next.end());
  for (double& p : next) p = p > 0 ? std::max(p / top, kFloor) : 0;
  return next;
}

}  // namespace

Outlook::Outlook(const Fiber& given, const Monitor& monitor) : totals(row_totals(given)) {
  const Fiber fiber{given.design, given.observed, implied_upper(given)};
  const std::vector<double> rates = tilted_rates(fiber, monitor);
  std::vector<std::vector<Share*>> shares(totals.size());
  cells.resize(rates.size());
  double entries = 0;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    Cell& cell = cells[k];
    cell = {rates[k], tilted_moments(rates[k], fiber.upper[k]).mean, fiber.upper[k], {}, {}, {}};
    log_weight -= cell.rate * (fiber.observed[k] - cell.mean);
    for (const auto [row, value] : fiber.design[k]) {
      cell.shares.push_back({static_cast<std::size_t>(row), value, {}});
    }
    for (Share& share : cell.shares) shares[share.row].push_back(&share);
    entries += static_cast<double>(cell.shares.size());
  }
  const Sparse rows = fiber.design.transposed();
  for (std::size_t row = 0; row < shares.size(); ++row) {
    monitor.check();
    if (!shares[row].empty()) add_tails(rows[row], shares[row], kWorkForTables / entries);
  }
  add_equations(fiber, monitor);
}

// `affordable` is the work for each cell of the row.
void Outlook::add_tails(Line row, const std::vector<Share*>& shares, double affordable) {
  const std::int64_t total = totals[shares[0]->row];
  double work = 0;
  for (const Entry entry : row)
    work += static_cast<double>(total) * (cells[entry.index].upper + 10.0);
  const bool is_tabulated = work <= affordable * static_cast<double>(row.size());
  shares.back()->is_last = true;
  std::vector<double> law{1};
  std::int64_t room = 0;
  Moments sum{0.5, 1.0 / 12};  // of the sum plus a uniform number
  for (std::size_t k = shares.size(); k-- > 0;) {
    Tail& tail = shares[k]->after;
    tail = {room, {}, sum.mean, sum.mean * sum.mean / sum.variance};
    if (k + 1 < shares.size()) shares[k + 1]->before = &tail;
    const Cell& cell = cells[row.first[k].index];
    const int value = row.first[k].value;
    if (is_tabulated) {
      for (const double p : law) tail.table.push_back(static_cast<float>(std::log(p)));
      if (k > 0) law = convolve(law, cell, value, total);
    }
    room = std::min(total, add_product(room, value, cell.upper));
    sum.mean += cell.mean * value;
    sum.variance += std::max(0.0, tilted_moments(cell.rate, cell.upper).variance) * value * value;
  }
}

// A cell can follow from earlier ones though it ends no row. Left unsaid, that only wastes draws.
void Outlook::add_equations(const Fiber& fiber, const Monitor& monitor) {
  double work = kWorkForEquations;
  const auto equations = solve_for_cells(fiber.design, [&](double amount) {
    monitor.check();
    return (work -= amount) >= 0;
  });
  for (std::size_t k = 0; equations && k < cells.size(); ++k) {
    const Equation& equation = (*equations)[k];
    const auto ends = [](const Share& share) { return share.after.room == 0; };
    if (equation.empty() || std::any_of(cells[k].shares.begin(), cells[k].shares.end(), ends)) {
      continue;
    }
    const auto row = static_cast<int>(totals.size());
    std::int64_t total = 0;
    std::int64_t reach = 0;  // only to check that no partial sum can overflow
    for (const auto [cell, weight] : equation) {
      total = add_product(total, weight, fiber.observed[cell]);
      reach = add_product(reach, 2 * std::abs(weight), fiber.upper[cell]);
      if (cell != static_cast<int>(k)) cells[cell].equations.push_back({row, weight});
    }
    cells[k].determining = {row, equation.back().weight};
    totals.push_back(total);
  }
}

}  // namespace exactmarkov::fiber::count
