// Random streams that are the same on every platform. A stream belongs to a task, not a thread.
#pragma once

#include <array>
#include <cstdint>

namespace exactmarkov {

// The xoshiro256++ generator of Blackman and Vigna (2021). Trivially copyable.
class Random {
 public:
  // Different `stream`s of one `seed` are independent.
  Random(std::uint64_t seed, std::uint64_t stream) {
    std::uint64_t counter = mix(mix(seed) + stream);
    for (std::uint64_t& word : state_) word = mix(counter += 0x9e3779b97f4a7c15U);
  }

  std::uint64_t bits() {
    const std::uint64_t result = rotate(state_[0] + state_[3], 23) + state_[0];
    const std::uint64_t shifted = state_[1] << 17U;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = rotate(state_[3], 45);
    return result;
  }

  // Uniform on [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11U)) * 0x1p-53;
  }

  // Exactly uniform on 0, ..., bound - 1, for bound >= 1 (Lemire 2019).
  std::uint32_t below(std::uint32_t bound) {
    std::uint64_t product = (bits() >> 32U) * bound;
    if (static_cast<std::uint32_t>(product) < bound) {
      const std::uint32_t biased = (0U - bound) % bound;
      while (static_cast<std::uint32_t>(product) < biased) product = (bits() >> 32U) * bound;
    }
    return static_cast<std::uint32_t>(product >> 32U);
  }

 private:
  static std::uint64_t rotate(std::uint64_t x, unsigned by) { return (x << by) | (x >> (64 - by)); }

  // The SplitMix64 finaliser.
  static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31U);
  }

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace exactmarkov
