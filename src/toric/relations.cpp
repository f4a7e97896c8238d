#include "toric/relations.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "toric/elimination.h"

namespace exactmarkov::toric {
namespace {

using Cells = std::vector<std::size_t>;

// Cuts the span of `rows` down to its vectors that are zero at `cell`.
void eliminate(IntVectors& rows, std::size_t cell, Budget& budget) {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [&](const IntVector& row) { return row[cell] != 0; });
  budget.spend(rows.size());
  if (found == rows.end()) return;
  const IntVector pivot = std::move(*found);
  rows.erase(found);
  for (IntVector& row : rows) cancel(row, pivot, cell, budget);
}

// Caratheodory's construction: moves `relation` within the span of `rows`, staying non-negative on
// `cells`, until its support there is minimal. The rows that remain are zero on `cells`.
void purify(IntVector& relation, IntVectors& rows, const Cells& cells, Budget& budget) {
  for (const std::size_t cell : cells) {
    if (relation[cell] == 0) eliminate(rows, cell, budget);
  }
  for (const std::size_t probe : cells) {
    while (true) {
      const auto found = std::find_if(rows.begin(), rows.end(),
                                      [&](const IntVector& row) { return row[probe] != 0; });
      if (found == rows.end()) break;
      IntVector& row = *found;
      if (row[probe] < 0) negate(row);
      std::size_t first = probe;  // to reach zero
      for (const std::size_t cell : cells) {
        if (row[cell] > 0 && cross(relation[cell], row[first], relation[first], row[cell]) < 0) {
          first = cell;
        }
      }
      cancel(relation, row, first, budget);
      for (const std::size_t cell : cells) {
        if (relation[cell] == 0) eliminate(rows, cell, budget);
      }
    }
  }
}

}  // namespace

IntVector least_relation(IntVectors rows, IntVector start, const IntVector& degree,
                         std::size_t cell, Budget& budget) {
  Cells inside;
  Cells outside;
  for (std::size_t i = 0; i < degree.size(); ++i) (degree[i] > 0 ? inside : outside).push_back(i);
  IntVector relation = std::move(start);
  eliminate(rows, cell, budget);
  purify(relation, rows, outside, budget);

  // Repair the signs inside, and take away what that adds needlessly so that degrees stay small.
  std::int64_t times = 0;
  for (const std::size_t i : inside) {
    if (relation[i] < 0) times = std::max(times, (-relation[i] - 1) / degree[i] + 1);
  }
  combine(relation, 1, -times, degree);
  try {
    IntVector smaller = relation;
    purify(smaller, rows, inside, budget);
    return smaller;
  } catch (const LimitError&) {
    // The steps can overflow where the result would not. A spent budget throws again later.
    return relation;
  }
}

}  // namespace exactmarkov::toric
