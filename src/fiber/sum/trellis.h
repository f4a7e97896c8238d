// A fiber as the paths through a layered graph: the network of Mehta and Patel (1983).
//
// A path fills in a table cell by cell, and paths that leave the same work to do meet in one node.
// Each edge has its probability given its node, and what it adds to the statistic.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "support/budget.h"
#include "support/hash_table.h"

namespace exactmarkov::fiber::sum {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Edge {
  std::uint32_t target;  // a node of the next level
  double probability;
  double value;
};

struct Level {
  std::vector<std::uint32_t> starts{0};  // of each node's edges, and then their number
  std::vector<Edge> edges;
  // By node: the probability of the edges that were left out because they pass the ceiling.
  std::vector<double> escapes;

  std::size_t size() const { return escapes.size(); }
};

// The first level has one node, and the edges of the last all lead to node 0.
using Trellis = std::vector<Level>;

inline double bytes_of(const Trellis& trellis) {
  std::size_t bytes = 0;
  for (const Level& level : trellis) bytes += sizeof(Edge) * level.edges.size() + 64 * level.size();
  return static_cast<double>(bytes);
}

// What a trellis leaves out.
struct Cutoffs {
  double negligible;            // paths that are less probable than this are dropped
  double ceiling = kUnbounded;  // of paths whose statistic must pass this, only the sum is kept
};

// Gives up, before the work is done, if the budget has less than `work` left.
inline void expect_work(const Budget& budget, double work) {
  if (!(work <= budget.work_left())) {
    throw LimitError("The computation needs more work than it was allowed.");
  }
}

inline void charge(Budget& budget, double work) {
  expect_work(budget, work);
  budget.spend(static_cast<std::uint64_t>(work));
}

// All that the rest of a table depends on.
using State = std::vector<int>;

// Makes a trellis from `Steps`, a class with
//   std::size_t size() const;   the number of levels
//   State start() const;
//   void branch(std::size_t level, const int* state, double negligible, Builder&);
// branch() calls offer() for each choice whose probability at that node is not negligible.
class Builder {
 public:
  Builder(const Cutoffs& cutoffs, Budget& budget) : cutoffs_(cutoffs), budget_(budget) {}

  template <class Steps>
  Trellis build(Steps& steps) {
    next_state_ = steps.start();
    next_ = Nodes(next_state_.size());
    next_.states.insert(next_state_);
    next_.arrivals.push_back({1, 0});
    Trellis trellis;
    double work_per_node = 0;
    for (std::size_t level = 0; level < steps.size(); ++level) {
      const Nodes nodes = std::exchange(next_, Nodes(next_state_.size()));
      const auto count = static_cast<double>(nodes.arrivals.size());
      // Levels widen and then narrow, so about half of those to come are as costly as this one.
      const double to_come = std::max(1.0, static_cast<double>(steps.size() - level) / 2);
      expect_work(budget_, work_per_node * count * to_come);
      const double before = spent_;
      is_last_ = level + 1 == steps.size();
      for (std::size_t node = 0; node < nodes.arrivals.size(); ++node) {
        from_ = nodes.arrivals[node];
        level_.escapes.push_back(0);
        steps.branch(level, nodes.states.at(node), cutoffs_.negligible / from_.probability, *this);
        close_node();
      }
      work_per_node = (spent_ - before) / std::max(count, 1.0);
      held_ += static_cast<double>(sizeof(Edge) * level_.edges.capacity());
      trellis.push_back(std::exchange(level_, {}));
    }
    return trellis;
  }

  // A choice that adds `value`, after which the statistic gains at least `bound`. `make(State&)`
  // writes the state that it leads to.
  template <class Make>
  void offer(double probability, double value, double bound, Make make) {
    ++offers_;
    if (probability == 0) return;
    const double past = from_.least + value;
    if (past + bound > cutoffs_.ceiling) {
      level_.escapes.back() += probability;
      return;
    }
    std::uint32_t target = 0;
    if (!is_last_) {
      make(next_state_);
      const auto [number, is_new] = next_.states.insert(next_state_);
      if (is_new) next_.arrivals.push_back({0, past});
      Arrival& arrival = next_.arrivals[number];
      arrival.probability += from_.probability * probability;
      arrival.least = std::min(arrival.least, past);
      target = number;
    }
    level_.edges.push_back({target, probability, value});
  }

 private:
  // Measured, in nanoseconds. An edge's includes the later passes over it.
  static constexpr double kNodeWork = 60;
  static constexpr double kOfferWork = 8;
  static constexpr double kEdgeWork = 60;
  static constexpr double kWorkPerEntry = 2;  // of an edge's state

  // Of the paths that reach a node: their probability, and the least that they have added.
  struct Arrival {
    double probability;
    double least;
  };

  struct Nodes {
    explicit Nodes(std::size_t width = 0) : states(width) {}

    Numbering<int> states;
    std::vector<Arrival> arrivals;
  };

  void close_node() {
    const auto edges = static_cast<double>(level_.edges.size() - level_.starts.back());
    const double work =
        kNodeWork + kOfferWork * std::exchange(offers_, 0) +
        edges * (kEdgeWork + kWorkPerEntry * static_cast<double>(next_state_.size()));
    spent_ += work;
    budget_.spend(static_cast<std::uint64_t>(work));
    // A vector that grows holds its old and its new copy at once.
    budget_.require(held_ + 3 * (static_cast<double>(sizeof(Edge) * level_.edges.size()) +
                                 next_.states.bytes()));
    if (level_.edges.size() > INT32_MAX) throw LimitError("The recursion has too many branches.");
    level_.starts.push_back(static_cast<std::uint32_t>(level_.edges.size()));
  }

  Cutoffs cutoffs_;
  Budget& budget_;
  Level level_;
  Nodes next_;
  State next_state_;
  Arrival from_{};
  bool is_last_ = false;
  double offers_ = 0;
  double spent_ = 0;
  double held_ = 0;
};

}  // namespace exactmarkov::fiber::sum
