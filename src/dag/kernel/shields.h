// The v-structure pass: for edges a -> b, the probability that a and b also have a common child v.
//
// D_a(S) is the weight of the DAGs on S that have a -> b. It follows H's recurrence, with the
// weight H(U) r_a(U) at the sets U that lack b, where r_a(U) is the share of b's choices within U
// that hold a. One walk over the layers carries every a of the job.
#pragma once

#include "dag/kernel/page.h"
#include "dag/kernel/push.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

template <bool wide>
class ShieldPass {
 public:
  ShieldPass(const Sums& sums, const ShieldJob& job, Monitor& monitor)
      : sums_(sums),
        job_(job),
        monitor_(monitor),
        roots_(sums.part),
        child_(singleton(job.child)),
        stride_(job.parents.size()),
        values_(stride_ * sums.blocks.size(), all(0)) {
    for (const std::size_t parent : job.parents) {
      needs_.push_back(0);
      for (std::size_t node = 0; node < sums.part.real_nodes; ++node) {
        if (sums.part.nodes[node].node == parent) needs_.back() = singleton(node);
      }
    }
  }

  ShieldResult run() {
    ShieldResult result;
    for (std::size_t slot = 0; slot < stride_; ++slot) seed(slot);
    for (std::size_t i = 0; i < sums_.blocks.size(); ++i) result.dropped += pass_on(i);
    for (std::size_t slot = 0; slot < stride_; ++slot) result.triangles.push_back(close(slot));
    monitor_.advance(stride_);
    return result;
  }

  EXACTMARKOV_INLINE std::size_t find(High high) const { return sums_.index[high]; }
  EXACTMARKOV_INLINE void add(std::size_t found, const Rows& rows) {
    Lanes* const target = &values_[(found - 1) * stride_];
    for (const Source& source : sources_) {
      target[source.slot] = target[source.slot] - carry(source.values, rows);
    }
  }

 private:
  struct Source {
    Eight values;
    std::size_t slot;
  };

  // Calls use(i, share) for each of the `listed` blocks at which `node` can move, with the share
  // of its choices there that hold the parents `with`.
  template <class Use>
  void for_shares(const std::vector<std::uint32_t>& listed, std::size_t node, NodeSet with,
                  Use use) {
    constexpr std::size_t batch = 2048;
    const Sparse groups = group_choices(sums_.part.nodes[node].choices, with);
    for (std::size_t next = 0; next < listed.size();) {
      monitor_.check();
      queries_.clear();
      asked_.clear();
      for (; next < listed.size() && queries_.size() < batch; ++next) {
        const Block& block = sums_.blocks[listed[next]];
        if (!block.moves(node)) continue;
        queries_.push_back(block.high);
        asked_.push_back(listed[next]);
      }
      subset_sums_(groups, queries_, weights_);
      for (std::size_t k = 0; k < asked_.size(); ++k) {
        const Step& step = sums_.blocks[asked_[k]].step(node);
        use(asked_[k], step, plain(over(weights_[k], step)));
      }
    }
  }

  std::vector<std::uint32_t> blocks_holding(NodeSet nodes) const {
    std::vector<std::uint32_t> listed;
    for (std::uint32_t i = 0; i < sums_.blocks.size(); ++i) {
      if (is_within(high_of(nodes), sums_.blocks[i].high)) listed.push_back(i);
    }
    return listed;
  }

  // Sets the values at the sets that lack b, and the terms of the graphs in which b is a root of
  // the part, with its parent a outside.
  void seed(std::size_t slot) {
    const NodeSet parent = singleton(job_.parents[slot]);
    for_shares(blocks_holding(needs_[slot]), job_.child, parent,
               [&](std::size_t i, const Step&, const Lanes& share) {
                 values_[i * stride_ + slot] =
                     load(sums_.blocks[i].heads) * share * lacking(job_.child);
               });
    const PartNode& child = sums_.part.nodes[job_.child];
    Big as_root;
    for (const Choice& choice : child.roots) {
      if (is_within(parent, choice.parents)) as_root += choice.weight;
    }
    if (as_root.is_zero()) return;
    const Lanes share = all((as_root / child.root_weight).value()) * holding(lane_of(child_));
    for (const std::uint32_t i : blocks_holding(child_)) {
      values_[i * stride_ + slot] += share * root_term(sums_, roots_, sums_.blocks[i].high);
    }
  }

  // Completes a block's values and passes them on. Returns the bound on what it dropped.
  double pass_on(std::size_t i) {
    const Block& block = sums_.blocks[i];
    const High missing = high_of(child_) & ~block.high;
    if (!is_within(missing, block.free)) return 0;
    monitor_.check();
    sources_.clear();
    for (std::size_t slot = 0; slot < stride_; ++slot) {
      if (is_within(high_of(needs_[slot]), block.high)) {
        sources_.push_back({stored(values_[i * stride_ + slot]), slot});
      }
    }
    if (sources_.empty()) return 0;
    if (missing == 0) {
      const Layers<wide> own(sums_, block, all(0));
      const std::array<Eight, lanes> within = own.within_block(own.low_columns());
      for (Source& source : sources_) {
        settle(source.values, within, lane_of(child_));
        values_[i * stride_ + source.slot] = load(source.values);
      }
    }
    Lanes size = all(0);
    for (const Source& source : sources_) size = larger(size, magnitude(load(source.values)));
    Layers<wide> layers(sums_, block, size);
    Push<wide, ShieldPass>(layers, block, *this, lane_of(child_))
        .run(missing, block.free ^ missing);
    layers.drop_stuck();
    return layers.dropped();
  }

  // For each v, the sum of D_a(U) K_v(U) / Z times the share of v's choices that hold a and b.
  std::vector<double> close(std::size_t slot) {
    const NodeSet parents =
        singleton(job_.parents[slot]) | singleton(sums_.part.nodes[job_.child].node);
    const std::vector<std::uint32_t> listed = blocks_holding(needs_[slot] | child_);
    std::vector<double> triangles(sums_.part.nodes.size());
    for (const std::size_t node : Members(job_.colliders[slot])) {
      Lanes sum = all(0);
      for_shares(listed, node, parents, [&](std::size_t i, const Step& step, const Lanes& share) {
        sum += values_[i * stride_ + slot] * load(step.layers) * share;
      });
      triangles[node] = sum_of(sum) / sums_.total();
    }
    return triangles;
  }

  const Sums& sums_;
  const ShieldJob& job_;
  Monitor& monitor_;
  RootWeights roots_;
  NodeSet child_;
  std::vector<NodeSet> needs_;  // each parent in the part's numbering; empty if it is outside
  std::size_t stride_;
  std::vector<Lanes> values_;  // by block, then by parent
  std::vector<Source> sources_;
  SubsetSums subset_sums_;
  std::vector<High> queries_;
  std::vector<std::uint32_t> asked_;
  std::vector<Scaled> weights_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
