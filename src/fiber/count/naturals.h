// Whole numbers of any size. They live in a pool, and are named by their place in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <numeric>
#include <string>
#include <vector>

#include "support/hash_table.h"

namespace exactmarkov::fiber::count {

// The largest odd numbers below 2^bits that are coprime in pairs.
inline std::vector<std::uint64_t> coprime_moduli(std::size_t count, unsigned bits) {
  std::vector<std::uint64_t> moduli;
  for (std::uint64_t next = (std::uint64_t{1} << bits) - 1; moduli.size() < count; next -= 2) {
    const auto is_coprime = [&](std::uint64_t other) { return std::gcd(next, other) == 1; };
    if (std::all_of(moduli.begin(), moduli.end(), is_coprime)) moduli.push_back(next);
  }
  return moduli;
}

class Naturals {
 public:
  using Id = std::uint32_t;
  using Limbs = std::vector<std::uint64_t>;  // the least first, with no leading zero
  static constexpr Id kOne = 0;

  Naturals() { make(1); }

  Id make(std::uint64_t value);

  // Computed once for each n and k, so it must not be changed.
  Id binomial(std::uint32_t n, std::uint32_t k);

  // The least number with these residues. The moduli are coprime in pairs, and below 2^62.
  Id from_residues(const std::vector<std::uint64_t>& residues,
                   const std::vector<std::uint64_t>& moduli);

  void set(Id target, std::uint64_t value);

  // target += a * b, for a target that is neither. Returns about how many words that multiplied.
  std::size_t add_product(Id target, Id a, Id b);

  void multiply(Id target, const Naturals& pool, Id factor);

  double log(Id number) const;    // -infinity for 0
  double value(Id number) const;  // infinity past the range of a double
  std::string digits(Id number) const;

 private:
  std::deque<Limbs> numbers_;
  HashTable<WordSlot<Id>> binomials_;
};

}  // namespace exactmarkov::fiber::count
