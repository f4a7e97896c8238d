// Remembers scores under a 64-bit digest of what they depend on.
#pragma once

#include <cstdint>

#include "support/hash_table.h"

namespace exactmarkov::hidden {

// The digest of a sequence of words, extended by one. A lookup in a memo of a million entries
// takes another's value with a chance of 1e-13.
constexpr std::uint64_t digest(std::uint64_t so_far, std::uint64_t word) {
  std::uint64_t x = (so_far ^ word) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 32U)) * 0x94d049bb133111ebU;
  return (x ^ (x >> 29U)) + 0x9e3779b97f4a7c15U;
}

// The digest of a sequence that starts with `word`.
constexpr std::uint64_t digest(std::uint64_t word) { return digest(0x9e3779b97f4a7c15U, word); }

// It forgets everything when it outgrows its memory.
class Memo {
 public:
  explicit Memo(double bytes) : bytes_(bytes) {}

  template <class Compute>
  double operator()(std::uint64_t key, const Compute& compute) {
    key >>= 1U;
    const WordSlot<double>& known = table_.find(key);
    if (!known.is_free()) return known.value;
    const double value = compute();
    if (table_.is_full() && 3 * table_.bytes() > bytes_) table_ = {};
    table_.insert({key, value});
    return value;
  }

 private:
  double bytes_;
  HashTable<WordSlot<double>> table_;
};

}  // namespace exactmarkov::hidden
