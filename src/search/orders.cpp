#include "search/orders.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/budget.h"
#include "support/variates.h"

namespace exactmarkov::search {
namespace {

// A second sweep costs little beside the exploration of a round, and carries an order further.
constexpr int kSweepsPerRound = 2;

// A node whose place matters to another: either is a candidate of the other.
struct Relative {
  Node node;
  NodeSet as_parent = 0;  // the relative among the other's candidates
  NodeSet as_child = 0;   // the other among the relative's
};

struct Relations {
  explicit Relations(const std::vector<ParentSearch>& nodes);

  std::vector<std::vector<Relative>> relatives;
  std::vector<std::vector<Node>> required_children;
};

Relations::Relations(const std::vector<ParentSearch>& nodes)
    : relatives(nodes.size()), required_children(nodes.size()) {
  const auto relative = [&](std::size_t of, std::size_t node) -> Relative& {
    for (Relative& known : relatives[of]) {
      if (known.node == node) return known;
    }
    return relatives[of].emplace_back(Relative{static_cast<Node>(node)});
  };
  for (std::size_t child = 0; child < nodes.size(); ++child) {
    const Candidates& candidates = nodes[child].candidates();
    for (std::size_t place = 0; place < candidates.optional.size(); ++place) {
      relative(child, candidates.optional[place]).as_parent = singleton(place);
      relative(candidates.optional[place], child).as_child = singleton(place);
    }
    for (const Node parent : candidates.required) {
      required_children[parent].push_back(static_cast<Node>(child));
    }
  }
}

// An order as a key between 0 and 1 for each node, so that a move changes one key.
class Walk {
 public:
  Walk(const std::vector<ParentSearch>& nodes, const Relations& relations,
       const std::vector<Node>& start, Random random)
      : nodes_(nodes), relations_(relations), random_(random), keys_(nodes.size()) {
    std::vector<bool> is_placed(nodes.size());
    for (const Node node : start) place(node, is_placed);
    space_keys();
    order_.earlier.resize(nodes.size());
    for (const Node node : start) {
      for (const Relative& other : relations.relatives[node]) {
        if (keys_[other.node] < keys_[node]) order_.earlier[node] |= other.as_parent;
      }
    }
  }

  NodeSet earlier(std::size_t node) const { return order_.earlier[node]; }

  std::vector<Relative> relatives_in_order(std::size_t node) const {
    std::vector<Relative> relatives = relations_.relatives[node];
    std::sort(relatives.begin(), relatives.end(),
              [&](const Relative& a, const Relative& b) { return keys_[a.node] < keys_[b.node]; });
    return relatives;
  }

  void sweep(const std::vector<Node>& turns, const Monitor& monitor) {
    for (const Node node : turns) {
      monitor.check();
      move(node);
    }
    std::stable_sort(order_.nodes.begin(), order_.nodes.end(),
                     [&](Node a, Node b) { return keys_[a] < keys_[b]; });
    space_keys();
  }

  Order finish() const {
    Order order = order_;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      const ScoredSet best = nodes_[node].best(order.earlier[node]);
      order.sets.push_back(best.set);
      order.score += best.score;
    }
    return order;
  }

 private:
  // Appends a node, after any of its required ancestors that are not yet placed.
  void place(Node node, std::vector<bool>& is_placed) {
    if (is_placed[node]) return;
    is_placed[node] = true;
    for (const Node parent : nodes_[node].candidates().required) place(parent, is_placed);
    order_.nodes.push_back(node);
  }

  void space_keys() {
    const auto n = static_cast<double>(keys_.size());
    double rank = 0;
    for (const Node node : order_.nodes) keys_[node] = ++rank / (n + 1);
  }

  void move(Node node) {
    double least = 0;
    double most = 1;
    for (const Node parent : nodes_[node].candidates().required) {
      least = std::max(least, keys_[parent]);
    }
    for (const Node child : relations_.required_children[node]) most = std::min(most, keys_[child]);
    const std::vector<Relative> relatives = relatives_in_order(node);
    std::vector<double> ends{least};
    for (const Relative& other : relatives) {
      ends.push_back(std::clamp(keys_[other.node], least, most));
    }
    ends.push_back(most);
    const std::size_t gap = draw_index(gap_weights(node, relatives, ends), random_);
    keys_[node] = ends[gap] + (ends[gap + 1] - ends[gap]) * (0.25 + random_.uniform() / 2);
    order_.earlier[node] = 0;
    for (std::size_t i = 0; i < relatives.size(); ++i) {
      NodeSet& theirs = order_.earlier[relatives[i].node];
      theirs = i < gap ? theirs & ~relatives[i].as_child : theirs | relatives[i].as_child;
      if (i < gap) order_.earlier[node] |= relatives[i].as_parent;
    }
  }

