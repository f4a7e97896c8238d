#include "dag/sum/next_layer.h"

#include <algorithm>

namespace exactmarkov::dag {

std::size_t pick(const std::vector<double>& running, Random& random) {
  const double point = (1 - random.uniform()) * running.back();
  return static_cast<std::size_t>(std::lower_bound(running.begin(), running.end(), point) -
                                  running.begin());
}

Big tail_at(const Sums& sums, NodeSet set) {
  return Big(std::max(sums.tails[sums.index[high_of(set)]][lane_of(set)], 0.0), sums.unit(set));
}

NextLayer::NextLayer(const Sums& sums, NodeSet placed, double negligible, const Monitor& monitor)
    : sums_(sums), monitor_(monitor) {
  const Block& block = sums.blocks[sums.index[high_of(placed)] - 1];
  const std::size_t lane = lane_of(placed);
  const Big head(block.heads[lane] / sums.total(), -sums.unit(placed));
  for (const std::size_t node : Members(first_nodes(sums.part.real_nodes) & ~placed)) {
    if (!block.moves(node)) continue;
    const Big sum = sums.window_bits > 0 ? sums.part.nodes[node].weight_within(placed)
                                         : block.step(node).at(lane);
    if ((head * sum * tail_at(sums, placed | singleton(node))).value() <= negligible) continue;
    candidates_.push_back({node, sum, {}, {}});
    for (const Choice& choice : sums.part.nodes[node].choices) {
      if (choice.inner > placed) break;
      if (is_within(choice.inner, placed)) candidates_.back().choices.push_back(&choice);
    }
  }
  // From "at least these" to "just these", by inclusion and exclusion.
  exact_.resize(singleton(candidates_.size()));
  fill(0, placed, Big(1) / tail_at(sums, placed), candidates_.size());
  for (std::size_t bit = 1; bit < exact_.size(); bit *= 2) {
    monitor.check();
    for (std::size_t start = 0; start < exact_.size(); start += 2 * bit) {
      for (std::size_t layer = start; layer < start + bit; ++layer) {
        exact_[layer] -= exact_[layer + bit];
      }
    }
  }
}

void NextLayer::fill(std::size_t layer, NodeSet set, Big weight, std::size_t limit) {
  monitor_.check();
  exact_[layer] = (weight * tail_at(sums_, set)).value();
  for (std::size_t k = 0; k < limit && exact_[layer] > 0; ++k) {
    const Candidate& next = candidates_[k];
    fill(layer | singleton(k), set | singleton(next.node), weight * next.sum, k);
  }
}

bool NextLayer::condition_on(NodeSet earlier) {
  monitor_.check();
  running_.assign(exact_.size(), 1);
  for (std::size_t k = 0; k < candidates_.size(); ++k) {
    Candidate& candidate = candidates_[k];
    const Big scale = Big(1) / candidate.sum;
    candidate.running.clear();
    double share = 0;
    for (const Choice* choice : candidate.choices) {
      if (!is_within(choice->inner, earlier)) share += (choice->weight * scale).value();
      candidate.running.push_back(share);
    }
    for (std::size_t layer = 0; layer < singleton(k); ++layer) {
      running_[layer | singleton(k)] = running_[layer] * share;
    }
  }
  running_[0] = 0;
  for (std::size_t layer = 1; layer < running_.size(); ++layer) {
    running_[layer] = running_[layer - 1] + running_[layer] * std::max(exact_[layer], 0.0);
  }
  return running_.back() > 0;
}

NodeSet NextLayer::draw(Random& random, NodeSet* parents, std::size_t stride) const {
  NodeSet layer = 0;
  for (const std::size_t k : Members(pick(running_, random))) {
    const Candidate& candidate = candidates_[k];
    layer |= singleton(candidate.node);
    parents[sums_.part.nodes[candidate.node].node * stride] =
        candidate.choices[pick(candidate.running, random)]->parents;
  }
  return layer;
}

}  // namespace exactmarkov::dag
