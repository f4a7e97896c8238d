// Real numbers whose exponent does not overflow: DAG weights span many thousands of nats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "support/errors.h"

namespace exactmarkov {

// The relative error of one rounding, and of one operation on the pairs of kernel/paired.h.
constexpr double unit_roundoff = 0x1p-53;
constexpr double paired_roundoff = 0x1p-75;

// 2^exponent for an exponent of at most 1023; 0 below the normal range.
inline double power_of_two(std::int64_t exponent) {
  const std::uint64_t bits = static_cast<std::uint64_t>(std::max<std::int64_t>(exponent + 1023, 0))
                             << 52U;
  double result = 0;
  std::memcpy(&result, &bits, sizeof result);
  return result;
}

// mantissa * 2^exponent, with 1 <= |mantissa| < 2 unless it is zero. Each operation rounds once.
class Big {
 public:
  // The exponent of zero: far below that of any weight, yet safe to add up.
  static constexpr std::int64_t zero_exponent = -(std::int64_t{1} << 44U);

  Big() = default;

  explicit Big(double value, std::int64_t exponent = 0) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const auto biased = static_cast<std::int64_t>((bits >> 52U) & 0x7ffU);
    if (biased == 0) return;
    bits = (bits & ~(std::uint64_t{0x7ff} << 52U)) | (std::uint64_t{1023} << 52U);
    std::memcpy(&mantissa_, &bits, sizeof bits);
    exponent_ = exponent + biased - 1023;
  }

  // e^x. Reducing by a two-part log(2) keeps full precision however large x is.
  static Big exp(double x) {
    if (std::abs(x) > 1e11) throw LimitError("A local score that matters lies beyond +/-1e11.");
    const double twos = std::nearbyint(x / log2_high);
    const double rest = std::fma(-twos, log2_high, x) - twos * log2_low;
    return Big(std::exp(rest), static_cast<std::int64_t>(twos));
  }

  double mantissa() const { return mantissa_; }
  std::int64_t exponent() const { return exponent_; }
  bool is_zero() const { return mantissa_ == 0; }
  double log() const { return std::log(mantissa_) + static_cast<double>(exponent_) * log2_high; }

  // The nearest double, capped at about 2^1000.
  double value() const { return mantissa_ * power_of_two(std::min<std::int64_t>(exponent_, 1000)); }

  Big operator-() const { return Big(-mantissa_, exponent_); }
  Big operator*(Big other) const {
    return Big(mantissa_ * other.mantissa_, exponent_ + other.exponent_);
  }
  // Zero divided by zero is zero: a share of nothing.
  Big operator/(Big other) const {
    return other.is_zero() ? Big() : Big(mantissa_ / other.mantissa_, exponent_ - other.exponent_);
  }
  Big operator+(Big other) const {
    const std::int64_t top = std::max(exponent_, other.exponent_);
    return Big(mantissa_ * power_of_two(exponent_ - top) +
                   other.mantissa_ * power_of_two(other.exponent_ - top),
               top);
  }
  Big& operator+=(Big other) { return *this = *this + other; }
  Big& operator*=(Big other) { return *this = *this * other; }

  // For numbers that are not negative.
  bool operator<(Big other) const {
    return exponent_ != other.exponent_ ? exponent_ < other.exponent_ : mantissa_ < other.mantissa_;
  }

 private:
  static constexpr double log2_high = 0x1.62e42fefa39efp-1;
  static constexpr double log2_low = 0x1.abc9e3b39803fp-56;

  double mantissa_ = 0;
  std::int64_t exponent_ = zero_exponent;
};

}  // namespace exactmarkov
