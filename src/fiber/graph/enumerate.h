// The census of a fiber of graphs.
#pragma once

#include "fiber/graph/statistics.h"
#include "fiber/tally.h"

namespace exactmarkov::fiber::graph {

// `log_likelihood` is that of the fit.
// Throws LimitError when the graph has too many nodes to search and the census does not give up.
void enumerate_graphs(const Model& model, const Graph& observed, double log_likelihood,
                      const Measures& measures, Census& census, Monitor& monitor);

}  // namespace exactmarkov::fiber::graph
