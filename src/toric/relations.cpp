#include "toric/relations.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace exactmarkov::toric {
namespace {

using Cells = std::vector<std::size_t>;

void make_primitive(Vector& vector) {
  std::int64_t divisor = 0;
  for (const std::int64_t entry : vector) {
    if (entry != 0) divisor = std::gcd(divisor, entry);
    if (divisor == 1) return;
  }
  if (divisor == 0) return;
  for (std::int64_t& entry : vector) entry /= divisor;
}

// Makes target[cell] zero by adding a multiple of `pivot` to a positive multiple of `target`.
void cancel(Vector& target, const Vector& pivot, std::size_t cell, Budget& budget) {
  if (target[cell] == 0) return;
  const std::int64_t divisor = std::gcd(target[cell], pivot[cell]) * (pivot[cell] < 0 ? -1 : 1);
  const std::int64_t factor = -target[cell] / divisor;
  const std::int64_t scale = pivot[cell] / divisor;
  if (scale != 1) {
    for (std::int64_t& entry : target) entry = add_product(0, scale, entry);
  }
  add_multiple(target, factor, pivot);
  make_primitive(target);
  budget.spend(2 * target.size());
}

// Cuts the span of `rows` down to its vectors that are zero at `cell`.
void eliminate(Vectors& rows, std::size_t cell, Budget& budget) {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [&](const Vector& row) { return row[cell] != 0; });
  budget.spend(rows.size());
  if (found == rows.end()) return;
  const Vector pivot = std::move(*found);
  rows.erase(found);
  for (Vector& row : rows) cancel(row, pivot, cell, budget);
}

// Caratheodory's construction: moves `relation` within the span of `rows`, staying non-negative on
// `cells`, until its support there is minimal. The rows that remain are zero on `cells`.
void purify(Vector& relation, Vectors& rows, const Cells& cells, Budget& budget) {
  for (const std::size_t cell : cells) {
    if (relation[cell] == 0) eliminate(rows, cell, budget);
  }
  for (const std::size_t probe : cells) {
    while (true) {
      const auto found = std::find_if(rows.begin(), rows.end(),
                                      [&](const Vector& row) { return row[probe] != 0; });
      if (found == rows.end()) break;
      Vector& row = *found;
      if (row[probe] < 0) negate(row);
      std::size_t first = probe;  // to reach zero
      for (const std::size_t cell : cells) {
        if (row[cell] > 0 && add_product(0, relation[cell], row[first]) <
                                 add_product(0, relation[first], row[cell])) {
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

Vector least_relation(Vectors rows, Vector start, const Vector& degree, std::size_t cell,
                      Budget& budget) {
  Cells inside;
  Cells outside;
  for (std::size_t i = 0; i < degree.size(); ++i) (degree[i] > 0 ? inside : outside).push_back(i);
  Vector relation = std::move(start);
  eliminate(rows, cell, budget);
  purify(relation, rows, outside, budget);

  // Repair the signs inside, and take away what that adds needlessly so that degrees stay small.
  std::int64_t times = 0;
  for (const std::size_t i : inside) {
    if (relation[i] < 0) times = std::max(times, (-relation[i] - 1) / degree[i] + 1);
  }
  add_multiple(relation, times, degree);
  purify(relation, rows, inside, budget);
  make_primitive(relation);
  return relation;
}

}  // namespace exactmarkov::toric
