#include "dag/v_structures.h"

#include <algorithm>

#include "dag/footprint.h"

namespace exactmarkov::dag {
namespace {

// How many parents a job may carry: as many as fit in memory, but few enough to stay near a cache.
std::size_t parents_per_job(const Sums& sums, std::size_t memory, std::size_t threads) {
  constexpr std::size_t enough_bytes = std::size_t{1} << 28U;
  const std::size_t spare = std::min((memory - sums.bytes) / threads, enough_bytes);
  return working_bytes / sizeof(Eight) + spare / (sums.blocks.size() * sizeof(Eight));
}

}  // namespace

double shield_within(const Weights& weights, const Sums& sums, const FastOptions& options,
                     Share share, const Workers& workers, Posterior& result) {
  const std::size_t n = weights.size();
  const Part& part = sums.part;
  const std::vector<double> edges = edge_probabilities(weights, result.families);
  const std::vector<double> coparents = coparent_probabilities(weights, result.families);

  // A triangle is no more probable than its edge a -> b, or than its other two edges.
  double skipped = 0;
  std::vector<ShieldJob> jobs;
  std::size_t edge_count = 0;
  const std::size_t batch = parents_per_job(sums, options.memory, workers.threads);
  for (std::size_t child = 0; child < part.real_nodes; ++child) {
    const std::size_t b = part.nodes[child].node;
    for (std::size_t a = 0; a < n; ++a) {
      NodeSet colliders = 0;
      for (std::size_t v = 0; v < part.real_nodes; ++v) {
        const double most =
            std::min(edges[a + n * b], coparents[a + n * (b + n * part.nodes[v].node)]);
        if (most > options.tolerance / 4) {
          colliders |= singleton(v);
        } else {
          skipped = std::max(skipped, most);
        }
      }
      if (colliders == 0 || child % share.count != share.index) continue;
      if (jobs.empty() || jobs.back().child != child || jobs.back().parents.size() == batch) {
        jobs.push_back({child, {}, {}});
      }
      jobs.back().parents.push_back(a);
      jobs.back().colliders.push_back(colliders);
      ++edge_count;
    }
  }

  workers.monitor.begin("Summing v-structures", edge_count);
  std::vector<double> dropped(jobs.size() + 1);
  parallel_for(jobs.size(), workers, [&](std::size_t task, std::size_t) {
    const ShieldJob& job = jobs[task];
    const ShieldResult found = kernel_for(options.simd).sum_shields(sums, job, workers.monitor);
    dropped[task] = found.dropped;
    for (std::size_t slot = 0; slot < job.parents.size(); ++slot) {
      for (const std::size_t v : Members(job.colliders[slot])) {
        const std::size_t pair = job.parents[slot] + n * part.nodes[job.child].node;
        result.shielded[pair + n * n * part.nodes[v].node] = found.triangles[slot][v];
      }
    }
  });
  return 2 * skipped + pruning_error(sums, *std::max_element(dropped.begin(), dropped.end()));
}

void shield_across(const Weights& weights, const std::vector<Part>& parts, Posterior& result) {
  const std::size_t n = weights.size();
  const std::vector<double> edges = edge_probabilities(weights, result.families);
  const std::vector<double> coparents = coparent_probabilities(weights, result.families);
  for (const Part& part : parts) {
    NodeSet members = 0;
    for (std::size_t i = 0; i < part.real_nodes; ++i) members |= singleton(part.nodes[i].node);
    for (const std::size_t v : Members(members)) {
      for (const std::size_t b : Members(first_nodes(n) & ~members)) {
        for (std::size_t a = 0; a < n; ++a) {
          const std::size_t triple = a + n * (b + n * v);
          result.shielded[triple] = edges[a + n * b] * coparents[triple];
        }
      }
    }
  }
}

}  // namespace exactmarkov::dag
