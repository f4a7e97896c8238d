// The posterior of a regression's coefficients and of its noise.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "score/terms.h"
#include "support/random.h"

namespace exactmarkov::score {

// BGe's prior. Without one the prior is flat, and intervals are those of least squares.
struct WishartPrior {
  double ridge;   // added to each sum of squares
  double excess;  // alpha_w less the number of variables
  double rows;    // alpha_mu: the observations that the prior mean counts for
};

using RegressionPrior = std::optional<WishartPrior>;

// Of two terms, in some rows. `product` is about their means.
struct Moments {
  double count;
  double first_mean;
  double product;
};

Moments moments_of(const Rows& rows, const Term& a, const Term& b);

class LeastSquares {
 public:
  // In the data's own units. What the rows do not determine is NaN.
  struct Coefficients {
    std::vector<double> slopes;      // for each response, one for each predictor
    std::vector<double> intercepts;  // for each response
    double sd;                       // of the first response's noise
  };

  // The first `predictors` of the `terms` explain the rest, which are the responses.
  LeastSquares(std::vector<Term> terms, std::size_t predictors, const RegressionPrior& prior,
               const std::function<Moments(const Term&, const Term&)>& moments);

  // A draw, or without `random` the estimates.
  Coefficients coefficients(Random* random) const;

  double response_mean(std::size_t response) const { return terms_[predictors_ + response].mean; }

  // Turns a value for each response into coordinates in which the noise is standard normal.
  void whiten(double* responses) const;

 private:
  double at(std::size_t row, std::size_t column) const;
  void add_response(std::size_t response, const std::vector<double>& noise,
                    Coefficients& result) const;

  std::vector<Term> terms_;
  std::size_t predictors_;
  std::size_t size_;
  RegressionPrior prior_;
  double count_ = 0;
  double degrees_of_freedom_ = 0;
  bool is_aliased_ = false;
  std::vector<double> root_;  // the lower Cholesky factor of the cross-products
};

}  // namespace exactmarkov::score
