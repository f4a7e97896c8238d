#include "adjust/models.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "adjust/mean.h"

namespace exactmarkov::adjust {
namespace {

// Covariates may use up half of the observations. Curves and products may use a further tenth.
constexpr double kShareForLines = 0.5;
constexpr double kShareForShapes = 0.1;

// Past so many coefficients, a fit takes seconds for every 10,000 rows.
constexpr double kMostLines = 500;
constexpr double kMostShapes = 150;
constexpr std::size_t kMostCoefficients = 1200;

// A needless term costs an effect little precision, and a missing one biases it. So a coefficient
// pays only what AIC asks, and a term pays for the number of others that it was picked from.
constexpr double kPricePerCoefficient = 1;
constexpr double kPricePerLogParents = 0.75;

// Half the score statistic of a node's lines, leaving out their overlap with the fit's columns.
double gain_of_lines(const Sample& sample, const forms::Residuals& residuals, Node node) {
  const std::size_t rows = sample.covariates.rows();
  double gain = 0;
  for (std::size_t k = 0; k < residuals.slope_information.size; ++k) {
    const double* const weights = residuals.weights[k].data();
    for (std::size_t j = 0; j < sample.bases[node].lines(); ++j) {
      const forms::ThreeSums sums = forms::three_sums(
          sample.covariates.column(node, j), residuals.scores[k].data(), weights, weights, rows);
      const double variance =
          sums.third - sums.second * sums.second / residuals.slope_information(k, k);
      if (variance > 0) gain += sums.first * sums.first / variance / 2 - kPricePerCoefficient / 2;
    }
  }
  return gain;
}

}  // namespace

// Every level of a factor has its own column, whether or not the levels are ordered.
Sample::Sample(const score::Data& data, const automatic::Declared& declared, const Workers& workers)
    : variables(data, declared, workers),
      bases(bases_of(variables, std::vector<double>(variables.size()), workers)),
      covariates(bases, variables.rows()) {
  for (Node node = 0; node < static_cast<Node>(variables.size()); ++node) {
    const automatic::Variable& variable = variables[node];
    if (variable.factor_levels > 2) bases[node] = forms::Basis(*variable.tally);
    covariates.reserve(node, bases[node].size());
  }
  parallel_for(variables.size(), workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    covariates.fill(static_cast<Node>(node), variables[node].values.data());
  });
}

std::size_t count_lines(const Sample& sample, const std::vector<Node>& nodes) {
  std::size_t lines = 0;
  for (const Node node : nodes) lines += sample.bases[node].lines();
  return lines;
}

forms::Predictors predictors_of(const Sample& sample, const Model& model) {
  forms::Predictors predictors;
  forms::Design(sample.covariates, model.likelihood->layout(), model.fit.form)
      .predict(model.fit.coefficients, predictors);
  return predictors;
}

Modeller::Modeller(const Sample& sample, Node node, Weights weights, double horizon,
                   const Monitor& monitor)
    : sample_(sample), variable_(sample.variables[node]), monitor_(monitor) {
  if (weights != variable_.weights) {
    variable_.own_tally = std::make_shared<forms::Tally>(variable_.values.data(), *weights);
    variable_.weights = std::move(weights);
  }
  const forms::Tally& tally = *variable_.own_tally;
  const bool is_censored = variable_.kind == automatic::Kind::survival;
  for (std::size_t i = 0; i < variable_.events.size(); ++i) {
    if (variable_.values[i] > horizon) variable_.events[i] = 0;
    variable_.values[i] = std::min(variable_.values[i], horizon);
  }
  if (is_censored ? size() == 0 : tally.size() < 2) return;
  is_of_mean_ = !is_censored && variable_.factor_levels == 0 && variable_.tally->size() > 2;
  if (!is_of_mean_) {
    for (const auto& alternative : alternatives_for(variable_, sample.bases[node])) {
      likelihoods_.push_back(alternative.likelihood);
    }
    return;
  }
  const forms::Response response{variable_.values.data(), *variable_.weights, variable_.own_tally};
  likelihoods_.push_back(mean_likelihood(response, false));
  if (tally.values[0] >= 0 && (variable_.normalising || forms::count_step(tally))) {
    likelihoods_.push_back(mean_likelihood(response, true));
  }
}

