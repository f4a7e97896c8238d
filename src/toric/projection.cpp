#include "toric/projection.h"

#include <algorithm>

namespace exactmarkov::toric {
namespace {

// For b > 0.
std::int64_t floor_quotient(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

}  // namespace

bool Projection::determines(std::size_t cell) const {
  return std::all_of(hidden_.basis().begin(), hidden_.basis().end(),
                     [&](const Vector& vector) { return vector[cell] == 0; });
}

Vector Projection::view(const Vector& vector) const {
  Vector entries;
  entries.reserve(cells_.size());
  for (const std::size_t cell : cells_) entries.push_back(vector[cell]);
  return entries;
}

void Projection::add_free(const std::vector<std::size_t>& cells, Moves& basis) {
  if (cells.empty()) return;
  const std::size_t old_cells = cells_.size();
  const std::size_t old_pivots = pivots_.size();
  for (const std::size_t cell : cells) {
    Vector unit(size_);
    unit[cell] = 1;
    Vector vector = hidden_.intersect(unit);
    // Hermite's normal form: the column's other entries are non-negative and below the pivot.
    for (Pivot& pivot : pivots_) {
      const std::int64_t quotient = floor_quotient(pivot.vector[cell], vector[cell]);
      if (quotient == 0) continue;
      add_multiple(pivot.vector, -quotient, vector);
      budget_.spend(size_);
    }
    pivots_.push_back({cells_.size(), std::move(vector)});
    cells_.push_back(cell);
  }

  Vectors rows;
  for (const Pivot& pivot : pivots_) rows.push_back(view(pivot.vector));
  budget_.spend(rows.size() * cells_.size());
  // With unit pivots, the old rows are zero in the new cells and the moves lift as they are.
  const bool unimodular = std::all_of(
      cells.begin(), cells.end(),
      [&, k = old_pivots](auto cell) mutable { return pivots_[k++].vector[cell] == 1; });
  for (std::size_t m = 0; m < basis.size() && !unimodular; ++m) {
    Vector rest(cells_.size());  // the lattice vector found so far, minus the move
    for (const auto [place, count] : basis[m]) rest[place] = -count;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const std::int64_t quotient =
          floor_quotient(rest[pivots_[k].place], rows[k][pivots_[k].place]);
      if (quotient == 0) continue;
      add_multiple(rest, -quotient, rows[k]);
      budget_.spend(rest.size());
    }
    for (auto place = static_cast<std::uint32_t>(old_cells); place < rest.size(); ++place) {
      if (rest[place] != 0) basis[m].push_back({place, narrow(rest[place])});
    }
  }
  // These are non-negative and their sum is positive in every new cell, so they lift any path clear
  // of the new constraints.
  for (std::size_t k = old_pivots; k < rows.size(); ++k) basis.push_back(sparse(rows[k]));
}

void Projection::add_determined(std::size_t cell, const Vector& relation, Moves& moves) {
  const Vector weights = view(relation);
  const auto place = static_cast<std::uint32_t>(cells_.size());
  for (Move& move : moves) {
    const std::int64_t entry = -weigh(move, weights) / relation[cell];
    if (entry != 0) move.push_back({place, narrow(entry)});
    budget_.spend(2 * move.size());
  }
  cells_.push_back(cell);
}

}  // namespace exactmarkov::toric
