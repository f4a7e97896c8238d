// The v-structure pass: for edges a -> b, the probability that a and b also have a common child v.
//
// D_a(S) is the weight of the DAGs on S that have a -> b. It follows H's recurrence, with the
// weight H(U) r_a(U) at the sets U that lack b, where r_a(U) is the share of b's choices within U
// that hold a. One walk over the layers carries every a of the job, each in a slot of its own.
#pragma once

#include "dag/kernel/page.h"
#include "dag/kernel/push.h"
#include "dag/kernel/shares.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

template <bool wide>
class ShieldPass {
 public:
  ShieldPass(const Sums& sums, const ShieldJob& job, Monitor& monitor)
      : sums_(sums),
        job_(job),
        monitor_(monitor),
        child_(singleton(job.child)),
        slots_(job.parents.size()),
        values_(slots_ * (sums.blocks.size() + 1), all(0)),
        needs_(slots_) {
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      for (std::size_t node = 0; node < sums.part.real_nodes; ++node) {
        if (sums.part.nodes[node].node == job.parents[slot]) needs_[slot] = singleton(node);
      }
    }
  }

  ShieldResult run() {
    seed_choices();
    seed_roots();
    ShieldResult result{{slots_, std::vector<double>(sums_.part.nodes.size())}, pass_all()};
    for (std::size_t node = 0; node < sums_.part.real_nodes; ++node) close(node, result);
    monitor_.advance(slots_);
    return result;
  }

  // What Push needs. The slots of pruned blocks are a bin.
  std::vector<Source> sources;
  EXACTMARKOV_INLINE std::size_t find(High high) const { return sums_.index[high]; }
  EXACTMARKOV_INLINE Lanes* receive(std::size_t found) { return &values_[found * slots_]; }

 private:
  Lanes& value(std::size_t block, std::size_t slot) { return receive(block + 1)[slot]; }

  // The values at the sets that lack b.
  void seed_choices() {
    std::vector<Shares::Query> queries;
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      queries.push_back({slot, singleton(job_.parents[slot]), high_of(needs_[slot])});
    }
    const Lanes outside = lacking(job_.child);
    shares_.run(
        sums_, job_.child, 0, queries, monitor_,
        [&](const Block& block) { return load(block.heads) * outside; },
        [&](std::size_t block, std::size_t slot, const Lanes& part) { value(block, slot) = part; });
  }

  // The graphs in which b is a root of the part, with its parent a outside.
  void seed_roots() {
    const PartNode& child = sums_.part.nodes[job_.child];
    const RootWeights roots(sums_.part);
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      Big weight;
      for (const Choice& choice : child.roots) {
        if (contains(choice.parents, job_.parents[slot])) weight += choice.weight;
      }
      const Lanes share = all((weight / child.root_weight).value()) * holding(lane_of(child_));
      for (std::size_t i = 0; i < sums_.blocks.size() && !weight.is_zero(); ++i) {
        const High high = sums_.blocks[i].high;
        if (is_within(high_of(child_), high))
          value(i, slot) += share * root_term(sums_, roots, high);
      }
    }
  }

  // The number of high nodes that vary within a chunk of targets. Small chunks stay in the cache,
  // but each halving makes a block set out half as often again.
  std::size_t chunk_width() const {
    double layers = 0;
    for (const Block& block : sums_.blocks) layers += block.additions;
    layers /= static_cast<double>(sums_.blocks.size());
    std::size_t bits = sums_.part.high_nodes();
    for (; bits > 10 && layers > 64; --bits) layers /= 1.5;
    return bits;
  }

  // Returns the bound on what it dropped.
  double pass_all() {
    const std::size_t bits = chunk_width();
    std::vector<std::size_t> starts(singleton(sums_.part.high_nodes() - bits) + 1);
    for (const Block& block : sums_.blocks) ++starts[(NodeSet{block.high} >> bits) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    double dropped = 0;
    for (NodeSet chunk = 0; chunk + 1 < starts.size(); ++chunk) {
      if (!is_within(NodeSet{high_of(child_)} >> bits, chunk)) continue;
      for (NodeSet from = 0;; from = (from - chunk) & chunk) {
        for (std::size_t i = starts[from]; i < starts[from + 1]; ++i) {
          dropped += pass_on(i, static_cast<High>((chunk ^ from) << bits), bits);
        }
        if (from == chunk) break;
      }
    }
    return dropped;
  }

  // Passes a block's values on to the chunk that has the nodes `with` too.
  double pass_on(std::size_t i, High with, std::size_t bits) {
    const Block& block = sums_.blocks[i];
    const High missing = high_of(child_) & ~block.high;
    with |= missing;
    if (!is_within(with, block.free)) return 0;
    monitor_.check();
    const std::size_t ahead = std::min(i + 2, sums_.blocks.size() - 1);
    prefetch_steps(sums_.blocks[ahead]);
    sources.clear();
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      __builtin_prefetch(&value(ahead, slot));
      if (!is_within(high_of(needs_[slot]), block.high)) continue;
      sources.push_back({stored(value(i, slot)), slot, lane_of(needs_[slot])});
    }
    if (sources.empty()) return 0;
    if (with == 0) complete(i);
    Lanes size = all(0);
    for (const Source& source : sources) size = larger(size, magnitude(load(source.values)));
    Layers<wide> layers(sums_, block, size);
    Push<wide, ShieldPass>(layers, block, *this, lane_of(child_))
        .run(with, static_cast<High>(block.free & ~with & first_nodes(bits)));
    if (with == missing) layers.drop_stuck();
    return layers.dropped();
  }

  void complete(std::size_t i) {
    const Layers<wide> layers(sums_, sums_.blocks[i], all(0));
    const std::array<Eight, lanes> within = layers.within_block(layers.low_columns());
    for (Source& source : sources) {
      settle(source.values, within, lane_of(child_));
      value(i, source.slot) = load(source.values);
    }
  }

  // The sum of D_a(U) K_v(U) / Z times the share of v's choices that hold a and b.
  void close(std::size_t v, ShieldResult& result) {
    const NodeSet b = singleton(sums_.part.nodes[job_.child].node);
    std::vector<Shares::Query> queries;
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      if (!contains(job_.colliders[slot], v)) continue;
      queries.push_back({slot, singleton(job_.parents[slot]) | b, high_of(needs_[slot])});
    }
    if (queries.empty()) return;
    std::vector<Lanes> totals(slots_, all(0));
    shares_.run(
        sums_, v, high_of(child_), queries, monitor_,
        [v](const Block& block) { return load(*block.step(v).layers); },
        [&](std::size_t block, std::size_t slot, const Lanes& part) {
          totals[slot] += value(block, slot) * part;
        });
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      result.triangles[slot][v] = sum_of(totals[slot]) / sums_.total();
    }
  }

  const Sums& sums_;
  const ShieldJob& job_;
  Monitor& monitor_;
  NodeSet child_;
  std::size_t slots_;
  std::vector<Lanes> values_;   // by block, then by slot
  std::vector<NodeSet> needs_;  // each slot's a in the part's numbering; empty if it is outside
  Shares shares_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
