#include "dag/sum/v_structures.h"

#include <algorithm>
#include <cmath>

#include "dag/sum/forecast.h"
#include "dag/sum/likely.h"
#include "dag/sum/sample.h"

namespace exactmarkov::dag {
namespace {

// What rounding in a pass on plain doubles can do to a triangle of at most this probability: each
// DAG that has the triangle is in at most so many terms.
double plain_rounding(const Sums& sums, const ShieldPair& pair, double probability) {
  const auto size = static_cast<double>(sums.part.nodes.size());
  const double terms = std::pow(3, size - 1 - static_cast<double>(size_of(pair.inner)));
  const double count = probability * (64 * terms + 4 * max_part_size * std::exp2(size));
  return unit_roundoff * std::min(count, sums.roundings / std::abs(sums.total()));
}

// Orders the pairs in fours that share a node, as far as it can. The pass skips a vector of pairs
// at the sets that hold none of them, and so at all that lack that node.
std::vector<ShieldPair> in_stars(std::vector<ShieldPair> pairs) {
  constexpr std::ptrdiff_t star = 4;
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const ShieldPair& a, const ShieldPair& b) { return a.inner < b.inner; });
  auto rest = pairs.begin();
  for (std::size_t node = max_part_size; node-- > low_nodes;) {
    const auto holds_node = [node](const ShieldPair& pair) { return contains(pair.inner, node); };
    const auto end = std::stable_partition(rest, pairs.end(), holds_node);
    rest += (end - rest) / star * star;
  }
  return pairs;
}

std::vector<ShieldPair> share_of(const std::vector<ShieldPair>& pairs, Share share) {
  std::vector<ShieldPair> own;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i / tile_slots % share.count == share.index) own.push_back(pairs[i]);
  }
  return own;
}

// A tile of pairs takes about as long as the sums themselves.
double shield_seconds(const Sums& sums, std::size_t pairs) {
  double seconds = 0;
  for (const Block& block : sums.blocks) {
    seconds += block_seconds(static_cast<double>(size_of(block.free)));
  }
  return seconds * static_cast<double>(pairs) / tile_slots;
}

// The probability that a and b are both parents of v is exact, so the draws need only say how often
// they are then adjacent. The error is Agresti and Coull's for that share.
void draw_triangles(const Sums& sums, const std::vector<ShieldPair>& pairs,
                    const std::vector<double>& edges, const std::vector<double>& coparents,
                    const FastOptions& options, const Workers& workers, Posterior& result) {
  const std::size_t n = result.families.size();
  const std::size_t count = options.triangle_draws;
  const std::vector<NodeSet> parents = sample_part(sums, n, count, options.tolerance, workers);
  std::vector<double> together(n * n * n);
  std::vector<double> closed(n * n * n);
  for (std::size_t at = 0; at < parents.size(); ++at) {
    workers.monitor.check();
    const auto has_parent = [&](std::size_t child, std::size_t parent) {
      return contains(parents[at % count + count * child], parent);
    };
    for (const std::size_t b : Members(parents[at])) {
      for (const std::size_t a : Members(parents[at] & first_nodes(b))) {
        const std::size_t triple = a + n * (b + n * (at / count));
        together[triple] += 1;
        closed[triple] += static_cast<double>(has_parent(a, b) || has_parent(b, a));
      }
    }
  }
  NodeSet members = 0;
  for (std::size_t i = 0; i < sums.part.real_nodes; ++i) {
    members |= singleton(sums.part.nodes[i].node);
  }
  for (const ShieldPair& pair : pairs) {
    const std::size_t a = lowest(pair.nodes);
    const std::size_t b = lowest(pair.nodes & ~singleton(a));
    const double adjacent = (contains(members, b) ? edges[a + n * b] : 0) +
                            (contains(members, a) ? edges[b + n * a] : 0);
    for (const std::size_t v : Members(pair.colliders)) {
      const std::size_t triple = a + n * (b + n * sums.part.nodes[v].node);
      const double both = coparents[triple];
      const double least = std::max(0.0, both + adjacent - 1);
      const double most = std::max(least, std::min(adjacent, both));
      const double share = together[triple] > 0 ? closed[triple] / together[triple] : adjacent;
      const double shrunk = (closed[triple] + 2) / (together[triple] + 4);
      result.shielded[triple] = std::clamp(both * share, least, most);
      result.shielded_errors[triple] = std::min(
          both * std::sqrt(shrunk * (1 - shrunk) / (together[triple] + 1)), (most - least) / 2);
    }
  }
}

}  // namespace

