// The Gibbs step: new parent sets for a block of nodes, drawn exactly given all the others.
#pragma once

#include <vector>

#include "dag/chain/block_sum.h"
#include "dag/chain/graph.h"
#include "dag/chain/guide.h"
#include "dag/chain/latent.h"

namespace exactmarkov::chain {

// For one thread.
class BlockStep {
 public:
  BlockStep(const Guide& guide, Simd simd) : guide_(guide), sum_(simd) {}

  // A node of the block whose set is not listed keeps it. `latent` is null for complete data.
  void operator()(Graph& graph, Latent* latent, std::size_t size, double beta, Random& random);

 private:
  void draw_from_tail(Node node, Place current, Random& random);
  void make_offers(Node node, const Place* drawn, Latent* latent, double beta);

  const Guide& guide_;
  BlockSum sum_;
  Reach reach_;
  std::vector<Node> block_;
  std::vector<Place> drawn_;
};

}  // namespace exactmarkov::chain
