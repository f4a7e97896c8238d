// The plain form: a normal linear regression on the parents' lines, scored from cross-products.
//
// The score is the fractional marginal likelihood of Consonni and La Rocca (2012), trained on one
// observation. Its prior scales with the residual, so precise data earn no false edges, and it is
// the same for equivalent DAGs.
#pragma once

#include <cstddef>
#include <vector>

#include "auto/variables.h"
#include "forms/design.h"
#include "forms/symmetric.h"

namespace exactmarkov::automatic {

// The score is likelihood_share(n) times the maximised log-likelihood, less the price of its lines.
inline double likelihood_share(double observations) { return 1 - 1 / observations; }

class LinePrices {
 public:
  LinePrices(double observations, std::size_t most_columns);

  // Infinite where the observations are too few.
  double operator()(std::size_t columns) const {
    return columns < prices_.size() ? prices_[columns] : HUGE_VAL;
  }

 private:
  std::vector<double> prices_{0};
};

// The covariances of all the lines, in each node's rows.
class Lines {
 public:
  Lines(const Variables& variables, const forms::Covariates& covariates, const Workers& workers);

  // Reads ratings as intervals of normal variables, which count as `share` of the observations. No
  // node may be targeted. False if those variables' correlations are not positive definite.
  bool read_as_latent(const Variables& variables, double share);

  const std::vector<std::size_t>& firsts() const { return firsts_; }
  std::size_t first(Node node) const { return firsts_[node]; }
  std::size_t width(Node node) const { return firsts_[node + 1U] - firsts_[node]; }
  const forms::Symmetric& covariances(Node node) const { return groups_[group_of_[node]].matrix; }
  double observations(Node node) const { return groups_[group_of_[node]].observations; }
  const LinePrices& prices(Node node) const { return groups_[group_of_[node]].prices; }

  // For each line, one over its variance given the other lines of its own parent.
  const std::vector<double>& precisions(Node node) const {
    return groups_[group_of_[node]].precisions;
  }

  // The part of a node's log-likelihood that its parents do not change.
  double constant(Node node) const { return constants_[node]; }

 private:
  struct Group {
    forms::Symmetric matrix;
    double observations;
    LinePrices prices;
    std::vector<double> precisions;
  };

  std::vector<std::size_t> firsts_{0};
  std::vector<Group> groups_;
  std::vector<std::size_t> group_of_;
  std::vector<double> constants_;
};

// One family at a time, for one thread. Families that share their first parents share work.
class LineSolver {
 public:
  explicit LineSolver(const Lines& lines) : lines_(lines) {}

  // The other members refer to this family.
  void set(Node node, const std::vector<Node>& parents);

  // The parents' columns, by their places among all the lines.
  const std::vector<std::size_t>& columns() const { return columns_; }

  // A category counts as normal indicators.
  double plain_score();

  // u' C^-1 u, where C holds the covariances of the parents' columns. `u` is overwritten.
  double explained(double* u) const;

  // The sum over the parents of each one's adjusted R-squared on the others.
  double redundancy();

 private:
  double append(std::size_t column);

  const Lines& lines_;
  Node node_ = 0;
  std::vector<Node> parents_;
  std::vector<std::size_t> columns_;
  std::vector<double> factor_;
  std::vector<double> inverse_;
};

}  // namespace exactmarkov::automatic
