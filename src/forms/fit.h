// The fit of one form, by maximising its likelihood times a weak prior.
#pragma once

#include <memory>
#include <vector>

#include "forms/design.h"
#include "forms/intercepts.h"
#include "forms/symmetric.h"
#include "support/monitor.h"

namespace exactmarkov::forms {

struct Fit {
  Form form;
  std::vector<Slot> slots;
  std::vector<double> coefficients;
  double log_likelihood = 0;  // with the log prior, which is 0 where the coefficients are
  Symmetric information;
  double cluster_variance = 0;
};

// Each row's score and information for each of the slopes' predictors, and then for any spread.
struct Residuals {
  std::vector<std::vector<double>> scores;
  std::vector<std::vector<double>> weights;
  Symmetric slope_information;  // summed over the rows
};

// The Cauchy prior that keeps a separated fit finite pulls a slope to 0 with this times its value.
double cauchy_weight(double coefficient);

// For one thread. It borrows its arguments.
class Regression {
 public:
  // With `clusters`, the slopes have random intercepts.
  Regression(const Likelihood& likelihood, const Covariates& covariates, const Monitor& monitor,
             const Clusters* clusters = nullptr);

  const Likelihood& likelihood() const { return likelihood_; }
  const Covariates& covariates() const { return covariates_; }

  // `near` is a fit of this likelihood whose coefficients are a good start, or null.
  Fit fit(Form form, const Fit* near);

  // Returns to an earlier fit. The other members refer to the last fit, or to this one.
  void restore(const Fit& fit);

  // The log-likelihood with the log prior, at other coefficients for the form of a fit.
  double evaluate(const Fit& fit, const std::vector<double>& coefficients);

  // At the fit's own coefficients. The information that it holds is from a step on the way there.
  Symmetric information(const Fit& fit);

  Residuals residuals();
  Evaluator& evaluator() { return *evaluator_; }

  // What the random intercepts take from the information of a column in predictor k.
  double absorbed(const Residuals& residuals, std::size_t k, const double* column) const;
  // About the nanoseconds that all its fits have taken, counted in the same way on every machine.
  double work() const { return work_; }

  bool has_clusters() const { return intercepts_ != nullptr; }

 private:
  // The log prior of a coefficient, with its slope and a positive stand-in for its curvature.
  struct Prior {
    double value;
    double slope;
    double curvature;
  };

  Prior prior(const Slot& slot, double coefficient) const;
  double evaluate(const Design& design, const std::vector<double>& coefficients);
  std::vector<double> gradient(const Design& design, const std::vector<double>& coefficients);
  Symmetric information(const Design& design, const std::vector<double>& coefficients);
  void absorb_intercepts(const Design& design, std::size_t k, Symmetric& matrix);
  void start(const Design& design, const Fit* near, Fit& fit);
  bool climb(const Design& design, const std::vector<double>& step, int& halvings, Fit& fit);

  const Likelihood& likelihood_;
  const Covariates& covariates_;
  const Monitor& monitor_;
  Layout layout_;
  std::unique_ptr<Evaluator> evaluator_;
  RandomIntercepts* intercepts_ = nullptr;  // the evaluator, if it is that
  Predictors predictors_;
  std::vector<double> evaluated_;
  std::vector<double> scratch_;
  double work_ = 0;
};

}  // namespace exactmarkov::forms
