// Metropolis-Hastings moves on single edges, which reach the sets that are not listed.
#pragma once

#include <array>
#include <vector>

#include "dag/chain/graph.h"
#include "dag/chain/guide.h"
#include "dag/chain/latent.h"

namespace exactmarkov::chain {

// The family of a node with these `parents`; its weight is kImpossible if it has none.
Family weigh_family(const Guide& guide, Weigher& weigher, Node node, std::vector<Node> parents);

struct EdgeOptions {
  // For each node, the chance of going on when its set is listed, since blocks serve those better.
  std::vector<double> listed_chances;
  // The chances of the kinds of move. What is left goes to adding and removing, in equal parts.
  double replace_chance;
  double reverse_chance;
};

// For one thread.
class EdgeStep {
 public:
  EdgeStep(const Guide& guide, const EdgeOptions& options)
      : guide_(guide), options_(options), weigher_(guide.target) {}

  // Picks a node, and tries to add, remove, replace or reverse one of its edges.
  void operator()(Graph& graph, Latent* latent, double beta, Random& random);

 private:
  double chance_of_trying(Node node, const Family& family) const;
  double gain(Node node, const Family& now, const Family& next) const;
  void edit(const Graph& graph, Node node, Node removed, Node added, Family& next);
  void change_parent(Graph& graph, Node node, Node removed, Node added, double hastings,
                     Random& random);
  void reverse(Graph& graph, Node node, Node parent, Random& random);

  const Guide& guide_;
  const EdgeOptions& options_;
  Weigher weigher_;
  // Those of the current step.
  Latent* latent_ = nullptr;
  double beta_ = 1;
  std::array<Family, 2> next_;
  Reach reach_;
  std::vector<Node> block_;
};

}  // namespace exactmarkov::chain
