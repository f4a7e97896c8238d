#include "toric/projection.h"

#include <algorithm>
#include <utility>

#include "support/lll.h"

namespace exactmarkov::toric {
namespace {

void append(Move& move, const IntVector& vector, std::size_t offset) {
  for (const auto [place, count] : sparse(vector)) {
    move.push_back({static_cast<std::uint32_t>(offset + place), count});
  }
}

// A short positive vector of the lattice that has the reduced square `basis`.
IntVector positive_vector(const IntVectors& basis, Budget& budget) {
  for (std::int64_t target = 1;; target = add_product(0, 2, target)) {
    IntVectors rests{IntVector(basis.size(), -target)};
    shorten_by(basis, rests, budget);
    add_multiple(rests[0], target, IntVector(basis.size(), 1));
    if (*std::min_element(rests[0].begin(), rests[0].end()) > 0) return rests[0];
  }
}

}  // namespace

bool Projection::determines(std::size_t cell) const {
  return std::all_of(hidden_.basis().begin(), hidden_.basis().end(),
                     [&](const IntVector& vector) { return vector[cell] == 0; });
}

IntVector Projection::view(const IntVector& vector) const { return entries(vector, cells_); }

bool Projection::add_free(const std::vector<std::size_t>& cells, Moves& basis) {
  const std::size_t old_cells = cells_.size();
  bool unimodular = true;
  for (const std::size_t cell : cells) unimodular &= add_pivot(cell) == 1;
  // Then the new pivots span the unit vectors, and the moves stay in the lattice with zeros there.
  if (unimodular) return true;

  // The new pivots span the moves that are zero in the old cells. With one move that is positive in
  // all the new cells, which raises any path clear of their constraints, they complete the basis.
  IntVectors added;
  for (std::size_t k = pivots_.size() - cells.size(); k < pivots_.size(); ++k) {
    added.push_back(entries(pivots_[k].vector, cells));
  }
  lll_reduce(added, std::vector<double>(cells.size(), 1), budget_);
  IntVectors extensions = extend(basis, old_cells);
  shorten_by(added, extensions, budget_);
  for (std::size_t m = 0; m < basis.size(); ++m) append(basis[m], extensions[m], old_cells);
  added.push_back(positive_vector(added, budget_));
  for (const IntVector& vector : added) append(basis.emplace_back(), vector, old_cells);
  return false;
}

std::int64_t Projection::add_pivot(std::size_t cell) {
  pivots_.push_back({cells_.size(), hidden_.intersect(unit_vector(size_, cell))});
  cells_.push_back(cell);
  return pivots_.back().vector[cell];
}

IntVectors Projection::extend(const Moves& moves, std::size_t known) const {
  IntVectors rows;
  for (const Pivot& pivot : pivots_) rows.push_back(view(pivot.vector));
  budget_.spend(rows.size() * cells_.size());
  IntVectors extensions;
  for (const Move& move : moves) {
    IntVector rest(cells_.size());  // the lattice vector found so far, minus the move
    for (const auto [place, count] : move) rest[place] = -count;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const std::size_t place = pivots_[k].place;
      if (rest[place] == 0) continue;
      add_multiple(rest, -nearest_quotient(rest[place], rows[k][place]), rows[k]);
      budget_.spend(rest.size());
    }
    extensions.emplace_back(rest.begin() + static_cast<std::ptrdiff_t>(known), rest.end());
  }
  return extensions;
}

void Projection::add_determined(std::size_t cell, const IntVector& relation, Moves& moves) {
  const IntVector weights = view(relation);
  const auto place = static_cast<std::uint32_t>(cells_.size());
  for (Move& move : moves) {
    const std::int64_t entry = -weigh(move, weights) / relation[cell];
    if (entry != 0) move.push_back({place, narrow(entry)});
    budget_.spend(2 * move.size());
  }
  cells_.push_back(cell);
}

}  // namespace exactmarkov::toric
