#include "dag/chain/chain.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "dag/chain/block_step.h"
#include "dag/chain/exchange.h"
#include "dag/chain/tally.h"
#include "support/budget.h"

namespace exactmarkov::chain {
namespace {

// The chains meet, and the clock is read, after about this many steps of each.
constexpr std::size_t kStepsPerSlice = 4000;

// Or sooner where steps are slow, as they are with many latent values. Slices change no draw.
constexpr double kSecondsPerSlice = 0.2;

struct Steps {
  Steps(const Guide& guide, const Plan& plan)
      : block(guide, plan.simd), edge(guide, plan.edge_options), weigher(guide.target) {}

  BlockStep block;
  EdgeStep edge;
  Exchange exchange;
  Weigher weigher;
};

// Gives nodes, in random order, their first listed set among the nodes that have one already.
Graph first_graph(const SetLists& lists, Random& random) {
  std::vector<Family> families(lists.size());
  std::vector<bool> is_placed(lists.size());
  const auto try_to_place = [&](Node node) {
    const SetList& list = lists[node];
    for (Place place = 0; place < list.size(); ++place) {
      const Parents set = list.set(place);
      if (!std::all_of(set.begin(), set.end(), [&](Node parent) { return is_placed[parent]; })) {
        continue;
      }
      families[node] = {{set.begin(), set.end()}, place, list[place].log_weight};
      is_placed[node] = true;
      return true;
    }
    return false;
  };
  std::vector<Node> waiting(lists.size());
  for (std::uint32_t node = 0; node < waiting.size(); ++node) {
    waiting[node] = static_cast<Node>(node);
    std::swap(waiting[node], waiting[random.below(node + 1)]);
  }
  while (!waiting.empty()) {
    std::vector<Node> left;
    for (const Node node : waiting) {
      if (!try_to_place(node)) left.push_back(node);
    }
    if (left.size() == waiting.size()) throw InputError("No DAG can be made from the parent sets.");
    waiting = left;
  }
  return Graph(std::move(families));
}

class Chain {
 public:
  Chain(const Guide& guide, const Plan& plan, const Start& start, Weigher& weigher)
      : lists_(guide.lists),
        plan_(plan),
        jumps_(start.jumps),
        random_(plan.seed, start.stream),
        trades_(plan.betas.size() - 1) {
    const std::size_t n = guide.lists.size();
    for (std::size_t rung = 0; rung < plan.betas.size(); ++rung) {
      if (start.graphs.size() == 0) {
        graphs_.push_back(first_graph(guide.lists, random_));
        continue;
      }
      std::vector<Family> families;
      for (std::size_t node = 0; node < n; ++node) {
        const Parents set = start.graphs[rung * n + node];
        families.push_back(
            weigh_family(guide, weigher, static_cast<Node>(node), {set.begin(), set.end()}));
      }
      graphs_.emplace_back(std::move(families));
    }
    run_.latents = start.latents;
    run_.latents.resize(graphs_.size());
    run_.draws.resize(n);
    run_.unlisted.resize(n);
    run_.refusals.resize(trades_.size());
  }

  void advance(std::size_t sweeps, Steps& steps, Monitor& monitor) {
    for (std::size_t i = 0; i < sweeps; ++i) {
      if (jumps_used_ * plan_.draws * plan_.sweeps_per_draw < (sweeps_ + 1) * jumps_.size()) jump();
      sweep(steps, monitor);
      if (++sweeps_ % plan_.sweeps_per_draw == 0) record();
    }
    monitor.advance(sweeps);
  }

  Run finish() {
    for (const Graph& graph : graphs_) {
      for (std::size_t node = 0; node < graph.nodes(); ++node) {
        run_.graphs.push_back(graph.parents(static_cast<Node>(node)));
      }
    }
    for (std::size_t i = 0; i < trades_.size(); ++i) run_.refusals[i] /= std::max(trades_[i], 1.0);
    for (double& share : run_.unlisted) {
      share /= std::max(1.0, static_cast<double>(run_.log_weights.size()));
    }
    return std::move(run_);
  }

