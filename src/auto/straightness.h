// Whether lines with independent noise, of any shape, account for the numbers. Partial correlations
// then find the graph, and a model of the noise could only add errors of its own.
#pragma once

#include <vector>

#include "auto/scorer.h"

namespace exactmarkov::automatic {

// Each node's parents, in any order.
using Dag = std::vector<std::vector<Node>>;

// The most that a curve, a product or an uneven spread promises any continuous node, beyond its
// price. Noise that is not normal bends the regressions that run the wrong way, so this is for the
// straightest DAG that is found in the class of `dag`. `context` has its curves.
double greatest_departure(const Context& context, Dag dag,
                          const std::vector<search::Candidates>& candidates,
                          const Workers& workers);

}  // namespace exactmarkov::automatic
