// The distribution of the next layer of a DAG, and of its nodes' parents.
#pragma once

#include <cstddef>
#include <vector>

#include "dag/sum/sums.h"
#include "support/random.h"

namespace exactmarkov::dag {

// The position of a draw from running totals whose last is positive.
std::size_t pick(const std::vector<double>& running, Random& random);

// R at any set: 0 if its block was pruned.
Big tail_at(const Sums& sums, NodeSet set);

class NextLayer {
 public:
  // For the DAGs whose layers so far hold the nodes `placed`. A node is left out if the
  // probability that it could come next, jointly with `placed`, is below `negligible`.
  NextLayer(const Sums& sums, NodeSet placed, double negligible, const Monitor& monitor);

  // Requires each node of the layer to have a parent outside `earlier`, the layers before the last.
  // Returns false if pruning has left no such layer.
  bool condition_on(NodeSet earlier);

  // Draws the layer, and sets parents[node * stride] for its nodes, in the caller's numbering.
  NodeSet draw(Random& random, NodeSet* parents, std::size_t stride) const;

 private:
  struct Candidate {
    std::size_t node;
    Big sum;  // a_j(placed)
    std::vector<const Choice*> choices;
    std::vector<double> running;  // the shares of the choices that fit `earlier`
  };

  void fill(std::size_t layer, NodeSet set, Big weight, std::size_t limit);

  const Sums& sums_;
  const Monitor& monitor_;
  std::vector<Candidate> candidates_;
  // By set of candidates: the probability that just these have all their parents in `placed`.
  std::vector<double> exact_;
  std::vector<double> running_;
};

}  // namespace exactmarkov::dag
