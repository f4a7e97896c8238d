// Simple directed graphs. An undirected edge is held as a mutual pair of arcs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fiber/chain.h"

namespace exactmarkov::fiber::graph {

using Node = std::uint32_t;

struct Arc {
  Node tail;
  Node head;
};

// The state of the dyad (a, b): a bit for a -> b, and a bit for b -> a.
using State = unsigned;
constexpr State kNone = 0;
constexpr State kForward = 1;
constexpr State kBackward = 2;
constexpr State kMutual = 3;
constexpr State kStates = 4;

constexpr State reversed(State state) { return ((state & 1U) << 1U) | (state >> 1U); }

// A set of arcs, in two bits per dyad. No member may be asked about a loop.
class ArcSet {
 public:
  explicit ArcSet(std::size_t nodes) : words_(nodes * nodes / 64 + 1) {}

  bool has(Node a, Node b) const { return bit(place(a, b)); }

  bool has_either(Node a, Node b) const {
    const std::size_t at = place(a, b);
    return ((words_[at / 64] >> (at & 62U)) & 3U) != 0;
  }

  State state(Node a, Node b) const {
    const std::size_t at = place(a, b);
    return (bit(at) ? kForward : kNone) | (bit(at ^ 1U) ? kBackward : kNone);
  }

  void toggle(Node a, Node b) {
    const std::size_t at = place(a, b);
    words_[at / 64] ^= std::uint64_t{1} << (at % 64);
  }

 private:
  static std::size_t place(Node a, Node b) {
    const std::size_t high = a > b ? a : b;
    const std::size_t low = a + b - high;
    return high * (high - 1) + 2 * low + static_cast<std::size_t>(a > b);
  }

  bool bit(std::size_t at) const { return ((words_[at / 64] >> (at % 64)) & 1U) != 0; }

  std::vector<std::uint64_t> words_;
};

// The same arcs as a list and as a set. Whoever changes one changes the other.
struct Graph {
  // A point lists the arcs' places, from 1, in the adjacency matrix read column by column.
  Graph(Node node_count, const Point& point) : nodes(node_count), ties(node_count) {
    arcs.reserve(point.size());
    for (const int place : point) {
      const auto at = static_cast<Node>(place - 1);
      add(at % nodes, at / nodes);
    }
  }

  void add(Node tail, Node head) {
    arcs.push_back({tail, head});
    ties.toggle(tail, head);
  }

  void remove_last() {
    ties.toggle(arcs.back().tail, arcs.back().head);
    arcs.pop_back();
  }

  Point point() const {
    Point places;
    places.reserve(arcs.size());
    for (const Arc arc : arcs) places.push_back(static_cast<int>(arc.head * nodes + arc.tail + 1));
    std::sort(places.begin(), places.end());
    return places;
  }

  // Calls visit(a, b, state) once for each dyad that has an arc. a -> b is one of its arcs.
  template <class Visit>
  void each_dyad(Visit visit) const {
    for (const Arc arc : arcs) {
      const bool mutual = ties.has(arc.head, arc.tail);
      if (!mutual || arc.tail < arc.head) visit(arc.tail, arc.head, mutual ? kMutual : kForward);
    }
  }

  Node nodes;
  std::vector<Arc> arcs;
  ArcSet ties;
};

}  // namespace exactmarkov::fiber::graph
