// One layer of a recursion whose states fit in a word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/hash_table.h"

namespace exactmarkov::fiber::count {

using Residues = std::vector<std::uint64_t>;

// For each key, the number of ways to reach it, as residues by moduli below 2^32.
class Layer {
 public:
  explicit Layer(const Residues& moduli) : moduli_(&moduli) {}

  std::size_t size() const { return keys_.size(); }
  std::uint64_t key(std::size_t k) const { return keys_[k]; }
  const std::uint32_t* ways(std::size_t k) const { return &ways_[k * moduli_->size()]; }
  // The extra half is for the old table while it grows.
  double bytes() const {
    return static_cast<double>(4 * ways_.capacity() + 8 * keys_.capacity()) + 1.5 * slots_.bytes();
  }

  // Adds a product to the key's ways. That waits for settle(), so the slot has time to be fetched.
  void add(std::uint64_t key, const std::uint32_t* ways, const std::uint32_t* factor) {
    slots_.prefetch(key);
    waiting_.push_back({key, ways, factor});
    if (waiting_.size() == kBatch) settle();
  }

  void settle() {
    for (Product& product : waiting_) {
      product.number = number_of(product.key);
      __builtin_prefetch(ways(product.number));
    }
    const std::size_t width = moduli_->size();
    for (const Product& product : waiting_) {
      std::uint32_t* const sum = &ways_[product.number * width];
      for (std::size_t i = 0; i < width; ++i) {
        const std::uint64_t term = std::uint64_t{product.ways[i]} * product.factor[i];
        sum[i] = static_cast<std::uint32_t>((sum[i] + term) % (*moduli_)[i]);
      }
    }
    waiting_.clear();
  }

 private:
  static constexpr std::size_t kBatch = 32;

  struct Product {
    std::uint64_t key;
    const std::uint32_t* ways;
    const std::uint32_t* factor;
    std::size_t number = 0;
  };

  std::size_t number_of(std::uint64_t key) {
    const auto [slot, is_new] = slots_.insert({key, size()});
    if (is_new) {
      keys_.push_back(key);
      ways_.resize(ways_.size() + moduli_->size());
    }
    return slot.value;
  }

  const Residues* moduli_;
  HashTable<WordSlot<std::size_t>> slots_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> ways_;
  std::vector<Product> waiting_;
};

}  // namespace exactmarkov::fiber::count
