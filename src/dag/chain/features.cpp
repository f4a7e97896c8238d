#include "dag/chain/features.h"

#include <algorithm>
#include <cstdint>

#include "support/paths.h"

namespace exactmarkov::chain {
namespace {

using Counts = std::vector<std::uint32_t>;

bool holds(Parents set, Node node) { return std::find(set.begin(), set.end(), node) != set.end(); }

// `rows` has a zero for each pair of nodes, and is left so.
std::vector<VStructure> v_structures_at(const Draws& draws, std::size_t child,
                                        const Batches& batches, Counts& rows) {
  std::vector<VStructure> seen;
  Counts counts;
  batches.each_draw([&](std::size_t batch, std::size_t draw) {
    const Parents parents = draws[child][draw];
    for (std::size_t j = 1; j < parents.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const Node a = parents[i];
        const Node b = parents[j];
        if (holds(draws[a][draw], b) || holds(draws[b][draw], a)) continue;
        std::uint32_t& row = rows[a * draws.size() + b];
        if (row == 0) {
          seen.push_back({a, b, {}});
          row = static_cast<std::uint32_t>(seen.size());
          counts.resize(row * batches.size());
        }
        ++counts[(row - 1) * batches.size() + batch];
      }
    }
  });
  for (std::size_t row = 0; row < seen.size(); ++row) {
    seen[row].estimate = batches.estimate(&counts[row * batches.size()]);
    rows[seen[row].parent1 * draws.size() + seen[row].parent2] = 0;
  }
  return seen;
}

}  // namespace

Features estimate_features(const Draws& draws, std::size_t chains, const Workers& workers) {
  const std::size_t n = draws.size();
  const Batches batches(draws[0].size(), chains);
  Features features{std::vector<Estimate>(n * n), std::vector<Estimate>(n * n),
                    std::vector<std::vector<VStructure>>(n)};
  Counts counts(n * n * batches.size());
  const auto counts_of = [&](std::size_t from, std::size_t to) {
    return &counts[(to * n + from) * batches.size()];
  };
  std::vector<Counts> rows(workers.threads);
  workers.monitor.begin("Checking the chains", n);
  parallel_for(n, workers, [&](std::size_t to, std::size_t worker) {
    batches.each_draw([&](std::size_t batch, std::size_t draw) {
      for (const Node from : draws[to][draw]) ++counts_of(from, to)[batch];
    });
    rows[worker].resize(n * n);
    features.v_structures[to] = v_structures_at(draws, to, batches, rows[worker]);
    workers.monitor.advance();
  });
  parallel_for(n, workers, [&](std::size_t to, std::size_t) {
    Counts either(batches.size());
    for (std::size_t from = 0; from < n; ++from) {
      for (std::size_t batch = 0; batch < either.size(); ++batch) {
        either[batch] = counts_of(from, to)[batch] + counts_of(to, from)[batch];
      }
      features.edges[to * n + from] = batches.estimate(counts_of(from, to));
      features.adjacencies[to * n + from] = batches.estimate(either.data());
    }
  });
  return features;
}

std::vector<Estimate> estimate_ancestors(const Draws& draws, std::size_t chains,
                                         const Workers& workers) {
  const std::size_t n = draws.size();
  const Batches batches(draws[0].size(), chains);
  std::vector<Counts> counts(batches.size());
  workers.monitor.begin("Following paths", draws[0].size());
  parallel_for(batches.size(), workers, [&](std::size_t batch, std::size_t) {
    counts[batch].resize(n * n);
    const std::size_t end = batches.first_draw(batch + 1);
    for (std::size_t draw = batches.first_draw(batch); draw < end; ++draw) {
      const Ancestry paths(n, [&](Node node) { return draws[node][draw]; });
      for (const Node to : paths.order()) {
        for (const Node from : paths.ancestors(to)) ++counts[batch][to * n + from];
      }
      workers.monitor.advance();
    }
  });
  std::vector<Estimate> paths;
  Counts of_path(batches.size());
  for (std::size_t cell = 0; cell < n * n; ++cell) {
    for (std::size_t batch = 0; batch < batches.size(); ++batch)
      of_path[batch] = counts[batch][cell];
    paths.push_back(batches.estimate(of_path.data()));
  }
  return paths;
}

}  // namespace exactmarkov::chain
