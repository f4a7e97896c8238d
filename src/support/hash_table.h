// The package's hash table, and a numbering of sequences that is built on it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace exactmarkov {

// Open addressing with linear probing, at most half full. Nothing is ever removed.
//
// A Slot holds a key and whatever goes with it, and has two members: key(), a word, and is_free(),
// which is true of Slot{}. Where a word does not identify an entry, key() is a hash of the entry,
// and the predicate `is_same` tells apart the slots that share it.
//
// With `kIsOrdered`, slots come in about the same order whatever the table's size. Copying them
// into a table that starts small is then slow, since they all crowd its first places.
template <class Slot, bool kIsOrdered = false>
class HashTable {
  struct KeySuffices {
    bool operator()(const Slot& /*slot*/) const { return true; }
  };

 public:
  std::size_t size() const { return size_; }
  double bytes() const { return static_cast<double>(slots_.size() * sizeof(Slot)); }

  // All the slots, free ones included, in no useful order.
  auto begin() { return slots_.begin(); }
  auto end() { return slots_.end(); }
  auto begin() const { return slots_.begin(); }
  auto end() const { return slots_.end(); }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[home(key)]); }

  // The slot with this key, or else a free one.
  template <class Same = KeySuffices>
  const Slot& find(std::uint64_t key, Same is_same = {}) const {
    return slots_[place_of(key, is_same)];
  }

  // The slot with the key of `slot`, valid until the next insertion, and whether it is new. A new
  // one is a copy of `slot`.
  template <class Same = KeySuffices>
  std::pair<Slot&, bool> insert(const Slot& slot, Same is_same = {}) {
    if (is_full()) grow([] {});
    Slot& found = slots_[place_of(slot.key(), is_same)];
    if (!found.is_free()) return {found, false};
    ++size_;
    found = slot;
    return {found, true};
  }

  // Whether the next insertion doubles bytes().
  bool is_full() const { return 2 * size_ > mask_; }

  // Doubles the table, and calls `poll` often. If that throws, the table may only be destroyed.
  template <class Poll>
  void grow(Poll poll) {
    constexpr std::size_t kSlotsBetweenPolls = 65536;
    const std::vector<Slot> old = std::exchange(slots_, {});
    mask_ = 2 * mask_ + 1;
    slots_.reserve(mask_ + 1);
    while (slots_.size() <= mask_) {
      poll();
      slots_.resize(std::min(mask_ + 1, slots_.size() + kSlotsBetweenPolls));
    }
    for (const Slot& slot : old) {
      poll();
      if (!slot.is_free()) slots_[place_of(slot.key(), [](const Slot&) { return false; })] = slot;
    }
  }

 private:
  // One multiplication would not do: keys that are made from those of another table, in its order,
  // would pile up in one part of this one.
  std::size_t home(std::uint64_t key) const {
    const std::uint64_t mixed = key * 0x9e3779b97f4a7c15U;
    const std::uint64_t hash = (mixed ^ (mixed >> 32U)) * 0xbf58476d1ce4e5b9U;
    return kIsOrdered ? hash >> static_cast<unsigned>(__builtin_clzll(mask_))
                      : (hash >> 32U) & mask_;
  }

  template <class Same>
  std::size_t place_of(std::uint64_t key, Same is_same) const {
    std::size_t place = home(key);
    while (!slots_[place].is_free() && !(slots_[place].key() == key && is_same(slots_[place]))) {
      place = (place + 1) & mask_;
    }
    return place;
  }

  std::size_t size_ = 0;
  std::size_t mask_ = 15;
  std::vector<Slot> slots_ = std::vector<Slot>(mask_ + 1);
};

// The slot of a map from words to values. The largest word cannot be a key.
template <class Value>
struct WordSlot {
  std::uint64_t word = UINT64_MAX;
  Value value{};

  std::uint64_t key() const { return word; }
  bool is_free() const { return word == UINT64_MAX; }
};

// The slot of an entry that is stored elsewhere, under a number.
struct NumberSlot {
  std::uint32_t hash = 0;
  std::uint32_t number = UINT32_MAX;

  std::uint64_t key() const { return hash; }
  bool is_free() const { return number == UINT32_MAX; }
};

template <class Integer>
std::uint32_t hash_of(const Integer* values, std::size_t length) {
  if constexpr (std::is_same_v<Integer, char>) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}({values, length}));
  } else {
    std::uint64_t hash = length;
    for (std::size_t i = 0; i < length; ++i) {
      hash = (hash ^ (hash >> 29U) ^ static_cast<std::uint64_t>(values[i])) * 0x9e3779b97f4a7c15U;
    }
    return static_cast<std::uint32_t>(hash >> 32U);
  }
}

// Distinct sequences of integers, numbered from 0 as they arrive and stored end to end.
template <class Integer>
class Numbering {
 public:
  // A `width` above 0 promises that every sequence has that length, which saves memory.
  explicit Numbering(std::size_t width = 0) : width_(width) {}

  std::size_t size() const { return table_.size(); }
  const Integer* at(std::size_t number) const { return values_.data() + start(number); }
  std::size_t length(std::size_t number) const { return start(number + 1) - start(number); }

  double bytes() const {
    return table_.bytes() + static_cast<double>(sizeof(Integer) * values_.capacity() +
                                                sizeof(std::size_t) * starts_.capacity());
  }

  // The number of a string or vector, and whether it is new.
  template <class Sequence>
  std::pair<std::uint32_t, bool> insert(const Sequence& sequence) {
    const NumberSlot next{hash_of(sequence.data(), sequence.size()),
                          static_cast<std::uint32_t>(size())};
    const auto [slot, is_new] = table_.insert(next, [&](const NumberSlot& other) {
      return length(other.number) == sequence.size() &&
             std::equal(sequence.begin(), sequence.end(), at(other.number));
    });
    if (is_new) values_.insert(values_.end(), sequence.begin(), sequence.end());
    if (is_new && width_ == 0) starts_.push_back(values_.size());
    return {slot.number, is_new};
  }

 private:
  std::size_t start(std::size_t number) const {
    return width_ > 0 ? number * width_ : starts_[number];
  }

  std::size_t width_;
  HashTable<NumberSlot> table_;
  std::vector<Integer> values_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace exactmarkov
