// The extended maximum likelihood estimate of a network model.
#pragma once

#include <vector>

#include "fiber/graph/classes.h"

namespace exactmarkov::fiber::graph {

struct Fit {
  Classes classes;
  std::vector<Group> groups;
  // One solution, by the terms over classes. A term whose count is 0 has minus infinity.
  std::vector<double> parameters;
  double log_likelihood = 0;
  bool mle_exists = true;
  // Whether some state is fitted as 0 although none of its terms has a count of 0. The
  // parameters then describe only the states that are left.
  bool hidden_zeros = false;
};

Fit fit_model(const Model& model, const Graph& graph, Monitor& monitor);

}  // namespace exactmarkov::fiber::graph
