// Effects along linear paths: sums of products of slopes, gathered from the end back.
#pragma once

#include <cstdint>
#include <vector>

#include "effects/query.h"

namespace exactmarkov::effects {

// For one thread. It keeps the slopes of the network that it last saw.
class Paths {
 public:
  explicit Paths(const Mixture& mixture) : mixture_(mixture), nodes_(mixture.nodes()) {}

  void trace(const Query& query);

  // The effects of a source of the last query, or null if some path from it is not linear.
  const Effects* effects(Node source) const {
    return nodes_[source].has_gains ? &nodes_[source].gains : nullptr;
  }

 private:
  struct State {
    std::size_t network = SIZE_MAX;
    std::vector<Twin> slopes;  // empty if the node is not linear
    Effects gains;
    bool has_gains = false;
  };

  void pass_to_parents(const Query& query, Node node, std::size_t first_outcome);
  const std::vector<Twin>& slopes_of(Network& network, Node node);

  const Mixture& mixture_;
  std::vector<State> nodes_;
};

}  // namespace exactmarkov::effects
