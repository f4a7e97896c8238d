// Counts of a feature in consecutive batches of draws, and the estimate that they give.
// The error and R-hat are those of R/monte-carlo.R, worked out here one feature at a time, since a
// graph on 1,000 nodes has two million features.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace exactmarkov::chain {

struct Estimate {
  double probability;
  double std_error;
  // The split R-hat of the feature's indicator; infinite if each half-chain has one value only.
  double rhat;
};

// Draws come chain by chain, as many from each, and at least one for each batch.
class Batches {
 public:
  static constexpr std::size_t kPerChain = 8;

  Batches(std::size_t draws, std::size_t chains) : draws_(draws), chains_(chains) {}

  std::size_t size() const { return kPerChain * chains_; }
  std::size_t first_draw(std::size_t batch) const { return batch * draws_ / size(); }

  // Calls `visit(batch, draw)` in order.
  template <class Visit>
  void each_draw(const Visit& visit) const {
    for (std::size_t batch = 0, draw = 0; batch < size(); ++batch) {
      for (const std::size_t end = first_draw(batch + 1); draw < end; ++draw) visit(batch, draw);
    }
  }

  // The effective sample size is the least of what the draws, their batches and their chains
  // suggest. The error is Agresti and Coull's at that size, since a rare feature varies less when
  // seen less.
  Estimate estimate(const std::uint32_t* counts) const {
    double hits = 0;
    for (std::size_t batch = 0; batch < size(); ++batch) hits += counts[batch];
    const auto draws = static_cast<double>(draws_);
    const double p = hits / draws;
    const double total = p * (1 - p);
    if (total == 0) return {p, 0, 1};
    const double variance = std::max({total / draws, between(counts, 1, p) / groups(1),
                                      between(counts, kPerChain, p) / groups(kPerChain)});
    const double halves = between(counts, kPerChain / 2, p);
    const double within = total - halves * (1 - 1 / groups(kPerChain / 2));
    const double ess = total / variance;
    const double shrunk = (p * ess + 2) / (ess + 4);
    return {p, std::sqrt(shrunk * (1 - shrunk) / ess),
            std::sqrt(1 + halves / std::max(within, 0.0))};
  }

 private:
  double groups(std::size_t width) const {
    return static_cast<double>(size()) / static_cast<double>(width);
  }

  // The variance between the means of groups of `width` batches.
  double between(const std::uint32_t* counts, std::size_t width, double mean) const {
    double squares = 0;
    for (std::size_t first = 0; first < size(); first += width) {
      double hits = 0;
      for (std::size_t batch = first; batch < first + width; ++batch) hits += counts[batch];
      const auto draws = static_cast<double>(first_draw(first + width) - first_draw(first));
      squares += (hits / draws - mean) * (hits / draws - mean);
    }
    return squares / std::max(groups(width) - 1, 1.0);
  }

  std::size_t draws_;
  std::size_t chains_;
};

}  // namespace exactmarkov::chain
