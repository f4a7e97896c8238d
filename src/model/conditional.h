// A node's distribution given its parents, and the posterior of that distribution's parameters.
// Effects, imputation and prediction are written on these classes, whatever the score.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "support/parent_sets.h"
#include "support/random.h"

namespace exactmarkov::model {

// Borrowed values of the nodes in some rows. A number is in the data's own units, and a category
// is its level, counted from 1. A column that is not read may be null.
struct Frame {
  std::size_t rows = 0;
  std::vector<const double*> columns;
};

// The node is `intercept`, plus `slopes` times its parents in order, plus normal noise.
struct LinearGaussian {
  double intercept;
  std::vector<double> slopes;
  double sd;
};

// A node's distribution at one value of its parameters. Each member reads the parents' columns and
// writes a result for each row. One thread uses it at a time.
class Conditional {
 public:
  virtual ~Conditional() = default;

  // Of the node's own column: a density, or a probability where the node has atoms.
  virtual void log_density(const Frame& frame, double* result) const = 0;

  // The node's value at each of the `probabilities`, which lie strictly between 0 and 1. Uniform
  // ones simulate it.
  virtual void quantile(const Frame& frame, const double* probabilities, double* result) const = 0;

  // As quantile(), but each row is from a new cluster of its own, whose intercept comes from
  // `random`. In the other members all the rows share one new cluster.
  virtual void quantile_apart(const Frame& frame, const double* probabilities, Random& /*random*/,
                              double* result) const {
    quantile(frame, probabilities, result);
  }

  // A number's mean. For a category, the probability of each level: all the rows of the first
  // level, then those of the second, and so on.
  virtual void expect(const Frame& frame, double* result) const = 0;

  // The values that a number can take, if they are few, as a rating's are.
  virtual std::vector<double> atoms() const { return {}; }

  // Where it has a value, algebra can stand in for simulation.
  virtual std::optional<LinearGaussian> linear_gaussian() const { return std::nullopt; }

  // The probability that a number is at most each of the `values`. This version searches
  // quantile().
  virtual void cdf(const Frame& frame, const double* values, double* result) const;

  // Whether expect() is linear in the parameters and in the numeric parents, as a table's is.
  virtual bool is_affine() const { return linear_gaussian().has_value(); }

  // Where effects are sums over paths: for each column of expect(), its slope on each numeric
  // parent and on each level but the first of each categorical one.
  virtual std::optional<std::vector<double>> slopes() const {
    const std::optional<LinearGaussian> line = linear_gaussian();
    return line ? std::optional(line->slopes) : std::nullopt;
  }
};

// The posterior of a node's parameters, given its parents and the rows that do not target it. Any
// thread may call it. It borrows the data, and its results may borrow from it.
class FamilyPosterior {
 public:
  virtual ~FamilyPosterior() = default;

  virtual std::unique_ptr<Conditional> draw(Random& random) const = 0;

  // At the posterior means of the parameters, if all draws have one form; or null. It takes the
  // parameters' noise out of estimates that are linear in them.
  virtual std::unique_ptr<Conditional> at_mean() const { return nullptr; }
};

// Any thread may call it. It remembers nothing, so the caller keeps what it will need again.
using FamilyFitter = std::function<std::shared_ptr<const FamilyPosterior>(Node, Parents)>;

}  // namespace exactmarkov::model
