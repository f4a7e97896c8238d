// The likelihood of a number: a location, a spread and sinh-arcsinh noise, on some scale.
#include "support/normal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "forms/likelihood.h"
#include "forms/noise.h"
#include "forms/sums.h"

namespace exactmarkov::forms {
namespace {

constexpr double kEndless = HUGE_VAL;

// Values that are mostly tied were rounded, and rounding to a step leaves a spread of 0.29 steps.
// Other values are resolved as far as cross-products can be.
double log_resolution(const Tally& tally, const Scale& scale) {
  constexpr double kLeastLogSpread = -13;
  if (2 * static_cast<double>(tally.size()) > tally.total || tally.size() < 2)
    return kLeastLogSpread;
  std::vector<double> steps;
  for (std::size_t k = 1; k < tally.size(); ++k) {
    steps.push_back(scale(tally.values[k]) - scale(tally.values[k - 1]));
  }
  const auto quartile = steps.begin() + static_cast<std::ptrdiff_t>(steps.size() / 4);
  std::nth_element(steps.begin(), quartile, steps.end());
  return std::max(std::log(0.29 * *quartile), kLeastLogSpread);
}

struct Interval {
  double value;
  double low;
  double high;
};

class NormalLikelihood final : public Likelihood {
 public:
  NormalLikelihood(const Response& response, const Scale& scale, bool reads_ties, double step)
      : weights(response.weights),
        tally_(response.tally),
        scale_(scale),
        step_(step),
        least_log_spread_(log_resolution(*tally_, scale)) {
    const Tally& tally = *tally_;
    for (std::size_t k = 0; reads_ties && k < tally.size(); ++k) {
      if (!tally.is_heavy(k)) continue;
      const auto halfway = [&](std::size_t to) {
        return scale(tally.values[k] + (tally.values[to] - tally.values[k]) / 2);
      };
      intervals.push_back({tally.values[k], k == 0 ? -kEndless : halfway(k - 1),
                           k + 1 == tally.size() ? kEndless : halfway(k + 1)});
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
      scaled.push_back(scale(response.values[i]));
      interval_of.push_back(find_interval(response.values[i]));
      if (interval_of[i] == nullptr) constant += weights[i] * log_constant(response.values[i]);
    }
  }

  Family family() const override { return Family::normal; }
  Layout layout() const override { return {1, true, kNoiseWidth + kSpreadByMeanWidth}; }
  const Scale* scale() const override { return &scale_; }
  bool has_intervals() const override { return !intervals.empty() || step_ > 0; }
  double least_log_spread() const override { return least_log_spread_; }
  std::vector<double> start() const override { return std::vector<double>(layout().size()); }
  std::unique_ptr<Evaluator> evaluator() const override;

  double log_density(const double* row, double value) const override {
    const Law law(row);
    Slopes unused;
    if (const Interval* tied = find_interval(value)) {
      const double p = law.noise.probability(law.standard(tied->low), law.standard(tied->high),
                                             unused, unused[0]);
      return std::log(kStray * kStray + (p > 0 ? p : 0));
    }
    const double r = law.standard(scale_(value));
    double factor = 0;
    const double usual = std::exp(law.noise.exponent(r, factor, unused)) * factor;
    const double stray = kStray * 0.7978845608028654 / (1 + r * r);
    return std::log((1 - kStray) * (usual > 0 ? usual : 0) + stray) - std::log(law.spread) +
           log_constant(value);
  }

  double below(const double* row, double value) const override {
    if (has_floor() && value < tally_->values[0]) return 0;
    if (has_ceiling() && value >= tally_->values.back()) return 1;
    const Law law(row);
    const double top = step_ > 0 ? on_lattice(value - step_ * 0.4999) + step_ / 2 : value;
    const Interval* tied = find_interval(value);
    return normal_below(law.noise.normal(law.standard(tied != nullptr ? tied->high : scale_(top))));
  }

  double quantile(const double* row, double probability) const override {
    return value_at(Law(row), normal_quantile(probability));
  }

