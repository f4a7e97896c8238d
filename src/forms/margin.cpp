#include "forms/margin.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/normal.h"

namespace exactmarkov::forms {
namespace {

// A heavy value has this share of the observations, and at least this many.
constexpr double kHeavyShare = 0.05;
constexpr double kLeastHeavy = 5;

// How many quantiles stand for a column in its probability plot.
constexpr std::size_t kPlotPoints = 200;

// What a transformation must add to the log-likelihood, beyond half of log(n) for its parameter.
constexpr double kTransformationCost = 2;

// Counts are tabulated up to their largest value, and have at least this share at their least.
constexpr double kLargestCount = 1e4;
constexpr double kLeastShareAtZero = 0.02;

// Quantiles of a column beside those of the normal distribution.
class ProbabilityPlot {
 public:
  explicit ProbabilityPlot(const Tally& tally) {
    const auto points = static_cast<std::size_t>(std::min<double>(kPlotPoints, tally.total));
    std::vector<double> shares(points);
    for (std::size_t i = 0; i < points; ++i) {
      shares[i] = (static_cast<double>(i) + 0.5) / static_cast<double>(points);
      normal_.push_back(normal_quantile(shares[i]));
    }
    values_ = tally.quantiles(shares);
  }

  const std::vector<double>& values() const { return values_; }

  // The log of the plot's correlation, which is about the log-likelihood per row (Filliben 1975).
  template <class Map>
  double straightness(const Map& map) const {
    const double first = map(values_[values_.size() / 2]);
    std::array<double, 4> sums{};
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double x = map(values_[i]) - first;
      sums = {sums[0] + x, sums[1] + x * x, sums[2] + x * normal_[i],
              sums[3] + normal_[i] * normal_[i]};
    }
    const double squares = sums[1] - sums[0] * sums[0] / static_cast<double>(values_.size());
    return squares > 0 ? std::log(sums[2] / std::sqrt(squares * sums[3])) : -1e30;
  }

 private:
  std::vector<double> values_;
  std::vector<double> normal_;
};

// By golden sections, to about a thousandth of a unit.
template <class Function>
double argmax(const Function& function, double low, double high) {
  constexpr double kGolden = 0.6180339887498949;
  std::array<double, 2> at{high - kGolden * (high - low), low + kGolden * (high - low)};
  std::array<double, 2> values{function(at[0]), function(at[1])};
  while (high - low > 2e-3) {
    if (values[0] > values[1]) {
      high = at[1];
      at = {high - kGolden * (high - low), at[0]};
      values = {function(at[0]), values[0]};
    } else {
      low = at[0];
      at = {at[1], low + kGolden * (high - low)};
      values = {values[1], function(at[1])};
    }
  }
  return (low + high) / 2;
}

}  // namespace

Tally::Tally(const double* column, const std::vector<double>& weights) {
  std::vector<std::pair<double, double>> rows;
  rows.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) rows.emplace_back(column[i], weights[i]);
  }
  std::sort(rows.begin(), rows.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [value, weight] : rows) {
    if (values.empty() || value != values.back()) {
      values.push_back(value);
      counts.push_back(0);
    }
    counts.back() += weight;
    total += weight;
  }
}

std::size_t Tally::place(double value) const {
  const auto above = std::lower_bound(values.begin(), values.end() - 1, value);
  const bool is_nearer_below = above != values.begin() && value - above[-1] < *above - value;
  return static_cast<std::size_t>(above - values.begin()) - (is_nearer_below ? 1 : 0);
}

std::vector<double> Tally::quantiles(const std::vector<double>& increasing) const {
  std::vector<double> result;
  std::size_t at = 0;
  double through = counts[0];
  for (const double share : increasing) {
    const double wanted = share * total;
    while (at + 1 < size() && through < wanted - 1e-6) through += counts[++at];
    const bool is_between = at + 1 < size() && through < wanted + 1e-6;
    result.push_back(is_between ? values[at] + (values[at + 1] - values[at]) / 2 : values[at]);
  }
  return result;
}

