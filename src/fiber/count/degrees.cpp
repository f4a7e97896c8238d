#include "fiber/count/degrees.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "fiber/count/layer.h"

namespace exactmarkov::fiber::count {
namespace {

// From the lowest bit up: a 1 for each node that needs one more tie, a 0, a 1 for each that needs
// two, a 0, and so on. A key is a sequence and, below it, the ties that the open node has left.
using Sequence = std::uint64_t;

constexpr unsigned kLeftBits = 6;
constexpr unsigned kSequenceBits = 63 - kLeftBits;
constexpr unsigned kBitsPerModulus = 32;

unsigned nodes_in(Sequence sequence) { return __builtin_popcountll(sequence); }
unsigned lowest_run(Sequence sequence) { return __builtin_ctzll(~sequence); }

class Recursion {
 public:
  Recursion(const Residues& moduli, Budget& budget)
      : moduli_(moduli), budget_(budget), next_(moduli), complete_(moduli) {
    std::vector<std::uint64_t> row(kSequenceBits + 1);
    row[0] = 1;
    for (unsigned n = 0; n <= kSequenceBits; ++n) {
      for (unsigned k = n; k > 0; --k) row[k] += row[k - 1];
      for (const std::uint64_t binomial : row) {
        for (const std::uint64_t modulus : moduli) {
          binomials_.push_back(static_cast<std::uint32_t>(binomial % modulus));
        }
      }
    }
  }

  std::optional<Residues> run(Sequence start) {
    open(start, binomial(0, 0), binomial(0, 0));
    next_.settle();
    while (next_.size() > 0) {
      Layer layer = std::exchange(next_, Layer(moduli_));
      for (unsigned need = 1; layer.size() > 0; ++need) {
        Layer after(moduli_);
        for (std::size_t k = 0; k < layer.size(); ++k) {
          const double work = choose(layer.key(k), layer.ways(k), need, after);
          const double bytes = layer.bytes() + after.bytes() + next_.bytes();
          if (!budget_.try_spend(work) || bytes > budget_.bytes()) return std::nullopt;
        }
        for (Layer* filled : {&after, &next_, &complete_}) filled->settle();
        layer = std::move(after);
      }
    }
    if (complete_.size() == 0) return Residues(moduli_.size());
    return Residues(complete_.ways(0), complete_.ways(0) + moduli_.size());
  }

 private:
  const std::uint32_t* binomial(unsigned n, unsigned k) const {
    return &binomials_[(n * (kSequenceBits + 1) + k) * moduli_.size()];
  }

  // Takes out the node that needs the most, for the next round.
  void open(Sequence sequence, const std::uint32_t* ways, const std::uint32_t* factor) {
    if (sequence == 0) return complete_.add(0, ways, factor);
    const unsigned top = 63 - __builtin_clzll(sequence);
    const unsigned need = top + 2 - nodes_in(sequence);
    sequence ^= Sequence{1} << top;
    if (need <= nodes_in(sequence)) next_.add(sequence << kLeftBits | need, ways, factor);
  }

  // Ties the open node to some of the nodes with this need. Returns the work.
  double choose(std::uint64_t key, const std::uint32_t* ways, unsigned need, Layer& after) {
    const Sequence sequence = key >> kLeftBits;
    const auto left = static_cast<unsigned>(key - (sequence << kLeftBits));
    unsigned first = 0;
    for (unsigned lower = 1; lower < need; ++lower) first += lowest_run(sequence >> first) + 1;
    const unsigned nodes = lowest_run(sequence >> first);
    const unsigned later = nodes_in(sequence >> (first + nodes));
    double work = 0;
    for (unsigned ties = left - std::min(left, later); ties <= std::min(left, nodes); ++ties) {
      // The 0 below these nodes moves up past those that are tied.
      const Sequence moved =
          need <= 1 ? sequence >> ties
                    : sequence ^ (Sequence{1} << (first - 1)) ^ (Sequence{1} << (first - 1 + ties));
      if (ties == left) {
        open(moved, ways, binomial(nodes, ties));
      } else {
        after.add(moved << kLeftBits | (left - ties), ways, binomial(nodes, ties));
      }
      work += 30 + 4 * static_cast<double>(moduli_.size());
    }
    return work;
  }

  const Residues& moduli_;
  Budget& budget_;
  std::vector<std::uint32_t> binomials_;
  Layer next_;
  Layer complete_;
};

}  // namespace

bool fits_in_word(const std::vector<int>& degrees) {
  return degrees.size() + *std::max_element(degrees.begin(), degrees.end()) <= kSequenceBits;
}

std::optional<Naturals::Id> count_graphs(std::vector<int> degrees, Naturals& numbers,
                                         Budget& budget) {
  std::sort(degrees.begin(), degrees.end());
  Sequence start = 0;
  // The pairings of the ties' ends, up to the order of each node's own, bound the count.
  double bits = 0;
  int ends = 0;
  for (std::size_t node = 0; node < degrees.size(); ++node) {
    start |= Sequence{1} << (node + degrees[node] - 1);
    for (int end = 1; end <= degrees[node]; ++end) {
      bits += (++ends % 2 == 1 ? std::log2(ends) : 0) - std::log2(end);
    }
  }
  const auto wanted = static_cast<std::size_t>(std::max(0.0, bits) / (kBitsPerModulus - 1)) + 1;
  const Residues moduli = coprime_moduli(wanted, kBitsPerModulus);
  const std::optional<Residues> residues = Recursion(moduli, budget).run(start);
  if (!residues) return std::nullopt;
  return numbers.from_residues(*residues, moduli);
}

}  // namespace exactmarkov::fiber::count
