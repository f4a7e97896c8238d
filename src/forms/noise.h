// The noise of a number: its shape, and how its spread follows its mean.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "support/normal.h"

namespace exactmarkov::forms {

// The noise hardly changes past this skew or log tail parameter, and its density loses accuracy.
constexpr double kMostShape = 6;

// The derivatives of a row's log-likelihood by the location in units of the spread, by the log
// spread, by the skew and by the log tail parameter.
using Slopes = std::array<double, 4>;

// The residual r is mapped to the standard normal sinh(d asinh(r / d) - skew), for d = exp(tail).
class Noise {
 public:
  Noise(double skew, double tail)
      : skew_(skew), d_(std::exp(std::min(tail, kMostShape))), per_d_(1 / d_) {}

  double normal(double r) const { return std::sinh(d_ * std::asinh(r * per_d_) - skew_); }
  double residual(double z) const { return d_ * std::sinh((std::asinh(z) + skew_) * per_d_); }

  // The density is `factor` times the exponential of the result, over the root of 2 pi.
  double exponent(double r, double& factor, Slopes& slopes) const {
    const Point at = point(r);
    const double by_angle = at.sinh / at.cosh - at.sinh * at.cosh;
    const double bend = r * per_d_ * per_d_ * at.per_root * at.per_root;
    const double pull = bend - by_angle * at.per_root;
    slopes = {pull, pull * r - 1, -by_angle, by_angle * at.by_tail + bend * r};
    factor = at.cosh * at.per_root;
    return -at.sinh * at.sinh / 2;
  }

  // `share` is the information that the interval gives on the normal variable's mean, beside 1 for
  // an exact value.
  double probability(double low, double high, Slopes& slopes, double& share) const {
    slopes = {};
    double first = 0;
    double second = 0;
    const auto end = [&](double r, double sign) {
      if (std::isinf(r)) return r;
      const Point at = point(r);
      const double density = sign * normal_density(at.sinh);
      first += density;
      second += density * at.sinh;
      const double rate = density * at.cosh;
      slopes = {slopes[0] - rate * at.per_root, slopes[1] - rate * at.per_root * r,
                slopes[2] - rate, slopes[3] + rate * at.by_tail};
      return at.sinh;
    };
    const double z_low = end(low, -1);
    const double probability = normal_between(z_low, end(high, 1));
    for (double& slope : slopes) slope /= probability;
    share = std::clamp(std::pow(first / probability, 2) + second / probability, 0.0, 1.0);
    return probability;
  }

 private:
  struct Point {
    double sinh;
    double cosh;
    double per_root;  // the angle's derivative by r
    double by_tail;   // and by the tail parameter
  };

  Point point(double r) const {
    const double x = r * per_d_;
    const double root = std::sqrt(1 + x * x);
    const double angle = d_ * std::copysign(std::log(std::abs(x) + root), x);
    const double e = std::exp(angle - skew_);
    const double shared = 1 / (e * root);
    const double per_e = shared * root;
    return {(e - per_e) / 2, (e + per_e) / 2, shared * e, angle - r * shared * e};
  }

  double skew_;
  double d_;
  double per_d_;
};

// What the mean adds to the log spread: a cubic, with both its argument and its value bent to stay
// within bounds. A row far from the others could otherwise be fitted exactly, and given no spread.
struct SpreadByMean {
  static constexpr double kMeanBound = 2;
  static constexpr double kBound = 2.5;

  SpreadByMean(double mean, const double* c) {
    const double inner = 1 / std::sqrt(1 + mean * mean / (kMeanBound * kMeanBound));
    t = mean * inner;
    const double cubic = t * (c[0] + t * (c[1] + t * c[2]));
    const double outer = 1 / std::sqrt(1 + cubic * cubic / (kBound * kBound));
    value = cubic * outer;
    by_cubic = outer * outer * outer;
    by_mean = by_cubic * (c[0] + t * (2 * c[1] + t * 3 * c[2])) * inner * inner * inner;
  }

  double t;  // the cubic's argument
  double value;
  double by_cubic;  // the value's derivatives
  double by_mean;
};

}  // namespace exactmarkov::forms
