#include "auto/scorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forms/screen.h"

namespace exactmarkov::automatic {

Context::Context(const Variables& read, Settings chosen, const Workers& workers)
    : variables(read), settings(std::move(chosen)), covariates(bases, variables.rows()) {
  for (const Variable& own : variables.all) {
    const bool is_regressed = own.kind == Kind::continuous && !own.is_only_tabled();
    is_beyond_least_squares.push_back(
        own.needs_rows() ||
        (is_regressed && (has_heavy_ties(*own.own_tally) || count_step(*own.own_tally))));
  }
  set_tables(settings.iss, workers);
}

void Context::make_covariates(bool has_curves, const Workers& workers) {
  bases = bases_of(variables, settings.is_transformed, workers);
  for (std::size_t node = 0; node < variables.size(); ++node) {
    const forms::Basis& basis = bases[node];
    covariates.reserve(static_cast<Node>(node), has_curves ? basis.size() : basis.lines());
  }
  parallel_for(variables.size(), workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    covariates.fill(static_cast<Node>(node), variables[node].values.data());
  });
}

void Context::set_tables(std::vector<double> iss, const Workers& workers) {
  settings.iss = std::move(iss);
  tables.clear();
  for (const double weight : settings.iss)
    tables.push_back(table_scores(variables, weight, workers));
}

void Context::make_lines(const Workers& workers) {
  lines.emplace(variables, covariates, workers);
  if (settings.is_latent()) lines->read_as_latent(variables, settings.latent_share);
}

double Context::refund(Node node, const std::vector<Node>& parents) const {
  if (!variables[node].varies_in_clusters) return 0;
  const double size =
      variables[node].observations() / static_cast<double>(variables.clusters.count);
  std::size_t columns = 0;
  for (const Node parent : parents) {
    if (!variables[parent].varies_in_clusters) columns += bases[parent].lines();
  }
  return static_cast<double>(columns) * std::log(std::max(size, 1.0)) / 2;
}

score::OnDemand Context::on_demand() const {
  // A plain family takes about this long, and one with anchors three times as long.
  constexpr double kSeconds = 1.5e-7;
  double seconds = settings.is_equivalent() ? kSeconds : 3 * kSeconds;
  for (const score::OnDemand& table : tables) seconds += table.seconds;
  const auto make = [this]() -> score::FamilyScore {
    return [scorer = std::make_shared<FamilyScorer>(*this)](Node node,
                                                            const std::vector<Node>& parents) {
      return scorer->best(node, parents).score;
    };
  };
  return {make, seconds};
}

std::vector<std::size_t> places_of_lines(const Lines& lines, const std::vector<Node>& candidates) {
  std::vector<std::size_t> places(lines.covariances(0).size, SIZE_MAX);
  std::size_t next = 0;
  for (const Node node : candidates) {
    for (std::size_t j = 0; j < lines.width(node); ++j) places[lines.first(node) + j] = next++;
  }
  return places;
}

// For least squares the statistic gives the likelihood ratio exactly.
double gain_of_lines(const Anchor& anchor, const LineSolver& solver,
                     const std::vector<std::size_t>& places, double observations,
                     std::vector<double>& scratch) {
  const std::vector<std::size_t>& columns = solver.columns();
  const std::size_t width = anchor.statistics.size() / std::max<std::size_t>(anchor.slopes, 1);
  scratch.resize(columns.size());
  double statistic = 0;
  for (std::size_t k = 0; k < anchor.slopes; ++k) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const std::size_t place = places[columns[j]];
      scratch[j] = place < width ? anchor.statistics[k * width + place] : 0;
    }
    statistic += solver.explained(scratch.data());
  }
  const double share = std::min(statistic / observations, 1 - 1e-3);
  const double gain = anchor.is_least_squares ? -observations * std::log1p(-share) : statistic;
  return likelihood_share(observations) * gain / 2;
}

// The noise in a comparison of two wrong models grows as the root of what they gain (Vuong 1989).
// The factor was chosen on worlds of steps, which no form fits, and on the light tunnel.
double allowance_for_misfit(const Anchor& anchor, LineSolver& solver) {
  constexpr double kPerRoot = 0.4;
  return anchor.structure > 0 ? kPerRoot * std::sqrt(anchor.structure) * solver.redundancy() : 0;
}

FamilyScorer::FamilyScorer(const Context& context)
    : context_(context), bits_(context.variables.size()), places_(context.variables.size()) {
  if (context.lines) solver_.emplace(*context.lines);
  for (const score::OnDemand& table : context.tables) tables_.push_back(table.make());
}

FamilyScorer::Best FamilyScorer::best_table(Node node, const std::vector<Node>& parents) {
  const Variables& variables = context_.variables;
  const auto is_discrete = [&](Node other) { return variables[other].is_discrete(); };
  const bool has_table = variables[node].is_only_tabled() ||
                         (is_discrete(node) && !variables[node].needs_rows() &&
                          std::all_of(parents.begin(), parents.end(), is_discrete));
  Best best{-HUGE_VAL, {forms::Family::table, 0}, 0};
  for (std::size_t k = 0; has_table && k < tables_.size(); ++k) {
    const double score = tables_[k](node, parents) - (k == 0 ? 0 : forms::kPricePerTerm);
    if (score > best.score) best = {score, best.description, k};
  }
  return best;
}

FamilyScorer::Best FamilyScorer::best(Node node, const std::vector<Node>& parents) {
  const Variable& variable = context_.variables[node];
  const Settings& settings = context_.settings;
  Best best = best_table(node, parents);
  const bool has_anchors = !settings.nodes[node].anchors.empty();
  const bool is_tabled = !tables_.empty() && (variable.is_discrete() || variable.is_only_tabled());
  if (!solver_ || (is_tabled && !has_anchors)) return best;
  solver_->set(node, parents);
  if (!is_tabled && !(has_anchors && context_.is_beyond_least_squares[node])) {
    const bool is_latent = settings.is_latent() && variable.is_rating();
    best.score = solver_->plain_score();
    best.description = {forms::Family::normal, is_latent ? kLatent : 0U};
    if (settings.is_transformed[node] != 0) best.description.features |= kTransformed;
  }
  if (has_anchors) try_anchors(node, parents, best);
  return best;
}

// Anchors with the same number of slopes pay the same for the family's lines, so only the best of
// them is tried. A node has at most two such numbers.
void FamilyScorer::try_anchors(Node node, const std::vector<Node>& parents, Best& best) {
  const NodeSettings& own = context_.settings.nodes[node];
  const Lines& lines = *context_.lines;
  if (bits_[node].empty()) {
    bits_[node].resize(bits_.size());
    for (std::size_t place = 0; place < own.candidates.size(); ++place) {
      bits_[node][own.candidates[place]] = singleton(place);
    }
    places_[node] = places_of_lines(lines, own.candidates);
  }
  NodeSet set = 0;
  for (const Node parent : parents) set |= bits_[node][parent];
  const double price =
      lines.prices(node)(solver_->columns().size()) - context_.refund(node, parents);
  std::size_t tried = 0;
  for (const Anchor& anchor : own.anchors) {
    if (!is_within(anchor.set, set) || anchor.slopes == tried) continue;
    const double score =
        anchor.score - static_cast<double>(anchor.slopes) * price -
        allowance_for_misfit(anchor, *solver_) +
        gain_of_lines(anchor, *solver_, places_[node], lines.observations(node), scratch_);
    if (score > best.score) best = {score, anchor.description, 0};
    if (tried > 0 || !context_.variables[node].is_rating()) break;
    tried = anchor.slopes;
  }
}

}  // namespace exactmarkov::automatic
