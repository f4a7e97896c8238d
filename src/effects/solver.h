// Finds effects in the quickest way that a network allows.
#pragma once

#include <cstdint>
#include <vector>

#include "effects/cases.h"
#include "effects/elimination.h"
#include "effects/paths.h"

namespace exactmarkov::effects {

// For one thread.
class Solver {
 public:
  Solver(const Mixture& mixture, Patterns& patterns)
      : mixture_(mixture), patterns_(patterns), paths_(mixture), tables_(mixture.nodes()) {}

  // Appends the effects of each source in turn, and returns whether any were simulated. A source is
  // an ancestor of `to`, and a parent if the effect is direct.
  bool add_effects(const Query& query, const std::vector<Node>& sources, Effects& effects);

 private:
  struct Table {
    std::size_t network = SIZE_MAX;
    std::vector<Twin> entries;
  };

  std::vector<Responses> eliminate(const Query& query, const std::vector<Node>& sources);
  std::vector<Responses> total_sums(const Query& query, const std::vector<Node>& sources,
                                    Elimination& sums);
  Responses direct_sums(const Query& query, Node source, const Elimination& sums);
  const std::vector<Twin>& table(Network& network, Node node);

  const Mixture& mixture_;
  Patterns& patterns_;
  Paths paths_;
  std::vector<Table> tables_;
};

}  // namespace exactmarkov::effects
