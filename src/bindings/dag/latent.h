// Latent data, between R and the chains. R/dag-latent.R builds the arguments.
#pragma once

#include <Rcpp/Lightest>
#include <memory>
#include <vector>

#include "bindings/dag/score.h"
#include "dag/chain/chain.h"
#include "dag/latent/replica.h"

namespace exactmarkov {

class LatentData {
 public:
  // `target` has the reference completion in `scoring`, and `latent`. Each of `starts` has
  // `values`, for each of `rungs` temperatures.
  LatentData(const Rcpp::List& target, const Rcpp::List& starts, std::size_t rungs);

  std::size_t nodes() const { return gaps_.nodes(); }

  // Does the heavy work, and touches nothing of R's. The result has each start's replicas.
  std::vector<std::vector<chain::Latent*>> make(const Workers& workers);

  // The values of replicas that make() gave.
  static std::vector<latent::Values> values(const std::vector<chain::Latent*>& replicas);

 private:
  Scoring scoring_;
  latent::Gaps gaps_;
  ParentSets anchor_;
  // The arguments of count_model() or of regression_model().
  std::vector<double> form_;
  double rate_;
  std::size_t rungs_;
  std::vector<latent::Values> values_;
  std::vector<std::unique_ptr<latent::Replica>> replicas_;
};

}  // namespace exactmarkov
