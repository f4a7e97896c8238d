// A table held densely, with the set of its non-zero cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "toric/moves.h"

namespace exactmarkov::toric {

// A set of cells is an array of words.
using Word = std::uint64_t;

inline std::size_t words_for(std::size_t cells) { return cells / 64 + (cells % 64 != 0 ? 1 : 0); }

// A cell's bit within its word.
inline Word bit_of(std::uint32_t cell) { return Word{1} << (cell % 64); }

inline std::uint32_t lowest_cell(std::size_t word, Word bits) {
  return static_cast<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(__builtin_ctzll(bits));
}

class Point {
 public:
  explicit Point(std::size_t cells) : counts_(cells), support_(words_for(cells)) {}

  std::int32_t operator[](std::uint32_t cell) const { return counts_[cell]; }

  const std::vector<Word>& support() const { return support_; }

  bool operator==(const Point& other) const {
    return support_ == other.support_ && counts_ == other.counts_;
  }

  template <class Terms>
  void assign(const Terms& terms) {
    for (std::size_t word = 0; word < support_.size(); ++word) {
      for (Word& bits = support_[word]; bits != 0; bits &= bits - 1) {
        counts_[lowest_cell(word, bits)] = 0;
      }
    }
    add(terms, 1);
  }

  // Takes the least common multiple with `terms`.
  template <class Terms>
  void cover(const Terms& terms) {
    for (const Term& term : terms) {
      counts_[term.cell] = std::max(counts_[term.cell], term.count);
      support_[term.cell / 64] |= bit_of(term.cell);
    }
  }

  template <class Terms>
  void add(const Terms& terms, std::int64_t times) {
    for (const Term& term : terms) {
      counts_[term.cell] = narrow(counts_[term.cell] + times * term.count);
      support_[term.cell / 64] |= bit_of(term.cell);
    }
  }

  // No count may go below zero.
  template <class Terms>
  void subtract(const Terms& terms, std::int32_t times) {
    for (const Term& term : terms) {
      counts_[term.cell] -= times * term.count;
      support_[term.cell / 64] ^= counts_[term.cell] == 0 ? bit_of(term.cell) : 0;
    }
  }

  Monomial monomial() const {
    Monomial terms;
    for (std::size_t word = 0; word < support_.size(); ++word) {
      for (Word bits = support_[word]; bits != 0; bits &= bits - 1) {
        const std::uint32_t cell = lowest_cell(word, bits);
        terms.push_back({cell, counts_[cell]});
      }
    }
    return terms;
  }

 private:
  std::vector<std::int32_t> counts_;
  std::vector<Word> support_;
};

}  // namespace exactmarkov::toric
