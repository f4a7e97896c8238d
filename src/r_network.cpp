// The bindings of the network models. `core` is the field of that name in R/network-problem.R.
#include <Rcpp/Lightest>
#include <optional>
#include <string>
#include <vector>

#include "fiber/graph/enumerate.h"
#include "fiber/graph/walk.h"
#include "r_fiber.h"

namespace {

namespace fiber = exactmarkov::fiber;
namespace graph = exactmarkov::fiber::graph;

std::vector<graph::Node> read_indices(const Rcpp::IntegerVector& from_one) {
  std::vector<graph::Node> indices;
  for (const int index : from_one) indices.push_back(static_cast<graph::Node>(index - 1));
  return indices;
}

graph::Model read_model(const Rcpp::List& terms, const fiber::Point& zeros) {
  graph::Model model;
  model.block = read_indices(terms["block"]);
  model.nodes = static_cast<graph::Node>(model.block.size());
  model.blocks = Rcpp::as<std::size_t>(terms["blocks"]);
  model.directed = Rcpp::as<bool>(terms["directed"]);
  model.degrees = Rcpp::as<bool>(terms["degrees"]);
  const auto reciprocation = Rcpp::as<std::string>(terms["reciprocation"]);
  if (reciprocation == "constant") model.reciprocation = graph::Reciprocation::kConstant;
  if (reciprocation == "node") model.reciprocation = graph::Reciprocation::kNode;
  if (!zeros.empty()) model.zeros.emplace(model.nodes, zeros);
  return model;
}

graph::FitTable read_fit(const Rcpp::List& fit) {
  return {read_indices(fit["class"]), Rcpp::as<std::size_t>(fit["classes"]),
          Rcpp::as<std::vector<double>>(fit["probability"]),
          Rcpp::as<double>(fit["empty_pearson"])};
}

double read_log_likelihood(const Rcpp::List& core) {
  const Rcpp::List fit = core["fit"];
  return Rcpp::as<double>(fit["log_likelihood"]);
}

std::optional<graph::Alternative> read_alternative(const Rcpp::List& core) {
  if (Rf_isNull(core["larger"])) return {};
  return graph::Alternative{read_model(core["larger"], core["zeros"]), read_log_likelihood(core)};
}

struct Problem {
  Problem(const Rcpp::List& core, const std::vector<std::string>& statistics)
      : model(read_model(core["terms"], core["zeros"])),
        observed(model.nodes, Rcpp::as<fiber::Point>(core["point"])),
        measures(statistics, model, observed, read_fit(core["fit"]), read_alternative(core)) {}

  graph::Model model;
  graph::Graph observed;
  graph::Measures measures;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_fit(const Rcpp::List& core, const Rcpp::List& session) {
  const graph::Model model = read_model(core["terms"], core["zeros"]);
  const graph::Graph observed(model.nodes, Rcpp::as<fiber::Point>(core["point"]));
  graph::FitTable table;
  const graph::Fit fit =
      exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
        workers.monitor.begin("Fitting the model", 0);
        graph::Fit result = fit_model(model, observed, workers.monitor);
        table = tabulate(result);
        result.groups = std::vector<graph::Group>();
        return result;
      });
  Rcpp::IntegerVector classes(table.class_of.begin(), table.class_of.end());
  for (int& index : classes) ++index;
  return Rcpp::List::create(
      Rcpp::Named("class") = classes, Rcpp::Named("classes") = static_cast<int>(table.classes),
      Rcpp::Named("probability") = table.probability,
      Rcpp::Named("empty_pearson") = table.empty_pearson,
      Rcpp::Named("parameters") = fit.parameters,
      Rcpp::Named("log_likelihood") = fit.log_likelihood,
      Rcpp::Named("mle_exists") = fit.mle_exists, Rcpp::Named("hidden_zeros") = fit.hidden_zeros);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_network_statistics(const Rcpp::List& core,
                                           const std::vector<std::string>& names,
                                           const Rcpp::List& session) {
  const Problem problem(core, names);
  return exactmarkov::run_watched(session, [&](const exactmarkov::Workers&) {
    std::vector<double> values(names.size());
    graph::Scorer(problem.measures)(problem.observed, values.data());
    return values;
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_enumerate(const Rcpp::List& core, const Rcpp::List& plan,
                                 const Rcpp::List& session) {
  const Problem problem(core, fiber::read_statistics(plan));
  const double log_likelihood = read_log_likelihood(core);
  const auto enumerate = [&](fiber::Census& census, exactmarkov::Monitor& monitor) {
    enumerate_graphs(problem.model, problem.observed, log_likelihood, problem.measures, census,
                     monitor);
  };
  return fiber::take_census(enumerate, plan, session);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_advance(const Rcpp::List& core, const Rcpp::List& plan,
                               const Rcpp::List& session) {
  const Problem problem(core, fiber::read_statistics(plan));
  const auto make =
      problem.model.degrees ? graph::make_switching_chain : graph::make_relocating_chain;
  const auto factory = [&](const fiber::Point& start) {
    return make(problem.model, problem.measures, start);
  };
  return fiber::advance_chains(factory, plan, session);
}
