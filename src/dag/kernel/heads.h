// The forward pass: H(S) = b(S) - the sum of H(U) times the layer's weight, over U + T = S.
//
// A chunk is the blocks that agree on the highest nodes. One thread sums a whole chunk, taking the
// terms in an order that does not depend on the number of threads.
#pragma once

#include "dag/kernel/page.h"
#include "dag/kernel/push.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

template <bool wide>
class HeadPass {
 public:
  HeadPass(Sums& sums, std::size_t memory, const Workers& workers)
      : sums_(sums),
        workers_(workers),
        groups_(group_nodes(sums.part, workers)),
        roots_(sums.part),
        bits_(sums.part.high_nodes() -
              std::min(chunk_bits, std::max(sums.part.high_nodes(), page_bits) - page_bits)),
        chunks_(singleton(sums.part.high_nodes() - bits_)),
        memory_(memory),
        bytes_(static_cast<std::size_t>(fixed_bytes(sums.part.nodes.size(), workers.threads))) {}

  void run() {
    sums_.blocks = std::vector<Block>();
    sums_.steps.clear();
    workers_.monitor.begin("Summing forwards", chunks_.size());
    std::vector<Scratch> scratch(workers_.threads);
    for_subsets_first(chunks_.size(), workers_,
                      [&](std::size_t chunk, std::size_t worker, const Await& await) {
                        sum_chunk(static_cast<High>(chunk), scratch[worker], await);
                        workers_.monitor.advance();
                      });
    scratch.clear();
    std::size_t count = 0;
    for (const Chunk& chunk : chunks_) count += chunk.blocks.size();
    sums_.blocks.reserve(count);
    sums_.dropped = 0;
    for (Chunk& chunk : chunks_) {
      sums_.blocks.insert(sums_.blocks.end(), chunk.blocks.begin(), chunk.blocks.end());
      chunk.blocks = std::vector<Block>();
      for (std::vector<Step>& steps : chunk.steps) sums_.steps.push_back(std::move(steps));
      sums_.dropped += chunk.dropped;
    }
    sums_.bytes = bytes_;
  }

 private:
  struct Chunk {
    std::vector<Block> blocks;
    std::vector<std::vector<Step>> steps;  // each within its first capacity, so that none moves
    double dropped = 0;
  };

  // The terms so far of the chunk at hand.
  struct Scratch {
    std::vector<Lanes> heads;
    std::vector<std::uint32_t> additions;
    const Eight* source = nullptr;
    Page page;

    EXACTMARKOV_INLINE std::size_t find(High high) const { return (high & (heads.size() - 1)) + 1; }
    EXACTMARKOV_INLINE void add(std::size_t found, const Rows& rows) {
      heads[found - 1] = heads[found - 1] - carry(*source, rows);
      ++additions[found - 1];
    }
  };

  void sum_chunk(High number, Scratch& scratch, const Await& await) {
    Chunk& chunk = chunks_[number];
    scratch.heads.assign(singleton(bits_), all(0));
    scratch.additions.assign(singleton(bits_), 0);
    for (High earlier = 0; earlier < number; ++earlier) {
      if (!is_within(earlier, number)) continue;
      await(earlier);
      const High with = (number ^ earlier) << bits_;
      for (const Block& block : chunks_[earlier].blocks) {
        if (is_within(with, block.free)) chunk.dropped += push(block, with, scratch);
      }
    }
    for (High offset = 0; offset < singleton(bits_); ++offset) {
      sum_block(number << bits_ | offset, chunk, scratch);
    }
  }

  double push(const Block& block, High with, Scratch& scratch) const {
    workers_.monitor.check();
    Layers<wide> layers(sums_, block, magnitude(load(block.heads)));
    scratch.source = &block.heads;
    Push<wide, Scratch>(layers, block, scratch)
        .run(with, static_cast<High>(block.free & first_nodes(bits_)));
    if (with == 0) layers.drop_stuck();
    return layers.dropped();
  }

  void sum_block(High high, Chunk& chunk, Scratch& scratch) {
    const std::size_t offset = scratch.find(high) - 1;
    Block block{stored(scratch.heads[offset] + root_term(sums_, roots_, high)),
                {},
                nullptr,
                high,
                0,
                scratch.additions[offset]};
    Layers<wide> arriving(sums_, block, magnitude(load(block.heads)));
    if (!arriving.follows(arriving.start(), high)) {
      chunk.dropped += arriving.dropped();
      return;
    }
    scratch.page.turn_to(high, std::min(page_bits, bits_), groups_);
    std::array<Step, max_part_size> steps;
    block.steps = steps.data();
    for (std::size_t node = 0; node < low_nodes; ++node) {
      steps[node] = make_step(scratch.page.at(high, node));
    }
    settle(block.heads, arriving.within_block(arriving.low_columns()));
    const std::size_t count = find_free(block, scratch.page);
    keep(block, count, chunk);
    chunk.dropped += push(chunk.blocks.back(), 0, scratch);
  }

  static Step make_step(const Scaled& sum) {
    if (!wide) return {stored(plain(sum, -1000)), {}, {}};
    const Scaled value = normalised(sum);
    Step step{stored(value.mantissa * positive(sum.mantissa)), {}, {}};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      step.exponent[lane] = static_cast<std::int32_t>(value.exponent[lane]);
    }
    return step;
  }

  // Fills in `free`, `stuck` and the high nodes' steps, and returns the number of steps.
  std::size_t find_free(Block& block, const Page& page) const {
    Layers<wide> layers(sums_, block, magnitude(load(block.heads)));
    Lanes stuck = all(0);
    std::size_t count = low_nodes;
    for (const std::size_t bit : Members(first_nodes(sums_.part.high_nodes()) & ~block.high)) {
      block.steps[count] = make_step(page.at(block.high, bit + low_nodes));
      const Scaled layer = layers.extend(layers.start(), block.steps[count]);
      const High target = block.high | High{1} << bit;
      if (layers.follows(layer, target)) {
        block.free |= High{1} << bit;
        ++count;
      } else {
        stuck += layers.reach(layer, target);
      }
    }
    block.stuck = stored(stuck);
    return count;
  }

  void keep(const Block& block, std::size_t count, Chunk& chunk) {
    const auto free_nodes = static_cast<double>(count - low_nodes);
    if ((bytes_ += static_cast<std::size_t>(block_bytes(free_nodes, workers_.threads))) > memory_) {
      throw OutOfBudget();
    }
    if (chunk.steps.empty() || chunk.steps.back().size() + count > chunk.steps.back().capacity()) {
      chunk.steps.emplace_back().reserve(1024);
    }
    std::vector<Step>& steps = chunk.steps.back();
    chunk.blocks.push_back(block);
    chunk.blocks.back().steps = &*steps.insert(steps.end(), block.steps, block.steps + count);
  }

  Sums& sums_;
  const Workers& workers_;
  std::vector<Sparse> groups_;
  RootWeights roots_;
  std::size_t bits_;  // the number of high nodes that vary within a chunk
  std::vector<Chunk> chunks_;
  std::size_t memory_;
  std::atomic<std::size_t> bytes_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
