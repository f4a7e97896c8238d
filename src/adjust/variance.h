// The sampling variance of a smooth function of a regression's coefficients and of its rows.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "adjust/models.h"

namespace exactmarkov::adjust {

// A statistic to first order: its derivative by each coefficient, and each row's part in its error
// if the coefficients were known.
struct Linearised {
  double value;
  std::vector<double> gradient;
  std::vector<double> by_row;
};

// NaN where the rows do not determine the statistic.
struct Estimate {
  double value = NAN;
  double error = NAN;
  double df = NAN;
  // The t statistic under the model's own variance, over the root of the residual degrees of
  // freedom: the partial Cohen's f of Cinelli and Hazlett (2020).
  double strength = NAN;
};

// A mean, and anything with clusters, gets a sandwich. Each row's or cluster's part is corrected
// for its leverage, and the degrees of freedom are close to those of Bell and McCaffrey (2002). In
// a balanced design both are the classical ones. Other models get the inverse of their information.
class Variance {
 public:
  // Takes the model's coefficients the rest of the way to their optimum. It borrows its arguments.
  Variance(const Sample& sample, const std::vector<double>& weights, Model& model,
           const Monitor& monitor);

  const forms::Design& design() const { return design_; }

  Estimate of(const Linearised& statistic) const;

 private:
  // Of one row or cluster, along a direction of the coefficients.
  struct Unit {
    double score = 0;
    double information = 0;
    double leverage = 0;
    double by_row = 0;
    double copies = 1;
  };

  struct Block {
    std::size_t k;
    std::size_t l;
    std::vector<double> weights;
  };

  std::vector<double> evaluate(forms::Evaluator& evaluator, const Model& model);
  bool is_determined(const std::vector<double>& gradient) const;
  std::vector<std::vector<double>> along(const std::vector<double>& direction) const;
  std::vector<double> quadratic_forms(const forms::ColumnList& columns, std::size_t rows) const;
  std::vector<Unit> rows_along(const std::vector<double>& direction,
                               const Linearised& statistic) const;
  std::vector<Unit> clusters_along(const std::vector<double>& direction,
                                   const Linearised& statistic) const;
  void sandwich(const std::vector<double>& direction, const Linearised& statistic,
                Estimate& estimate) const;

  const std::vector<std::uint32_t>& clusters_;
  const std::vector<double>& weights_;
  const Monitor& monitor_;
  bool is_sandwich_;
  forms::Design design_;
  std::vector<std::vector<double>> scores_;
  std::vector<Block> blocks_;
  forms::Symmetric information_;  // of the data alone
  std::vector<double> prior_;     // its curvature at each coefficient
  std::optional<forms::Factor> data_factor_;
  forms::Symmetric covariance_;
  std::vector<double> leverages_;
  double observations_;
  double residual_df_;
};

}  // namespace exactmarkov::adjust
