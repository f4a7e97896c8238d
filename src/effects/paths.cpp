#include "effects/paths.h"

#include <algorithm>
#include <utility>

namespace exactmarkov::effects {

void Paths::trace(const Query& query) {
  const std::size_t width = mixture_.outcomes(query.to);
  for (const Node node : query.ancestors) {
    if (!query.is_affected[node]) continue;
    nodes_[node].gains.assign(contrasts(mixture_, node) * width, Twin{});
    nodes_[node].has_gains = true;
  }
  State& last = nodes_[query.to];
  last.has_gains = true;
  last.gains.assign(width * width, Twin{});
  for (std::size_t i = 0; i < width; ++i) last.gains[i * width + i] = both(1);
  pass_to_parents(query, query.to, 0);
  for (std::size_t i = query.is_direct ? 0 : query.ancestors.size(); i-- > 0;) {
    const Node node = query.ancestors[i];
    pass_to_parents(query, node, mixture_.outcomes(node) - contrasts(mixture_, node));
  }
}

// The node's gains say what each of its outcomes from `first_outcome` on does to each of `to`'s.
void Paths::pass_to_parents(const Query& query, Node node, std::size_t first_outcome) {
  const Parents parents = query.network.parents(node);
  const auto is_affected = [&](Node parent) { return query.is_affected[parent]; };
  if (std::none_of(parents.begin(), parents.end(), is_affected)) return;
  if (!nodes_[node].has_gains || slopes_of(query.network, node).empty()) {
    for (const Node parent : parents) nodes_[parent].has_gains = false;
    return;
  }
  const std::size_t width = mixture_.outcomes(query.to);
  const std::size_t stride = nodes_[node].slopes.size() / mixture_.outcomes(node);
  for (std::size_t outcome = first_outcome; outcome < mixture_.outcomes(node); ++outcome) {
    const Twin* gain = &nodes_[node].gains[(outcome - first_outcome) * width];
    const Twin* slope = &nodes_[node].slopes[outcome * stride];
    for (const Node parent : parents) {
      const std::size_t count = contrasts(mixture_, parent);
      for (std::size_t i = 0; is_affected(parent) && i < count; ++i) {
        for (std::size_t k = 0; k < width; ++k) {
          nodes_[parent].gains[i * width + k] += slope[i] * gain[k];
        }
      }
      slope += count;
    }
  }
}

const std::vector<Twin>& Paths::slopes_of(Network& network, Node node) {
  State& own = nodes_[node];
  if (std::exchange(own.network, network.index()) == network.index()) return own.slopes;
  own.slopes.clear();
  std::size_t terms = 0;
  for (const Node parent : network.parents(node)) terms += contrasts(mixture_, parent);
  const auto drawn = network.drawn(node).slopes();
  if (!drawn || drawn->size() != terms * mixture_.outcomes(node)) return own.slopes;
  const std::vector<double> means = network.at_mean(node).slopes().value_or(*drawn);
  for (std::size_t i = 0; i < means.size(); ++i) own.slopes.push_back({(*drawn)[i], means[i]});
  return own.slopes;
}

}  // namespace exactmarkov::effects
