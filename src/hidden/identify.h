// Whether a mixed graph identifies an effect, and by which regression.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hidden/graph.h"

namespace exactmarkov::hidden {

enum class Route : std::uint8_t { no_path, adjustment, experiment, instrument, none };

struct Query {
  std::size_t from;
  std::size_t to;
  // Whether the effect is that of the edge alone.
  bool is_direct;
  // Nodes to adjust for as well, if that does no harm.
  NodeSet earlier;
  // Whether some rows target `from`. An experiment is an adjustment within those rows.
  bool has_experiment;
  bool allows_instruments;
};

struct Recipe {
  Route route = Route::none;
  NodeSet covariates = 0;
  NodeSet instruments = 0;
  // An intervention on one of these would change the regression, so its rows are of no use.
  NodeSet spoilers = 0;
};

// It finds an adjustment set whenever there is one (van der Zander, Liskiewicz and Textor 2019).
// Instruments are sought among the parents and siblings of `from`.
Recipe identify(const MixedGraph& graph, const Query& query);

}  // namespace exactmarkov::hidden
