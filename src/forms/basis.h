// The columns by which a variable enters another's regression.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "forms/margin.h"

namespace exactmarkov::forms {

// First come the `lines()` columns of the plain model: a number on one scale, or a category's
// centred indicators of its observed levels but the first. A number then has curves, smoothest
// first: its other scale, a square and cosines (Eubank and Speckman 1990). They are orthonormal on
// the data, so any first few are a smooth curve. Only the data hold such a curve in check. So it
// runs straight across a wide gap between observed values, and goes on only a little past them.
class Basis {
 public:
  Basis() = default;

  // For a category.
  explicit Basis(const Tally& tally);

  // For a number, whose line is on the `normalising` scale if it `is_transformed`.
  Basis(const Tally& tally, const std::optional<Scale>& normalising, bool is_transformed);

  std::size_t lines() const { return scales_.empty() ? levels_.size() : 1; }
  std::size_t size() const { return scales_.empty() ? levels_.size() : kept_.size(); }

  // The line's scale; none for a category.
  const Scale* scale() const { return scales_.empty() ? nullptr : scales_.data(); }

  // Writes the first `count` columns at these values, one column after another.
  void expand(const double* values, std::size_t rows, std::size_t count, double* result) const;

 private:
  static constexpr std::size_t kMostRaw = 10;

  // An orthonormal column is (raw - mean - projections on the earlier columns) / length.
  struct Step {
    std::size_t raw;
    double mean;
    std::vector<double> projections;
    double length;
  };

  // Two observed values, whose curves give those of the values near them.
  struct Chord {
    double from;
    double to;
  };

  void find_chords(const Tally& tally);

  // Null for a value that is observed, or lies in a narrow gap.
  const Chord* chord_at(double value) const;

  // Writes the first `count` orthonormal columns at one value.
  void smooth_columns(double value, std::size_t count, double* result) const;

  // Writes at least the first `count` raw columns at one value.
  void raw_columns(double value, std::size_t count, double* result) const;

  std::vector<double> levels_;
  std::vector<double> shares_;
  std::vector<Scale> scales_;
  std::size_t smooth_scale_ = 0;
  // On the smooth scale, the range in which the columns curve.
  double start_ = 0;
  double end_ = 1;
  std::vector<Step> kept_;
  std::vector<Chord> gaps_;  // the wide ones, in order
  Chord below_{};            // from within the data to their least value
  Chord above_{};
};

}  // namespace exactmarkov::forms
