// Pairs of tables in one fiber that no rule rewrites, and the new rules that close them.
#pragma once

#include <cstdint>
#include <vector>

#include "support/budget.h"
#include "toric/moves.h"

namespace exactmarkov::toric {

struct Gap {
  Monomial first;
  Monomial second;
  // Moves that are taken for granted join the two, through tables that cost at most this.
  std::int64_t bridge;

  static constexpr std::int64_t kNoBridge = INT64_MAX;
};

struct Closure {
  Move rule;
  bool needed;  // by a minimal basis: bridges do not stand in for it
};

// Tables are ordered by cost, then reverse-lexicographically. Returns, in increasing order, a rule
// from each table to the least one that the gaps link it with.
std::vector<Closure> close_gaps(const std::vector<Gap>& gaps, const IntVector& cost,
                                Budget& budget);

}  // namespace exactmarkov::toric
