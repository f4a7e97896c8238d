#include "toric/partners.h"

#include <algorithm>

namespace exactmarkov::toric {

const std::vector<Rules::Id>& Partners::of(Rules::Id rule, std::uint64_t& work) {
  lead_.assign(rules_.lead(rule));
  std::fill(single_.begin(), single_.end(), 0);
  partners_.clear();
  candidates_.clear();
  scan(rule);
  work += rule * single_.size();
  keep_minimal(work);
  for (const Excess& excess : minimal_) partners_.push_back(excess.rule);
  return partners_;
}

// Most minimal excesses are one count in one cell, and those rule out most others by sets alone.
void Partners::scan(Rules::Id rule) {
  const std::size_t words = single_.size();
  const Word* own = rules_.lead_support(rule);
  for (Rules::Id other = 0; other < rule; ++other) {
    const Word* cells = rules_.lead_support(other);
    Word covered = 0;
    Word shared = 0;
    for (std::size_t word = 0; word < words; ++word) {
      covered |= cells[word] & single_[word];
      shared |= cells[word] & own[word];
    }
    if (covered != 0 || shared == 0) continue;
    Word added = 0;
    for (std::size_t word = 0; word < words; ++word) added |= cells[word] & ~own[word];
    if ((added & (added - 1)) == 0 && exceeds_by_one(other)) {
      for (std::size_t word = 0; word < words; ++word) single_[word] |= cells[word] & ~own[word];
      if (added != 0) {
        partners_.push_back(other);
        continue;
      }
    }
    candidates_.push_back(other);
  }
}

void Partners::keep_minimal(std::uint64_t& work) {
  minimal_.clear();
  for (const Rules::Id other : candidates_) {
    Word covered = 0;
    for (std::size_t word = 0; word < single_.size(); ++word) {
      covered |= rules_.lead_support(other)[word] & single_[word];
    }
    if (covered != 0) continue;
    Excess excess{0, other};
    for (const auto [cell, count] : rules_.lead(other)) {
      excess.cells |= count > lead_[cell] ? bit_of(cell) : 0;
    }
    const auto divisor = std::find_if(minimal_.begin(), minimal_.end(),
                                      [&](const Excess& kept) { return divides(kept, excess); });
    work += 20 + 2 * static_cast<std::uint64_t>(divisor - minimal_.begin());
    if (divisor != minimal_.end()) {
      // Divisors that succeed drift to the front.
      std::iter_swap(divisor, minimal_.begin() + (divisor - minimal_.begin()) / 2);
      continue;
    }
    minimal_.erase(std::remove_if(minimal_.begin(), minimal_.end(),
                                  [&](const Excess& kept) { return divides(excess, kept); }),
                   minimal_.end());
    minimal_.push_back(excess);
  }
}

bool Partners::exceeds_by_one(Rules::Id other) const {
  std::int64_t excess = 0;
  for (const auto [cell, count] : rules_.lead(other)) excess += std::max(count - lead_[cell], 0);
  return excess == 1;
}

bool Partners::divides(const Excess& a, const Excess& b) const {
  if ((a.cells & ~b.cells) != 0) return false;
  const Term* next = rules_.lead(b.rule).begin();
  for (const auto [cell, count] : rules_.lead(a.rule)) {
    if (count <= lead_[cell]) continue;
    while (next != rules_.lead(b.rule).end() && next->cell < cell) ++next;
    if (next == rules_.lead(b.rule).end() || next->cell != cell || next->count < count) {
      return false;
    }
  }
  return true;
}

}  // namespace exactmarkov::toric
