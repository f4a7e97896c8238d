// Rewrites two tables of one fiber until they are known to join, or until no rule applies.
#pragma once

#include <cstdint>
#include <vector>

#include "support/budget.h"
#include "toric/gaps.h"
#include "toric/rules.h"

namespace exactmarkov::toric {

// A critical pair: two rules, applied to the least table that both fit.
struct Pair {
  Rules::Id first;
  Rules::Id second;
};

// Two descents join as soon as each has had a count in the same cell of positive degree: without
// that count the tables lie in a fiber of lower degree, which the rules connect by induction.
// Scratch space for one thread.
class Descent {
 public:
  Descent(const Rules& rules, const IntVector& degree, Meter& meter);

  bool joins(Pair pair);
  bool joins(const Move& move);

  // Where the last descents ended, if they did not join.
  Gap gap(std::int64_t bridge) const { return {first_.monomial(), second_.monomial(), bridge}; }

  // The least table that both rules fit.
  Monomial top(Pair pair);

 private:
  bool descend();
  bool visit(const Point& point, std::vector<Word>& own, const std::vector<Word>& other) const;

  const Rules& rules_;
  Meter& meter_;
  Point first_;
  Point second_;
  Point top_;
  std::vector<Word> graded_;  // the cells of positive degree
  std::vector<Word> first_seen_;
  std::vector<Word> second_seen_;
};

}  // namespace exactmarkov::toric
