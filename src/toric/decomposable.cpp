#include "toric/decomposable.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "support/components.h"
#include "support/random.h"

namespace exactmarkov::toric {
namespace {

// A partition of the cells, such as a margin.
struct Partition {
  std::vector<std::uint32_t> labels;  // of each cell's class
  std::uint32_t classes = 0;
};

// Empty unless the rows fall into runs that each mark every cell once.
std::vector<Partition> margins_of(const IntMatrix& matrix, Budget& budget) {
  std::vector<Partition> margins;
  std::size_t unmarked = 0;
  for (const IntVector& row : matrix.rows) {
    budget.spend(2 * row.size());
    if (largest_entry(row) == 0) continue;
    if (unmarked == 0) {
      margins.push_back({std::vector<std::uint32_t>(row.size(), UINT32_MAX)});
      unmarked = row.size();
    }
    Partition& margin = margins.back();
    for (std::size_t cell = 0; cell < row.size(); ++cell) {
      if (row[cell] == 0) continue;
      if (row[cell] != 1 || margin.labels[cell] != UINT32_MAX) return {};
      margin.labels[cell] = margin.classes;
      --unmarked;
    }
    ++margin.classes;
  }
  if (unmarked > 0) return {};
  return margins;
}

// The classes on which all the margins, but for number `skipped`, are constant.
Partition joint(const std::vector<Partition>& margins, std::size_t skipped, Budget& budget) {
  Partition result{std::vector<std::uint32_t>(margins[0].labels.size()), 1};
  for (std::size_t k = 0; k < margins.size(); ++k) {
    if (k == skipped) continue;
    std::unordered_map<std::uint64_t, std::uint32_t> seen;
    for (std::size_t cell = 0; cell < result.labels.size(); ++cell) {
      const std::uint64_t key = std::uint64_t{result.labels[cell]} << 32U | margins[k].labels[cell];
      result.labels[cell] = seen.try_emplace(key, seen.size()).first->second;
    }
    result.classes = static_cast<std::uint32_t>(seen.size());
    budget.spend(30 * result.labels.size());
  }
  return result;
}

// How many pairs of a class of `leaf` and one of `rest` agree on the separator: the finest
// partition that is coarser than both `leaf` and `neighbour`. `rest` must refine `neighbour`.
std::uint64_t matching_pairs(const Partition& leaf, const Partition& neighbour,
                             const Partition& rest) {
  Components separator(std::size_t{leaf.classes} + neighbour.classes);
  std::vector<std::uint32_t> met(rest.classes);  // a class of `leaf` that each of `rest` meets
  for (std::size_t cell = 0; cell < leaf.labels.size(); ++cell) {
    separator.join(leaf.labels[cell], std::size_t{leaf.classes} + neighbour.labels[cell]);
    met[rest.labels[cell]] = leaf.labels[cell];
  }
  std::vector<std::uint64_t> sizes(leaf.classes);
  for (std::uint32_t label = 0; label < leaf.classes; ++label) ++sizes[separator.root(label)];
  std::uint64_t pairs = 0;
  for (const std::uint32_t label : met) pairs += sizes[separator.root(label)];
  return pairs;
}

// Removes a leaf of the junction tree, if there is one: a margin whose classes occur with all those
// of the other margins that they agree with on one neighbour.
bool remove_leaf(std::vector<Partition>& margins, Budget& budget) {
  const std::uint32_t distinct = joint(margins, margins.size(), budget).classes;
  for (std::size_t leaf = 0; leaf < margins.size(); ++leaf) {
    const Partition rest = joint(margins, leaf, budget);
    for (std::size_t neighbour = 0; neighbour < margins.size(); ++neighbour) {
      budget.spend(10 * rest.labels.size());
      if (neighbour != leaf &&
          matching_pairs(margins[leaf], margins[neighbour], rest) == distinct) {
        margins.erase(margins.begin() + static_cast<std::ptrdiff_t>(leaf));
        return true;
      }
    }
  }
  return false;
}

// A table of two counts.
struct Couple {
  std::uint64_t hash;  // of its margins
  std::uint32_t first;
  std::uint32_t second;
};

// Adds a spanning tree of each fiber of two counts in `cells`, which have distinct columns.
void add_quadrics(const std::vector<Partition>& margins, const std::vector<std::uint32_t>& cells,
                  Moves& basis, Budget& budget) {
  const std::size_t count = cells.size() * (cells.size() - 1) / 2;
  budget.require(static_cast<double>(count * sizeof(Couple)));
  std::vector<std::uint64_t> hashes(margins[0].labels.size());
  for (std::size_t k = 0; k < margins.size(); ++k) {
    for (const std::uint32_t cell : cells)
      hashes[cell] += Random(k, margins[k].labels[cell]).bits();
  }
  std::vector<Couple> couples;
  couples.reserve(count);
  for (std::size_t j = 0; j < cells.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      couples.push_back({hashes[cells[i]] + hashes[cells[j]], cells[i], cells[j]});
    }
    budget.spend(150 * j);
  }

  Meter meter(budget);
  const auto fiber_before = [&](const Couple& a, const Couple& b) {
    meter.poll();
    if (a.hash != b.hash) return a.hash < b.hash;
    for (const Partition& margin : margins) {
      const auto left = std::minmax(margin.labels[a.first], margin.labels[a.second]);
      const auto right = std::minmax(margin.labels[b.first], margin.labels[b.second]);
      if (left != right) return left < right;
    }
    return false;
  };
  std::stable_sort(couples.begin(), couples.end(), fiber_before);
  const auto each_move = [&](const auto& visit) {
    for (std::size_t k = 1; k < couples.size(); ++k) {
      if (!fiber_before(couples[k - 1], couples[k])) visit(couples[k - 1], couples[k]);
    }
  };
  auto bytes = static_cast<double>(count * sizeof(Couple));
  const double move_bytes = bytes_of(Move(4));
  each_move([&](const Couple& /*a*/, const Couple& /*b*/) { bytes += move_bytes; });
  budget.require(bytes);
  each_move([&](const Couple& a, const Couple& b) {
    basis.push_back(add_moves({{a.first, 1}, {a.second, 1}}, -1, {{b.first, 1}, {b.second, 1}}));
  });
}

}  // namespace

std::optional<Moves> decomposable_basis(const IntMatrix& matrix, Budget& budget) {
  const std::vector<Partition> margins = margins_of(matrix, budget);
  if (margins.empty()) return std::nullopt;
  for (std::vector<Partition> left = margins; left.size() > 1;) {
    if (!remove_leaf(left, budget)) return std::nullopt;
  }

  // Cells with equal columns exchange counts freely, and the first stands for the others.
  const Partition columns = joint(margins, margins.size(), budget);
  std::vector<std::uint32_t> distinct;
  Moves basis;
  for (std::uint32_t cell = 0; cell < matrix.columns; ++cell) {
    if (columns.labels[cell] == distinct.size()) {
      distinct.push_back(cell);
    } else {
      basis.push_back({{distinct[columns.labels[cell]], 1}, {cell, -1}});
    }
  }
  add_quadrics(margins, distinct, basis, budget);
  return basis;
}

}  // namespace exactmarkov::toric
