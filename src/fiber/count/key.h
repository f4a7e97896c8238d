// The keys that name the nodes of a search tree: short strings of bytes.
#pragma once

#include <cstdint>
#include <string>

namespace exactmarkov::fiber::count {

// Appends a number to a key, in one byte if it is small.
inline void append(std::string& key, std::int64_t number) {
  auto rest = static_cast<std::uint64_t>(number < 0 ? -2 * (number + 1) + 1 : 2 * number);
  for (; rest >= 128; rest >>= 7U) key.push_back(static_cast<char>(rest | 128U));
  key.push_back(static_cast<char>(rest));
}

}  // namespace exactmarkov::fiber::count
