#include "fiber/count/naturals.h"

#include <cmath>
#include <utility>

#include "support/errors.h"

namespace exactmarkov::fiber::count {
namespace {

using Limbs = Naturals::Limbs;
__extension__ using TwoLimbs = unsigned __int128;
constexpr unsigned kLimbBits = 64;

void trim(Limbs& number) {
  while (!number.empty() && number.back() == 0) number.pop_back();
}

// sum += a * factor * 2^(64 shift), for a sum that is not `a`.
void add_shifted(Limbs& sum, const Limbs& a, std::uint64_t factor, std::size_t shift) {
  if (factor == 0 || a.empty()) return;
  if (sum.size() < shift + a.size()) sum.resize(shift + a.size());
  std::uint64_t carry = 0;
  std::size_t at = shift;
  for (const std::uint64_t limb : a) {
    const TwoLimbs total = TwoLimbs{limb} * factor + sum[at] + carry;
    sum[at++] = static_cast<std::uint64_t>(total);
    carry = static_cast<std::uint64_t>(total >> kLimbBits);
  }
  for (; carry != 0 && at < sum.size(); ++at) carry = (sum[at] += carry) < carry ? 1 : 0;
  if (carry != 0) sum.push_back(carry);
}

void add_times(Limbs& sum, const Limbs& a, const Limbs& b) {
  for (std::size_t i = 0; i < b.size(); ++i) add_shifted(sum, a, b[i], i);
}

Limbs times(const Limbs& a, const Limbs& b) {
  Limbs product;
  add_times(product, a, b);
  return product;
}

// Divides in place, and returns the remainder.
std::uint64_t divide(Limbs& number, std::uint64_t divisor) {
  std::uint64_t rest = 0;
  for (std::size_t i = number.size(); i-- > 0;) {
    const std::uint64_t limb = number[i];
    number[i] = static_cast<std::uint64_t>((TwoLimbs{rest} << kLimbBits | limb) / divisor);
    rest = limb - number[i] * divisor;
  }
  trim(number);
  return rest;
}

std::uint64_t residue(Limbs number, std::uint64_t modulus) { return divide(number, modulus); }

// By Euclid's algorithm, for coprime numbers below 2^62.
std::uint64_t inverse(std::uint64_t value, std::uint64_t modulus) {
  std::int64_t factor = 0;
  std::int64_t next = 1;
  for (std::uint64_t rest = modulus; value != 0; rest = std::exchange(value, rest % value)) {
    factor = std::exchange(next, factor - static_cast<std::int64_t>(rest / value) * next);
  }
  return static_cast<std::uint64_t>(factor) + (factor < 0 ? modulus : 0);
}

// The number is about `mantissa` times 2 to the `exponent`.
struct Leading {
  double mantissa;
  int exponent;
};

// The last bit kept stands for all that follow, so that the mantissa is correctly rounded.
Leading leading_bits(const Limbs& number) {
  if (number.size() < 2) return {number.empty() ? 0 : static_cast<double>(number[0]), 0};
  const auto low = number.end() - 2;
  const bool has_more = std::any_of(number.begin(), low, [](auto limb) { return limb != 0; });
  return {static_cast<double>(TwoLimbs{low[1]} << kLimbBits | low[0] | (has_more ? 1U : 0U)),
          static_cast<int>(kLimbBits * (number.size() - 2))};
}

}  // namespace

Naturals::Id Naturals::make(std::uint64_t value) {
  if (numbers_.size() >= UINT32_MAX) throw LimitError("The count needs too many numbers.");
  numbers_.emplace_back(value > 0 ? 1 : 0, value);
  return static_cast<Id>(numbers_.size() - 1);
}

Naturals::Id Naturals::binomial(std::uint32_t n, std::uint32_t k) {
  k = std::min(k, n - k);
  if (k == 0) return kOne;
  const auto [known, is_new] = binomials_.insert({std::uint64_t{n} << 32U | k, kOne});
  if (!is_new) return known.value;
  known.value = make(1);
  Limbs& number = numbers_.back();
  // Each pass takes as many factors as fit in a limb.
  for (std::uint64_t i = 1; i <= k;) {
    std::uint64_t above = 1;
    std::uint64_t below = 1;
    for (; i <= k && above <= UINT64_MAX / n; ++i) {
      above *= n - k + i;
      below *= i;
    }
    number = times(number, {above});
    divide(number, below);
  }
  return known.value;
}

Naturals::Id Naturals::from_residues(const std::vector<std::uint64_t>& residues,
                                     const std::vector<std::uint64_t>& moduli) {
  const Id id = make(0);
  Limbs& number = numbers_.back();
  Limbs product{1};
  for (std::size_t k = 0; k < moduli.size(); ++k) {
    const std::uint64_t modulus = moduli[k];
    const TwoLimbs lack = modulus + residues[k] - residue(number, modulus);
    const TwoLimbs steps = lack * inverse(residue(product, modulus), modulus) % modulus;
    add_shifted(number, product, static_cast<std::uint64_t>(steps), 0);
    product = times(product, {modulus});
  }
  return id;
}

void Naturals::set(Id target, std::uint64_t value) {
  numbers_[target].assign(value > 0 ? 1 : 0, value);
}

std::size_t Naturals::add_product(Id target, Id a, Id b) {
  add_times(numbers_[target], numbers_[a], numbers_[b]);
  return std::max<std::size_t>(numbers_[a].size(), 1) * numbers_[b].size();
}

void Naturals::multiply(Id target, const Naturals& pool, Id factor) {
  numbers_[target] = times(numbers_[target], pool.numbers_[factor]);
}

double Naturals::log(Id number) const {
  const auto [mantissa, exponent] = leading_bits(numbers_[number]);
  return std::log(mantissa) + exponent * std::log(2.0);
}

double Naturals::value(Id number) const {
  const auto [mantissa, exponent] = leading_bits(numbers_[number]);
  return std::ldexp(mantissa, exponent);
}

std::string Naturals::digits(Id number) const {
  constexpr std::uint64_t kGroup = 1'000'000'000'000'000'000;
  std::string text;
  for (Limbs rest = numbers_[number]; !rest.empty();) {
    std::uint64_t group = divide(rest, kGroup);
    for (std::uint64_t place = 1; place < kGroup; place *= 10, group /= 10) {
      if (group > 0 || !rest.empty()) text.push_back(static_cast<char>('0' + group % 10));
    }
  }
  return text.empty() ? "0" : std::string(text.rbegin(), text.rend());
}

}  // namespace exactmarkov::fiber::count
