#include "dag/sum/order_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dag/sum/next_layer.h"

namespace exactmarkov::dag {
namespace {

constexpr std::size_t word_bits = 64;
constexpr std::size_t recent_bits = 16;

// A weight of zero is given a finite log, so that a search can leave the orders that have one.
constexpr double impossible = -1e10;

// A sum stops after this many choices, or at those this many bits below its first.
constexpr std::size_t max_terms = 32;
constexpr std::int64_t max_fall = 8;

void move(Order& order, std::size_t from, std::size_t to) {
  for (; from < to; ++from) std::swap(order[from], order[from + 1]);
  for (; from > to; --from) std::swap(order[from], order[from - 1]);
}

}  // namespace

OrderWeights::OrderWeights(const Part& part) : nodes_(part.nodes.size()) {
  for (std::size_t j = 0; j < nodes_.size(); ++j) {
    std::vector<Choice> choices = part.nodes[j].choices;
    std::stable_sort(choices.begin(), choices.end(),
                     [](const Choice& a, const Choice& b) { return b.weight < a.weight; });
    Node& node = nodes_[j];
    node.root = part.nodes[j].root_weight;
    node.holders.resize((choices.size() / word_bits + 1) * nodes_.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
      node.weights.push_back(choices[i].weight);
      node.parents |= choices[i].inner;
      for (const std::size_t parent : Members(choices[i].inner)) {
        node.holders[i / word_bits * nodes_.size() + parent] |= singleton(i % word_bits);
      }
    }
  }
}

double OrderWeights::at(std::size_t j, NodeSet before) const {
  const Node& node = nodes_[j];
  Big sum = contains(before, cut) ? Big() : node.root;
  std::size_t terms = 0;
  const auto matters = [&](std::size_t i) {
    return i < node.weights.size() && terms < max_terms &&
           node.weights[i].exponent() + max_fall >= sum.exponent();
  };
  for (std::size_t word = 0; matters(word * word_bits); ++word) {
    std::uint64_t barred = 0;
    for (const std::size_t parent : Members(node.parents & ~before)) {
      barred |= node.holders[word * nodes_.size() + parent];
    }
    for (const std::size_t bit : Members(~barred)) {
      if (!matters(word * word_bits + bit)) break;
      sum += node.weights[word * word_bits + bit];
      ++terms;
    }
  }
  return sum.is_zero() ? impossible : sum.log() / std::log(2.0);
}

OrderSearch::OrderSearch(const OrderWeights& weights)
    : weights_(weights), recent_(singleton(recent_bits)) {}

double OrderSearch::at(std::size_t node, NodeSet before) {
  if (node == cut) return 0;
  const NodeSet key = before | NodeSet{node} << (cut + 1);
  Entry& entry = recent_[key * 0x9e3779b97f4a7c15U >> (word_bits - recent_bits)];
  if (entry.key != key) entry = {key, weights_.at(node, before)};
  return entry.value;
}

const std::vector<double>& OrderSearch::gains(const Order& order, std::size_t position,
                                              NodeSet crossing) {
  const std::size_t node = order[position];
  NodeSet start = 0;
  for (std::size_t i = 0; i < position; ++i) start |= singleton(order[i]);
  gains_.assign(order.size(), -HUGE_VAL);
  gains_[position] = 0;
  for (const bool later : {false, true}) {
    NodeSet before = start;
    double others = -at(node, start);
    for (std::size_t i = position; later ? ++i < order.size() : i-- > 0;) {
      if (order[i] == cut && !contains(crossing, node)) break;
      const NodeSet common = before & ~singleton(order[i]);
      const double use = at(order[i], common | singleton(node)) - at(order[i], common);
      others += later ? -use : use;
      before ^= singleton(order[i]);
      gains_[i] = others + at(node, before);
    }
  }
  return gains_;
}

double OrderSearch::climb(Order& order, NodeSet crossing) {
  constexpr double least_gain = 0.1;
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t position = 0; position < order.size(); ++position) {
      if (order[position] == cut) continue;
      const std::vector<double>& change = gains(order, position, crossing);
      const auto best = std::max_element(change.begin(), change.end());
      if (*best < least_gain) continue;
      move(order, position, static_cast<std::size_t>(best - change.begin()));
      moved = true;
    }
  }
  double total = 0;
  NodeSet before = 0;
  for (const std::size_t node : order) {
    total += at(node, before);
    before |= singleton(node);
  }
  return total;
}

double OrderSearch::count_orders(Order& order, Random& random, std::vector<double>& costs) {
  const auto first =
      static_cast<std::size_t>(std::find(order.begin(), order.end(), cut) - order.begin()) + 1;
  double total = 0;
  std::vector<double> running;
  for (std::size_t next = first; next < order.size(); ++next) {
    running.clear();
    for (std::size_t position = next; position < order.size(); ++position) {
      const double gain = std::min(gains(order, position, 0)[next], 500.0);
      running.push_back(std::exp2(gain));
      if (next == first && order[position] >= low_nodes) costs.push_back(-gain);
    }
    std::partial_sum(running.begin(), running.end(), running.begin());
    total += std::log2(running.back());
    for (double& cost : costs) cost += next == first ? total : 0;
    move(order, next + pick(running, random), next);
  }
  return total;
}

Order OrderSearch::explore(std::size_t size, Random& random, std::size_t shuffles) {
  Order best(size + 1, cut);
  std::iota(best.begin(), best.end() - 1, 0);
  double best_weight = -HUGE_VAL;
  const auto places = static_cast<std::uint32_t>(size);
  for (std::size_t i = 0; i < shuffles; ++i) {
    Order order = best;
    for (std::size_t swaps = i == 0 ? 4 * size : 1 + random.below(4); swaps > 0; --swaps) {
      const std::size_t first = random.below(places);
      std::swap(order[first], order[random.below(places)]);
    }
    const double weight = climb(order, 0);
    if (weight < best_weight) continue;
    best = order;
    best_weight = weight;
  }
  return best;
}

}  // namespace exactmarkov::dag
