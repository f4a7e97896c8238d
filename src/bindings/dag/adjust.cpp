#include "adjust/adjust.h"

#include <Rcpp/Lightest>
#include <vector>

#include "bindings/dag/mixture.h"
#include "bindings/session.h"

namespace {

namespace adjust = exactmarkov::adjust;

adjust::Study as_study(const Rcpp::List& source) {
  using exactmarkov::require_intact;
  const Rcpp::List scorings = source["scorings"];
  adjust::Study study{
      {}, exactmarkov::automatic::Declared(exactmarkov::as_parameters(scorings[0])), {}};
  for (SEXP scoring : scorings) study.completions.push_back(exactmarkov::as_data(scoring));
  const std::size_t nodes = study.completions[0].columns.size();

  for (const exactmarkov::score::Data& data : study.completions) {
    require_intact(data.columns.size() == nodes);
  }

  study.graphs = {
      exactmarkov::as_drawn_parents(source["parents"]),
      exactmarkov::as_indices<std::size_t>(source["completion"], study.completions.size()),
      exactmarkov::column_members(source["allowed"], nodes),
      Rcpp::as<std::vector<double>>(source["targeted"])};
  const adjust::Graphs& graphs = study.graphs;
  require_intact(graphs.parents.size() == nodes && graphs.targeted.size() == nodes &&
                 graphs.parents[0].size() == graphs.completion_of.size());
  return study;
}

// `values` has the fields of adjusted_fields in R/dag-adjust.R, for each contrast of each fit.
Rcpp::List wrap_pair(const adjust::PairEffects& found) {
  std::vector<double> values;
  std::vector<int> covariates;
  std::vector<int> sizes;
  for (const adjust::Adjusted& fit : found.fits) {
    for (const adjust::Contrast& contrast : fit.contrasts) {
      for (const adjust::Estimate& each : {contrast.effect, contrast.mean, contrast.reference}) {
        values.insert(values.end(), {each.value, each.error, each.df});
      }
      values.insert(values.end(),
                    {contrast.effect.strength, contrast.unsupported, contrast.log_ratio});
    }
    for (const exactmarkov::Node node : fit.covariates) covariates.push_back(node + 1);
    sizes.push_back(static_cast<int>(fit.covariates.size()));
  }
  const adjust::Plan& plan = found.plan;
  std::vector<bool> is_stand_in;
  std::vector<int> offered;
  for (const adjust::Recipe& recipe : plan.recipes) {
    is_stand_in.push_back(recipe.is_stand_in);
    offered.push_back(static_cast<int>(recipe.covariates.size()));
  }
  std::vector<int> fit_of = plan.recipe_of;
  for (int& fit : fit_of)
    fit = fit == adjust::Plan::kNoRecipe ? static_cast<int>(sizes.size()) : fit + 1;
  return Rcpp::List::create(Rcpp::Named("values") = values, Rcpp::Named("covariates") = covariates,
                            Rcpp::Named("sizes") = sizes, Rcpp::Named("offered") = offered,
                            Rcpp::Named("is_stand_in") = is_stand_in, Rcpp::Named("fit") = fit_of,
                            Rcpp::Named("first") = plan.first,
                            Rcpp::Named("has_path") = plan.has_path,
                            Rcpp::Named("reversed") = static_cast<double>(plan.reversed));
}

}  // namespace

// R/dag-adjust.R makes the arguments. The result has an element for each pair.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_adjust(const Rcpp::List& source, const Rcpp::List& request,
                      const Rcpp::List& session) {
  using exactmarkov::Node;
  const adjust::Study study = as_study(source);
  const std::size_t nodes = study.graphs.allowed.size();
  const std::vector<Node> from = exactmarkov::as_indices<Node>(request["from"], nodes);
  const std::vector<Node> to = exactmarkov::as_indices<Node>(request["to"], nodes);
  const adjust::Question question{
      exactmarkov::as_indices<adjust::EffectScale>(request["scale"], 3).at(0),
      Rcpp::as<std::vector<double>>(request["at"]),
      Rcpp::as<std::vector<double>>(request["horizons"])};
  const auto most_fits = Rcpp::as<std::size_t>(request["most_fits"]);
  exactmarkov::require_intact(from.size() == to.size() && question.horizons.size() == nodes &&
                              question.at.size() != 1 && most_fits >= 3);
  std::vector<adjust::Pair> pairs;
  for (std::size_t i = 0; i < from.size(); ++i) {
    pairs.push_back({from[i], to[i], Rcpp::as<bool>(request["is_direct"])});
  }
  const std::vector<adjust::PairEffects> found =
      exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
        return adjust::adjust_effects(study, pairs, question, most_fits, workers);
      });
  Rcpp::List result(found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    result[static_cast<R_xlen_t>(i)] = wrap_pair(found[i]);
  }
  return result;
}