 private:
  void jump() {
    Graph& graph = graphs_[0];
    const std::size_t first = std::exchange(jumps_used_, jumps_used_ + graph.nodes());
    const auto is_listed = [&](Node node) { return graph.family(node).place != kUnlisted; };
    if (!std::all_of(graph.order().begin(), graph.order().end(), is_listed)) return;
    for (const Node node : graph.order()) {
      const Parents set = jumps_[first + node];
      const Place place = lists_[node].find(set);
      if (place == kUnlisted) throw InputError("A jump of the chain leaves its lists.");
      graph.set(node, set, place, lists_[node][place].log_weight);
    }
    graph.find_order();
  }

  void sweep(Steps& steps, const Monitor& monitor) {
    const double done =
        static_cast<double>(sweeps_ + 1) / static_cast<double>(plan_.draws * plan_.sweeps_per_draw);
    const double factor = std::pow(plan_.first_factor, 1 - done);
    std::vector<Latent*>& latents = run_.latents;
    for (std::size_t rung = 0; rung < graphs_.size(); ++rung) {
      const double beta = factor * plan_.betas[rung];
      for (std::size_t i = 0; i < plan_.blocks; ++i) {
        steps.block(graphs_[rung], latents[rung], plan_.block_size, beta, random_);
      }
      for (std::size_t i = 0; i < plan_.edges; ++i) {
        monitor.check();
        steps.edge(graphs_[rung], latents[rung], beta, random_);
      }
      if (latents[rung] != nullptr) latents[rung]->update(graphs_[rung], beta, random_);
      monitor.check();
    }
    for (std::size_t rung = sweeps_ % 2; rung < trades_.size(); rung += 2) {
      const double gap = factor * (plan_.betas[rung] - plan_.betas[rung + 1]);
      Graph& cold = graphs_[rung];
      Graph& hot = graphs_[rung + 1];
      run_.refusals[rung] +=
          latents[rung] == nullptr
              ? steps.exchange(cold, hot, gap, random_)
              : exchange_whole(cold, latents[rung], hot, latents[rung + 1], gap, random_);
      trades_[rung] += 1;
    }
  }

  void record() {
    for (std::size_t node = 0; node < run_.draws.size(); ++node) {
      const Family& family = graphs_[0].family(static_cast<Node>(node));
      run_.draws[node].push_back(family.parents);
      run_.unlisted[node] += static_cast<double>(family.place == kUnlisted);
    }
    run_.log_weights.push_back(graphs_[0].log_weight());
  }

  const SetLists& lists_;
  const Plan& plan_;
  const ParentSets& jumps_;
  std::size_t jumps_used_ = 0;
  Random random_;
  std::vector<Graph> graphs_;
  std::vector<double> trades_;
  std::size_t sweeps_ = 0;
  Run run_{};
};

}  // namespace

std::vector<Run> run_chains(const Guide& guide, const Plan& plan, const std::vector<Start>& starts,
                            const Workers& workers) {
  const Budget budget({plan.seconds}, workers.monitor);
  const Workers team{std::min(workers.threads, starts.size()), workers.monitor};
  std::vector<std::unique_ptr<Steps>> steps(team.threads);
  for (auto& own : steps) own = std::make_unique<Steps>(guide, plan);
  std::vector<std::unique_ptr<Chain>> chains(starts.size());
  parallel_for(chains.size(), team, [&](std::size_t i, std::size_t worker) {
    chains[i] = std::make_unique<Chain>(guide, plan, starts[i], steps[worker]->weigher);
  });
  const std::size_t total = plan.draws * plan.sweeps_per_draw;
  const std::size_t longest = 1 + kStepsPerSlice / ((plan.blocks + 1) * plan.betas.size());
  workers.monitor.begin("Sampling DAGs", total * chains.size());
  const std::size_t least = Batches::kPerChain * plan.sweeps_per_draw;
  for (std::size_t done = 0, slice = std::min(least, longest); done < total;) {
    if (done >= least && budget.is_late()) break;
    const Budget pace({kSecondsPerSlice}, workers.monitor);
    parallel_for(chains.size(), team, [&](std::size_t i, std::size_t worker) {
      chains[i]->advance(std::min(slice, total - done), *steps[worker], workers.monitor);
    });
    done += slice;
    slice = pace.is_late() ? (slice + 1) / 2 : std::min(2 * slice, longest);
  }
  std::vector<Run> runs;
  runs.reserve(chains.size());
  for (const auto& chain : chains) runs.push_back(chain->finish());
  return runs;
}

}  // namespace exactmarkov::chain
