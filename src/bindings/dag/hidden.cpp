// Graphs with hidden causes. A list of sets holds those of all nodes in one graph, then those in
// the next. R/dag-hidden-chain.R describes the other arguments.
#include <Rcpp/Lightest>
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "bindings/dag/draws.h"
#include "bindings/dag/score.h"
#include "bindings/session.h"
#include "hidden/chain.h"
#include "hidden/identify.h"
#include "support/hash_table.h"

namespace exactmarkov::hidden {
namespace {

using Rcpp::Named;

NodeSets as_words(SEXP sets, std::size_t nodes) {
  require_intact(nodes > 0 && nodes <= max_word_nodes);
  const SetReader reader(sets, nodes);
  NodeSets words(reader.size());
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = reader.word(i);
  return words;
}

Rcpp::NumericVector wrap_words(const NodeSets& words) {
  Rcpp::NumericVector sets = allocate_word_sets(words.size());
  std::transform(words.begin(), words.end(), sets.begin(),
                 [](NodeSet word) { return static_cast<double>(word); });
  return sets;
}

Prior as_prior(const Rcpp::List& prior, std::size_t n) {
  using Numbers = std::vector<double>;
  Prior result{column_words(prior["allowed"], n),   column_words(prior["required"], n),
               as_words(prior["exposed"], n).at(0), Rcpp::as<Numbers>(prior["by_parents"]),
               Rcpp::as<Numbers>(prior["by_edge"]), Rcpp::as<Numbers>(prior["by_children"]),
               Rcpp::as<Numbers>(prior["pace"])};
  require_intact(result.by_parents.size() == n && result.pace.size() == n &&
                 result.by_children.size() == n + 1 &&
                 (result.by_edge.empty() || result.by_edge.size() == n * n));
  return result;
}

// NULL stands for the graph of the required edges.
State as_state(SEXP given, const Prior& prior) {
  State state(prior);
  if (Rf_isNull(given) != 0) return state;
  const Rcpp::List fields(given);
  const std::size_t n = prior.allowed.size();
  state.graph.parents = as_words(fields["parents"], n);
  state.causes = as_words(fields["causes"], n);
  require_intact(state.graph.size() == n);
  return state;
}

Rcpp::List wrap_run(const Run& run) {
  const auto by_node = [](const std::vector<NodeSets>& draws) {
    Rcpp::List lists;
    for (const NodeSets& sets : draws) lists.push_back(wrap_words(sets));
    return lists;
  };
  Rcpp::List states;
  for (const State& state : run.states) {
    states.push_back(Rcpp::List::create(Named("parents") = wrap_words(state.graph.parents),
                                        Named("causes") = wrap_words(state.causes),
                                        Named("score") = state.score));
  }
  return Rcpp::List::create(Named("states") = states, Named("parents") = by_node(run.parents),
                            Named("siblings") = by_node(run.siblings),
                            Named("refusals") = run.refusals);
}

class Graphs {
 public:
  Graphs(const Rcpp::List& trace, std::size_t nodes)
      : parents_(as_words(trace["parents"], nodes)),
        siblings_(as_words(trace["siblings"], nodes)),
        nodes_(nodes) {
    require_intact(parents_.size() == siblings_.size() && parents_.size() % nodes == 0);
  }

  std::size_t size() const { return parents_.size() / nodes_; }

  MixedGraph operator[](std::size_t draw) const {
    const auto of_draw = [&](const NodeSets& sets) {
      return NodeSets(&sets[draw * nodes_], &sets[draw * nodes_] + nodes_);
    };
    MixedGraph graph{of_draw(parents_), of_draw(siblings_), NodeSets(nodes_)};
    require_intact(update_ancestors(graph, first_nodes(nodes_)));
    return graph;
  }

 private:
  NodeSets parents_;
  NodeSets siblings_;
  std::size_t nodes_;
};

}  // namespace
}  // namespace exactmarkov::hidden

