#include "dag/sum/posterior.h"

#include <algorithm>
#include <cmath>

#include "support/big.h"
#include "support/errors.h"

namespace exactmarkov::dag {

std::vector<double> edge_probabilities(const Weights& weights,
                                       const std::vector<std::vector<double>>& families) {
  const std::size_t n = weights.size();
  std::vector<double> edges(n * n);
  for (std::size_t b = 0; b < n; ++b) {
    for (std::size_t i = 0; i < weights[b].size(); ++i) {
      for (const std::size_t a : Members(weights[b][i].parents)) edges[a + n * b] += families[b][i];
    }
  }
  return edges;
}

std::vector<double> coparent_probabilities(const Weights& weights,
                                           const std::vector<std::vector<double>>& families) {
  const std::size_t n = weights.size();
  std::vector<double> pairs(n * n * n);
  for (std::size_t v = 0; v < n; ++v) {
    for (std::size_t i = 0; i < weights[v].size(); ++i) {
      if (families[v][i] == 0) continue;
      const NodeSet parents = weights[v][i].parents;
      for (const std::size_t a : Members(parents)) {
        for (const std::size_t b : Members(parents & ~singleton(a))) {
          pairs[a + n * (b + n * v)] += families[v][i];
        }
      }
    }
  }
  return pairs;
}

double rounding_of_weights(const Weights& weights,
                           const std::vector<std::vector<double>>& families) {
  double expected = 0;
  for (std::size_t v = 0; v < weights.size(); ++v) {
    for (std::size_t i = 0; i < weights[v].size(); ++i) {
      expected += std::abs(families[v][i] * weights[v][i].log_weight);
    }
  }
  return 2 * unit_roundoff * expected;
}

void check_feasible(const Weights& weights) {
  NodeSet placed = 0;
  const auto fits = [&placed](const Family& family) { return is_within(family.parents, placed); };
  while (placed != first_nodes(weights.size())) {
    const NodeSet before = placed;
    for (const std::size_t node : Members(first_nodes(weights.size()) & ~placed)) {
      if (std::any_of(weights[node].begin(), weights[node].end(), fits)) placed |= singleton(node);
    }
    if (placed == before) {
      throw InputError(
          "No DAG has positive weight: every choice among the parent sets that the scores, the "
          "prior and the constraints allow leaves a variable with none or closes a cycle.");
    }
  }
}

}  // namespace exactmarkov::dag
