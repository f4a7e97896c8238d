#include "dag/sum/solve.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "dag/sum/footprint.h"
#include "dag/sum/forecast.h"
#include "dag/sum/posterior.h"

namespace exactmarkov::dag {
namespace {

// A lower bound on Z: the weight of the DAGs that fit one order, picked greedily by the bound.
Big greedy_weight(const Part& part, const OrderBound& bound) {
  NodeSet placed = bound.best_roots;
  Big weight = part.root_weight(placed);
  while (placed != first_nodes(part.nodes.size())) {
    std::pair<Big, std::size_t> best;
    for (const std::size_t node : Members(first_nodes(part.nodes.size()) & ~placed)) {
      const Big rest(1, bound.at(placed | singleton(node)));
      best = std::max(best, {part.nodes[node].weight_within(placed) * rest, node});
    }
    const PartNode& next = part.nodes[best.second];
    weight *= next.weight_within(placed) + next.root_weight;
    placed |= singleton(best.second);
  }
  return weight;
}

// How the bounds on dropped terms add up to one on probabilities: see vignette("methods-dags").
double amplification(const Sums& sums) {
  return 200 * sums.excess * static_cast<double>(sums.part.nodes.size() + 1);
}

std::string gigabytes(double bytes) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g GB", bytes / 1e9);
  return text.data();
}

[[noreturn]] void refuse(const Part& part, const FastOptions& options, const char* need,
                         double bytes) {
  throw LimitError("The sum over " + std::to_string(part.real_nodes) + " variables needs " + need +
                   " " + gigabytes(bytes) + " of memory, and `memory` allows " +
                   gigabytes(static_cast<double>(options.memory)) +
                   ". Raise `memory` or `tolerance`, give `tiers`, or use fewer variables.");
}

// The largest of the 2^5 windows is taken to hold twice the mean. It was 1.6 to 1.8 times on alarm.
constexpr std::size_t most_window_bits = 5;
constexpr double largest_window = 2;

// Sets the windows, and returns an estimate of the sum's bytes. Refuses one that is too slow, or
// clearly will not fit; near the limit, the forward pass decides.
double plan_memory(Sums& sums, const FastOptions& options, bool v_structures,
                   const Workers& workers) {
  const std::size_t high = sums.part.high_nodes();
  const double room = static_cast<double>(options.memory) - sums.fixed;
  sums.window_bits = 0;
  sums.working = working_bytes(workers.threads, v_structures);
  const double blocks = std::exp2(static_cast<double>(high));
  const double seconds = options.most_seconds - seconds_per_bound * blocks;
  Forecast need{dense_block_bytes(sums.part.nodes.size(), sums.working), 0, blocks,
                seconds_per_block * blocks + seconds_per_term * std::pow(3, high)};
  if (need.bytes <= room && need.seconds <= seconds) return sums.fixed + need.bytes;

  // A forecast can be low by half. Windows cost less time than a sum that fails at its end.
  const std::size_t window_bits = std::min(most_window_bits, high - bits_in_chunk(high));
  const bool may_split = options.in_windows && !v_structures && window_bits > 1;
  const double aim = may_split ? room / 1.5 : room;
  if (sums.threshold > 0)
    need = forecast_blocks(sums.part, sums.threshold, sums.working, aim, workers);
  if (may_split && need.bytes > aim) {
    const double steps =
        need.bytes - need.blocks * static_cast<double>(own_block_bytes + sums.working);
    const double share = std::ldexp(largest_window, -static_cast<int>(window_bits));
    const double bytes = need.blocks * own_block_bytes + share * steps;
    need = {bytes, need.error * bytes / need.bytes, need.blocks, need.seconds};
    sums.window_bits = window_bits;
    sums.working = 0;
  }
  if (need.seconds > seconds) throw LimitError("The sum would take too long.");
  if (need.exceeds(room)) refuse(sums.part, options, "about", sums.fixed + need.bytes);
  return sums.fixed + need.bytes;
}

void sum_heads_or_refuse(Sums& sums, double need, const FastOptions& options,
                         const Workers& workers) {
  sums.blocks = std::vector<Block>();
  try {
    kernel_for(options.simd).sum_heads(sums, options.memory, workers);
  } catch (const OutOfBudget&) {
    const auto memory = static_cast<double>(options.memory);
    refuse(sums.part, options, need > memory ? "about" : "more than", std::max(need, memory));
  }
}

}  // namespace

Split split_problem(const Weights& weights, FastOptions options, bool roots_apart,
                    const Workers& workers) {
  check_feasible(weights);
  const Survivors survivors =
      drop_dominated(weights, std::max(options.tolerance, least_tolerance) / 4, workers);
  std::vector<Part> parts = make_parts(weights, survivors, roots_apart);
  options.tolerance *= 0.5 / static_cast<double>(parts.size());
  options.rounding /= static_cast<double>(parts.size());
  for (std::size_t node = 0; node < weights.size(); ++node) {
    options.held += family_bytes(weights[node].size(), survivors.kept[node].size());
  }
  return {std::move(parts), options, survivors.lost};
}

const Kernel& kernel_for([[maybe_unused]] Simd simd) {
#ifdef EXACTMARKOV_X86
  if (simd == Simd::avx512) return avx512_kernel();
  if (simd == Simd::avx2) return avx2_kernel();
#endif
  return portable_kernel();
}

Sums solve(const Part& part, const FastOptions& options, bool v_structures, const ReadLeads& read,
           const Workers& workers) {
  const std::size_t size = part.nodes.size();
  const Kernel& kernel = kernel_for(options.simd);
  Sums sums(part, fixed_bytes(size, workers.threads) + options.held);

  // The first threshold rests on a guess at the number of terms that fall just below it.
  const double budget = std::max(options.tolerance, least_tolerance) / 2;
  const double guess = std::max(std::pow(2.0, static_cast<double>(size) - 5), 16.0);
  sums.threshold = options.tolerance == 0 && part.narrow ? 0 : budget / amplification(sums) / guess;
  double need = plan_memory(sums, options, v_structures, workers);
  sums.bound = kernel.bound_orders(part, workers);
  sums.reference = greedy_weight(part, sums.bound).exponent();
  while (true) {
    sum_heads_or_refuse(sums, need, options, workers);
    sums.excess = 1;
    sums.roundings = 0;
    kernel.sum_tails(sums, read, workers);
    const double error = pruning_error(sums);
    if (error <= budget) break;
    sums.threshold *= std::min(budget / error, 1.0) / 4;
    need = plan_memory(sums, options, v_structures, workers);
  }
  if (sums.window_bits > 0) return sums;
  sums.precise = rounding_error(sums) > std::max(options.rounding, options.tolerance);
  if (sums.precise) kernel.sum_precisely(sums, workers);
  workers.monitor.begin("Weighing parent sets", 0);
  read(sums, {0, sums.blocks.size()});
  return sums;
}

double pruning_error(const Sums& sums, double more) {
  return amplification(sums) * (sums.dropped + more) / std::abs(sums.total_bounded());
}

double rounding_error(const Sums& sums) {
  const double count = sums.roundings / std::abs(sums.total());
  if (!sums.precise) return 4 * unit_roundoff * count;
  // Each node's weights are still doubles, and so is the last sum over the sets.
  const std::size_t plain = 4 * max_part_size * sums.part.nodes.size() + lanes * sums.blocks.size();
  return 4 * (paired_roundoff * count + unit_roundoff * static_cast<double>(plain));
}

}  // namespace exactmarkov::dag
