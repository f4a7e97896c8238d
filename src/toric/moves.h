// Sparse integer vectors: moves, and the tables that they join.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "support/integers.h"

namespace exactmarkov::toric {

struct Term {
  std::uint32_t cell;
  std::int32_t count;

  bool operator==(const Term& other) const { return cell == other.cell && count == other.count; }
  bool operator<(const Term& other) const {
    return std::tie(cell, count) < std::tie(other.cell, other.count);
  }
};

// The non-zero entries, in increasing order of cell.
using Move = std::vector<Term>;
using Moves = std::vector<Move>;

// The same with positive entries only: a table, or the exponents of a monomial.
using Monomial = std::vector<Term>;

inline std::int32_t narrow(std::int64_t count) {
  if (count > INT32_MAX || count < -INT32_MAX) throw_overflow();
  return static_cast<std::int32_t>(count);
}

inline Move sparse(const IntVector& vector) {
  Move move;
  for (std::uint32_t cell = 0; cell < vector.size(); ++cell) {
    if (vector[cell] != 0) move.push_back({cell, narrow(vector[cell])});
  }
  return move;
}

inline Moves sparse(const IntVectors& vectors) {
  Moves moves;
  for (const IntVector& vector : vectors) moves.push_back(sparse(vector));
  return moves;
}

inline IntVector dense(const Move& move, std::size_t cells) {
  IntVector vector(cells);
  for (const auto [cell, count] : move) vector[cell] = count;
  return vector;
}

inline std::int32_t entry_at(const Move& move, std::uint32_t cell) {
  for (const Term term : move) {
    if (term.cell == cell) return term.count;
  }
  return 0;
}

// The positive part of sign * move.
inline Monomial side(const Move& move, int sign) {
  Monomial part;
  for (const auto [cell, count] : move) {
    if (sign * count > 0) part.push_back({cell, sign * count});
  }
  return part;
}

// a + factor * b.
inline Move add_moves(const Move& a, std::int64_t factor, const Move& b) {
  Move move;
  move.reserve(a.size() + b.size());
  auto next = b.begin();
  for (Term term : a) {
    for (; next != b.end() && next->cell < term.cell; ++next) {
      move.push_back({next->cell, narrow(factor * next->count)});
    }
    if (next != b.end() && next->cell == term.cell) {
      term.count = narrow(term.count + factor * (next++)->count);
    }
    if (term.count != 0) move.push_back(term);
  }
  for (; next != b.end(); ++next) move.push_back({next->cell, narrow(factor * next->count)});
  return move;
}

template <class Terms>
std::int64_t weigh(const Terms& terms, const IntVector& weights) {
  std::int64_t sum = 0;
  for (const Term& term : terms) sum = add_product(sum, term.count, weights[term.cell]);
  return sum;
}

// With the allocator's overhead.
inline double bytes_of(const Move& move) {
  return static_cast<double>(sizeof(Move) + 16 + sizeof(Term) * move.capacity());
}

inline double bytes_of(const Moves& moves) {
  double bytes = 0;
  for (const Move& move : moves) bytes += bytes_of(move);
  return bytes;
}

}  // namespace exactmarkov::toric
