#include "fiber/law.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace exactmarkov::fiber {
namespace {

// Values that differ only in this many final bits differ by rounding.
constexpr unsigned kRoundingBits = 22;
constexpr unsigned kMantissaBits = 52;
// A key is a value's leading bits, a bit for its side of the ties, and a 1.
constexpr unsigned kKeyFlags = 2;

std::uint64_t shortened(std::uint64_t key, unsigned bits) {
  return (key >> kKeyFlags >> bits << kKeyFlags) | (key & 3U);
}

}  // namespace

void Tails::add(const double* values, const double* weights, std::size_t size) {
  using Pair = double __attribute__((vector_size(16)));
  const Pair zero{};
  Pair below{};
  Pair above{};
  Pair tied{};
  Pair sum{};
  Pair squares{};
  for (std::size_t i = 0; i + 1 < size; i += 2) {
    const Pair value{values[i], values[i + 1]};
    const Pair weight{weights[i], weights[i + 1]};
    below += value < tie_.low ? weight : zero;
    above += value > tie_.high ? weight : zero;
    tied += value >= tie_.low ? (value <= tie_.high ? weight : zero) : zero;
    const Pair gap = value - origin_;
    sum += weight * gap;
    squares += weight * gap * gap;
  }
  below_ += below[0] + below[1];
  above_ += above[0] + above[1];
  tied_ += tied[0] + tied[1];
  sum_ += sum[0] + sum[1];
  squares_ += squares[0] + squares[1];
  if (size % 2 == 1) add(values[size - 1], weights[size - 1]);
}

void Tails::scale(double factor) {
  for (double* sum : {&below_, &tied_, &above_, &sum_, &squares_}) *sum *= factor;
}

double Tails::sd() const {
  if (is_constant()) return 0;
  const double shift = sum_ / total();
  const double variance = squares_ / total() - shift * shift;
  return variance < 0 ? 0 : std::sqrt(variance);
}

void Histogram::add(double value, double weight) {
  if (weight == 0) return;
  if (value >= tie_.low && value <= tie_.high) {
    ties_.weight += weight;
    return;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  insert({(bits >> dropped_bits_ << kKeyFlags) | (value > tie_.high ? 3U : 1U), weight, value, 0});
  if (bins_.size() >= capacity_) merge_bins();
}

void Histogram::insert(const Bin& bin) {
  const auto [slot, is_new] = bins_.insert(bin);
  if (!is_new) slot.absorb(bin);
}

void Histogram::drop_bits(unsigned bits) {
  dropped_bits_ += bits;
  for (Bin bin : std::exchange(bins_, {})) {
    if (bin.is_free()) continue;
    bin.bits = shortened(bin.bits, bits);
    insert(bin);
  }
}

// Merges what rounding had parted, and at later calls neighbours.
void Histogram::merge_bins() {
  if (dropped_bits_ < kRoundingBits) return drop_bits(kRoundingBits - dropped_bits_);
  // The range of the magnitudes says how many bits must go for the bins to be few.
  std::vector<std::uint64_t> keys;
  for (const Bin& bin : bins_) {
    if (!bin.is_free()) keys.push_back(bin.bits >> kKeyFlags);
  }
  const auto quartile = [&](std::size_t k) {
    const auto at = keys.begin() + static_cast<std::ptrdiff_t>(k * keys.size() / 4);
    std::nth_element(keys.begin(), at, keys.end());
    return *at;
  };
  const std::uint64_t first = quartile(1);
  const std::uint64_t middle = quartile(2);
  const std::uint64_t span = std::min(middle - first, quartile(3) - middle);
  unsigned bits = 1;
  while ((span >> bits) > capacity_ / 32 && dropped_bits_ + bits < kMantissaBits) ++bits;
  drop_bits(std::min(bits, 63 - dropped_bits_));
}

void Histogram::scale(double factor) {
  ties_.weight *= factor;
  for (Bin& bin : bins_) {
    bin.weight *= factor;
    bin.offset *= factor;
  }
}

std::vector<Atom> Histogram::atoms() const {
  std::vector<Atom> atoms;
  double total = ties_.weight;
  if (ties_.weight > 0) atoms.push_back({tie_.observed(), ties_.weight});
  for (const Bin& bin : bins_) {
    if (bin.weight == 0) continue;
    atoms.push_back({bin.origin + bin.offset / bin.weight, bin.weight});
    total += bin.weight;
  }
  std::sort(atoms.begin(), atoms.end(), [](Atom a, Atom b) { return a.value < b.value; });
  // Rounding may have put one value in two bins.
  const double tolerance = std::isfinite(tie_.low) ? (tie_.high - tie_.low) / 4 : 0;
  std::vector<Atom> merged;
  for (const Atom atom : atoms) {
    const double near = std::min(tolerance, 1e-10 * std::max(1.0, std::abs(atom.value)));
    if (merged.empty() || !(atom.value - merged.back().value <= near)) {
      merged.push_back({atom.value, 0});
    }
    merged.back().probability += atom.probability / total;
  }
  return merged;
}

}  // namespace exactmarkov::fiber
