#include "fiber/count/parts.h"

#include <algorithm>
#include <utility>

#include "support/components.h"
#include "support/integers.h"

namespace exactmarkov::fiber::count {
namespace {

// `numbers` is -1 for each row of the part, and is left with their numbers in it.
Part part_on(std::vector<int> cells, const Fiber& fiber, const std::vector<int>& upper,
             std::vector<int>& numbers) {
  Part part{{}, std::move(cells)};
  std::vector<int> line;
  std::vector<int> index;
  std::vector<int> value;
  int rows = 0;
  for (const int cell : part.cells) {
    for (const Entry entry : fiber.design[cell]) {
      if (numbers[entry.index] < 0) numbers[entry.index] = rows++;
      line.push_back(static_cast<int>(part.fiber.observed.size()));
      index.push_back(numbers[entry.index]);
      value.push_back(entry.value);
    }
    part.fiber.observed.push_back(fiber.observed[cell]);
    part.fiber.upper.push_back(upper[cell]);
  }
  // Transposing sorts each line.
  part.fiber.design = Sparse(rows, part.cells.size(), index, line, value).transposed();
  return part;
}

}  // namespace

std::vector<std::int64_t> row_totals(const Fiber& fiber) {
  std::vector<std::int64_t> totals(fiber.design.width());
  for (std::size_t cell = 0; cell < fiber.observed.size(); ++cell) {
    for (const auto [row, value] : fiber.design[cell]) {
      totals[row] = add_product(totals[row], value, fiber.observed[cell]);
    }
  }
  return totals;
}

std::vector<int> implied_upper(const Fiber& fiber) {
  const std::vector<std::int64_t> totals = row_totals(fiber);
  std::vector<int> upper = fiber.upper;
  for (std::size_t cell = 0; cell < upper.size(); ++cell) {
    for (const auto [row, value] : fiber.design[cell]) {
      upper[cell] = static_cast<int>(std::min<std::int64_t>(upper[cell], totals[row] / value));
    }
  }
  return upper;
}

std::vector<Part> split(const Fiber& fiber) {
  const std::vector<int> upper = implied_upper(fiber);
  const std::size_t cells = upper.size();
  Components linked(cells + fiber.design.width());
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (upper[cell] == 0) continue;
    for (const Entry entry : fiber.design[cell]) linked.join(cell, cells + entry.index);
  }
  std::vector<std::vector<int>> members(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (upper[cell] > 0) members[linked.root(cell)].push_back(static_cast<int>(cell));
  }
  std::vector<Part> parts;
  std::vector<int> numbers(fiber.design.width(), -1);
  for (std::vector<int>& own : members) {
    if (!own.empty()) parts.push_back(part_on(std::move(own), fiber, upper, numbers));
  }
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Part& a, const Part& b) { return a.cells.size() < b.cells.size(); });
  return parts;
}

}  // namespace exactmarkov::fiber::count
