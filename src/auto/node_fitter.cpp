#include "auto/node_fitter.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace exactmarkov::automatic {
namespace {

// Another likelihood gets a form of its own if, with the best one's form, it comes within this much
// and the price of that form.
constexpr double kCloseAlternative = 10;

// No regression is made with more coefficients than this in its lines.
constexpr std::size_t kMostLineCoefficients = 600;

forms::Form suited(forms::Form form, const forms::Layout& layout, const forms::Prices& prices) {
  const auto is_unsuited = [&](const forms::Term& term) {
    if (!term.is_in_slopes()) return !layout.has_spread;
    return term.shape != forms::Shape::line &&
           term.width * layout.slopes > prices.most_coefficients;
  };
  form.erase(std::remove_if(form.begin(), form.end(), is_unsuited), form.end());
  return form;
}

// The noise that suited other parents can be so far off that a fit from it is slow, and ends on a
// poor peak. So least squares are tried first, and start the fit if they already do better.
forms::Fit fit_from(forms::Regression& regression, const forms::Form& form,
                    const forms::Fit* near) {
  const auto is_noise = [](const forms::Term& term) { return term.shape == forms::Shape::noise; };
  if (near == nullptr || std::none_of(near->form.begin(), near->form.end(), is_noise)) {
    return regression.fit(form, near);
  }
  forms::Form slopes;
  std::copy_if(form.begin(), form.end(), std::back_inserter(slopes),
               [](const forms::Term& term) { return term.is_in_slopes(); });
  const forms::Fit plain = regression.fit(slopes, near);
  return regression.fit(form, plain.log_likelihood > near->log_likelihood ? &plain : near);
}

}  // namespace

NodeFitter::NodeFitter(const Context& context, Node node, const Monitor& monitor)
    : context_(context),
      node_(node),
      observations_(context.variables[node].observations()),
      prices_(forms::bic_prices(observations_)),
      line_prices_(observations_, kMostLineCoefficients),
      alternatives_(alternatives_for(context.variables[node], context.bases[node])) {
  const forms::Clusters* const clusters =
      context.variables[node].varies_in_clusters ? &context.variables.clusters : nullptr;
  for (const Alternative& alternative : alternatives_) {
    regressions_.emplace_back(*alternative.likelihood, context.covariates, monitor, clusters);
  }
  if (context.variables[node].is_discrete() && !context.tables.empty()) {
    shift_ = context.tables[0].make()(node, {});
    for (const double count : context.variables[node].own_tally->counts) {
      shift_ -= likelihood_share(observations_) * count * std::log(count / observations_);
    }
  }
}

double NodeFitter::score_of(const forms::Fit& fit, std::size_t alternative) const {
  const Alternative& own = alternatives_[alternative];
  const double net = net_fit(fit, own.likelihood->layout(), prices_) - own.price;
  return likelihood_share(observations_) * net + shift_;
}

double NodeFitter::work() const {
  double sum = 0;
  for (const forms::Regression& regression : regressions_) sum += regression.work();
  return sum;
}

std::size_t NodeFitter::slopes(const NodeFit& fit) const {
  return alternatives_[fit.best].likelihood->layout().slopes;
}

double NodeFitter::price_of_lines(const std::vector<Node>& parents, std::size_t slopes) const {
  std::size_t columns = 0;
  for (const Node parent : parents) columns += context_.bases[parent].lines();
  if (columns * slopes > kMostLineCoefficients) return HUGE_VAL;
  return static_cast<double>(slopes) * (line_prices_(columns) - context_.refund(node_, parents));
}

double NodeFitter::plain_score(const std::vector<Node>& parents) {
  return score_of(regressions_[0].fit(form_for(parents, context_.covariates, nullptr), nullptr), 0);
}

NodeFit NodeFitter::fit(const std::vector<Node>& parents, const NodeFit* near) {
  NodeFit result{std::vector<forms::Fit>(alternatives_.size()), 0, -HUGE_VAL};
  double best_net = -HUGE_VAL;
  const std::size_t first = near != nullptr ? near->best : 0;
  for (std::size_t turn = 0; turn < alternatives_.size(); ++turn) {
    const std::size_t k = (first + turn) % alternatives_.size();
    const forms::Layout layout = alternatives_[k].likelihood->layout();
    const double price = price_of_lines(parents, layout.slopes);
    if (price == HUGE_VAL) continue;
    const forms::Fit* const start = near != nullptr ? &near->fits[k] : nullptr;
    const bool has_best = best_net > -HUGE_VAL;
    const forms::Form form =
        form_for(parents, context_.covariates, has_best ? &result.fit() : start);
    forms::Fit& own = result.fits[k] =
        fit_from(regressions_[k], suited(form, layout, prices_), start);
    const double extras = own.log_likelihood - net_fit(own, layout, prices_);
    if (score_of(own, k) - price + extras + kCloseAlternative < best_net) continue;
    own = select_form(regressions_[k], std::move(own), prices_);
    if (!(score_of(own, k) - price > best_net)) continue;
    result.best = k;
    result.score = score_of(own, k);
    best_net = result.score - price;
  }
  return result;
}

Description NodeFitter::describe(const NodeFit& fit) const {
  const forms::Likelihood& likelihood = *alternatives_[fit.best].likelihood;
  unsigned features = likelihood.has_intervals() ? kTied : 0U;
  if (likelihood.scale() != nullptr && !likelihood.scale()->is_linear()) features |= kTransformed;
  for (const forms::Term& term : fit.fit().form) {
    if (term.shape == forms::Shape::curve) features |= kCurved;
    if (term.shape == forms::Shape::product) features |= kInteractions;
    if (term.shape == forms::Shape::noise) features |= kShapedNoise;
    if (!term.is_in_slopes() && term.shape != forms::Shape::noise) features |= kUnevenSpread;
  }
  return {likelihood.family(), features};
}

}  // namespace exactmarkov::automatic
