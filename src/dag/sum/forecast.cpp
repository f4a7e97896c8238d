#include "dag/sum/forecast.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "dag/sum/footprint.h"
#include "dag/sum/order_search.h"

namespace exactmarkov::dag {
namespace {

constexpr std::size_t searches = 4;
constexpr std::size_t shuffles = 40;
constexpr std::size_t round_size = 128;
constexpr std::size_t max_samples = 4096;
constexpr double wanted_precision = 0.05;

// How far H typically exceeds the weight of its heaviest order, in bits a node. With this, the
// forecast was 0.55 to 1.2 times the truth on ten real and simulated data sets.
constexpr double shortfall = 0.3;

struct Best {
  Order order;
  double weight;
};

// How many high nodes are free at a block; nothing if it will be pruned. `floor` is the log weight
// that it must pass.
std::optional<double> free_at_block(High high, Order order, double floor, OrderSearch& search,
                                    Random& random) {
  const auto is_inside = [high](std::size_t node) { return contains(set_of(high, 0), node); };
  order.pop_back();
  order.insert(std::stable_partition(order.begin(), order.end(), is_inside), cut);
  double margin = search.climb(order, first_nodes(low_nodes)) - floor;

  // There are fewer than 2^(4 n) orders.
  if (margin < -4 * static_cast<double>(order.size())) return std::nullopt;
  std::vector<double> costs;
  margin += search.count_orders(order, random, costs);
  if (margin <= 0) return std::nullopt;
  const auto is_free = [margin](double cost) { return cost < margin; };
  return static_cast<double>(std::count_if(costs.begin(), costs.end(), is_free));
}

Best heaviest_order(std::size_t size, std::vector<OrderSearch>& own, const Workers& workers) {
  std::vector<Best> found(searches);
  parallel_for(searches, workers, [&](std::size_t task, std::size_t worker) {
    Random random(0, task);
    found[task].order = own[worker].explore(size, random, shuffles);
    found[task].weight = own[worker].climb(found[task].order, 0);
  });
  return *std::max_element(found.begin(), found.end(),
                           [](const Best& a, const Best& b) { return a.weight < b.weight; });
}

}  // namespace

Forecast forecast_blocks(const Part& part, double threshold, std::size_t working, double room,
                         const Workers& workers) {
  workers.monitor.begin("Estimating memory", max_samples);
  const OrderWeights weights(part);
  const Workers few{std::min(workers.threads, 2 * searches), workers.monitor};
  std::vector<OrderSearch> own(few.threads, OrderSearch(weights));
  const Best best = heaviest_order(part.nodes.size(), own, few);
  const double floor =
      best.weight + std::log2(threshold) - shortfall * static_cast<double>(part.nodes.size());

  const auto blocks = static_cast<double>(singleton(part.high_nodes()));
  std::vector<double> sample;
  std::vector<double> seconds;
  while (true) {
    const std::size_t done = sample.size();
    sample.resize(done + round_size);
    seconds.resize(sample.size());
    parallel_for(round_size, few, [&](std::size_t task, std::size_t worker) {
      Random random(1, done + task);
      const auto high = static_cast<High>(random.bits() & first_nodes(part.high_nodes()));
      if (const auto free = free_at_block(high, best.order, floor, own[worker], random)) {
        sample[done + task] = blocks * block_bytes(*free, working);
        seconds[done + task] = blocks * block_seconds(*free);
      }
      workers.monitor.advance();
    });
    const auto count = static_cast<double>(sample.size());
    const double mean = std::accumulate(sample.begin(), sample.end(), 0.0) / count;
    // One more block than was seen keeps the error above 0 when none was.
    double squares = std::pow(blocks * block_bytes(0, working), 2);
    for (const double bytes : sample) squares += (bytes - mean) * (bytes - mean);
    const auto pruned = static_cast<double>(std::count(sample.begin(), sample.end(), 0.0));
    const Forecast forecast{mean, std::sqrt(squares) / count, blocks * (1 - pruned / count),
                            std::accumulate(seconds.begin(), seconds.end(), 0.0) / count};
    const bool fits = mean + 3 * forecast.error < room;
    const bool is_precise = forecast.error < wanted_precision * mean;
    if (fits || (forecast.exceeds(room) && is_precise) || count >= max_samples) return forecast;
  }
}

}  // namespace exactmarkov::dag