// Advances each of the chains in `starts`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hidden_chains(const Rcpp::List& starts, const Rcpp::List& target,
                             const Rcpp::List& plan, const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::hidden;
  const Scoring scoring = as_scoring(target["scoring"]);
  const Prior prior = as_prior(target["prior"], scoring.data.columns.size());
  Schedule schedule{plan["betas"], plan["first_factor"], plan["draws"], plan["sweeps_per_draw"],
                    plan["seconds"]};
  std::vector<std::vector<State>> states;
  std::vector<Random> streams;
  for (const Rcpp::List start : starts) {
    states.emplace_back();
    for (SEXP state : Rcpp::List(start["states"])) states.back().push_back(as_state(state, prior));
    require_intact(!schedule.betas.empty() && states.back().size() == schedule.betas.size());
    streams.emplace_back(Rcpp::as<std::uint64_t>(plan["seed"]),
                         Rcpp::as<std::uint64_t>(start["stream"]));
  }
  const double bytes = plan["memo_bytes"];
  const std::vector<Run> runs = run_watched(session, [&](const Workers& workers) {
    const Regimes regimes(scoring.data);
    std::vector<std::optional<DistrictScores>> scores(workers.threads);
    std::vector<Run> results(states.size());
    // Chains that wait for a thread get as long as the others.
    const std::size_t turns = (states.size() + workers.threads - 1) / workers.threads;
    schedule.seconds /= static_cast<double>(turns);
    workers.monitor.begin("Sampling graphs", states.size() * schedule.draws);
    parallel_for(states.size(), workers, [&](std::size_t chain, std::size_t worker) {
      if (!scores[worker]) {
        scores[worker].emplace(
            FamilyScores(scoring.score, scoring.data, regimes, bytes / 2, workers.monitor),
            prior.allowed.size(), bytes / 2);
      }
      results[chain] = run_chain(states[chain], prior, schedule, *scores[worker], streams[chain],
                                 workers.monitor);
    });
    return results;
  });
  Rcpp::List result;
  for (const Run& run : runs) result.push_back(wrap_run(run));
  return result;
}

// The estimates of each edge, adjacency, pair of siblings and link of either kind, as from-by-to
// matrices. `parents` and `siblings` are those of a trace.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hidden_features(const Rcpp::List& parents, const Rcpp::List& siblings,
                               std::size_t chains) {
  using namespace exactmarkov;
  using namespace exactmarkov::hidden;
  const auto n = static_cast<std::size_t>(parents.size());
  std::vector<NodeSets> into;
  std::vector<NodeSets> beside;
  for (SEXP sets : parents) into.push_back(as_words(sets, n));
  for (SEXP sets : siblings) beside.push_back(as_words(sets, n));
  const chain::Batches batches = checked_batches(into.at(0).size(), chains);
  const auto estimates = [&](bool forth, bool back, bool hidden) {
    std::vector<chain::Estimate> cells;
    std::vector<std::uint32_t> counts;
    for (std::size_t to = 0; to < n; ++to) {
      for (std::size_t from = 0; from < n; ++from) {
        counts.assign(batches.size(), 0);
        batches.each_draw([&](std::size_t batch, std::size_t draw) {
          counts[batch] +=
              static_cast<std::uint32_t>((forth && contains(into[to].at(draw), from)) ||
                                         (back && contains(into[from].at(draw), to)) ||
                                         (hidden && contains(beside.at(to).at(draw), from)));
        });
        cells.push_back(batches.estimate(counts.data()));
      }
    }
    return wrap_estimates(cells);
  };
  return Rcpp::List::create(Named("edges") = estimates(true, false, false),
                            Named("adjacencies") = estimates(true, true, false),
                            Named("confounders") = estimates(false, false, true),
                            Named("links") = estimates(true, true, true));
}

// The distinct ways in which the draws identify an effect, and in `recipe` the number of each
// draw's. The nodes of `query` count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hidden_recipes(const Rcpp::List& trace, std::size_t nodes, const Rcpp::List& query) {
  using namespace exactmarkov;
  using namespace exactmarkov::hidden;
  const Graphs graphs(trace, nodes);
  const Query asked{Rcpp::as<std::size_t>(query["from"]) - 1,
                    Rcpp::as<std::size_t>(query["to"]) - 1,
                    query["is_direct"],
                    as_words(query["earlier"], nodes).at(0),
                    query["has_experiment"],
                    query["allows_instruments"]};
  require_intact(asked.from < nodes && asked.to < nodes && asked.from != asked.to);
  Numbering<NodeSet> distinct(4);
  std::vector<int> numbers;
  std::vector<int> routes;
  std::array<NodeSets, 3> sets;
  std::vector<bool> is_reversed;
  for (std::size_t draw = 0; draw < graphs.size(); ++draw) {
    const MixedGraph graph = graphs[draw];
    const Recipe recipe = identify(graph, asked);
    const std::array<NodeSet, 4> fields{recipe.covariates, recipe.instruments, recipe.spoilers,
                                        static_cast<NodeSet>(recipe.route)};
    const auto [number, is_new] = distinct.insert(fields);
    numbers.push_back(static_cast<int>(number) + 1);
    is_reversed.push_back(
        contains((asked.is_direct ? graph.parents : graph.ancestors)[asked.from], asked.to));
    if (!is_new) continue;
    routes.push_back(static_cast<int>(recipe.route) + 1);
    for (std::size_t field = 0; field < sets.size(); ++field) sets[field].push_back(fields[field]);
  }
  return Rcpp::List::create(Named("recipe") = numbers, Named("is_reversed") = is_reversed,
                            Named("route") = routes, Named("covariates") = wrap_words(sets[0]),
                            Named("instruments") = wrap_words(sets[1]),
                            Named("spoilers") = wrap_words(sets[2]));
}
