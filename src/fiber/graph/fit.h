// The extended maximum likelihood estimate of a network model.
#pragma once

#include <vector>

#include "fiber/graph/classes.h"

namespace exactmarkov::fiber::graph {

struct Fit {
  Classes classes;
  std::vector<Group> groups;
  // One solution: for each term, what an arc adds to the log odds by each of its counts over
  // classes. A count of 0 has minus infinity. Where states are fitted as 0, it describes the rest.
  std::vector<std::vector<double>> parameters;
  double log_likelihood = 0;  // without the factorials of valued ties
  bool mle_exists = true;
};

Fit fit_model(const Model& model, const Graph& graph, const Monitor& monitor);

// A random direction in which the parameters can move without changing the fit, laid out as they
// are. A function of them is identified if it stays put. It is NaN for a count that cannot vary.
std::vector<std::vector<double>> free_direction(const Model& model, const Fit& fit,
                                                const Monitor& monitor);

}  // namespace exactmarkov::fiber::graph
