// The bindings of the network models.
#include "bindings/fiber/network.h"

#include <array>
#include <string>
#include <vector>

#include "bindings/fiber/fiber.h"
#include "fiber/graph/blocks/estimate.h"
#include "fiber/graph/enumerate.h"

namespace {

namespace fiber = exactmarkov::fiber;
namespace graph = exactmarkov::fiber::graph;
using exactmarkov::Workers;
using Rcpp::Named;

std::vector<int> from_one(const std::vector<graph::Node>& indices) {
  std::vector<int> shifted(indices.begin(), indices.end());
  for (int& index : shifted) ++index;
  return shifted;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_catalogue() {
  const std::array needs = {"any",      "directed", "one_mode",
                            "two_mode", "valued",   "valued_or_nested"};
  const std::array parts = {"one", "triads", "pairs", "attribute", "decay"};
  const std::array values = {"exact", "rounded", "signed", "misfit"};
  Rcpp::List recipes;
  for (const graph::Recipe* const recipe : graph::recipes()) {
    recipes[recipe->name] = Rcpp::List::create(Named("needs") = needs.at(recipe->needs),
                                               Named("parts") = parts.at(recipe->parts),
                                               Named("values") = values.at(recipe->values));
  }
  const std::vector<std::string> triads(graph::kTriadNames.begin(), graph::kTriadNames.end());
  return Rcpp::List::create(Named("recipes") = recipes, Named("triads") = triads);
}

// A test needs `fixes_pearson`, and the coefficients need `free`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_fit(const Rcpp::List& core, bool is_for_test, const Rcpp::List& session) {
  const graph::Setting setting = graph::read_unfitted(core);
  graph::FitTable table;
  bool fixes_pearson = false;
  std::vector<std::vector<double>> free;
  double peak = 0;
  const graph::Fit fit = exactmarkov::run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Fitting the model", 0);
    graph::Fit result = fit_model(setting.model, setting.observed, workers.monitor);
    table = tabulate(setting.model, result);
    if (!is_for_test) free = free_direction(setting.model, result, workers.monitor);
    fixes_pearson = is_for_test && is_pearson_fixed(setting.model, result, workers.monitor);
    peak = log_peak(setting.model, result);
    result.groups = std::vector<graph::Group>();
    return result;
  });
  return Rcpp::List::create(
      Named("class") = from_one(table.class_of), Named("classes") = static_cast<int>(table.classes),
      Named("probability") = table.probability, Named("empty_pearson") = table.empty_pearson,
      Named("parameters") = fit.parameters, Named("log_likelihood") = fit.log_likelihood,
      Named("log_peak") = peak, Named("mle_exists") = fit.mle_exists, Named("free") = free,
      Named("fixes_pearson") = fixes_pearson);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_blocks(const Rcpp::List& core, const Rcpp::List& plan,
                              const Rcpp::List& session) {
  const graph::Setting setting = graph::read_unfitted(core);
  fiber::require(!setting.model.valued, "ties");
  const exactmarkov::Random random(fiber::read_whole(plan, "seed"), 0);
  const graph::Membership found = exactmarkov::run_watched(session, [&](const Workers& workers) {
    return estimate_blocks(setting.model, setting.observed, random, workers.monitor);
  });
  return Rcpp::List::create(Named("labels") = from_one(found.labels),
                            Named("probability") = found.probability);
}

// The sampler that `plan$direct` allows, with the cost of `plan$statistics` in switches.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_sampler(const Rcpp::List& core, const Rcpp::List& plan,
                               const Rcpp::List& session) {
  const graph::Setting setting = graph::read_setting(core);
  const std::vector<graph::Request> requests = graph::read_requests(plan);
  const double cost =
      exactmarkov::run_watched(session, [&](const Workers&) { return cost_of(setting, requests); });
  const bool direct = Rcpp::as<bool>(plan["direct"]) && has_direct_sampler(setting.model);
  const graph::Sampler sampler = choose_sampler(setting, direct);
  return Rcpp::List::create(Named("direct") = direct, Named("reason") = sampler.reason,
                            Named("steps") = sampler.steps, Named("step_cost") = sampler.step_cost,
                            Named("cost") = cost);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_network_statistics(const Rcpp::List& core, const Rcpp::List& plan,
                                           const Rcpp::List& session) {
  const graph::Setting setting = graph::read_setting(core);
  const graph::Measures measures(setting, graph::read_requests(plan));
  return exactmarkov::run_watched(session, [&](const Workers& workers) {
    std::vector<double> values(measures.list.size());
    graph::Scorer(measures, workers.monitor)(setting.observed, values.data());
    return values;
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_enumerate(const Rcpp::List& core, const Rcpp::List& plan,
                                 const Rcpp::List& session) {
  const graph::Setting setting = graph::read_setting(core);
  const graph::Measures measures(setting, graph::read_requests(plan));
  fiber::require(fiber::read_ties(plan).size() == measures.list.size(), "statistics");
  const auto enumerate = [&](fiber::Census& census, const exactmarkov::Monitor& monitor) {
    enumerate_graphs(setting, measures, census, monitor);
  };
  return fiber::take_census(enumerate, plan, session);
}

// `sampler` says whether to draw directly, and whether the blocks are estimated.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_advance(const Rcpp::List& core, const Rcpp::List& sampler,
                               const Rcpp::List& plan, const Rcpp::List& session) {
  const graph::Setting setting = graph::read_setting(core);
  const std::vector<graph::Request> requests = graph::read_requests(plan);
  const graph::Measures measures(setting, requests);
  const bool direct = Rcpp::as<bool>(sampler["direct"]);
  const bool relabels = Rcpp::as<bool>(sampler["relabels"]);
  fiber::require(!direct || has_direct_sampler(setting.model), "sampler");
  fiber::require(!relabels || !setting.model.valued, "sampler");
  fiber::require(fiber::read_ties(plan).size() >= requests.size(), "statistics");
  const auto make = choose_sampler(setting, direct).make;
  const auto factory = [&](const fiber::Point& start, const exactmarkov::Monitor& monitor) {
    check_start(setting, start, relabels);
    const graph::Context context{setting, measures, monitor};
    return relabels ? make_relabelling_chain(context, requests, start) : make(context, start);
  };
  return fiber::advance_chains(factory, plan, session);
}
