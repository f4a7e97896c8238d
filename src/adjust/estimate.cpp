#include "adjust/estimate.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "adjust/settings.h"

namespace exactmarkov::adjust {
namespace {

// Choosing covariates by the exposure leaves the outcome's intervals as they are, so it may be more
// liberal than choosing them by the outcome.
constexpr double kExposureStrictness = 0.35;

Modeller::Weights weights_without(const Sample& sample, const std::vector<Node>& spoilers) {
  if (spoilers.empty()) return sample.variables.counts;
  auto weights = std::make_shared<std::vector<double>>(*sample.variables.counts);
  for (const Node node : spoilers) {
    const std::vector<double>& own = *sample.variables[node].weights;
    for (std::size_t i = 0; i < own.size(); ++i) (*weights)[i] = std::min((*weights)[i], own[i]);
  }
  return weights;
}

// All of them if there is room. Otherwise those that predict the exposure or the outcome (Belloni,
// Chernozhukov and Hansen 2014).
std::vector<Node> choose_covariates(const Sample& sample, Node from, const Modeller& exposure,
                                    const Modeller& outcome, const std::vector<Node>& candidates,
                                    const std::vector<Node>& likely) {
  const std::size_t room = outcome.room();
  if (count_lines(sample, candidates) <= room) return candidates;
  std::vector<Node> chosen;
  for (const Node node : likely) {
    const bool fits = count_lines(sample, chosen) + sample.bases[node].lines() <= room;
    if (fits && std::binary_search(candidates.begin(), candidates.end(), node)) {
      chosen.push_back(node);
    }
  }
  outcome.add_predictors({}, candidates, room, 1, chosen);
  outcome.add_predictors({from}, candidates, room, 1, chosen);
  if (exposure.can_fit(room)) {
    exposure.add_predictors({}, candidates, room, kExposureStrictness, chosen);
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

// A curve chosen for its fit is a little too smooth for an interval to hold at every value. So it
// gets one more column, and one for each value if there are few.
forms::Term fuller_curve(const Sample& sample, Node from, const forms::Form& form) {
  forms::Term curve{forms::Shape::curve, from, from, 1};
  for (const forms::Term& term : form) curve.width += term.is_like(curve) ? term.width : 0;
  const std::size_t most = sample.bases[from].size() - sample.bases[from].lines();
  curve.width = sample.variables[from].is_discrete() ? most : std::min(curve.width, most);
  return curve;
}

// The scale's function of a mean, and its derivative.
std::pair<double, double> on_scale(double mean, EffectScale scale) {
  if (scale == EffectScale::difference) return {mean, 1};
  if (scale == EffectScale::log_ratio) return {std::log(mean), 1 / mean};
  return {std::log(mean / (1 - mean)), 1 / (mean * (1 - mean))};
}

Linearised compare(Linearised mean, const Linearised& reference, EffectScale scale,
                   const Settings& settings) {
  const double distance = settings.distance;
  const auto [value, slope] = on_scale(mean.value, scale);
  const auto [base, base_slope] = on_scale(reference.value, scale);
  mean.value = (value - base) / distance;
  for (const auto part : {&Linearised::gradient, &Linearised::by_row}) {
    for (std::size_t j = 0; j < (mean.*part).size(); ++j) {
      (mean.*part)[j] = (slope * (mean.*part)[j] - base_slope * (reference.*part)[j]) / distance;
    }
  }
  for (std::size_t i = 0; i < settings.distance_by_row.size(); ++i) {
    mean.by_row[i] -= mean.value * settings.distance_by_row[i] / distance;
  }
  return mean;
}

// A level that no row has would be taken for another.
bool is_seen(const automatic::Variable& exposure, const Settings& settings, std::size_t setting) {
  const std::vector<double>& seen = exposure.own_tally->values;
  return exposure.factor_levels == 0 ||
         std::binary_search(seen.begin(), seen.end(), settings.values[setting]);
}

std::vector<Contrast> contrasts_of(const Sample& sample, Pair pair, const Modeller& exposure,
                                   const Modeller& outcome, Model model, const Question& question,
                                   const Monitor& monitor) {
  const Settings settings(exposure.variable(), question.at);
  const Variance variance(sample, *outcome.variable().weights, model, monitor);
  const Standardiser standardiser(sample, outcome.variable(), model, variance.design(),
                                  question.horizons[pair.to], monitor);
  const auto level = [&](const Linearised& mean) {
    return settings.is_slope() ? Estimate() : variance.of(mean);
  };
  const std::vector<Linearised> references = standardiser.means(pair.from, settings.in_rows(0));
  std::vector<Estimate> bases(references.size());
  std::transform(references.begin(), references.end(), bases.begin(), level);
  std::vector<Contrast> contrasts;
  for (std::size_t s = 1; s < settings.size(); ++s) {
    const std::vector<Linearised> means = standardiser.means(pair.from, settings.in_rows(s));
    for (std::size_t j = 0; j < means.size(); ++j) {
      Contrast& contrast = contrasts.emplace_back();
      if (!is_seen(exposure.variable(), settings, 0) ||
          !is_seen(exposure.variable(), settings, s)) {
        continue;
      }
      contrast = {variance.of(compare(means[j], references[j], question.scale, settings)),
                  level(means[j]), bases[j], NAN,
                  std::log(means[j].value / references[j].value) / settings.distance};
    }
  }
  return contrasts;
}

std::size_t count_contrasts(const Sample& sample, Pair pair, const Question& question) {
  const std::size_t levels = sample.variables[pair.from].factor_levels;
  const std::size_t settings = levels > 0 ? levels : std::max<std::size_t>(question.at.size(), 2);
  return (settings - 1) * count_outcomes(sample.variables[pair.to]);
}

}  // namespace

Adjusted adjusted_effects(const Sample& sample, Pair pair, const Recipe& recipe,
                          const std::vector<Node>& likely, const Question& question,
                          const Monitor& monitor) {
  const Modeller::Weights weights = weights_without(sample, recipe.spoilers);
  const Modeller exposure(sample, pair.from, weights, question.horizons[pair.from], monitor);
  const Modeller outcome(sample, pair.to, weights, question.horizons[pair.to], monitor);
  Adjusted found{std::vector<Contrast>(count_contrasts(sample, pair, question)), {}};
  if (exposure.variable().own_tally->size() < 2 ||
      !outcome.can_fit(sample.bases[pair.from].lines() + outcome.room())) {
    return found;
  }
  found.covariates =
      choose_covariates(sample, pair.from, exposure, outcome, recipe.covariates, likely);

  // A curve or a product confounds if either regression has it, however faint it is in the other.
  std::optional<Model> assignment;
  if (exposure.can_fit(count_lines(sample, found.covariates))) {
    assignment = exposure.select(found.covariates, nullptr);
  }
  std::vector<Node> parents = found.covariates;
  parents.push_back(pair.from);
  Model model = outcome.select(parents, assignment ? &assignment->fit : nullptr);
  forms::Form wanted = assignment ? assignment->fit.form : forms::Form();
  if (!question.at.empty()) {
    wanted.insert(wanted.begin(), fuller_curve(sample, pair.from, model.fit.form));
  }
  outcome.widen(wanted, model);
  outcome.drop_empty_cells(pair.from, model);
  found.contrasts =
      contrasts_of(sample, pair, exposure, outcome, std::move(model), question, monitor);

  const Settings settings(exposure.variable(), question.at);
  if (assignment && !settings.is_slope()) {
    const std::vector<double> shares =
        unsupported_shares(sample, exposure.variable(), *assignment, settings.values);
    for (std::size_t i = 0; i < found.contrasts.size(); ++i) {
      found.contrasts[i].unsupported =
          std::max(shares[0], shares[1 + i / count_outcomes(outcome.variable())]);
    }
  }
  return found;
}

Adjusted null_effects(const Sample& sample, Pair pair, const Question& question,
                      const Monitor& monitor) {
  const Contrast none{{0, 0, HUGE_VAL, 0}, {}, {}, 0, 0};
  Adjusted found{std::vector<Contrast>(count_contrasts(sample, pair, question), none), {}};
  const automatic::Variable& from = sample.variables[pair.from];
  if (from.factor_levels == 0 && question.at.empty() && from.tally->size() > 2) return found;
  const Modeller outcome(sample, pair.to, sample.variables[pair.to].weights,
                         question.horizons[pair.to], monitor);
  if (!outcome.can_fit(0)) return found;
  Model model = outcome.select({}, nullptr);
  const Variance variance(sample, *outcome.variable().weights, model, monitor);
  const std::vector<Linearised> means =
      Standardiser(sample, outcome.variable(), model, variance.design(), question.horizons[pair.to],
                   monitor)
          .means(pair.from, from.values);
  for (std::size_t i = 0; i < found.contrasts.size(); ++i) {
    Contrast& contrast = found.contrasts[i];
    contrast.mean = contrast.reference =
        i < means.size() ? variance.of(means[i]) : found.contrasts[i - means.size()].mean;
  }
  return found;
}

}  // namespace exactmarkov::adjust
