// The best DAG is the best order of the nodes, each taking its best parents among those before it
// (Silander and Myllymaki, UAI 2006). Orders are grown a node at a time, keeping the best one for
// each set of placed nodes. A narrow search finds a good DAG; the full one then drops every set
// that provably cannot beat it (Malone and others, UAI 2011).
#include "dag/best/best.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "dag/best/bound.h"
#include "dag/best/parents.h"
#include "dag/sum/dominance.h"
#include "dag/sum/part.h"
#include "support/hash_table.h"

namespace exactmarkov::dag {

namespace {

void require_bytes(double bytes, double available) {
  if (bytes <= available) return;
  throw LimitError(
      "The search for the best DAG needs more than `memory` allows. Raise it, or narrow the "
      "search with `tiers`, `forbidden` or `max_parents`.");
}

// The best order found for a set of nodes.
struct Prefix {
  NodeSet rest : 56;  // the nodes still to place
  NodeSet last : 8;
  double log_weight = kNoWeight;

  std::uint64_t key() const { return rest; }
  bool is_free() const { return log_weight == kNoWeight; }
};

using Layer = std::vector<Prefix>;

// Keeps the heaviest prefix for each set.
class LayerBuilder {
 public:
  LayerBuilder(double max_bytes, const Monitor& monitor)
      : max_bytes_(max_bytes), monitor_(monitor) {}

  void offer(const Prefix& prefix) {
    if (slots_.is_full()) {
      // The table doubles. The rest is for the old table now, and for the finished layer later.
      require_bytes(3 * slots_.bytes(), max_bytes_);
      slots_.grow([this] { monitor_.check(); });
    }
    Prefix& slot = slots_.insert(prefix).first;
    if (prefix.log_weight > slot.log_weight) slot = prefix;
  }

  Layer finish() const {
    Layer layer;
    layer.reserve(slots_.size());
    for (const Prefix& slot : slots_) {
      monitor_.check();
      if (!slot.is_free()) layer.push_back(slot);
    }
    return layer;
  }

 private:
  // Their order settles which of several equivalent DAGs is the best.
  HashTable<Prefix, true> slots_;
  double max_bytes_;
  const Monitor& monitor_;
};

struct Order {
  std::vector<std::size_t> last_first;
  double log_weight = kNoWeight;
};

// Orders the nodes of `part`, for which every node outside it is a candidate parent.
struct Search {
  const std::vector<BestParents>& parents;
  NodeSet part;
  RestBound merged;
  RestBound peeled;
  double max_bytes;
  Monitor& monitor;

  double bound(NodeSet rest) const { return std::min(merged(rest), peeled(rest)); }

  // A node that can have its very best parents now loses nothing by going next.
  NodeSet worth_placing(NodeSet rest) const {
    for (const std::size_t node : Members(rest)) {
      if ((parents[node].best().parents & rest) == 0) return singleton(node);
    }
    return rest;
  }

  Layer extend(const Layer& layer, double to_beat, double bytes_left) const {
    LayerBuilder next(bytes_left, monitor);
    for (const Prefix& prefix : layer) {
      monitor.check();
      const NodeSet rest = prefix.rest;
      for (const std::size_t node : Members(worth_placing(rest))) {
        const NodeSet after = rest ^ singleton(node);
        const double others = prefix.log_weight + bound(after);
        if (others == kNoWeight) continue;
        const double own = parents[node].within(~rest, to_beat - others).log_weight;
        if (own + others > to_beat) next.offer({after, node, prefix.log_weight + own});
      }
    }
    return next.finish();
  }

  void narrow(Layer& layer, std::size_t width) const {
    if (layer.size() <= width) return;
    const auto promise = [&](const Prefix& x) {
      return std::pair<double, NodeSet>(x.log_weight + bound(x.rest), NodeSet{x.rest});
    };
    const auto end = layer.begin() + static_cast<std::ptrdiff_t>(width);
    std::partial_sort(layer.begin(), end, layer.end(),
                      [&](const Prefix& a, const Prefix& b) { return promise(a) > promise(b); });
    layer = Layer(layer.begin(), end);
  }

