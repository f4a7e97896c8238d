// Values that are computed once and shared between threads.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace exactmarkov {

// A short list of whole numbers.
using Key = std::u32string;

template <class Value>
class Memo {
 public:
  // The reference lasts as long as the memo. `compute` must depend on the key alone, since two
  // threads may both call it.
  template <class Compute>
  const Value& get(const Key& key, const Compute& compute) {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      const auto found = values_.find(key);
      if (found != values_.end()) return found->second;
    }
    Value value = compute();
    const std::lock_guard<std::mutex> lock(mutex_);
    return values_.emplace(key, std::move(value)).first->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Key, Value> values_;
};

}  // namespace exactmarkov