// What a category can teach is limited by the rows outside its commonest level, and what a survival
// time can by its events.
double Modeller::size() const {
  if (variable_.kind == automatic::Kind::survival) {
    return forms::dot(variable_.events.data(), variable_.weights->data(), variable_.events.size());
  }
  const forms::Tally& tally = *variable_.own_tally;
  if (!variable_.is_discrete() || is_of_mean_) return tally.total;
  return tally.total - *std::max_element(tally.counts.begin(), tally.counts.end());
}

std::size_t Modeller::room() const {
  if (likelihoods_.empty()) return 0;
  const double coefficients = std::min(kShareForLines * size(), kMostLines);
  return static_cast<std::size_t>(coefficients) / likelihoods_[0]->layout().slopes;
}

bool Modeller::can_fit(std::size_t columns) const {
  return !likelihoods_.empty() &&
         likelihoods_[0]->layout().size() + likelihoods_[0]->layout().slopes * columns <=
             kMostCoefficients;
}

// Forward selection, at a price that the best of so many useless candidates seldom pays (Foster and
// George 1994).
void Modeller::add_predictors(const std::vector<Node>& fixed, const std::vector<Node>& candidates,
                              std::size_t room, double strictness,
                              std::vector<Node>& chosen) const {
  forms::Regression regression(*likelihoods_[0], sample_.covariates, monitor_);
  std::optional<forms::Fit> fit;
  while (true) {
    std::vector<Node> parents = fixed;
    parents.insert(parents.end(), chosen.begin(), chosen.end());
    fit = regression.fit(forms::form_for(parents, sample_.covariates, nullptr),
                         fit ? &*fit : nullptr);
    const forms::Residuals residuals = regression.residuals();
    const std::size_t used = count_lines(sample_, chosen);
    const double free_share = 1 - static_cast<double>(used) / variable_.observations();
    double most = strictness * std::log(static_cast<double>(candidates.size() + 1)) / free_share;
    std::optional<Node> best;
    for (const Node node : candidates) {
      const bool is_new = std::find(chosen.begin(), chosen.end(), node) == chosen.end();
      if (!is_new || used + sample_.bases[node].lines() > room) continue;
      const double gain = gain_of_lines(sample_, residuals, node);
      if (gain > most) best = node;
      most = std::max(most, gain);
    }
    if (!best) return;
    chosen.push_back(*best);
  }
}

// A likelihood overrates each gain by the share of the observations that the lines have used up.
forms::Prices Modeller::prices(const std::vector<Node>& parents, std::size_t slopes) const {
  const auto lines = static_cast<double>((1 + count_lines(sample_, parents)) * slopes);
  const double inflation = 1 / std::max(1 - lines / variable_.observations(), kShareForShapes);
  const double per_term =
      1 + kPricePerLogParents * std::log(std::max(static_cast<double>(parents.size()), 1.0));
  const double most = lines + std::min(kShareForShapes * size(), kMostShapes);
  return {inflation * kPricePerCoefficient, inflation * per_term, static_cast<std::size_t>(most)};
}

// The likelihood takes the rows as independent, and so overrates a term of variables that are
// constant within clusters, by the design effect of the residuals.
forms::Fit Modeller::without_cluster_noise(forms::Regression& regression, forms::Fit fit,
                                           const forms::Prices& prices) const {
  const forms::Clusters& clusters = sample_.variables.clusters;
  if (clusters.count == 0) return fit;
  const forms::Residuals residuals = regression.residuals();
  std::vector<double> totals(clusters.count);
  for (std::size_t i = 0; i < clusters.of_row.size(); ++i) {
    totals[clusters.of_row[i]] += residuals.scores[0][i];
  }
  const double design_effect =
      forms::dot(totals.data(), totals.data(), totals.size()) / residuals.slope_information(0, 0);
  const forms::Symmetric covariance = forms::Factor(fit.information).inverse();
  forms::Form kept;
  for (std::size_t place = 0; place < fit.form.size(); ++place) {
    const forms::Term& term = fit.form[place];
    const auto is_own = [&](const forms::Slot& slot) { return slot.term == place; };
    const bool is_doubtful = term.shape != forms::Shape::line &&
                             !sample_.variables[term.first].varies_in_clusters &&
                             !sample_.variables[term.second].varies_in_clusters;
    if (!is_doubtful ||
        wald_loss(fit, covariance, is_own) >
            design_effect * price_of(term, regression.likelihood().layout(), prices)) {
      kept.push_back(term);
    }
  }
  return kept.size() == fit.form.size() ? fit : regression.fit(kept, &fit);
}