  // The better of `known` and the best order found when `width` sets of each size are kept.
  Order improve(const Order& known, std::size_t width) const {
    std::vector<Layer> layers{{{part, 0, 0}}};
    double bytes_left = max_bytes;
    while (layers.size() <= size_of(part)) {
      layers.push_back(extend(layers.back(), known.log_weight, bytes_left));
      narrow(layers.back(), width);
      bytes_left -= static_cast<double>(layers.back().size() * sizeof(Prefix));
      monitor.advance();
    }
    if (layers.back().empty()) return known;
    Order order{{}, layers.back()[0].log_weight};
    for (NodeSet rest = 0; rest != part; layers.pop_back()) {
      const auto prefix = std::find_if(layers.back().begin(), layers.back().end(),
                                       [&](const Prefix& x) { return x.rest == rest; });
      order.last_first.push_back(prefix->last);
      rest |= singleton(prefix->last);
    }
    return order;
  }
};

// The bounds' tables get at most half of the memory, and are kept small beside the search that
// they save.
Search prepare_search(const std::vector<BestParents>& parents, NodeSet part, std::size_t group_size,
                      double max_bytes, const Workers& workers) {
  for (std::size_t size = std::min(group_size, size_of(part) * 5 / 6 + 1);; --size) {
    const std::vector<NodeSet> merged = merged_groups(parents, part, size);
    const std::vector<NodeSet> peeled = peeled_groups(parents, part, size);
    const double bytes = RestBound::bytes(merged) + RestBound::bytes(peeled);
    if (2 * bytes > max_bytes && size > 1) continue;
    require_bytes(bytes, max_bytes);
    return {parents,
            part,
            RestBound(parents, merged, workers),
            RestBound(parents, peeled, workers),
            max_bytes - bytes,
            workers.monitor};
  }
}

[[noreturn]] void throw_no_dag() { throw InputError("Every DAG has weight 0."); }

// No best DAG has a family that a subset of its parents outweighs. Those are the ones that a budget
// of 1 for each family drops.
Survivors worth_trying(const Weights& weights, const Workers& workers) {
  double budget = 0;
  for (const std::vector<Family>& families : weights) {
    if (families.empty()) throw_no_dag();
    budget += static_cast<double>(families.size());
  }
  return drop_dominated(weights, budget, workers);
}

}  // namespace

std::vector<Family> best_dag(const Weights& weights, const BestOptions& options,
                             const Workers& workers) {
  const std::size_t nodes = weights.size();
  workers.monitor.begin("Ranking parent sets", nodes);
  const Survivors survivors = worth_trying(weights, workers);
  double bytes_left = options.max_bytes;
  std::vector<BestParents> parents;
  std::vector<NodeSet> possible;
  for (std::size_t node = 0; node < nodes; ++node) {
    bytes_left -= BestParents::bytes(survivors.kept[node].size(), nodes);
    require_bytes(0, bytes_left);
    std::vector<Family> families;
    for (const std::size_t position : survivors.kept[node])
      families.push_back(weights[node][position]);
    possible.push_back(parents.emplace_back(std::move(families), nodes).possible());
    workers.monitor.advance();
  }

  // No cycle can leave a strongly connected component, such as a tier, so each is solved alone.
  workers.monitor.begin("Searching for the best DAG", 2 * nodes);
  std::vector<Family> best(nodes);
  for (const NodeSet part : strong_components(possible)) {
    const Search search = prepare_search(parents, part, options.group_size, bytes_left, workers);
    const Order good = search.improve({}, options.beam_width);
    const Order order = search.improve(good, std::numeric_limits<std::size_t>::max());
    if (order.log_weight == kNoWeight) throw_no_dag();
    NodeSet later = 0;
    for (const std::size_t node : order.last_first) {
      later |= singleton(node);
      best[node] = parents[node].within(~later);
    }
  }
  return best;
}

}  // namespace exactmarkov::dag
