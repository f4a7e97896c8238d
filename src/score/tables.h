// The distributions of categorical nodes.
#pragma once

#include <memory>
#include <vector>

#include "model/conditional.h"
#include "score/data.h"

namespace exactmarkov::score {

// A category's distribution, given a way to find the probabilities in one row.
class Categorical : public model::Conditional {
 public:
  Categorical(Node node, std::size_t levels) : node_(node), levels_(levels) {}

  void log_density(const model::Frame& frame, double* result) const final;
  void quantile(const model::Frame& frame, const double* probabilities, double* result) const final;
  void expect(const model::Frame& frame, double* result) const final;

 protected:
  // The probability of each level, and then the log of each. They last until the next call.
  virtual const double* chances(const model::Frame& frame, std::size_t row) const = 0;

  // The same layout, from the logs of numbers in proportion to the probabilities.
  static void normalize(std::vector<double>& log_weights);

 private:
  Node node_;
  std::size_t levels_;
};

// A table with a Dirichlet row for each configuration of the parents, which are all categorical.
// The prior spreads `iss` observations evenly over the table. The result borrows the data.
std::shared_ptr<const model::FamilyPosterior> table_posterior(const Data& data, Node node,
                                                              Parents parents, double iss);

}  // namespace exactmarkov::score
