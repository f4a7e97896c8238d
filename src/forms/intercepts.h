// A normal random intercept for each cluster, integrated out by Laplace's method, which is exact
// for normal noise. Its variance is that of greatest likelihood.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "forms/likelihood.h"

namespace exactmarkov::forms {

struct Clusters {
  std::vector<std::uint32_t> of_row;  // from 0
  std::size_t count = 0;

  // For each cluster, the sum of weights * column.
  std::vector<double> sums(const double* weights, const double* column) const;
};

// Each of the slopes' predictors has its own intercepts, with one variance. They are taken to be
// independent in the posterior too.
class RandomIntercepts final : public Evaluator {
 public:
  // Borrows its arguments.
  RandomIntercepts(const Likelihood& likelihood, const Clusters& clusters);

  double evaluate(const Predictors& predictors) override;
  void score(std::size_t k, double* result) override;

  // Given the intercepts. What they absorb of it is for the caller to take off.
  bool information(std::size_t k, std::size_t l, double* result) override;

  double evidence_of_noise() const override { return given_->evidence_of_noise(); }

  const Clusters& clusters() const { return clusters_; }
  double variance() const { return variance_; }

  // The posterior variance of each cluster's intercept in predictor k.
  const double* doubts(std::size_t k) const { return &doubts_[k * clusters_.count]; }

 private:
  double evaluate_given(const Predictors& predictors);
  void gather();
  void choose_variance();
  double penalty() const;
  void add_slope_of_determinant(double* result);

  const Clusters& clusters_;
  Layout layout_;
  std::unique_ptr<Evaluator> given_;
  Predictors shifted_;
  double variance_ = 0;
  // For each predictor, for each cluster.
  std::vector<double> intercepts_;
  std::vector<double> scores_;
  std::vector<double> precisions_;
  std::vector<double> doubts_;
  std::vector<double> ones_;
  std::vector<double> weights_;  // each row's information for the last of the slopes
};

}  // namespace exactmarkov::forms