  // By the trapezoid rule over the normal variable.
  double mean(const double* row) const override {
    const Law law(row);
    if (scale_.is_linear() && !has_intervals() && row[kNoise] == 0) return scale_.inverse(row[0]);
    constexpr int kPoints = 20;
    constexpr double kStep = 0.2;
    double sum = 0;
    double total = 0;
    for (int k = -kPoints; k <= kPoints; ++k) {
      sum += normal_density(k * kStep) * value_at(law, k * kStep, false);
      total += normal_density(k * kStep);
    }
    return sum / total;
  }

  const std::vector<double>& weights;
  std::vector<double> scaled;
  std::vector<Interval> intervals;
  std::vector<const Interval*> interval_of;
  double constant = 0;

 private:
  // In predictions this share of the rows are Cauchy, so that no new value is impossible.
  static constexpr double kStray = 1e-6;

  // The data say nothing of the far tails, which would otherwise govern a mean. In multiples of the
  // data's range: how far noise can take a value past both the data and its row's centre, and how
  // far past the data a transformed variable can lie at all.
  static constexpr double kNoiseReach = 2;
  static constexpr double kScaleReach = 10;

  struct Law {
    explicit Law(const double* row)
        : location(row[0]),
          spread(std::exp(std::clamp(row[kSpread] + SpreadByMean(row[0], row + kSpreadByMean).value,
                                     -25.0, 5.0))),
          noise(row[kNoise], row[kNoise + 1]) {}

    double standard(double z) const { return (z - location) / spread; }

    double location;
    double spread;
    Noise noise;
  };

  bool has_floor() const {
    return step_ > 0 || (!intervals.empty() && intervals[0].low == -kEndless);
  }
  bool has_ceiling() const { return !intervals.empty() && intervals.back().high == kEndless; }

  double on_lattice(double value) const {
    return tally_->values[0] + step_ * std::round((value - tally_->values[0]) / step_);
  }

  double log_constant(double value) const {
    return kLogNormalConstant + scale_.log_slope(value) + (step_ > 0 ? std::log(step_) : 0);
  }

  const Interval* find_interval(double value) const {
    const auto found = std::find_if(intervals.begin(), intervals.end(),
                                    [&](const Interval& tied) { return tied.value == value; });
    return found == intervals.end() ? nullptr : &*found;
  }

  double value_at(const Law& law, double normal, bool is_rounded = true) const {
    const double z = law.location + law.spread * law.noise.residual(normal);
    for (const Interval& tied : intervals) {
      if (is_rounded && z > tied.low && z <= tied.high) return tied.value;
    }
    const double least = tally_->values[0];
    const double most = tally_->values.back();
    const double centre = bounded(scale_.inverse(law.location));
    const double reach = kNoiseReach * (most - least);
    const double value = bounded(std::clamp(scale_.inverse(z), std::min(least, centre) - reach,
                                            std::max(most, centre) + reach));
    return is_rounded && step_ > 0 ? on_lattice(value) : value;
  }

  // A logarithm's origin is a bound too.
  double bounded(double value) const {
    const double least = tally_->values[0];
    const double most = tally_->values.back();
    const double reach = scale_.is_linear() ? kEndless : kScaleReach * (most - least);
    const double origin = scale_.is_linear() ? least : scale_.origin();
    const double low = origin < least ? origin : least - reach;
    const double high = origin > most ? origin : most + reach;
    return std::clamp(value, has_floor() ? least : low, has_ceiling() ? most : high);
  }

  std::shared_ptr<const Tally> tally_;
  Scale scale_;
  double step_;
  double least_log_spread_;
};

// The information between two predictors is taken to be that between their Slopes, averaged over
// the rows, times each one's rate in the row. That is exact unless there are intervals or the
// spread depends on the mean.
class NormalEvaluator final : public Evaluator {
 public:
  explicit NormalEvaluator(const NormalLikelihood& data)
      : data_(data),
        n_(data.weights.size()),
        residuals_(n_),
        per_spread_(n_),
        ones_(n_, 1),
        informative_(data.weights),
        tilts_(n_),
        powers_(kSpreadByMeanWidth * n_) {
    for (std::vector<double>& slopes : slopes_) slopes.resize(n_);
  }

