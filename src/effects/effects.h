// Causal effects averaged over DAGs: draw a DAG, draw its parameters, and compute the effect in
// that model (Moffa and others 2017; Viinikka and others 2020).
#pragma once

#include <cstddef>
#include <vector>

#include "effects/query.h"
#include "effects/summary.h"
#include "support/parallel.h"

namespace exactmarkov::effects {

struct Request {
  std::vector<Node> from;  // each without repeats
  std::vector<Node> to;
  bool is_direct;
  SummaryOptions summary;
  std::size_t max_values;  // how many to hold at once, unless one variable in `to` needs more
  std::size_t max_terms;   // a longer sum is simulated
};

struct Result {
  // For each `to`, for each contrast of each `from`, one for each outcome of `to`.
  std::vector<Summary> rows;
  // For each `to`, for each `from`: the draws with a path, or for direct effects an edge, back.
  std::vector<double> reversed;
  std::size_t simulated_draws = 0;
};

Result estimate_effects(const Mixture& mixture, const Request& request, const Workers& workers);

}  // namespace exactmarkov::effects