bool Tally::is_heavy(std::size_t place) const {
  return counts[place] >= std::max(kLeastHeavy, kHeavyShare * total);
}

bool has_heavy_ties(const Tally& tally) {
  const auto commonest = std::max_element(tally.counts.begin(), tally.counts.end());
  return tally.is_heavy(static_cast<std::size_t>(commonest - tally.counts.begin()));
}

Scale::Scale(const Tally& tally, double origin, double width) : origin_(origin), width_(width) {
  const double least = unscaled(tally.values[0]);
  const double range = tally.size() > 1 ? unscaled(tally.values.back()) - least : 1;
  double mean = 0;
  double squares = 0;
  double seen = 0;
  for (std::size_t i = 0; i < tally.size(); ++i) {
    const double gap = (unscaled(tally.values[i]) - least) / range - mean;
    seen += tally.counts[i];
    mean += gap * tally.counts[i] / seen;
    squares += gap * gap * tally.counts[i] * (1 - tally.counts[i] / seen);
  }
  centre_ = least + range * mean;
  spread_ = squares > 0 ? range * std::sqrt(squares / seen) : 1;
}

double Scale::unscaled(double x) const {
  return is_linear() ? x : std::asinh((x - origin_) / width_);
}

double Scale::log_slope(double x) const {
  return -std::log(spread_ * (is_linear() ? 1 : std::hypot(x - origin_, width_)));
}

double Scale::inverse(double z) const {
  const double x = centre_ + spread_ * z;
  return is_linear() ? x : origin_ + width_ * std::sinh(std::clamp(x, -100.0, 100.0));
}

std::optional<Scale> normalising_scale(const Tally& tally) {
  const ProbabilityPlot plot(tally);
  const double least = tally.values[0];
  const double range = tally.values.back() - least;
  const double own = plot.straightness([&](double x) { return (x - least) / range; });
  double best = own + (std::log(tally.total) / 2 + kTransformationCost) / tally.total;
  if (tally.size() < 3 || best >= 0) return std::nullopt;
  const double median = tally.quantiles({0.5})[0];
  // The origin lies below the data, above them or at their median, at a distance that is searched.
  // A width of a quarter of that distance leaves the logarithm within 2%.
  const auto parameters = [&](int side, double log_distance) {
    const double distance = range * std::exp(log_distance);
    if (side == 0) return std::pair(median, distance);
    return std::pair(side < 0 ? least - distance : least + range + distance, distance / 4);
  };
  std::optional<Scale> chosen;
  for (const int side : {-1, 1, 0}) {
    const auto straightness = [&](double log_distance) {
      const std::pair<double, double> at = parameters(side, log_distance);
      return plot.straightness([&](double x) { return std::asinh((x - at.first) / at.second); });
    };
    const double log_distance = argmax(straightness, -25, 2);
    if (straightness(log_distance) <= best) continue;
    best = straightness(log_distance);
    const auto [origin, width] = parameters(side, log_distance);
    chosen = Scale(tally, origin, width);
  }
  return chosen;
}

std::optional<double> count_step(const Tally& tally) {
  if (tally.size() < 3 || tally.counts[0] < std::max(2.0, kLeastShareAtZero * tally.total)) {
    return std::nullopt;
  }
  const double step = tally.values[1] - tally.values[0];
  const Scale scale(tally);
  double skew = 0;
  for (std::size_t i = 0; i < tally.size(); ++i) {
    const double count = (tally.values[i] - tally.values[0]) / step;
    if (count > kLargestCount || std::abs(count - std::round(count)) > 1e-3) return std::nullopt;
    skew += tally.counts[i] * std::pow(scale(tally.values[i]), 3);
  }
  return skew > 0 ? std::optional(step) : std::nullopt;
}

}  // namespace exactmarkov::forms
