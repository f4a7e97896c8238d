// Trades parent sets between the graphs at two temperatures.
//
// Any cycle among the edges of both lies within one strongly connected part of their union. So the
// sets of a whole part can change graphs without making a cycle or changing the union, and each
// part is accepted or refused on its own. Wide graphs then need far fewer temperatures.
#pragma once

#include <array>
#include <vector>

#include "dag/chain/graph.h"
#include "dag/chain/latent.h"
#include "support/random.h"

namespace exactmarkov::chain {

// The strongly connected parts of the union of two graphs.
class Parts {
 public:
  void find(const Graph& first, const Graph& second);

  std::size_t size() const { return parts_.size(); }
  // The members are in no order.
  Parents operator[](std::size_t i) const { return parts_[i]; }

 private:
  Node visit(Node node);

  std::array<const Graph*, 2> graphs_{};
  std::vector<Node> numbers_;
  std::vector<Node> open_;
  Node visited_ = 0;
  ParentSets parts_;
};

// For one thread.
class Exchange {
 public:
  // `gap` is the cold graph's beta less the hot one's. Returns the chance of refusal that the
  // largest part had.
  double operator()(Graph& cold, Graph& hot, double gap, Random& random);

 private:
  Parts parts_;
};

// With latent data the graphs trade whole, each with its completion. Returns the chance of refusal.
double exchange_whole(Graph& cold, Latent*& cold_latent, Graph& hot, Latent*& hot_latent,
                      double gap, Random& random);

}  // namespace exactmarkov::chain
