// A lattice with infinite fibers, split into its projection to the bounded cells, whose fibers are
// finite, and its *pure* part: the vectors that are zero in those cells (Charalambous, Thoma and
// Vladoiu 2017).
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "toric/grading.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

class Splitting {
 public:
  Splitting(const IntVectors& lattice, const Grading& grading, Budget& budget);

  // IntVectors and moves on the bounded cells alone, numbered from 0.
  IntVector project(const IntVector& vector) const;
  Move project(const Move& move) const;

  // A short basis of the projection.
  IntVectors projected_lattice() const;

  // Short lattice vectors that project to `moves`.
  Moves extend(const Moves& moves) const;

  // A Markov basis of the pure part: a lattice basis whose first move is positive in all the
  // unbounded cells.
  Moves pure_basis() const;

  // A pure move whose two sides `moves` do not connect, if there is one.
  std::optional<Move> missing_pure_move(const Moves& moves) const;

 private:
  struct Pivot {
    std::size_t cell;  // the first bounded one where the vector is not zero
    IntVector vector;
  };

  IntVector short_ray() const;

  const Grading& grading_;
  Budget& budget_;
  std::vector<std::size_t> bounded_;
  std::vector<Pivot> pivots_;
  IntVectors pure_;  // a reduced basis
};

}  // namespace exactmarkov::toric