double shield_within(const Weights& weights, const Sums& sums, const FastOptions& options,
                     Share share, const Workers& workers, Posterior& result) {
  const std::size_t n = weights.size();
  const Part& part = sums.part;
  const std::vector<double> edges = edge_probabilities(weights, result.families);
  const std::vector<double> coparents = coparent_probabilities(weights, result.families);
  std::vector<NodeSet> renamed(n);
  for (std::size_t i = 0; i < part.real_nodes; ++i) renamed[part.nodes[i].node] = singleton(i);

  // A triangle is no more probable than the edge between a and b, or than its other two edges.
  double skipped = 0;
  double rounding = 0;
  std::vector<ShieldPair> pairs;
  for (std::size_t b = 0; b < n; ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      ShieldPair pair{singleton(a) | singleton(b), renamed[a] | renamed[b], 0, false, {}};
      double likeliest = 0;
      const double adjacent =
          (renamed[b] != 0 ? edges[a + n * b] : 0) + (renamed[a] != 0 ? edges[b + n * a] : 0);
      for (std::size_t v = 0; v < part.real_nodes; ++v) {
        const double most = std::min(adjacent, coparents[a + n * (b + n * part.nodes[v].node)]);
        if (most > options.tolerance / 2) {
          pair.colliders |= singleton(v);
          likeliest = std::max(likeliest, most);
        } else {
          skipped = std::max(skipped, most);
        }
      }
      if (pair.colliders == 0) continue;
      // Unless the other sums are precise, their bound on rounding covers this pass.
      const double plain = sums.precise ? plain_rounding(sums, pair, likeliest) : 0;
      pair.precise = plain > std::max(options.rounding, options.tolerance);
      if (!pair.precise) rounding = std::max(rounding, plain);
      pairs.push_back(pair);
    }
  }
  if (shield_seconds(sums, pairs.size()) > options.most_triangle_seconds) {
    if (share.index == 0) draw_triangles(sums, pairs, edges, coparents, options, workers, result);
    return skipped + pruning_error(sums);
  }
  pairs = share_of(in_stars(std::move(pairs)), share);
  result.rounding_error += rounding;
  if (pairs.empty()) return skipped + pruning_error(sums);

  std::stable_partition(pairs.begin(), pairs.end(), [](const ShieldPair& p) { return !p.precise; });
  // The probabilities by which sets are left out have errors of their own.
  const double doubt = 2 * pruning_error(sums);
  const Likely likely = find_likely(sums, result.families, options.tolerance / 2 - doubt, workers);
  if (doubt < options.tolerance / 2) skipped = std::max(skipped, likely.lost + doubt);
  const double dropped = kernel_for(options.simd).sum_shields(sums, likely, pairs, workers);
  for (const ShieldPair& pair : pairs) {
    const std::size_t a = lowest(pair.nodes);
    const std::size_t b = lowest(pair.nodes & ~singleton(a));
    for (const std::size_t v : Members(pair.colliders)) {
      result.shielded[a + n * (b + n * part.nodes[v].node)] = pair.triangles[v];
    }
  }
  return skipped + pruning_error(sums, dropped);
}

void shield_across(const Weights& weights, const std::vector<Part>& parts, Posterior& result) {
  const std::size_t n = weights.size();
  const std::vector<double> edges = edge_probabilities(weights, result.families);
  const std::vector<double> coparents = coparent_probabilities(weights, result.families);
  for (const Part& part : parts) {
    NodeSet members = 0;
    for (std::size_t i = 0; i < part.real_nodes; ++i) members |= singleton(part.nodes[i].node);
    for (const std::size_t v : Members(members)) {
      for (const std::size_t b : Members(first_nodes(n) & ~members)) {
        for (std::size_t a = 0; a < n; ++a) {
          const std::size_t triple = a + n * (b + n * v);
          result.shielded[triple] += edges[a + n * b] * coparents[triple];
        }
      }
    }
  }
}

}  // namespace exactmarkov::dag
