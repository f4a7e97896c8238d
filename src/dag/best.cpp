// The best DAG is the best order of the nodes, each taking its best parents among those before it
// (Silander and Myllymaki, UAI 2006). Orders are grown a node at a time, keeping the best one for
// each set of placed nodes. A narrow search finds a good DAG; the full one then drops every set
// that provably cannot beat it (Malone and others, UAI 2011).
#include "dag/best.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "dag/best_bound.h"
#include "dag/best_parents.h"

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
  double log_weight;
};

using Layer = std::vector<Prefix>;

// A hash table that keeps the heaviest prefix for each set.
class LayerBuilder {
 public:
  LayerBuilder(double max_bytes, const Monitor& monitor)
      : max_bytes_(max_bytes), monitor_(monitor) {}

  void offer(const Prefix& prefix) {
    if (2 * size_ >= slots_.size()) grow();
    Prefix& slot = find(prefix.rest);
    size_ += slot.log_weight == kNoWeight ? 1 : 0;
    if (prefix.log_weight > slot.log_weight) slot = prefix;
  }

  Layer finish() const {
    Layer layer;
    layer.reserve(size_);
    for (const Prefix& slot : slots_) {
      monitor_.check();
      if (slot.log_weight != kNoWeight) layer.push_back(slot);
    }
    return layer;
  }

 private:
  Prefix& find(NodeSet rest) {
    std::size_t slot = ((rest ^ (rest >> 29U)) * 0x9e3779b97f4a7c15U) >> (64 - bits_);
    while (slots_[slot].log_weight != kNoWeight && slots_[slot].rest != rest) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slots_[slot];
  }

  void grow() {
    const std::size_t capacity = singleton(++bits_);
    // The extra half is for the old table now, and for the finished layer later.
    require_bytes(1.5 * static_cast<double>(capacity * sizeof(Prefix)), max_bytes_);
    const Layer old = std::exchange(slots_, {});
    slots_.reserve(capacity);
    while (slots_.size() < capacity) {
      monitor_.check();
      slots_.resize(std::min(capacity, slots_.size() + 65536), {0, 0, kNoWeight});
    }
    for (const Prefix& prefix : old) {
      monitor_.check();
      if (prefix.log_weight != kNoWeight) find(prefix.rest) = prefix;
    }
  }

  Layer slots_;
  std::size_t bits_ = 3;
  std::size_t size_ = 0;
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
  const RestBound& bound;
  double max_bytes;
  Monitor& monitor;

  // A node that can have its very best parents now loses nothing by going next.
  NodeSet worth_placing(NodeSet rest) const {
    for (const std::size_t node : Members(rest)) {
      if ((parents[node].within(~NodeSet{0}).parents & rest) == 0) return singleton(node);
    }
    return rest;
  }

  Layer extend(const Layer& layer, double to_beat, double bytes_left) const {
    LayerBuilder next(bytes_left, monitor);
    for (const Prefix& prefix : layer) {
      monitor.check();
      const NodeSet rest = prefix.rest;
      for (const std::size_t node : Members(worth_placing(rest))) {
        const double weight = prefix.log_weight + parents[node].within(~rest).log_weight;
        const NodeSet after = rest ^ singleton(node);
        if (weight + bound(after) > to_beat) next.offer({after, node, weight});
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

// The strongly connected components of the graph of possible edges. No cycle can leave one, so
// each is solved alone; tiers are never joined.
std::vector<NodeSet> separate_parts(const std::vector<BestParents>& parents) {
  std::vector<NodeSet> ancestors(parents.size());
  for (std::size_t node = 0; node < parents.size(); ++node) {
    ancestors[node] = parents[node].possible() | singleton(node);
  }
  for (std::size_t via = 0; via < parents.size(); ++via) {
    for (NodeSet& set : ancestors) set |= contains(set, via) ? ancestors[via] : 0;
  }
  std::vector<NodeSet> parts;
  for (std::size_t node = 0; node < parents.size(); ++node) {
    NodeSet part = 0;
    for (const std::size_t other : Members(ancestors[node])) {
      if (contains(ancestors[other], node)) part |= singleton(other);
    }
    if (lowest(part) == node) parts.push_back(part);
  }
  return parts;
}

[[noreturn]] void throw_no_dag() { throw InputError("Every DAG has weight 0."); }

}  // namespace

std::vector<Family> best_dag(Weights weights, const BestOptions& options, const Workers& workers) {
  const std::size_t nodes = weights.size();
  workers.monitor.begin("Ranking parent sets", nodes);
  parallel_for(nodes, workers, [&](std::size_t node, std::size_t) {
    drop_dominated(weights[node], workers.monitor);
    workers.monitor.advance();
  });
  double bytes_left = options.max_bytes;
  std::vector<BestParents> parents;
  for (std::vector<Family>& families : weights) {
    workers.monitor.check();
    if (families.empty()) throw_no_dag();
    bytes_left -= BestParents::bytes(families.size(), nodes);
    require_bytes(0, bytes_left);
    parents.emplace_back(std::move(families), nodes);
  }

  workers.monitor.begin("Searching for the best DAG", 2 * nodes);
  std::vector<Family> best(nodes);
  for (const NodeSet part : separate_parts(parents)) {
    const std::vector<NodeSet> groups = group_nodes(parents, part, options.group_size);
    require_bytes(RestBound::bytes(groups), bytes_left);
    const RestBound bound(parents, groups, workers);
    const Search search{parents, part, bound, bytes_left - RestBound::bytes(groups),
                        workers.monitor};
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
