#include "toric/descent.h"

#include <algorithm>

namespace exactmarkov::toric {

Descent::Descent(const Rules& rules, const IntVector& degree, Meter& meter)
    : rules_(rules),
      meter_(meter),
      first_(rules.cells()),
      second_(rules.cells()),
      top_(rules.cells()),
      graded_(words_for(rules.cells())),
      first_seen_(graded_),
      second_seen_(graded_) {
  for (std::uint32_t cell = 0; cell < degree.size(); ++cell) {
    if (degree[cell] > 0) graded_[cell / 64] |= bit_of(cell);
  }
  meter_.work += 500 + 2 * degree.size();
}

bool Descent::joins(Pair pair) {
  meter_.work += 4 + graded_.size();
  for (std::size_t word = 0; word < graded_.size(); ++word) {
    const Word tails =
        rules_.tail_support(pair.first)[word] & rules_.tail_support(pair.second)[word];
    if ((tails & graded_[word]) != 0) return true;
  }
  for (Point* point : {&first_, &second_}) {
    point->assign(rules_.lead(pair.first));
    point->cover(rules_.lead(pair.second));
  }
  rules_.apply(pair.first, first_);
  rules_.apply(pair.second, second_);
  return descend();
}

bool Descent::joins(const Move& move) {
  first_.assign(side(move, 1));
  second_.assign(side(move, -1));
  return descend();
}

Monomial Descent::top(Pair pair) {
  top_.assign(rules_.lead(pair.first));
  top_.cover(rules_.lead(pair.second));
  return top_.monomial();
}

bool Descent::descend() {
  meter_.work += 80;
  std::fill(first_seen_.begin(), first_seen_.end(), 0);
  std::fill(second_seen_.begin(), second_seen_.end(), 0);
  visit(first_, first_seen_, second_seen_);
  if (visit(second_, second_seen_, first_seen_)) return true;
  for (bool first_moves = true, second_moves = true; first_moves || second_moves;) {
    first_moves = first_moves && rules_.rewrite(first_, meter_.work);
    if (first_moves && visit(first_, first_seen_, second_seen_)) return true;
    second_moves = second_moves && rules_.rewrite(second_, meter_.work);
    if (second_moves && visit(second_, second_seen_, first_seen_)) return true;
    meter_.poll();
  }
  return first_ == second_;
}

// Adds the point's cells to `own`, and returns whether `other` has one of them.
bool Descent::visit(const Point& point, std::vector<Word>& own,
                    const std::vector<Word>& other) const {
  Word shared = 0;
  for (std::size_t word = 0; word < own.size(); ++word) {
    own[word] |= point.support()[word] & graded_[word];
    shared |= own[word] & other[word];
  }
  return shared != 0;
}

}  // namespace exactmarkov::toric
