// A lattice seen in a growing list of its cells. Moves number the cells by their place in the list.
#pragma once

#include <cstddef>
#include <vector>

#include "support/lattice.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

class Projection {
 public:
  Projection(const IntVectors& lattice, std::size_t cells, Budget& budget)
      : hidden_(lattice, std::vector<double>(cells, 1), budget), size_(cells), budget_(budget) {}

  const std::vector<std::size_t>& cells() const { return cells_; }

  // Whether the listed cells of a lattice vector determine its entry in `cell`.
  bool determines(std::size_t cell) const;

  // Lists `cells`, none of which may be determined by those before it. Returns true if each can
  // change by 1 on its own: then their unit vectors extend `basis`, a Markov basis of the old
  // projection, to one of the new. Otherwise it extends `basis` itself.
  bool add_free(const std::vector<std::size_t>& cells, Moves& basis);

  // Lists a cell that `relation`, which the lattice is orthogonal to, determines, and gives `moves`
  // their entries in it.
  void add_determined(std::size_t cell, const IntVector& relation, Moves& moves);

  // The entries in the listed cells.
  IntVector view(const IntVector& vector) const;

 private:
  struct Pivot {
    std::size_t place;  // of its first non-zero entry, which is positive
    IntVector vector;
  };

  // Lists a cell that is not determined. Returns the least positive entry that a hidden vector had.
  std::int64_t add_pivot(std::size_t cell);

  // For moves of the first `known` cells, entries in the others that make them lattice vectors.
  IntVectors extend(const Moves& moves, std::size_t known) const;

  // With `hidden_`, a basis of the lattice in echelon form.
  std::vector<Pivot> pivots_;
  Sublattice hidden_;  // the vectors that are zero in all listed cells
  std::vector<std::size_t> cells_;
  std::size_t size_;
  Budget& budget_;
};

}  // namespace exactmarkov::toric
