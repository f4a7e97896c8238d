#include "fiber/graph/statistics.h"

#include <algorithm>
#include <utility>

namespace exactmarkov::fiber::graph {
namespace {

using Kind = Measures::Kind;

constexpr std::size_t kRememberedCounts = std::size_t{1} << 22U;

Measures::Measure find_measure(const std::string& name, const Model& model) {
  if (name == "pearson") return {model.degrees ? Kind::kDyadPearson : Kind::kBlockPearson};
  if (name == "mutual") return {Kind::kMutual};
  if (name == "triangles") return {Kind::kTriangles};
  if (name == "deviance") return {Kind::kLikelihoodRatio};
  for (std::size_t triad = 0; triad < kTriadNames.size(); ++triad) {
    if (name == "triad_" + std::string(kTriadNames[triad])) return {Kind::kTriad, triad};
  }
  throw InputError("Graphs have no statistic named " + name + ".");
}

double count_mutual(const Graph& graph) {
  const auto is_returned = [&](Arc arc) { return graph.ties.has(arc.head, arc.tail); };
  return static_cast<double>(std::count_if(graph.arcs.begin(), graph.arcs.end(), is_returned)) / 2;
}

}  // namespace

Measures::Measures(const std::vector<std::string>& names, const Model& model, const Graph& observed,
                   const FitTable& fit, std::optional<Alternative> larger)
    : alternative(std::move(larger)) {
  for (const std::string& name : names) {
    list.push_back(find_measure(name, model));
    if (list.back().kind == Kind::kDyadPearson) dyad_pearson.emplace(model, fit);
    if (list.back().kind == Kind::kBlockPearson) block_pearson.emplace(model, observed);
  }
}

double Measures::cost(const Graph& graph) const {
  const auto arcs = static_cast<double>(graph.arcs.size());
  const double nodes = graph.nodes;
  double most = 0;
  for (const Measure measure : list) {
    const bool is_triadic = measure.kind == Kind::kTriangles || measure.kind == Kind::kTriad;
    most = std::max(most, is_triadic ? arcs + nodes : arcs / 8);
    if (measure.kind == Kind::kLikelihoodRatio) return 20 * nodes * nodes;
  }
  return most;
}

void Scorer::operator()(const Graph& graph, double* values) {
  std::optional<Triads> triads;
  for (const auto [kind, triad] : measures_.list) {
    switch (kind) {
      case Kind::kDyadPearson:
        *values = measures_.dyad_pearson.value()(graph);
        break;
      case Kind::kBlockPearson:
        *values = measures_.block_pearson.value()(graph, block_counts_);
        break;
      case Kind::kMutual:
        *values = count_mutual(graph);
        break;
      case Kind::kTriangles:
      case Kind::kTriad:
        if (!triads) triads = count_triads_(graph);
        *values = kind == Kind::kTriad ? triads->census[triad] : triads->triangles;
        break;
      case Kind::kLikelihoodRatio:
        *values = likelihood_ratio(measures_.alternative.value(), graph);
        break;
    }
    ++values;
  }
}

double Scorer::likelihood_ratio(const Alternative& alternative, const Graph& graph) {
  std::vector<int> key = sufficient_statistics(alternative.model, graph);
  if (const auto known = ratios_.find(key); known != ratios_.end()) return known->second;
  Monitor unwatched;  // Nested tests are limited to graphs that are fitted in milliseconds.
  const double larger = fit_model(alternative.model, graph, unwatched).log_likelihood;
  const double ratio = std::max(0.0, 2 * (larger - alternative.null_log_likelihood));
  if (ratios_.size() * key.size() < kRememberedCounts) ratios_.emplace(std::move(key), ratio);
  return ratio;
}

}  // namespace exactmarkov::fiber::graph
