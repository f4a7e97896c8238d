#include "auto/straightness.h"

#include <algorithm>
#include <functional>
#include <map>

#include "forms/select.h"
#include "support/paths.h"

namespace exactmarkov::automatic {
namespace {

// Reverses covered edges that are free to be, for as long as that lowers the sum of the families'
// costs. A cost is at least 0.
void lower_within_class(Dag& dag, const std::function<double(Node, const std::vector<Node>&)>& cost,
                        const std::function<bool(Node from, Node to)>& is_free) {
  bool has_changed = true;
  while (has_changed) {
    has_changed = false;
    for (std::size_t place = 0; place < dag.size(); ++place) {
      const auto to = static_cast<Node>(place);
      for (const Node from : std::vector(dag[to])) {
        std::vector<Node> family = dag[from];
        family.push_back(from);
        if (!std::is_permutation(family.begin(), family.end(), dag[to].begin(), dag[to].end())) {
          continue;
        }
        family.back() = to;
        const double before = cost(from, dag[from]) + cost(to, dag[to]);
        if (before == 0 || !is_free(from, to)) continue;
        if (cost(from, family) + cost(to, dag[from]) >= before) continue;
        dag[to] = dag[from];
        dag[from] = family;
        has_changed = true;
      }
    }
  }
}

// By score tests after least squares, of the parents and of each of the `others` as a further one.
double departure(const Context& context, Node node, const std::vector<Node>& parents,
                 const std::vector<Node>& others, const Monitor& monitor) {
  const Variable& variable = context.variables[node];
  if (variable.kind != Kind::continuous || variable.is_only_tabled()) return 0;
  const forms::Response response{variable.values.data(), *variable.weights, variable.own_tally};
  const auto likelihood = normal_likelihood(response, *context.bases[node].scale(), false);
  forms::Regression regression(*likelihood, context.covariates, monitor);
  const forms::Fit fit = regression.fit(form_for(parents, context.covariates, nullptr), nullptr);
  const forms::Prices prices = forms::bic_prices(variable.observations());

  forms::Screen screen(regression, fit, prices, 1);
  screen.allow_for_kurtosis(*variable.weights);
  std::vector<forms::Offer> offers;
  screen.offer_others(offers);
  for (const Node parent : parents) screen.offer_for(parent, parents, offers);
  std::vector<Node> partners = parents;
  for (const Node other : others) {
    monitor.check();
    screen.offer_for(other, partners, offers);
    partners.push_back(other);
  }
  double most = 0;
  for (const forms::Offer& offer : offers) {
    const bool fits = fit.slots.size() + offer.term.width <= prices.most_coefficients;
    if (fits && offer.term.shape != forms::Shape::noise) most = std::max(most, offer.profit);
  }
  return most;
}

bool holds(const std::vector<Node>& nodes, Node node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

}  // namespace

double greatest_departure(const Context& context, Dag dag,
                          const std::vector<search::Candidates>& candidates,
                          const Workers& workers) {
  std::vector<std::map<std::vector<Node>, double>> known(dag.size());
  const auto cost = [&](Node node, std::vector<Node> parents) {
    std::sort(parents.begin(), parents.end());
    const auto [entry, is_new] = known[node].try_emplace(parents);
    if (is_new) entry->second = departure(context, node, parents, {}, workers.monitor);
    return entry->second;
  };
  const auto is_free = [&](Node from, Node to) {
    const auto& left_out = context.variables.coded.left_out;
    return holds(candidates[to].optional, from) && holds(candidates[from].optional, to) &&
           left_out[from] == left_out[to];
  };
  workers.monitor.begin("Checking the plain model", 2 * dag.size());
  parallel_for(dag.size(), workers, [&](std::size_t node, std::size_t) {
    cost(static_cast<Node>(node), dag[node]);
    workers.monitor.advance();
  });
  lower_within_class(dag, cost, is_free);
  const Ancestry paths(dag.size(), [&](Node node) { return Parents(dag[node]); });
  std::vector<double> departures(dag.size());
  parallel_for(dag.size(), workers, [&](std::size_t task, std::size_t) {
    const auto node = static_cast<Node>(task);
    std::vector<Node> others;
    for (const Node other : candidates[node].optional) {
      if (!holds(dag[node], other) && !paths.reaches(node, other)) others.push_back(other);
    }
    departures[node] = departure(context, node, dag[node], others, workers.monitor);
    workers.monitor.advance();
  });
  return *std::max_element(departures.begin(), departures.end());
}

}  // namespace exactmarkov::automatic
