// The law of one statistic, from weighted values, in bounded memory.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/hash_table.h"

namespace exactmarkov::fiber {

// The values of a statistic that tie with the observed one.
struct Tie {
  double low;
  double high;

  double observed() const { return low == high ? low : (low + high) / 2; }
};

// The tails and the moments.
class Tails {
 public:
  explicit Tails(Tie tie) : tie_(tie), origin_(std::isfinite(tie.low) ? tie.observed() : 0) {}

  void add(double value, double weight) {
    below_ += value < tie_.low ? weight : 0;
    above_ += value > tie_.high ? weight : 0;
    tied_ += value >= tie_.low && value <= tie_.high ? weight : 0;
    const double gap = value - origin_;
    sum_ += weight * gap;
    squares_ += weight * gap * gap;
  }

  void add(const double* values, const double* weights, std::size_t size);
  void scale(double factor);

  double total() const { return below_ + tied_ + above_; }
  // Probabilities. The two tails include the ties.
  double greater() const { return (above_ + tied_) / total(); }
  double less() const { return (below_ + tied_) / total(); }
  double tied() const { return tied_ / total(); }
  bool is_constant() const { return below_ == 0 && above_ == 0; }
  double mean() const { return origin_ + sum_ / total(); }
  double sd() const;

 private:
  Tie tie_;
  double origin_;
  double below_ = 0;
  double tied_ = 0;
  double above_ = 0;
  double sum_ = 0;  // of distances from the origin
  double squares_ = 0;
};

struct Atom {
  double value;
  double probability;
};

// The weight of each value. Past `capacity` values, those that share their leading bits merge at
// their mean, though never across the observed value.
class Histogram {
 public:
  Histogram(Tie tie, std::size_t capacity) : tie_(tie), capacity_(capacity) {}

  void add(double value, double weight);
  void scale(double factor);

  // In increasing order of value.
  std::vector<Atom> atoms() const;

 private:
  struct Bin {
    std::uint64_t bits = 0;  // never 0 in a bin that is in use
    double weight = 0;
    double origin = 0;
    double offset = 0;  // the weighted sum of distances from `origin`

    std::uint64_t key() const { return bits; }
    bool is_free() const { return bits == 0; }

    void absorb(const Bin& other) {
      weight += other.weight;
      offset += other.offset;
      if (other.origin != origin) offset += other.weight * (other.origin - origin);
    }
  };

  void insert(const Bin& bin);
  void merge_bins();
  void drop_bits(unsigned bits);

  Tie tie_;
  std::size_t capacity_;
  HashTable<Bin> bins_;
  unsigned dropped_bits_ = 8;
  Bin ties_;
};

}  // namespace exactmarkov::fiber