  // For a place before all the relatives, and after each in turn.
  std::vector<double> gap_weights(Node node, const std::vector<Relative>& relatives,
                                  const std::vector<double>& ends) const {
    std::vector<double> logs{nodes_[node].best(0).score};
    NodeSet before = 0;
    double lost = 0;
    for (const Relative& other : relatives) {
      before |= other.as_parent;
      const ParentSearch& search = nodes_[other.node];
      const ScoredSet with = search.best(earlier(other.node) | other.as_child);
      if ((with.set & other.as_child) != 0) {
        lost += with.score - search.best(earlier(other.node) & ~other.as_child).score;
      }
      logs.push_back(nodes_[node].best(before).score - lost);
    }
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] += std::log(ends[i + 1] - ends[i]);
    const double top = *std::max_element(logs.begin(), logs.end());
    for (double& value : logs) value = std::exp(value - top);
    return logs;
  }

  const std::vector<ParentSearch>& nodes_;
  const Relations& relations_;
  Random random_;
  std::vector<double> keys_;
  Order order_;
};

// The node's sets if any one relative changed sides, and if the node itself moved.
void explore_moves(ParentSearch& search, std::size_t node, const Walk& walk, std::size_t most) {
  NodeSet before = 0;
  for (const Relative& other : walk.relatives_in_order(node)) {
    if (search.explored() >= most) return;
    search.refine(walk.earlier(node) ^ other.as_parent);
    search.refine(before |= other.as_parent);
  }
}

std::size_t count_explored(const std::vector<ParentSearch>& nodes) {
  std::size_t count = 0;
  for (const ParentSearch& node : nodes) count += node.explored();
  return count;
}

// The nodes by how much all their candidates explain, which does not depend on how they are
// numbered.
std::vector<Node> rank_nodes(std::vector<ParentSearch>& nodes, const Workers& workers) {
  std::vector<double> gains(nodes.size());
  parallel_for(nodes.size(), workers, [&](std::size_t node, std::size_t) {
    const double alone = nodes[node].refine(0).score;
    gains[node] = nodes[node].best(~NodeSet{0}).score - alone;
    gains[node] += 1e-3 * (nodes[node].refine(~NodeSet{0}).score - alone);
  });
  std::vector<Node> ranked(nodes.size());
  std::iota(ranked.begin(), ranked.end(), Node{0});
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](Node a, Node b) { return gains[a] < gains[b]; });
  return ranked;
}

std::vector<Node> shuffled(std::vector<Node> nodes, Random& random) {
  for (std::size_t size = nodes.size(); size > 1; --size) {
    std::swap(nodes[size - 1], nodes[random.below(static_cast<std::uint32_t>(size))]);
  }
  return nodes;
}

}  // namespace

std::vector<Order> search_orders(std::vector<ParentSearch>& nodes, const OrderOptions& options,
                                 const Workers& workers) {
  workers.monitor.begin("Searching for likely graphs", options.rounds);
  const Budget budget({options.seconds}, workers.monitor);
  const std::vector<Node> turns = rank_nodes(nodes, workers);
  const Relations relations(nodes);
  std::vector<Walk> walks;
  for (std::size_t i = 0; i < options.starts.size() + options.random_starts; ++i) {
    Random random(options.seed, i);
    const std::vector<Node> start =
        i < options.starts.size() ? options.starts[i] : shuffled(turns, random);
    walks.emplace_back(nodes, relations, start, random);
  }
  const auto explore = [&](std::size_t most) {
    const std::size_t before = count_explored(nodes);
    parallel_for(nodes.size(), workers, [&](std::size_t node, std::size_t) {
      for (const Walk& walk : walks) {
        workers.monitor.check();
        nodes[node].refine(walk.earlier(node));
        if (!budget.is_late()) explore_moves(nodes[node], node, walk, most);
      }
    });
    return count_explored(nodes) > before;
  };
  for (std::size_t round = 0; round < options.rounds && !budget.is_late(); ++round) {
    if (!explore(options.most_explored) && round > 1) break;
    parallel_for(walks.size(), workers, [&](std::size_t i, std::size_t) {
      for (int sweep = 0; sweep < kSweepsPerRound; ++sweep) walks[i].sweep(turns, workers.monitor);
    });
    workers.monitor.advance();
  }
  explore(0);
  std::vector<Order> orders;
  orders.reserve(walks.size());
  for (const Walk& walk : walks) orders.push_back(walk.finish());
  std::stable_sort(orders.begin(), orders.end(),
                   [](const Order& a, const Order& b) { return a.score > b.score; });
  return orders;
}

}  // namespace exactmarkov::search
