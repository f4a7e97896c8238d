// What either algorithm returns.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/weights.h"

namespace exactmarkov::dag {

// Which of the costlier features to compute.
struct Wanted {
  bool v_structures = false;
  bool ancestors = false;
};

// Arrays are flat, with the first index running fastest, as in R.
struct Posterior {
  // The log of the total weight of all DAGs.
  double log_normalizer = 0;
  // What pruning, and what rounding, can have added to the error of any probability.
  double pruning_error = 0;
  double rounding_error = 0;
  // The probability of each family, in the order of the weights.
  std::vector<std::vector<double>> families;
  // [a, b, v] plus [b, a, v]: the probability of a -> v <- b with a and b adjacent. Empty unless
  // wanted.
  std::vector<double> shielded;
  // The same for its standard error, which is 0 unless it was estimated from draws.
  std::vector<double> shielded_errors;
  // [u, v]: the probability of a directed path from u to v. Empty unless wanted.
  std::vector<double> ancestors;
};

// [a, b]: the probability of the edge a -> b.
std::vector<double> edge_probabilities(const Weights& weights,
                                       const std::vector<std::vector<double>>& families);

// [a, b, v]: the probability that a and b are both parents of v, adjacent or not.
std::vector<double> coparent_probabilities(const Weights& weights,
                                           const std::vector<std::vector<double>>& families);

// What rounding in the log weights, each the sum of a shifted score and a prior, can have added to
// the error of any probability.
double rounding_of_weights(const Weights& weights,
                           const std::vector<std::vector<double>>& families);

// Throws InputError unless some DAG has positive weight.
void check_feasible(const Weights& weights);

}  // namespace exactmarkov::dag
