#include "forms/basis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "forms/sums.h"

namespace exactmarkov::forms {
namespace {

// The curves are straight over this share of the rows at each end, where few rows would govern
// them.
constexpr double kStraightShare = 0.005;

// A raw column adds nothing if less than this share of its length is new.
constexpr double kLeastNew = 1e-3;

// As shares of the range in which the columns curve: a gap that is wide, and the stretch at each
// end of the data whose trend goes on past them, for as long again.
constexpr double kWideGap = 1.0 / 64;
constexpr double kEndStretch = 1.0 / 8;

}  // namespace

Basis::Basis(const Tally& tally) : levels_(tally.values.begin() + 1, tally.values.end()) {
  for (std::size_t i = 1; i < tally.size(); ++i) shares_.push_back(tally.counts[i] / tally.total);
}

Basis::Basis(const Tally& tally, const std::optional<Scale>& normalising, bool is_transformed)
    : scales_{Scale(tally)} {
  if (normalising) {
    smooth_scale_ = is_transformed ? 0 : 1;
    scales_.insert(is_transformed ? scales_.begin() : scales_.end(), *normalising);
  }
  const Scale& smooth = scales_[smooth_scale_];
  const std::vector<double> ends = tally.quantiles({kStraightShare, 1 - kStraightShare});
  const double least = smooth(tally.values[0]);
  start_ = ends[0] < ends[1] ? smooth(ends[0]) : least;
  end_ = ends[0] < ends[1] ? smooth(ends[1]) : std::max(smooth(tally.values.back()), least + 1);

  const std::size_t n = tally.size();
  std::vector<std::vector<double>> columns(kMostRaw, std::vector<double>(n));
  std::array<double, kMostRaw> raw{};
  for (std::size_t i = 0; i < n; ++i) {
    raw_columns(tally.values[i], kMostRaw, raw.data());
    for (std::size_t j = 0; j < kMostRaw; ++j) columns[j][i] = raw[j];
  }
  std::vector<double> shares(n);
  std::vector<double> weighted(n);
  for (std::size_t i = 0; i < n; ++i) shares[i] = tally.counts[i] / tally.total;
  for (std::size_t j = 0; j < kMostRaw && kept_.size() + 1 < std::max<std::size_t>(n, 2); ++j) {
    std::vector<double>& column = columns[j];
    const auto inner = [&](const std::vector<double>& other) {
      for (std::size_t i = 0; i < n; ++i) weighted[i] = shares[i] * column[i];
      return dot(weighted.data(), other.data(), n);
    };
    Step step{j, dot(shares.data(), column.data(), n), {}, 0};
    for (double& x : column) x -= step.mean;
    const double whole = std::sqrt(inner(column));
    for (const Step& earlier : kept_) {
      step.projections.push_back(dot(weighted.data(), columns[earlier.raw].data(), n));
    }
    for (std::size_t k = 0; k < kept_.size(); ++k) {
      const std::vector<double>& earlier = columns[kept_[k].raw];
      for (std::size_t i = 0; i < n; ++i) column[i] -= step.projections[k] * earlier[i];
    }
    step.length = j == 0 ? 1 : std::sqrt(inner(column));
    if (j > 0 && !(step.length > kLeastNew * whole)) continue;
    for (double& x : column) x /= step.length;
    kept_.push_back(step);
  }
  find_chords(tally);
}

void Basis::find_chords(const Tally& tally) {
  const std::vector<double>& values = tally.values;
  std::vector<double> places(values.size());
  std::transform(values.begin(), values.end(), places.begin(),
                 [&](double value) { return scales_[smooth_scale_](value) / (end_ - start_); });
  below_ = {values.back(), values.front()};
  above_ = {values.front(), values.back()};
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (places[i] - places[i - 1] > kWideGap) gaps_.push_back({values[i - 1], values[i]});
    if (places[i - 1] - places.front() < kEndStretch) below_.from = values[i];
    if (places.back() - places[i - 1] >= kEndStretch) above_.from = values[i - 1];
  }
}

const Basis::Chord* Basis::chord_at(double value) const {
  if (value < below_.to) return &below_;
  if (value > above_.to) return &above_;
  const auto gap = std::partition_point(gaps_.begin(), gaps_.end(),
                                        [&](const Chord& each) { return each.to <= value; });
  return gap != gaps_.end() && gap->from < value ? &*gap : nullptr;
}

void Basis::smooth_columns(double value, std::size_t count, double* result) const {
  std::array<double, kMostRaw> raw{};
  raw_columns(value, kept_[count - 1].raw + 1, raw.data());
  for (std::size_t j = 0; j < count; ++j) {
    const Step& step = kept_[j];
    double x = raw[step.raw] - step.mean;
    for (std::size_t k = 0; k < j; ++k) x -= step.projections[k] * result[k];
    result[j] = x / step.length;
  }
}

void Basis::raw_columns(double value, std::size_t count, double* result) const {
  constexpr double kPi = 3.141592653589793;
  result[0] = scales_[0](value);
  if (count == 1) return;
  if (scales_.size() > 1) result[1] = scales_[1](value);
  const double z = result[smooth_scale_];
  const double inside = std::clamp(z, start_, end_);
  std::size_t next = scales_.size();
  result[next++] = inside * (2 * z - inside);
  if (next >= count) return;
  const double first = std::cos(kPi * std::clamp((z - start_) / (end_ - start_), 0.0, 1.0));
  double before = 1;
  for (double cosine = first; next < count; ++next) {
    result[next] = cosine;
    cosine = 2 * first * cosine - before;
    before = result[next];
  }
}

void Basis::expand(const double* values, std::size_t rows, std::size_t count,
                   double* result) const {
  if (scales_.empty()) {
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t i = 0; i < rows; ++i) {
        result[j * rows + i] = static_cast<double>(values[i] == levels_[j]) - shares_[j];
      }
    }
    return;
  }
  std::array<double, kMostRaw> columns{};
  std::array<double, kMostRaw> far{};
  for (std::size_t i = 0; i < rows; ++i) {
    const Chord* const chord = count > 1 ? chord_at(values[i]) : nullptr;
    if (chord != nullptr) {
      const double share = std::min((values[i] - chord->from) / (chord->to - chord->from), 2.0);
      smooth_columns(chord->from, count, columns.data());
      smooth_columns(chord->to, count, far.data());
      for (std::size_t j = 1; j < count; ++j) columns[j] += share * (far[j] - columns[j]);
    }
    smooth_columns(values[i], chord != nullptr ? 1 : count, columns.data());
    for (std::size_t j = 0; j < count; ++j) result[j * rows + i] = columns[j];
  }
}

}  // namespace exactmarkov::forms
