#include "adjust/adjust.h"

#include <set>

namespace exactmarkov::adjust {

std::vector<PairEffects> adjust_effects(const Study& study, const std::vector<Pair>& pairs,
                                        const Question& question, std::size_t most_fits,
                                        const Workers& workers) {
  std::set<Node> asked;
  for (const Pair& pair : pairs) asked.insert({pair.from, pair.to});
  workers.monitor.begin("Finding what to adjust for", pairs.size());
  const Planner planner(study.graphs, {asked.begin(), asked.end()}, workers);
  std::vector<PairEffects> found(pairs.size());
  parallel_for(pairs.size(), workers, [&](std::size_t i, std::size_t) {
    found[i].plan = planner.plan(pairs[i], most_fits);
    found[i].fits.resize(found[i].plan.recipes.size() + 1);
    workers.monitor.advance();
  });

  // Each completion's regressions, as a pair and a place among its fits.
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> tasks(study.completions.size());
  std::size_t total = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::vector<Recipe>& recipes = found[i].plan.recipes;
    for (std::size_t j = 0; j < recipes.size(); ++j)
      tasks[recipes[j].completion].emplace_back(i, j);
    tasks[0].emplace_back(i, recipes.size());
    total += found[i].fits.size();
  }
  workers.monitor.begin("Fitting regressions", total);
  for (std::size_t completion = 0; completion < tasks.size(); ++completion) {
    if (tasks[completion].empty()) continue;
    const Sample sample(study.completions[completion], study.declared, workers);
    parallel_for(tasks[completion].size(), workers, [&](std::size_t task, std::size_t) {
      const auto [i, j] = tasks[completion][task];
      const Plan& plan = found[i].plan;
      found[i].fits[j] = j < plan.recipes.size()
                             ? adjusted_effects(sample, pairs[i], plan.recipes[j],
                                                plan.likely_parents, question, workers.monitor)
                             : null_effects(sample, pairs[i], question, workers.monitor);
      workers.monitor.advance();
    });
  }
  return found;
}

}  // namespace exactmarkov::adjust
