// The regressions behind an effect, and the choice of their covariates, curves and products.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "auto/variables.h"
#include "forms/select.h"

namespace exactmarkov::adjust {

// One complete set of data, with all its columns ready for regressions.
struct Sample {
  Sample(const score::Data& data, const automatic::Declared& declared, const Workers& workers);

  automatic::Variables variables;
  std::vector<forms::Basis> bases;
  forms::Covariates covariates;
};

struct Model {
  forms::SharedLikelihood likelihood;
  forms::Fit fit;
  bool is_of_mean;  // whether the likelihood is mean_likelihood()'s
};

// A node as the response of regressions in some rows. Its models borrow it.
class Modeller {
 public:
  using Weights = std::shared_ptr<const std::vector<double>>;

  // A survival time is censored at `horizon`, so that what happens later cannot bias the chance of
  // reaching it.
  Modeller(const Sample& sample, Node node, Weights weights, double horizon,
           const Monitor& monitor);

  Modeller(const Modeller&) = delete;
  Modeller& operator=(const Modeller&) = delete;

  const automatic::Variable& variable() const { return variable_; }

  // How many columns of covariates the rows can bear; 0 if the node does not vary.
  std::size_t room() const;

  // Whether a regression on so many columns is small enough to be fitted at all.
  bool can_fit(std::size_t columns) const;

  // Adds to `chosen` those `candidates` that predict the node, given the `fixed` ones, best first
  // and up to `room` columns in all. `strictness` multiplies the evidence that each needs.
  void add_predictors(const std::vector<Node>& fixed, const std::vector<Node>& candidates,
                      std::size_t room, double strictness, std::vector<Node>& chosen) const;

  // The best model with a line for each parent. Its search starts from `near`'s terms, if any.
  Model select(const std::vector<Node>& parents, const forms::Fit* near) const;

  // Gives the model these terms too, as far as there is room.
  void widen(const forms::Form& terms, Model& model) const;

  // Removes each product with `parent` that has an empty cell, in which it would predict nothing.
  void drop_empty_cells(Node parent, Model& model) const;

 private:
  double size() const;
  forms::Prices prices(const std::vector<Node>& parents, std::size_t slopes) const;
  forms::Fit without_cluster_noise(forms::Regression& regression, forms::Fit fit,
                                   const forms::Prices& prices) const;
  bool is_better(const Model& model, const Model& other) const;

  const Sample& sample_;
  automatic::Variable variable_;
  const Monitor& monitor_;
  bool is_of_mean_ = false;
  std::vector<forms::SharedLikelihood> likelihoods_;  // the plainest first
};

std::size_t count_lines(const Sample& sample, const std::vector<Node>& nodes);

// Calls visit(i, predictors) for each row i with a positive weight. It may change `predictors`.
template <class Visit>
void for_each_row(const forms::Predictors& predictors, const std::vector<double>& weights,
                  const Visit& visit) {
  const std::size_t regressions = predictors.regressions.size();
  std::vector<double> row(regressions);
  row.insert(row.end(), predictors.constants.begin(), predictors.constants.end());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (std::size_t k = 0; k < regressions; ++k) row[k] = predictors.regressions[k][i];
    if (weights[i] > 0) visit(i, row);
  }
}

forms::Predictors predictors_of(const Sample& sample, const Model& model);

}  // namespace exactmarkov::adjust
