#include "support/factorial.h"

namespace exactmarkov {

const std::array<double, kTabledFactorials> kLogFactorial = []() noexcept {
  std::array<double, kTabledFactorials> table{};
  for (int n = 2; n < kTabledFactorials; ++n) {
    table[n] = n < 32 ? table[n - 1] + std::log(n) : n * (std::log(n) - 1) + stirling_rest(n);
  }
  return table;
}();

}  // namespace exactmarkov
