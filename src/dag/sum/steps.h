// Where the sums keep a_j and K_j, which take most of their memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "dag/sum/part.h"

namespace exactmarkov::dag {

// A value for each set of a block.
struct alignas(64) Eight : std::array<double, lanes> {};
using EightExponents = std::array<std::int32_t, lanes>;

// The stored exponent of zero.
constexpr std::int32_t no_exponent = -(1 << 30);

// What the sums keep about one node j at the sets U of one block.
struct Step {
  Eight* mantissa;  // of a_j(U): in [1, 2) or 0, or the whole of it in a narrow part
  EightExponents* exponent;
  Eight* leads;  // K_j(U): the terms of R(U) whose layer holds j, in R(U)'s unit

  Step operator+(std::size_t i) const { return {mantissa + i, exponent + i, leads + i}; }
  Big at(std::size_t lane) const { return Big((*mantissa)[lane], (*exponent)[lane]); }
};

// Room for the steps of several blocks. The fields lie apart because the passes stream them.
struct StepStore {
  static constexpr std::size_t capacity = 512;
  std::array<Eight, capacity> mantissas;
  std::array<EightExponents, capacity> exponents;
  std::array<Eight, capacity> leads;
  std::size_t used = 0;

  Step next() { return Step{mantissas.data(), exponents.data(), leads.data()} + used; }
};

// Owns the stores, and lends them to any thread.
class StepPool {
 public:
  // Room for one block's steps: in `store`, or else in a new one that takes its place.
  Step room_in(StepStore*& store) {
    if (store == nullptr || store->used + max_part_size > StepStore::capacity) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (lent_ == stores_.size()) stores_.emplace_back(new StepStore);
      store = stores_[lent_++].get();
      store->used = 0;
    }
    return store->next();
  }

  // Takes all the stores back.
  void clear() { lent_ = 0; }

 private:
  std::vector<std::unique_ptr<StepStore>> stores_;
  std::size_t lent_ = 0;
  std::mutex mutex_;
};

}  // namespace exactmarkov::dag
