// The chains of DAGs. Their lists and graphs pass through R as plain data, so that any worker can
// take a chain further. R/dag-chain-moves.R builds the arguments.
#include "bindings/dag/chain.h"

#include <Rcpp/Lightest>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bindings/dag/latent.h"
#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "dag/chain/block_sum.h"
#include "dag/chain/chain.h"
#include "dag/chain/growth.h"

namespace exactmarkov::chain {
namespace {

using Rcpp::as;
using Rcpp::Named;
using Doubles = std::vector<double>;

SetLists as_lists(const Rcpp::List& given, std::size_t n) {
  SetLists lists(n);
  if (given.size() == 0) return lists;
  require_intact(static_cast<std::size_t>(given.size()) == n);
  for (std::size_t node = 0; node < n; ++node) {
    const Rcpp::List list = given[static_cast<R_xlen_t>(node)];
    SetReader sets(list["sets"], n);
    const Rcpp::NumericVector wholes = list["log_weight"];
    const Rcpp::NumericVector cores = list["log_core"];
    const Rcpp::NumericVector importance = list["importance"];
    const Rcpp::LogicalVector is_expanded = list["is_expanded"];
    const auto size = static_cast<R_xlen_t>(sets.size());
    require_intact(wholes.size() == size && cores.size() == size && importance.size() == size &&
                   is_expanded.size() == size);
    for (R_xlen_t i = 0; i < size; ++i) {
      require_intact(std::isfinite(wholes[i] + cores[i] + importance[i]) && importance[i] >= 0);
      lists[node].add(sets[static_cast<std::size_t>(i)],
                      {{wholes[i], cores[i]}, importance[i], is_expanded[i] != 0});
    }
  }
  return lists;
}

Rcpp::List wrap_list(const SetList& list) {
  const auto size = static_cast<R_xlen_t>(list.size());
  Rcpp::NumericVector wholes(size);
  Rcpp::NumericVector cores(size);
  Rcpp::NumericVector importance(size);
  Rcpp::LogicalVector is_expanded(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    const Listing& listing = list[static_cast<std::size_t>(i)];
    wholes[i] = listing.log_weight.whole;
    cores[i] = listing.log_weight.core;
    importance[i] = listing.importance;
    is_expanded[i] = static_cast<int>(listing.is_expanded);
  }
  return Rcpp::List::create(Named("sets") = wrap_sets(list.sets()), Named("log_weight") = wholes,
                            Named("log_core") = cores, Named("importance") = importance,
                            Named("is_expanded") = is_expanded);
}

Plan as_plan(const Rcpp::List& given) {
  const auto number = [&](const char* name) { return as<double>(given[name]); };
  const auto count = [&](const char* name) { return as<std::size_t>(given[name]); };
  Plan plan{
      as<Doubles>(given["betas"]),
      number("first_factor"),
      count("block_size"),
      count("blocks"),
      count("edges"),
      {as<Doubles>(given["listed_chance"]), number("replace_chance"), number("reverse_chance")},
      simd_named(as<std::string>(given["kernel"])),
      count("draws"),
      count("sweeps_per_draw"),
      number("seconds"),
      count("seed")};
  require_intact(!plan.betas.empty() && plan.block_size <= kMaxBlock && plan.sweeps_per_draw > 0);
  return plan;
}

}  // namespace
}  // namespace exactmarkov::chain

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_grow_lists(const Rcpp::List& target, const Rcpp::List& lists,
                          const Rcpp::List& options, const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const TargetSource source(target);
  const std::size_t n = source.nodes();
  SetLists known = as_lists(lists, n);
  const GrowthOptions growth{as_graphs(options["cold_graphs"], n),
                             as_graphs(options["hot_graphs"], n),
                             as<double>(options["hot_beta"]),
                             as_by_node(options["known"], n),
                             as<std::size_t>(options["max_sets"]),
                             as<double>(options["effort"]),
                             as<double>(options["seconds"]),
                             as<std::uint64_t>(options["seed"]),
                             as<std::vector<bool>>(options["is_grown"])};
  require_intact(growth.is_grown.size() == n);
  require_intact((growth.cold_graphs.size() == 0) == (growth.hot_graphs.size() == 0));
  Grown grown = run_watched(session, [&](const Workers& workers) {
    return grow_lists(source.make(workers), std::move(known), growth, workers);
  });
  Rcpp::List result(n);
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    result[i] = wrap_list(std::exchange(grown.lists[static_cast<std::size_t>(i)], {}));
  }
  return Rcpp::List::create(Named("lists") = result,
                            Named("exact_fits") = wrap_by_node(std::move(grown.exact_fits)));
}

// Each of `starts` has `graphs`, `jumps` and a `stream`, and `values` if the target has `latent`
// data.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_chains(const Rcpp::List& starts, const Rcpp::List& target,
                          const Rcpp::List& lists, const Rcpp::List& plan,
                          const Rcpp::List& session) {
  using namespace exactmarkov;
  using namespace exactmarkov::chain;
  const TargetSource source(target);
  const std::size_t n = source.nodes();
  const SetLists known = as_lists(lists, n);
  const Plan steps = as_plan(plan);
  require_intact(steps.edge_options.listed_chances.size() == n);
  const GuideOptions options{as<double>(plan["least_importance"]), as<Doubles>(plan["focus"])};
  require_intact(options.focus.size() == n && options.least_importance > 0 && starts.size() > 0);
  std::vector<Start> states;
  for (const Rcpp::List start : starts) {
    states.push_back({as_graphs(start["graphs"], n),
                      as_graphs(start["jumps"], n),
                      as<std::uint64_t>(start["stream"]),
                      {}});
    const std::size_t size = states.back().graphs.size();
    require_intact(size == 0 || size == n * steps.betas.size());
  }
  std::optional<LatentData> latent;
  if (target.containsElementNamed("latent")) latent.emplace(target, starts, steps.betas.size());
  std::vector<Run> runs = run_watched(session, [&](const Workers& workers) {
    if (latent) {
      const auto replicas = latent->make(workers);
      for (std::size_t i = 0; i < states.size(); ++i) states[i].latents = replicas[i];
    }
    const Target made = source.make(workers);
    return run_chains(Guide(made, known, options, workers), steps, states, workers);
  });
  Rcpp::List result(runs.size());
  for (R_xlen_t i = 0; i < result.size(); ++i) {
    Run& run = runs[static_cast<std::size_t>(i)];
    result[i] = Rcpp::List::create(
        Named("graphs") = wrap_sets(run.graphs),
        Named("parents") = wrap_by_node(std::move(run.draws)),
        Named("log_weights") = run.log_weights, Named("refusals") = run.refusals,
        Named("values") = latent ? LatentData::values(run.latents) : std::vector<Doubles>(),
        Named("unlisted") = run.unlisted);
  }
  return result;
}