// By AIC. Two links share no likelihood, so their squared errors are compared under the weights of
// each in turn.
bool Modeller::is_better(const Model& model, const Model& other) const {
  const double extra =
      static_cast<double>(model.fit.slots.size()) - static_cast<double>(other.fit.slots.size());
  if (!is_of_mean_) {
    return model.fit.log_likelihood - other.fit.log_likelihood > kPricePerCoefficient * extra;
  }
  const std::vector<double> logs = predictors_of(sample_, model).regressions[0];
  const std::vector<double>& weights = *variable_.weights;
  std::array<double, 4> squares{};
  for_each_row(
      predictors_of(sample_, other), weights, [&](std::size_t i, std::vector<double>& row) {
        const double mean = model.likelihood->mean(&logs[i]);
        const double own = weights[i] * std::pow(variable_.values[i] - mean, 2);
        const double rival =
            weights[i] * std::pow(variable_.values[i] - other.likelihood->mean(row.data()), 2);
        squares = {squares[0] + own, squares[1] + rival, squares[2] + own / mean,
                   squares[3] + rival / mean};
      });
  const double log_ratio = std::log(squares[1] / squares[0] * squares[3] / squares[2]) / 2;
  return variable_.observations() / 2 * log_ratio > kPricePerCoefficient * (extra + 1);
}

Model Modeller::select(const std::vector<Node>& parents, const forms::Fit* near) const {
  std::optional<Model> best;
  for (const forms::SharedLikelihood& likelihood : likelihoods_) {
    const std::size_t slopes = likelihood->layout().slopes;
    if (best && slopes > 1 && slopes * count_lines(sample_, parents) > room()) continue;
    const forms::Prices own = prices(parents, slopes);
    forms::Regression regression(*likelihood, sample_.covariates, monitor_);
    forms::Form form = forms::form_for(parents, sample_.covariates, near);
    if (forms::Design(sample_.covariates, likelihood->layout(), form).slots().size() >
        own.most_coefficients) {
      form.resize(parents.size());
    }
    forms::Fit fit = select_form(regression, regression.fit(form, nullptr), own);
    Model model{likelihood, without_cluster_noise(regression, std::move(fit), own), is_of_mean_};
    if (!best || is_better(model, *best)) best = std::move(model);
  }
  return std::move(*best);
}

void Modeller::widen(const forms::Form& terms, Model& model) const {
  const std::size_t slopes = model.likelihood->layout().slopes;
  const double most = std::min((kShareForLines + 2 * kShareForShapes) * size(),
                               static_cast<double>(kMostCoefficients));
  forms::Form form = model.fit.form;
  std::size_t coefficients = model.fit.slots.size();
  for (const forms::Term& term : terms) {
    const auto own = std::find_if(form.begin(), form.end(),
                                  [&](const forms::Term& other) { return other.is_like(term); });
    const std::size_t width = own == form.end() ? 0 : own->width;
    if (width >= term.width) continue;
    const std::size_t wider = coefficients + slopes * (term.width - width);
    if (static_cast<double>(wider) > most) continue;
    coefficients = wider;
    (own == form.end() ? form.emplace_back() : *own) = term;
  }
  if (coefficients == model.fit.slots.size()) return;
  model.fit =
      forms::Regression(*model.likelihood, sample_.covariates, monitor_).fit(form, &model.fit);
}

void Modeller::drop_empty_cells(Node parent, Model& model) const {
  const forms::Covariates& covariates = sample_.covariates;
  const auto has_empty_cell = [&](const forms::Term& term) {
    if (term.shape != forms::Shape::product || !term.has(parent)) return false;
    const forms::Design design(covariates, {1, false, 0},
                               {covariates.line(term.first), covariates.line(term.second), term});
    const forms::ColumnList& columns = design.columns(0);
    forms::Symmetric products(columns.size());
    forms::cross_products(columns, columns, variable_.weights->data(), design.rows(),
                          products.entries.data(), products.size);
    return !forms::Factor(products).has_full_rank();
  };
  forms::Form form = model.fit.form;
  form.erase(std::remove_if(form.begin(), form.end(), has_empty_cell), form.end());
  if (form.size() == model.fit.form.size()) return;
  model.fit = forms::Regression(*model.likelihood, covariates, monitor_).fit(form, &model.fit);
}

}  // namespace exactmarkov::adjust
