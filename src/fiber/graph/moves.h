// The moves that keep every degree. Each proposer draws from the current graph, and returns
// nothing when its move would make a loop or repeat an arc. All are symmetric.
#pragma once

#include <array>
#include <optional>

#include "fiber/graph/wiring.h"

namespace exactmarkov::fiber::graph {

// The arcs in `slots` get the new `heads`. After each one the graph is still simple.
template <std::size_t Size>
struct Move {
  std::array<Slot, Size> slots;
  std::array<Node, Size> heads;
};

// a -> b, c -> d become a -> d, c -> b.
inline std::optional<Move<2>> propose_switch(const Wiring& wiring, Slot first, Slot second) {
  const auto [a, b] = wiring.arc(first);
  const auto [c, d] = wiring.arc(second);
  if (a == d || c == b || wiring.ties().has(a, d) || wiring.ties().has(c, b)) return {};
  return Move<2>{{first, second}, {d, b}};
}

// a - b, c - d become a - d, c - b, for the mutual dyads at two ranks. Whoever makes the move also
// swaps the ranks first ^ 1 and second ^ 1.
inline std::optional<Move<4>> propose_pair_switch(const Wiring& wiring, Slot first, Slot second) {
  const auto [a, b] = wiring.arc(wiring.at_rank(first));
  const auto [c, d] = wiring.arc(wiring.at_rank(second));
  if (a == d || c == b || wiring.ties().has_either(a, d) || wiring.ties().has_either(c, b)) {
    return {};
  }
  return Move<4>{{wiring.at_rank(first), wiring.at_rank(second), wiring.at_rank(first ^ 1U),
                  wiring.at_rank(second ^ 1U)},
                 {d, b, c, a}};
}

// Reverses a cycle of one-way arcs a -> b -> c -> a. Summed over its three starts, the chance of
// finding it is in proportion to the sum of 1 / out-degree over its nodes, in either direction.
inline std::optional<Move<3>> propose_reversal(const Wiring& wiring, Slot first, Random& random) {
  const auto [a, b] = wiring.arc(first);
  if (wiring.out_degree(b) == 0) return {};
  const Slot second = wiring.random_slot(b, random);
  const Node c = wiring.arc(second).head;
  const ArcSet& ties = wiring.ties();
  if (c == a || ties.state(c, a) != kForward || ties.has(b, a) || ties.has(c, b)) return {};
  return Move<3>{{first, second, wiring.find(c, a)}, {c, a, b}};
}

}  // namespace exactmarkov::fiber::graph
