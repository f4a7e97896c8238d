// The distribution of a node in one row, given that row's predictors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "forms/margin.h"

namespace exactmarkov::forms {

enum class Family : std::uint8_t { normal, ordinal, multinomial, count, table, hazards };

// The predictors are numbered in this order: `slopes` that are regressions on the parents; with
// `has_spread`, a regression for the log of the spread; and `constants`, which are the same in
// every row. With `has_spread` those are the ones below, and are 0 unless the form has them.
struct Layout {
  std::size_t slopes;
  bool has_spread;
  std::size_t constants;

  std::size_t regressions() const { return slopes + (has_spread ? 1 : 0); }
  std::size_t size() const { return regressions() + constants; }
};

// The noise's skew and tail weight, and a cubic in the mean that is added to the log spread.
constexpr std::size_t kSpread = 1;
constexpr std::size_t kNoise = 2;
constexpr std::size_t kNoiseWidth = 2;
constexpr std::size_t kSpreadByMean = 4;
constexpr std::size_t kSpreadByMeanWidth = 3;

// Each regression's value in every row, and the constants.
struct Predictors {
  std::vector<std::vector<double>> regressions;
  std::vector<double> constants;
};

// The log-likelihood of the data and its derivatives, for one thread.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Minus infinity where the predictors are impossible. The other members refer to the last call.
  virtual double evaluate(const Predictors& predictors) = 0;

  // Each row's derivative by predictor k, times the row's weight.
  virtual void score(std::size_t k, double* result) = 0;

  // The same for the information between predictors k and l, where l <= k. It may be approximate.
  // False, with nothing written, if it is 0.
  virtual bool information(std::size_t k, std::size_t l, double* result) = 0;

  // Roughly what the log-likelihood gains if the noise need not be normal.
  virtual double evidence_of_noise() const { return 0; }
};

class Likelihood {
 public:
  virtual ~Likelihood() = default;

  virtual Family family() const = 0;
  virtual Layout layout() const = 0;

  // The scale on which a normal family is fitted; none for the others.
  virtual const Scale* scale() const { return nullptr; }

  // Whether some observed values count as intervals, so that least squares do not give the fit.
  virtual bool has_intervals() const { return false; }

  // The values do not resolve a spread below this, in logs of the node's own.
  virtual double least_log_spread() const { return 0; }

  // The predictors of a fit with no parents, or nearly.
  virtual std::vector<double> start() const = 0;

  // It borrows this object.
  virtual std::unique_ptr<Evaluator> evaluator() const = 0;

  // These take all the predictors of one row, in order.
  virtual double log_density(const double* row, double value) const = 0;
  virtual double below(const double* row, double value) const = 0;  // or at the value
  virtual double quantile(const double* row, double probability) const = 0;
  virtual double mean(const double* row) const = 0;

  // Of each observed value, where the node can take no other.
  virtual std::vector<double> probabilities(const double* /*row*/) const { return {}; }
};

using SharedLikelihood = std::shared_ptr<const Likelihood>;

// A node's values, and the weight of each row: 0 where an experiment set the node. Both are
// borrowed.
struct Response {
  const double* values;
  const std::vector<double>& weights;
  std::shared_ptr<const Tally> tally;
};

// Sinh-arcsinh noise (Jones and Pewsey 2009) on a scale. If it `reads_ties`, a value that many rows
// share stands for the interval around it, or for all values beyond it at either end. `step` is
// that of count_step(), or 0: it turns densities into probabilities, to be compared with a count's.
SharedLikelihood normal_likelihood(const Response& response, const Scale& scale, bool reads_ties,
                                   double step = 0);

// Proportional odds, which for two values is logistic regression.
SharedLikelihood ordinal_likelihood(const Response& response);

SharedLikelihood multinomial_likelihood(const Response& response);

// Negative binomial, in steps from the least value.
SharedLikelihood count_likelihood(const Response& response, double step);

// For times from 0. Each row's `events` is 1 if its time is that of the event, and 0 if it is
// censored. They are borrowed, and at least one is 1.
SharedLikelihood hazards_likelihood(const Response& response, const double* events);

}  // namespace exactmarkov::forms
