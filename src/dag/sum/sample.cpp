#include "dag/sum/sample.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "dag/sum/next_layer.h"
#include "dag/sum/posterior.h"

namespace exactmarkov::dag {
namespace {

struct Draw {
  Random random;
  NodeSet placed = 0;   // empty until the roots are drawn
  NodeSet earlier = 0;  // `placed` before its last layer
};

// Takes all draws through one part together, so that those at the same set share the work there.
class PartSampler {
 public:
  PartSampler(const Sums& sums, double tolerance, std::vector<Draw>& draws,
              std::vector<NodeSet>& parents)
      : sums_(sums),
        negligible_(std::max(tolerance, 1e-15) / 2 /
                    static_cast<double>(sums.blocks.size() * lanes * max_part_size)),
        draws_(draws),
        parents_(parents) {
    double total = 0;
    for (const Block& block : sums.blocks) {
      const Big high = sums.part.root_weight(set_of(block.high, 0)) / Big(1, sums.total_unit());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        total +=
            (high * sums.part.root_weight(lane) * tail_at(sums, set_of(block.high, lane))).value();
        root_sets_.push_back(total);
      }
    }
    for (const PartNode& node : sums.part.nodes) {
      std::vector<double>& running = root_choices_.emplace_back();
      for (const Choice& root : node.roots)
        running.push_back((root.weight / node.root_weight).value());
      std::partial_sum(running.begin(), running.end(), running.begin());
    }
  }

  // A draw that reaches a set where pruning has left no way on, which is as improbable as the
  // error bound, starts again.
  void run(const Workers& workers) {
    const std::size_t size = sums_.part.nodes.size();
    for (Draw& draw : draws_) draw.placed = 0;
    while (start(workers.monitor)) {
      workers.monitor.begin("Drawing DAGs", size);
      for (std::size_t level = 1; level < size; ++level) {
        advance(level, workers);
        workers.monitor.advance();
      }
    }
  }

 private:
  // Gives roots to the draws that have none, and says whether there were any.
  bool start(const Monitor& monitor) {
    bool any = false;
    for (std::size_t i = 0; i < draws_.size(); ++i) {
      Draw& draw = draws_[i];
      if (draw.placed != 0) continue;
      monitor.check();
      any = true;
      const std::size_t set = pick(root_sets_, draw.random);
      draw.placed = set_of(sums_.blocks[set / lanes].high, set % lanes);
      draw.earlier = 0;
      for (const std::size_t root : Members(draw.placed & first_nodes(sums_.part.real_nodes))) {
        const PartNode& node = sums_.part.nodes[root];
        parents_[i + draws_.size() * node.node] =
            node.roots[pick(root_choices_[root], draw.random)].parents;
      }
    }
    return any;
  }

  // Adds a layer to each draw that has placed `level` nodes.
  void advance(std::size_t level, const Workers& workers) {
    std::vector<std::tuple<NodeSet, NodeSet, std::size_t>> waiting;
    for (std::size_t i = 0; i < draws_.size(); ++i) {
      if (size_of(draws_[i].placed) == level)
        waiting.emplace_back(draws_[i].placed, draws_[i].earlier, i);
    }
    std::sort(waiting.begin(), waiting.end());
    std::vector<std::size_t> starts;
    for (std::size_t k = 0; k < waiting.size(); ++k) {
      if (k == 0 || std::get<0>(waiting[k]) != std::get<0>(waiting[k - 1])) starts.push_back(k);
    }
    starts.push_back(waiting.size());
    parallel_for(starts.size() - 1, workers, [&](std::size_t group, std::size_t) {
      NextLayer next(sums_, std::get<0>(waiting[starts[group]]), negligible_, workers.monitor);
      bool possible = false;
      for (std::size_t k = starts[group]; k < starts[group + 1]; ++k) {
        const auto [placed, earlier, i] = waiting[k];
        if (k == starts[group] || earlier != std::get<1>(waiting[k - 1])) {
          possible = next.condition_on(earlier);
        }
        Draw& draw = draws_[i];
        draw.earlier = placed;
        draw.placed = possible ? placed | next.draw(draw.random, &parents_[i], draws_.size()) : 0;
      }
    });
  }

  const Sums& sums_;
  double negligible_;
  std::vector<Draw>& draws_;
  std::vector<NodeSet>& parents_;
  std::vector<double> root_sets_;                  // running totals, by block and lane
  std::vector<std::vector<double>> root_choices_;  // running totals, by node
};

std::vector<Draw> new_draws(std::size_t count, std::uint64_t seed) {
  std::vector<Draw> draws;
  draws.reserve(count);
  for (std::size_t i = 0; i < count; ++i) draws.push_back({Random(seed, i)});
  return draws;
}

}  // namespace

// The streams are fixed, since a sum does not depend on the user's seed.
std::vector<NodeSet> sample_part(const Sums& sums, std::size_t nodes, std::size_t count,
                                 double tolerance, const Workers& workers) {
  std::vector<Draw> draws = new_draws(count, sums.part.nodes[0].node);
  std::vector<NodeSet> parents(count * nodes);
  PartSampler(sums, tolerance, draws, parents).run(workers);
  return parents;
}

std::vector<NodeSet> sample_dags(const Weights& weights, std::size_t count, std::uint64_t seed,
                                 const FastOptions& options, const Workers& workers) {
  const Split split = split_problem(weights, options, true, workers);
  std::vector<Draw> draws = new_draws(count, seed);
  std::vector<NodeSet> parents(count * weights.size());
  for (const Part& part : split.parts) {
    const Sums sums = solve(
        part, split.options, false, [](const Sums&, Window) {}, workers);
    PartSampler(sums, split.options.tolerance, draws, parents).run(workers);
  }
  return parents;
}

}  // namespace exactmarkov::dag
