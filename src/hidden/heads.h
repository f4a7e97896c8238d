// The score of a mixed graph as a sum over its heads (Richardson 2009; Hu and Evans 2024).
// vignette("methods-hidden") has the argument.
//
// A *block* is a district of some ancestral subgraph. Its *head* is the members that are ancestors
// of no other member, and its *tail* is the other members and the parents of all of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hidden/graph.h"
#include "hidden/memo.h"
#include "hidden/regimes.h"

namespace exactmarkov::hidden {

// A digest of all that the score of a district depends on.
std::uint64_t district_key(const MixedGraph& graph, NodeSet district);

// For one thread.
class DistrictScores {
 public:
  DistrictScores(FamilyScores families, std::size_t nodes, double bytes);

  // -infinity for a district with too many terms, or with a family that has no finite score.
  // `key` is its district_key().
  double operator()(const MixedGraph& graph, NodeSet district, std::uint64_t key);

  // The score that a node would have in a DAG.
  double family(std::size_t node, NodeSet parents);

 private:
  struct Block {
    NodeSet members;
    NodeSet head;
    // Those in which no member is targeted and the block is one of the graph that remains.
    RegimeSet regimes;
  };

  double compute(const MixedGraph& graph, NodeSet district);
  double implied_links(const MixedGraph& graph, NodeSet district) const;
  bool share_blocks(const MixedGraph& graph, NodeSet district);
  void merge_blocks();
  bool add_districts(const MixedGraph& graph, NodeSet nodes, NodeSet kept);
  bool add_blocks(const MixedGraph& graph, NodeSet members, NodeSet kept);
  double interaction(NodeSet head, NodeSet tail, RegimeSet regimes);
  double refutation(const MixedGraph& graph, NodeSet district, const Block& block);

  FamilyScores families_;
  // For each node, the regimes that do not target it.
  std::vector<RegimeSet> untargeted_;
  Memo heads_;
  Memo districts_;
  std::vector<Block> blocks_;
  std::size_t terms_ = 0;
};

}  // namespace exactmarkov::hidden
