// What a column's values say about it, before any other column is seen.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace exactmarkov::forms {

// The distinct values of a column in increasing order, and how often each was observed.
struct Tally {
  // Rows of weight 0 are left out.
  Tally(const double* column, const std::vector<double>& weights);

  std::size_t size() const { return values.size(); }
  std::size_t place(double value) const;  // of the nearest value
  std::vector<double> quantiles(const std::vector<double>& increasing) const;

  // Whether so many rows share a value that a density could peak there without bound.
  bool is_heavy(std::size_t place) const;

  std::vector<double> values;
  std::vector<double> counts;
  double total = 0;
};

// An increasing map of the whole line, which gives the observed values mean 0 and variance 1. It is
// linear, or else asinh((x - origin) / width): a logarithm where the origin lies outside the data,
// and a shrinking of both tails where it lies inside.
class Scale {
 public:
  explicit Scale(const Tally& tally, double origin = 0, double width = 0);

  double origin() const { return origin_; }
  double width() const { return width_; }
  bool is_linear() const { return width_ == 0; }
  double operator()(double x) const { return (unscaled(x) - centre_) / spread_; }
  double log_slope(double x) const;
  double inverse(double z) const;

 private:
  double unscaled(double x) const;

  double origin_;
  double width_;
  double centre_ = 0;
  double spread_ = 1;
};

// The scale on which the values look most normal, if that is clearly more so than on their own. It
// follows any change of units, origin or sign.
std::optional<Scale> normalising_scale(const Tally& tally);

bool has_heavy_ties(const Tally& tally);

// The step between the values, if they are evenly spaced, skewed to the right and often at their
// least, as counts are.
std::optional<double> count_step(const Tally& tally);

}  // namespace exactmarkov::forms
