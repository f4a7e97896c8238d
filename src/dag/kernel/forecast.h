// Forecasts the memory of the blocks that will survive pruning, in one byte a set.
//
// It runs the forward pass in logs, with the weight of the heaviest order of a set in place of H.
// The result is an estimate: no probability, and no error bound, depends on it.
#pragma once

#include "dag/kernel/page.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// The binary logarithm, to within 0.09.
EXACTMARKOV_INLINE Lanes rough_log(const Scaled& x) {
  const Scaled normal = normalised(x);
  return normal.exponent + normal.mantissa - all(1);
}

class Forecast {
 public:
  Forecast(const Sums& sums, const Workers& workers)
      : sums_(sums),
        groups_(group_nodes(sums.part, workers)),
        roots_(sums.part),
        bits_(std::min(page_bits, sums.part.high_nodes())),
        marks_(singleton(sums.part.high_nodes())),
        floor_(std::log2(sums.threshold) + static_cast<double>(sums.reference) -
               shortfall * static_cast<double>(sums.part.nodes.size())) {
    const NodeSet best = sums.bound.best_roots;
    const std::int64_t top = sums.part.root_weight(best).exponent() + sums.bound.at(best) + 2;
    step_ = (static_cast<double>(top) - floor_) / top_mark;
  }

  double run(const Workers& workers) {
    std::vector<double> bytes(marks_.size() >> bits_);
    workers.monitor.begin("Estimating memory", bytes.size());
    std::vector<Page> pages(workers.threads);
    for (const auto& level :
         by_level(bytes.size(), [](std::size_t page) { return size_of(page); })) {
      parallel_for(level.size(), workers, [&](std::size_t task, std::size_t worker) {
        for (High offset = 0; offset < singleton(bits_); ++offset) {
          bytes[level[task]] += visit(level[task] << bits_ | offset, pages[worker]);
        }
        workers.monitor.advance();
      });
    }
    return std::accumulate(bytes.begin(), bytes.end(), 0.0);
  }

 private:
  // How far H typically exceeds the weight of its heaviest order, in bits a node.
  static constexpr double shortfall = 0.25;
  static constexpr double top_mark = 255;

  // How far each set's bound is above the threshold, in units of `step_`; 0 if it is not.
  using Marks = std::array<std::uint8_t, lanes>;

  // Passes a block on, and returns its bytes.
  double visit(High high, Page& page) {
    const Lanes bound = load(sums_.bound.exponents[high]);
    const Lanes marks = gathered([&](std::size_t lane) { return marks_[high][lane]; });
    const Lanes margins = larger(marks * all(step_) + (all(1) - positive(marks)) * all(no_exponent),
                                 rough_log(roots_.at(high)) + bound - all(floor_));
    if (!any_above(margins, 0)) return 0;
    page.turn_to(high, bits_, groups_);
    Eight heads = stored(margins - bound);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (const std::size_t node : Members(lane)) {
        const std::size_t from = lane ^ singleton(node);
        heads[lane] = std::max(heads[lane], heads[from] + rough_log(page.at(high, node))[from]);
      }
    }
    double free = 0;
    const std::lock_guard<std::mutex> lock(marking_);
    for (const std::size_t bit : Members(first_nodes(sums_.part.high_nodes()) & ~NodeSet{high})) {
      const High target = high | High{1} << bit;
      const Lanes next = load(heads) + rough_log(page.at(high, bit + low_nodes)) +
                         load(sums_.bound.exponents[target]);
      if (!any_above(next, 0)) continue;
      ++free;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double mark = std::clamp(next[lane] / step_ + 0.5, 0.0, top_mark);
        marks_[target][lane] = std::max(marks_[target][lane], static_cast<std::uint8_t>(mark));
      }
    }
    return block_bytes(free, sums_.working);
  }

  const Sums& sums_;
  std::vector<Sparse> groups_;
  RootWeights roots_;
  std::size_t bits_;  // the number of high nodes that vary within a page
  std::vector<Marks> marks_;
  std::mutex marking_;  // two pages of one level may mark the same later block
  double floor_;        // the log of the threshold
  double step_;
};

inline double forecast_bytes(const Sums& sums, const Workers& workers) {
  return Forecast(sums, workers).run(workers);
}

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
