// The sums of the fast algorithm over one part, and the kernels that fill them in.
// vignette("methods-dags") defines the sums, and proves the error bound. Its symbols are named
// here:
//
//   H(U)  heads     the weight of the DAGs on U               kernel/heads.h, push.h
//   R(U)  tails     that of the ways to complete them         kernel/tails.h
//   K_j   leads     the part of R whose next layer holds j    kernel/tails.h
//   D(U)  shields   the part of H with a pair adjacent        kernel/shields.h, spread.h
//   N     layers    the weight of one layer T after U         kernel/layers.h
//   a_j   steps     a node's weight given U                   kernel/page.h, steps.h
//   b_j   roots     its weight with no parent                 kernel/page.h
//   q, r  shares    of a_j, from sets with given parents      kernel/shares.h
//   beta  bound     on R, from the sum over orders            kernel/orders.h
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "dag/sum/steps.h"
#include "support/parallel.h"
#include "support/simd.h"

namespace exactmarkov::dag {

// A block that survived pruning.
struct Block {
  Step steps;  // the first: they run over the low nodes, then over `free`
  High high;
  High free;  // the high nodes that may be in the next layer
  std::uint32_t additions;
  Eight heads;  // H(U) times R(U)'s unit, over that of the total
  Eight stuck;  // the bound on R(U)'s terms that start with a node outside `free`

  // Whether the block keeps a step for the node.
  bool moves(std::size_t node) const { return contains(set_of(free, lanes - 1), node); }
  Step step(std::size_t node) const {
    return steps + size_of(set_of(free, lanes - 1) & first_nodes(node));
  }
};

// An upper bound on R at every set, from the sum over node orders.
struct OrderBound {
  // R(U) <= 2^exponents[U]. Left uninitialised until each is computed.
  std::unique_ptr<EightExponents[]> exponents;
  // The set of roots whose orders weigh most.
  NodeSet best_roots = 0;

  std::int32_t at(NodeSet set) const { return exponents[high_of(set)][lane_of(set)]; }
};

struct Sums {
  Sums(const Part& summed, double fixed_bytes) : part(summed), fixed(fixed_bytes) {}

  const Part& part;
  double fixed;             // the bytes in use however much is pruned
  std::size_t working = 0;  // the bytes that a block must leave free for reading features off it
  OrderBound bound;
  // Bounds on terms are measured in units of 2^reference, and dropped below `threshold`.
  std::int64_t reference = 0;
  double threshold = 0;

  std::vector<Block> blocks;  // sorted by `high`
  // A window is the blocks that agree on this many of the highest nodes. The steps of only one
  // window are held at a time.
  std::size_t window_bits = 0;
  std::unique_ptr<StepPool> steps = std::make_unique<StepPool>();
  // Where each block is in `blocks`, counting from 1; 0 if it was pruned.
  std::vector<std::uint32_t> index;
  std::vector<Eight> tails;  // R(U), by `index`

  // The bounds on what the passes dropped (d), the largest R over its bound or 1 (kappa), and the
  // sum of H R times the number of roundings that befall each.
  double dropped = 0;
  double excess = 1;
  double roundings = 0;
  bool precise = false;  // whether the sums were redone in paired doubles

  // R(U) is held in units of 2^unit(U), and the total weight Z in units of 2^total_unit().
  std::int64_t unit(NodeSet set) const { return part.narrow ? 0 : bound.at(set); }
  std::int64_t total_unit() const { return part.narrow ? 0 : reference; }

  // Z in its unit, and in that of the bounds. The block of all nodes must have survived.
  double total() const { return blocks.back().heads.back() * tails.back().back(); }
  double total_bounded() const { return Big(total(), total_unit() - reference).value(); }
};

// A range of positions, as in `blocks`.
struct Window {
  std::size_t first;
  std::size_t end;
};

// Reads K off a window. The windows come last first, and may all come again.
using ReadLeads = std::function<void(const Sums&, Window)>;

// Two nodes that may be adjacent and have a common child. At least one of them is in the part.
struct ShieldPair {
  NodeSet nodes;      // in the caller's numbering
  NodeSet inner;      // those in the part, in its numbering
  NodeSet colliders;  // the part's nodes that may be the child
  bool precise;       // whether its D needs paired doubles
  // For each collider, the probability that it is the child, and that the two are adjacent.
  std::array<double, max_part_size> triangles;
};

// The parent sets and the steps that are probable enough to matter to a triangle.
struct Likely {
  std::vector<std::vector<Choice>> choices;  // by node
  std::vector<NodeSet> movers;               // by block: the nodes whose steps are kept
  double lost = 0;                           // the most that this takes from a triangle
};

// The number of pairs that one v-structure pass carries.
constexpr std::size_t tile_slots = 32;
// How many of them are summed in paired doubles at once, each in a copy of its own.
constexpr std::size_t max_precise_pairs = 3;

// The passes, compiled once for each instruction set. They run in this order.
struct Kernel {
  OrderBound (*bound_orders)(const Part&, const Workers&);
  // Finds the blocks that matter, and H on them. Throws OutOfBudget past `memory` bytes.
  void (*sum_heads)(Sums&, std::size_t memory, const Workers&);
  // Finds R and K. If there are several windows, it has each read before it goes on.
  void (*sum_tails)(Sums&, const ReadLeads&, const Workers&);
  // Finds H, R and K again, in paired doubles.
  void (*sum_precisely)(Sums&, const Workers&);
  // A window's part in the probability of each of a node's `choices`.
  std::vector<double> (*choice_probabilities)(const Sums&, Window, std::size_t node,
                                              const Monitor&);
  // Fills in the triangles of pairs, with the precise ones last. Returns the most that a pass
  // dropped.
  double (*sum_shields)(const Sums&, const Likely&, std::vector<ShieldPair>&, const Workers&);
};

const Kernel& portable_kernel();
#ifdef EXACTMARKOV_X86
const Kernel& avx2_kernel();
const Kernel& avx512_kernel();
#endif

}  // namespace exactmarkov::dag
