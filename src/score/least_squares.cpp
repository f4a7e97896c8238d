#include "score/least_squares.h"

#include <cmath>
#include <limits>
#include <utility>

#include "support/cholesky.h"
#include "support/variates.h"

namespace exactmarkov::score {
namespace {

constexpr double kUndetermined = std::numeric_limits<double>::quiet_NaN();

// The share of a term's squares below which the terms before it are taken to determine it.
constexpr double kAliased = 1e-13;

}  // namespace

// Measuring from the first row avoids cancellation, and gives exactly 0 for a constant.
Moments moments_of(const Rows& rows, const Term& a, const Term& b) {
  if (rows.empty()) return {0, 0, 0};
  const double a_origin = a.raw(rows[0]);
  const double b_origin = b.raw(rows[0]);
  double count = 0;
  double a_sum = 0;
  double b_sum = 0;
  double product = 0;
  for (const Row& row : rows) {
    const double x = row.count * (a.raw(row) - a_origin);
    const double y = b.raw(row) - b_origin;
    count += row.count;
    a_sum += x;
    b_sum += row.count * y;
    product += x * y;
  }
  return {count, a_origin + a_sum / count, product - a_sum * b_sum / count};
}

LeastSquares::LeastSquares(std::vector<Term> terms, std::size_t predictors,
                           const RegressionPrior& prior,
                           const std::function<Moments(const Term&, const Term&)>& moments)
    : terms_(std::move(terms)),
      predictors_(predictors),
      size_(terms_.size()),
      prior_(prior),
      root_(cholesky_start(size_)) {
  for (std::size_t i = 0; i < size_; ++i) {
    const Moments own = moments(terms_[i], terms_[i]);
    count_ = own.count;
    terms_[i].mean = own.first_mean;
    const auto entry = [&](std::size_t j) { return moments(terms_[i], terms_[j]).product; };
    double pivot = cholesky_row(root_.data(), i, own.product, entry);
    if (prior) {
      pivot = std::fmax(pivot, 0) + prior->ridge;
    } else if (!(pivot > kAliased * own.product)) {
      pivot = 0;
    }
    cholesky_pivot(root_.data(), i, pivot);
    is_aliased_ = is_aliased_ || (i < predictors && pivot == 0 && own.product > 0);
  }
  degrees_of_freedom_ = prior ? count_ + prior->excess + 1 : count_ - 1;
  for (std::size_t i = 0; i < predictors; ++i) {
    if (at(i, i) > 0) degrees_of_freedom_ += prior ? 1 : -1;
  }
}

// A term that adds nothing to those before it has a column of zeros.
double LeastSquares::at(std::size_t row, std::size_t column) const {
  const double entry = root_[cholesky_start(row) + column];
  return row == column && entry > 0 ? 1 / entry : entry;
}

LeastSquares::Coefficients LeastSquares::coefficients(Random* random) const {
  const std::size_t responses = size_ - predictors_;
  Coefficients result{std::vector<double>(predictors_ * responses, kUndetermined),
                      std::vector<double>(responses, kUndetermined), kUndetermined};
  if (is_aliased_ || degrees_of_freedom_ <= 0) return result;
  const double chi_squared =
      random != nullptr ? 2 * draw_gamma(degrees_of_freedom_ / 2, *random) : degrees_of_freedom_;
  const double scale = 1 / std::sqrt(chi_squared);
  std::vector<double> noise((predictors_ + 1) * responses);
  for (double& z : noise) z = random != nullptr ? scale * draw_normal(*random) : 0;
  for (std::size_t response = 0; response < responses; ++response) {
    add_response(response, noise, result);
  }
  result.sd = scale * at(predictors_, predictors_) * std::exp(terms_.back().column->log_scale);
  return result;
}

// `noise` has, for each response, a value for each predictor and one for the intercept.
void LeastSquares::add_response(std::size_t response, const std::vector<double>& noise,
                                Coefficients& result) const {
  const std::size_t y = predictors_ + response;
  const auto error = [&](std::size_t i) {
    double sum = 0;
    for (std::size_t k = 0; k <= response; ++k) {
      sum += at(y, predictors_ + k) * noise[k * (predictors_ + 1) + i];
    }
    return sum;
  };
  double* slopes = result.slopes.data() + response * predictors_;
  for (std::size_t i = predictors_; i-- > 0;) {
    if (at(i, i) == 0) continue;
    double slope = at(y, i) + error(i);
    for (std::size_t k = i + 1; k < predictors_; ++k) {
      if (at(k, k) > 0) slope -= at(k, i) * slopes[k];
    }
    slopes[i] = slope / at(i, i);
  }
  const Column& own = *terms_[y].column;
  const double rows = count_ + (prior_ ? prior_->rows : 0);
  double& intercept = result.intercepts[response];
  intercept = own.in_own_units(terms_[y].mean + error(predictors_) / std::sqrt(rows));
  for (std::size_t i = 0; i < predictors_; ++i) {
    if (at(i, i) == 0) continue;
    slopes[i] *= std::exp(own.log_scale - terms_[i].column->log_scale);
    intercept -= slopes[i] * terms_[i].column->in_own_units(terms_[i].mean);
  }
}

void LeastSquares::whiten(double* responses) const {
  for (std::size_t i = predictors_; i < size_; ++i) {
    double& value = responses[i - predictors_];
    value *= std::sqrt(count_);
    for (std::size_t k = predictors_; k < i; ++k) value -= at(i, k) * responses[k - predictors_];
    value = at(i, i) > 0 ? value / at(i, i) : 0;
  }
}

}  // namespace exactmarkov::score
