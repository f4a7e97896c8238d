// A dependence gives each row a multiplier, so that every cell's entries sum to 0. A cell with one
// row unknown determines that row's multiplier. So a few *seed* rows determine all the rest, and
// dense elimination is needed only among the seeds.
#include "fiber/table/rank.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr std::uint64_t kPrime = 2147483629;

// A multiplier, as a combination of the seeds. Entries past its end are 0.
using Combination = std::vector<std::uint32_t>;

std::uint64_t residue(std::int64_t x) {
  constexpr auto kModulus = static_cast<std::int64_t>(kPrime);
  if (x == 1) return 1;
  return static_cast<std::uint64_t>((x % kModulus + kModulus) % kModulus);
}

// Minus one over `x`.
std::uint64_t cancelling(std::uint64_t x) {
  if (x == 1) return kPrime - 1;
  std::uint64_t result = 1;
  for (std::uint64_t power = kPrime - 2; power > 0; power >>= 1U, x = x * x % kPrime) {
    if ((power & 1U) != 0) result = result * x % kPrime;
  }
  return kPrime - result;
}

void add_multiple(Combination& sum, const Combination& part, std::uint64_t times) {
  if (sum.size() < part.size()) sum.resize(part.size());
  std::size_t k = 0;
  if (times == 1) {
    // Four at a time. If a sum less the prime wraps round, its top bit says to add it back.
    using Four = std::uint32_t __attribute__((vector_size(16)));
    constexpr auto kWord = static_cast<std::uint32_t>(kPrime);
    for (; k + 4 <= part.size(); k += 4) {
      Four total;
      Four more;
      std::memcpy(&total, &sum[k], sizeof total);
      std::memcpy(&more, &part[k], sizeof more);
      total += more - kWord;
      total += -(total >> 31U) & kWord;
      std::memcpy(&sum[k], &total, sizeof total);
    }
  }
  for (; k < part.size(); ++k) {
    sum[k] = static_cast<std::uint32_t>((sum[k] + times * part[k]) % kPrime);
  }
}

// Imposes that `zero` is 0, by writing its last seed in terms of the others in each of `rows`.
// Returns false if it held already.
bool impose(Combination zero, std::vector<Combination>& rows) {
  while (!zero.empty() && zero.back() == 0) zero.pop_back();
  if (zero.empty()) return false;
  const std::size_t seed = zero.size() - 1;
  const std::uint64_t scale = cancelling(zero.back());
  for (Combination& row : rows) {
    if (row.size() <= seed) continue;
    if (row[seed] != 0) add_multiple(row, zero, row[seed] * scale % kPrime);
    row.erase(row.begin() + static_cast<std::ptrdiff_t>(seed));
  }
  return true;
}

class Dependences {
 public:
  explicit Dependences(const Sparse& by_row)
      : design_(by_row.transposed()),
        by_row_(by_row),
        rows_(by_row.lines()),
        is_known_(by_row.lines()) {
    for (std::size_t cell = 0; cell < design_.lines(); ++cell) {
      unknown_.push_back(design_[cell].size());
      if (unknown_.back() == 1) ready_.push_back(cell);
      if (unknown_.back() == 2) nearly_.push_back(cell);
    }
  }

  // The multipliers of every dependence.
  std::vector<Combination> solve(const Monitor& monitor) {
    for (std::size_t first = 0; first < rows_.size() || !ready_.empty();) {
      monitor.check();
      if (!ready_.empty()) {
        const std::size_t cell = ready_.back();
        ready_.pop_back();
        use(cell);
      } else if (is_known_[first]) {
        ++first;
      } else {
        const std::size_t row = next_seed(first);
        rows_[row].resize(++seeds_);
        rows_[row].back() = 1;
        learn(row);
      }
    }
    return std::move(rows_);
  }

  // After solve(): how many dependences are independent.
  std::size_t count() const { return seeds_; }

 private:
  // A row that lets a cell determine another, if there is one.
  std::size_t next_seed(std::size_t otherwise) {
    for (; !nearly_.empty(); nearly_.pop_back()) {
      for (const Entry a : design_[nearly_.back()]) {
        if (!is_known_[a.index]) return a.index;
      }
    }
    return otherwise;
  }

  void learn(std::size_t row) {
    is_known_[row] = true;
    for (const Entry a : by_row_[row]) {
      const std::size_t left = --unknown_[a.index];
      if (left == 1) ready_.push_back(a.index);
      if (left == 2) nearly_.push_back(a.index);
    }
  }

  void use(std::size_t cell) {
    sum_.clear();
    const Entry* last = nullptr;
    for (const Entry& a : design_[cell]) {
      if (is_known_[a.index]) {
        add_multiple(sum_, rows_[a.index], residue(a.value));
      } else {
        last = &a;
      }
    }
    if (last != nullptr) {
      add_multiple(rows_[last->index], sum_, cancelling(residue(last->value)));
      learn(last->index);
    } else if (std::reduce(sum_.begin(), sum_.end(), std::uint32_t{0}, std::bit_or()) != 0) {
      impose(sum_, rows_);
      --seeds_;
    }
  }

  Sparse design_;
  const Sparse& by_row_;
  std::vector<Combination> rows_;
  std::vector<bool> is_known_;
  std::vector<std::size_t> unknown_;  // by cell: how many of its rows
  std::vector<std::size_t> ready_;    // cells with at most one
  std::vector<std::size_t> nearly_;   // cells that had two
  std::size_t seeds_ = 0;
  Combination sum_;
};

}  // namespace

// A row depends on those before it when some dependence ends there.
std::vector<bool> independent_rows(const Sparse& matrix, const Monitor& monitor) {
  std::vector<Combination> rows = Dependences(matrix).solve(monitor);
  std::vector<bool> independent(rows.size());
  while (!rows.empty()) {
    monitor.check();
    Combination last = std::move(rows.back());
    rows.pop_back();
    independent[rows.size()] = !impose(std::move(last), rows);
  }
  return independent;
}

std::size_t rank(const Sparse& matrix, const Monitor& monitor) {
  Dependences dependences(matrix);
  dependences.solve(monitor);
  return matrix.lines() - dependences.count();
}

}  // namespace exactmarkov::fiber
