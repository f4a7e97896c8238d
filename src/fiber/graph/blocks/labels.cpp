#include "fiber/graph/blocks/labels.h"

#include <algorithm>
#include <cmath>

#include "support/factorial.h"

namespace exactmarkov::fiber::graph {

LabelSampler::Arcs::Arcs(const Model& model, const std::vector<Arc>& arcs)
    : heads(model.nodes), tails(model.nodes) {
  for (const auto [tail, head] : arcs) {
    heads[tail].push_back(head);
    tails[head].push_back(tail);
  }
}

LabelSampler::LabelSampler(const Model& model, const Graph& graph)
    : model_(model),
      blocks_(model.blocks),
      has_degrees_(model.fixed().degrees()),
      density_(static_cast<double>(graph.arcs.size() + 1) /
               static_cast<double>(model.nodes_of_side(false).size() *
                                   model.nodes_of_side(true).size())),
      peers_(blocks_),
      arcs_{Arcs(model, graph.arcs),
            Arcs(model, model.zeros ? model.zeros->arcs : std::vector<Arc>())} {
  for (Node block = 0; block < blocks_; ++block) {
    for (Node other = 0; other < blocks_; ++other) {
      if (!model.is_two_mode() || model.side[block] == model.side[other])
        peers_[block].push_back(other);
    }
  }
  if (has_degrees_) power_ = 1 / dispersion(arcs_[0], graph.arcs);
  assign(model.block);
}

// The variance of the ties over that of Poisson counts: one less the mean probability of a tie that
// is there, going by the degrees alone.
double LabelSampler::dispersion(const Arcs& ties, const std::vector<Arc>& arcs) {
  constexpr double kLeast = 0.25;
  const auto count = static_cast<double>(std::max<std::size_t>(arcs.size(), 1));
  double total = 0;
  for (const auto [tail, head] : arcs) {
    const auto ends = static_cast<double>(ties.heads[tail].size() * ties.tails[head].size());
    total += std::min(ends / count, 1.0);
  }
  return std::max(1 - total / count, kLeast);
}

void LabelSampler::assign(const Labels& labels) {
  labels_ = labels;
  for (std::vector<double>* const totals : {&size_, &out_, &in_}) totals->assign(blocks_, 0);
  for (Arcs& arcs : arcs_) arcs.between.assign(blocks_ * blocks_, 0);
  for (Node node = 0; node < model_.nodes; ++node) {
    const Node block = labels_[node];
    ++size_[block];
    out_[block] += static_cast<double>(arcs_[0].heads[node].size());
    in_[block] += static_cast<double>(arcs_[0].tails[node].size());
    for (Arcs& arcs : arcs_) {
      for (const Node head : arcs.heads[node]) ++arcs.between[block + blocks_ * labels_[head]];
    }
  }
}

void LabelSampler::take_up(Node node) {
  for (Arcs& arcs : arcs_) {
    arcs.sent.assign(blocks_, 0);
    arcs.received.assign(blocks_, 0);
    for (const Node head : arcs.heads[node]) ++arcs.sent[labels_[head]];
    for (const Node tail : arcs.tails[node]) ++arcs.received[labels_[tail]];
  }
}

// Adds the node in hand to a block, or takes it out.
void LabelSampler::place(Node node, Node block, double sign) {
  size_[block] += sign;
  out_[block] += sign * static_cast<double>(arcs_[0].heads[node].size());
  in_[block] += sign * static_cast<double>(arcs_[0].tails[node].size());
  for (Arcs& arcs : arcs_) {
    for (Node other = 0; other < blocks_; ++other) {
      arcs.between[block + blocks_ * other] += sign * arcs.sent[other];
      arcs.between[other + blocks_ * block] += sign * arcs.received[other];
    }
  }
}

// An undirected pair of blocks gets half of its score in each direction.
double LabelSampler::score_pair(Node from, Node to) const {
  if (!model_.joins(from, to)) return 0;
  const std::size_t pair = from + blocks_ * to;
  const double per_arc = !model_.directed && from == to ? 0.5 : 1;
  const double ties = per_arc * arcs_[0].between[pair];
  const double places = per_arc * (size_[from] * size_[to] - arcs_[1].between[pair]);
  const double share = !model_.directed && from != to ? 0.5 : 1;
  if (has_degrees_) {
    return power_ * share * (log_factorial(ties) - (ties + 1) * std::log1p(density_ * places));
  }
  const double dyads = places - (from == to ? per_arc * size_[from] : 0);
  return share * (log_factorial(ties) + log_factorial(dyads - ties) - log_factorial(dyads + 1));
}

double LabelSampler::score_block(Node block) const {
  const double size = size_[block];
  const auto of_shares = [size](double ends) {
    return ends * std::log(size) + log_factorial(size - 1) - log_factorial(size + ends - 1);
  };
  if (!has_degrees_ || size == 0) return log_factorial(size);
  return log_factorial(size) +
         power_ * (of_shares(out_[block]) + (model_.directed ? of_shares(in_[block]) : 0));
}

// All that changes when a node joins the block.
double LabelSampler::score_around(Node block) const {
  double sum = score_block(block) + score_pair(block, block);
  for (Node other = 0; other < blocks_; ++other) {
    if (other == block) continue;
    const double outward = score_pair(block, other);
    sum += outward + (model_.directed ? score_pair(other, block) : outward);
  }
  return sum;
}

double LabelSampler::log_posterior() const {
  double sum = 0;
  for (Node from = 0; from < blocks_; ++from) {
    sum += score_block(from);
    for (Node to = 0; to < blocks_; ++to) sum += score_pair(from, to);
  }
  return sum;
}

void LabelSampler::sweep(Random& random) {
  for (Node node = 0; node < model_.nodes; ++node) {
    Node& label = labels_[node];
    if (size_[label] == 1) continue;
    take_up(node);
    place(node, label, -1);
    const std::vector<Node>& choices = peers_[label];
    weights_.clear();
    for (const Node block : choices) {
      const double without = score_around(block);
      place(node, block, 1);
      weights_.push_back(score_around(block) - without);
      place(node, block, -1);
    }
    const double top = *std::max_element(weights_.begin(), weights_.end());
    double total = 0;
    for (double& weight : weights_) weight = total += std::exp(weight - top);
    const auto drawn =
        std::upper_bound(weights_.begin(), weights_.end() - 1, total * random.uniform());
    label = choices[drawn - weights_.begin()];
    place(node, label, 1);
  }
}

}  // namespace exactmarkov::fiber::graph
