#include "fiber/count/exact.h"

#include <algorithm>
#include <optional>

#include "fiber/count/cell_tree.h"
#include "fiber/count/degrees.h"
#include "fiber/count/margin_tree.h"
#include "fiber/count/parts.h"
#include "fiber/count/series.h"

namespace exactmarkov::fiber::count {
namespace {

using Count = std::optional<Naturals::Id>;

// Cells that share one total, under a bound of 1 or none.
Count count_one_line(const Fiber& fiber, Naturals& numbers, Budget& budget) {
  if (fiber.design.width() != 1) return std::nullopt;
  const std::int64_t total = row_totals(fiber)[0];
  const int cap = fiber.upper[0];
  const auto cells = static_cast<std::int64_t>(fiber.upper.size());
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    const Line line = fiber.design[cell];
    if (line.size() != 1 || line.first->value != 1 || fiber.upper[cell] != cap) return std::nullopt;
  }
  const std::int64_t n = cap == 1 ? cells : total + cells - 1;
  const auto steps = static_cast<double>(std::min(total, n - total));
  if ((cap != 1 && cap != total) || !budget.try_spend(steps * steps)) return std::nullopt;
  return numbers.binomial(static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(total));
}

Count count_margins(const Margins& margins, Naturals& numbers, Budget& budget,
                    std::size_t threads) {
  if (margins.is_graph && margins.cap == 1 && fits_in_word(margins.totals)) {
    return count_graphs(margins.totals, numbers, budget);
  }
  MarginTree tree(margins);
  if (!margins.is_plain() || margins.rows.size() < 2 || margins.columns.size() < 2) {
    return count_leaves(tree, numbers, nullptr, budget);
  }
  const Series series(margins.row_sums(), margins.column_sums());
  if (series.work() > budget.work_left() || series.bytes() > std::min(budget.bytes(), 1e9)) {
    return count_leaves(tree, numbers, nullptr, budget);
  }
  // The tree is far quicker when many totals are small, and only trying it tells.
  Budget trial(Limits::of_work(series.work() / 8, budget.bytes()), budget.monitor());
  const Count count = count_leaves(tree, numbers, nullptr, trial);
  budget.try_spend(count ? series.work() / 8 - trial.work_left() : series.work());
  if (count) return count;
  const double fit = std::min(budget.bytes() / series.bytes(), 1024.0);
  return series.count(numbers,
                      {std::min(threads, static_cast<std::size_t>(fit)), budget.monitor()});
}

Count count_part(const Fiber& fiber, Naturals& numbers, Budget& budget, std::size_t threads) {
  if (const Count count = count_one_line(fiber, numbers, budget)) return count;
  // With one free cell, the general method takes one step whatever the totals.
  if (const auto margins = fiber.upper.size() > 4 ? find_margins(fiber) : std::nullopt) {
    return count_margins(*margins, numbers, budget, threads);
  }
  const auto equations =
      solve_for_cells(fiber.design, [&](double work) { return budget.try_spend(work); });
  if (!equations) return std::nullopt;
  CellTree tree(fiber, *equations);
  return count_leaves(tree, numbers, nullptr, budget);
}

Size size_of(const Naturals& numbers, Naturals::Id number) {
  return {numbers.value(number), numbers.log(number), numbers.digits(number), {}};
}

}  // namespace

Size exact_size(const Fiber& fiber, Budget& budget, std::size_t threads) {
  const std::vector<Part> parts = split(fiber);
  budget.monitor().begin("Counting the fiber", parts.size());
  Naturals results;
  const Naturals::Id product = results.make(1);
  std::vector<int> open;
  for (const Part& part : parts) {
    Naturals numbers;
    const Count count =
        budget.work_left() > 0 ? count_part(part.fiber, numbers, budget, threads) : Count();
    if (count) {
      results.multiply(product, numbers, *count);
    } else {
      open.insert(open.end(), part.cells.begin(), part.cells.end());
    }
    budget.monitor().advance();
  }
  Size size = size_of(results, product);
  size.open = std::move(open);
  return size;
}

Size binomial_product(const std::vector<int>& n, const std::vector<int>& k,
                      const Monitor& monitor) {
  Naturals numbers;
  const Naturals::Id product = numbers.make(1);
  for (std::size_t i = 0; i < n.size(); ++i) {
    monitor.check();
    numbers.multiply(product, numbers, numbers.binomial(n[i], k[i]));
  }
  return size_of(numbers, product);
}

}  // namespace exactmarkov::fiber::count
