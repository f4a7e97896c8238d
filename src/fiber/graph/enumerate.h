// Every graph of a fiber, by a depth-first search over the states of the dyads.
#pragma once

#include "fiber/graph/statistics.h"
#include "fiber/tally.h"

namespace exactmarkov::fiber::graph {

// Throws LimitError when the graph has too many dyads to search and the census does not give up.
void enumerate_graphs(const Model& model, const Graph& observed, const Measures& measures,
                      Census& census, Monitor& monitor);

}  // namespace exactmarkov::fiber::graph
