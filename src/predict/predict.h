// Inference averaged over a mixture of networks. The evidence in a row weights the networks.
#pragma once

#include <vector>

#include "predict/margins.h"
#include "predict/question.h"

namespace exactmarkov::predict {

// Borrowed: for each node, the ends of its range in each row. They are equal for a known value, and
// NaN for an unknown one. A node that is unknown in every row may have null.
struct NewRows {
  std::size_t size;
  std::vector<const double*> low;
  std::vector<const double*> high;
  std::vector<bool> is_set;
};

struct Prediction {
  double log_mass = 0;  // of the evidence
  // The log probability of each outcome; or a number's mean, and then its quantiles.
  std::vector<double> values;
  // How many independent cases the simulation is as good as: infinite if there was none.
  double effective_cases = -1;
  Effort effort{0, 0};
  // If there is only one row: each network's log mass, and then its chances or its mean.
  std::vector<double> by_network;
};

// With `keeps_networks`, parameters are drawn once for all the rows, which takes more memory.
std::vector<Prediction> predict(const Mixture& mixture, const Margins& margins, const NewRows& rows,
                                const Question& question, bool keeps_networks,
                                const Workers& workers);

// A column for each node, with `rows` rows from each network in turn. `settings` has the value of
// each node that an intervention sets, and NaN for the others.
std::vector<std::vector<double>> simulate_rows(const Mixture& mixture, const Margins& margins,
                                               const std::vector<double>& settings,
                                               std::size_t rows, const Workers& workers);

}  // namespace exactmarkov::predict