  double evaluate(const Predictors& predictors) override {
    predictors_ = &predictors;
    const double* const constants = predictors.constants.data();
    if (std::abs(constants[0]) > kMostShape || std::abs(constants[1]) > kMostShape)
      return -kEndless;
    cubic_ = constants + kNoiseWidth;
    has_cubic_ = cubic_[0] != 0 || cubic_[1] != 0 || cubic_[2] != 0;
    has_noise_ = constants[0] != 0 || constants[1] != 0;
    has_products_ = false;
    double sum = data_.constant + standardise(predictors.regressions[1]);
    has_shape_slopes_ = has_noise_ || !data_.intervals.empty();
    if (has_shape_slopes_) {
      sum += with_noise();
    } else {
      for (std::size_t i = 0; i < n_; ++i) {
        const double r = slopes_[0][i] = residuals_[i];
        slopes_[1][i] = r * r - 1;
        sum -= data_.weights[i] * r * r / 2;
      }
    }
    return std::isfinite(sum) ? sum : -kEndless;
  }

  void score(std::size_t k, double* result) override {
    if (k >= kNoise && k < kSpreadByMean) need_shape_slopes();
    const double* const slopes = slopes_[channel(k)].data();
    const double* const rates = k == 0 ? per_spread_.data() : rate(k);
    for (std::size_t i = 0; i < n_; ++i) result[i] = data_.weights[i] * slopes[i] * rates[i];
    if (k > 0 || !has_cubic_) return;
    for (std::size_t i = 0; i < n_; ++i) result[i] += data_.weights[i] * slopes_[1][i] * tilts_[i];
  }

  bool information(std::size_t k, std::size_t l, double* result) override {
    if (k >= kNoise && k < kSpreadByMean) need_shape_slopes();
    const double common = product(channel(k), channel(l));
    const double* const first = k == 0 ? per_spread_.data() : rate(k);
    const double* const second = l == 0 ? per_spread_.data() : rate(l);
    const bool is_tilted = l == 0 && has_cubic_;
    if (common == 0 && !is_tilted) return false;
    for (std::size_t i = 0; i < n_; ++i)
      result[i] = informative_[i] * common * first[i] * second[i];
    if (!is_tilted) return true;
    const double by_spread = product(channel(k), 1) * (k == 0 ? 2 : 1);
    const double square = k == 0 ? product(1, 1) : 0;
    for (std::size_t i = 0; i < n_; ++i) {
      result[i] += informative_[i] * tilts_[i] * (by_spread * first[i] + square * tilts_[i]);
    }
    return true;
  }

  // Half of Jarque and Bera's statistic. Intervals hide their residuals, so it is always worth a
  // try.
  double evidence_of_noise() const override {
    if (!data_.intervals.empty()) return 1e3;
    std::array<double, 5> m{};
    for (std::size_t i = 0; i < n_; ++i) {
      double term = data_.weights[i];
      for (double& sum : m) sum += std::exchange(term, term * residuals_[i]);
    }
    const double mean = m[1] / m[0];
    const double variance = m[2] / m[0] - mean * mean;
    const double third = m[3] / m[0] - 3 * mean * variance - std::pow(mean, 3);
    const double fourth =
        m[4] / m[0] - 4 * mean * third - 6 * mean * mean * variance - std::pow(mean, 4);
    const double excess = fourth / (variance * variance) - 3;
    return m[0] * (third * third / std::pow(variance, 3) + excess * excess / 4) / 12;
  }

 private:
  static std::size_t channel(std::size_t k) { return k >= kSpreadByMean ? kSpread : k; }

  // Returns the log-likelihood's terms in the log spread.
  double standardise(const std::vector<double>& log_spreads) {
    const std::vector<double>& means = predictors_->regressions[0];
    has_rates_ = has_cubic_;
    double sum = 0;
    double last = std::numeric_limits<double>::quiet_NaN();
    double per_spread = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      double log_spread = log_spreads[i];
      if (has_cubic_) {
        const SpreadByMean added(means[i], cubic_);
        log_spread += added.value;
        tilts_[i] = added.by_mean;
        keep_rates(added, i);
      }
      if (log_spread != last) per_spread = std::exp(-(last = log_spread));
      const bool is_used = data_.weights[i] > 0;
      per_spread_[i] = is_used ? per_spread : 0;
      residuals_[i] = (data_.scaled[i] - means[i]) * per_spread_[i];
      if (data_.interval_of[i] == nullptr) sum -= data_.weights[i] * log_spread;
    }
    return sum;
  }

  // Fills in all the Slopes, and returns the rest of the log-likelihood.
  double with_noise() {
    const Noise noise(predictors_->constants[0], predictors_->constants[1]);
    const std::vector<double>& means = predictors_->regressions[0];
    double sum = 0;
    LogProduct product;
    for (std::size_t i = 0; i < n_; ++i) {
      const double weight = data_.weights[i];
      Slopes slopes{};
      double factor = 1;
      if (const Interval* tied = data_.interval_of[i]; tied == nullptr) {
        sum += weight * noise.exponent(residuals_[i], factor, slopes);
      } else if (weight > 0) {
        factor =
            noise.probability((tied->low - means[i]) * per_spread_[i],
                              (tied->high - means[i]) * per_spread_[i], slopes, informative_[i]);
        informative_[i] *= weight;
      }
      for (std::size_t c = 0; c < slopes.size(); ++c) slopes_[c][i] = slopes[c];
      product.add(factor, weight);
    }
    return sum + product.log();
  }

  void need_shape_slopes() {
    if (std::exchange(has_shape_slopes_, true)) return;
    with_noise();
  }

  void keep_rates(const SpreadByMean& added, std::size_t i) {
    double rate = added.by_cubic;
    for (std::size_t j = 0; j < kSpreadByMeanWidth; ++j) powers_[j * n_ + i] = rate *= added.t;
  }

  const double* rate(std::size_t k) {
    if (k < kSpreadByMean) return ones_.data();
    if (!std::exchange(has_rates_, true)) {
      for (std::size_t i = 0; i < n_; ++i) keep_rates({predictors_->regressions[0][i], cubic_}, i);
    }
    return &powers_[(k - kSpreadByMean) * n_];
  }

  // The mean product of two Slopes. It is known for normal noise, and is otherwise observed.
  double product(std::size_t a, std::size_t b) {
    static constexpr std::array<Slopes, 4> kNormal{
        {{1, 0, 1.3545, 0}, {0, 2, 0, -0.9229}, {1.3545, 0, 2.3443, 0}, {0, -0.9229, 0, 0.6525}}};
    if (!has_noise_ && data_.intervals.empty()) return kNormal[a][b];
    if (!std::exchange(has_products_, true)) {
      const ColumnList columns{slopes_[0].data(), slopes_[1].data(), slopes_[2].data(),
                               slopes_[3].data()};
      cross_products(columns, columns, data_.weights.data(), n_, products_.data(), 4);
      total_ = dot(informative_.data(), ones_.data(), n_) + 1e-9;
    }
    return products_[4 * std::max(a, b) + std::min(a, b)] / total_;
  }

  const NormalLikelihood& data_;
  std::size_t n_;
  const Predictors* predictors_ = nullptr;
  const double* cubic_ = nullptr;
  std::vector<double> residuals_;
  std::vector<double> per_spread_;
  std::vector<double> ones_;
  std::vector<double> informative_;  // the weights, less what intervals hide
  std::vector<double> tilts_;        // the log spread's derivative by the mean
  std::vector<double> powers_;
  std::array<std::vector<double>, 4> slopes_;
  std::array<double, 16> products_{};
  double total_ = 1;
  bool has_cubic_ = false;
  bool has_noise_ = false;
  bool has_shape_slopes_ = false;
  bool has_products_ = false;
  bool has_rates_ = false;
};

std::unique_ptr<Evaluator> NormalLikelihood::evaluator() const {
  return std::make_unique<NormalEvaluator>(*this);
}

}  // namespace

SharedLikelihood normal_likelihood(const Response& response, const Scale& scale, bool reads_ties,
                                   double step) {
  return std::make_shared<NormalLikelihood>(response, scale, reads_ties, step);
}

}  // namespace exactmarkov::forms
