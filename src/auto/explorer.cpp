#include "auto/explorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::automatic {
namespace {

// A set whose forecast rests on a screen is fitted if it comes within this much of being worth it.
constexpr double kBenefitOfDoubt = 3;

// Screens of parents outside a set count this many times their gain.
constexpr double kOptimismOutside = 1.3;

// A set is fitted again if another form promises it this much more.
constexpr double kClearGain = 1;

// The correlation of two columns that are near copies.
constexpr double kNearCopy = 0.99;

double best_profit(const std::vector<forms::Offer>& offers) {
  double best = 0;
  for (const forms::Offer& offer : offers) best = std::max(best, offer.profit);
  return best;
}

bool is_least_squares(const forms::Likelihood& likelihood, const forms::Form& form) {
  return likelihood.family() == forms::Family::normal && !likelihood.has_intervals() &&
         std::all_of(form.begin(), form.end(),
                     [](const forms::Term& term) { return term.is_in_slopes(); });
}

}  // namespace

RowExplorer::RowExplorer(const Context& context, Node node, search::Candidates candidates,
                         const Monitor& monitor)
    : context_(context),
      node_(node),
      candidates_(std::move(candidates)),
      fitter_(context, node, monitor),
      scorer_(context),
      solver_(*context.lines),
      places_(places_of_lines(*context.lines, candidates_.optional)) {}

const search::Exploration& RowExplorer::explore(NodeSet set, NodeSet source) {
  if (const auto known = explored_.find(set); known != explored_.end()) {
    return known->second.exploration;
  }
  const bool is_swap = !is_within(source, set) && !is_within(set, source);
  refit(set, source);
  // The form that was found for one of two near copies may suit the other too.
  if (is_swap && explored_[set].fit.score > explored_[source].fit.score + kClearGain)
    refit(source, set);
  return explored_[set].exploration;
}

void RowExplorer::refit(NodeSet set, NodeSet source) {
  std::optional<NodeFit> start;
  if (const auto near = explored_.find(source); near != explored_.end()) start = near->second.fit;
  if (start && !is_within(source, set) && !is_within(set, source)) {
    const std::vector<Node>& optional = candidates_.optional;
    rename(*start, optional[lowest(source & ~set)], optional[lowest(set & ~source)]);
  }
  const std::vector<Node> parents = candidates_.parents(set);
  NodeFit fit = fitter_.fit(parents, start ? &*start : nullptr);
  if (explored_.count(set) > 0 && fit.score <= explored_[set].fit.score) return;
  Explored& own = explored_[set] = {std::move(fit), {}, {}, 0};
  own.exploration.score = scorer_.best_table(node_, parents).score;
  own.anchor.score = own.fit.score;
  if (!std::isfinite(own.fit.score)) return;

  forms::Regression& regression = fitter_.regression(own.fit.best);
  const forms::Screen screen(regression, own.fit.fit(), fitter_.prices(), kOptimismOutside);
  const bool is_exact =
      !regression.has_clusters() && is_least_squares(regression.likelihood(), own.fit.fit().form);
  own.anchor = {set,
                own.fit.score,
                0,
                fitter_.slopes(own.fit),
                is_exact,
                fitter_.describe(own.fit),
                statistics(regression, screen.residuals(), is_exact)};
  foresee_smaller(own);
  own.exploration.score = std::max(own.exploration.score, charged(own.anchor, parents));
  if (size_of(set) < candidates_.room) foresee_larger(screen, own);
  if (set == 0 && candidates_.room > 1) foresee_pairs(screen, own);
  foresee_swaps(own);
  for (forms::Fit& each : own.fit.fits) each.information = forms::Symmetric();
  // A better form may have been found, which would otherwise be credited to the further parent.
  for (const search::ScoredSet& other : std::vector(own.exploration.neighbours)) {
    const auto known = explored_.find(other.set);
    if (known == explored_.end() || !is_within(other.set, set)) continue;
    if (other.score > known->second.exploration.score + kClearGain) refit(other.set, set);
  }
}

// A curve can be no wider than its new parent's basis.
void RowExplorer::rename(NodeFit& fit, Node from, Node to) const {
  for (forms::Fit& each : fit.fits) {
    for (forms::Term& term : each.form) {
      if (!term.has(from)) continue;
      const Node other = term.first == from ? term.second : term.first;
      term.first = other == from ? to : std::min(other, to);
      term.second = other == from ? to : std::max(other, to);
      if (term.shape == forms::Shape::curve) {
        term.width = std::min(term.width, context_.bases[to].size() - 1);
      }
    }
  }
}

// Forms that are chosen apart differ by chance, by more than two near copies do. So a set is also
// fitted with a copy in its member's place, from the same form.
void RowExplorer::foresee_swaps(Explored& explored) {
  const Lines& lines = *context_.lines;
  const std::vector<Node>& optional = candidates_.optional;
  const NodeSet set = explored.anchor.set;
  for (const std::size_t out : Members(set)) {
    for (const std::size_t in : Members(first_nodes(optional.size()) & ~set)) {
      if (lines.width(optional[out]) != 1 || lines.width(optional[in]) != 1) continue;
      const double correlation =
          lines.covariances(node_)(lines.first(optional[out]), lines.first(optional[in]));
      if (std::abs(correlation) < kNearCopy) continue;
      explored.exploration.neighbours.push_back(
          {set ^ singleton(out) ^ singleton(in), explored.exploration.score + kBenefitOfDoubt});
    }
  }
}

// Each score is scaled to have the variance of its line, as under least squares. Its own variance
// is less by what random intercepts absorb. Unless the test `is_exact`, it is more if the rows vary
// more than the model expects, so that a few rows cannot make a large statistic.
std::vector<double> RowExplorer::statistics(const forms::Regression& regression,
                                            const forms::Residuals& residuals,
                                            bool is_exact) const {
  const forms::Covariates& covariates = context_.covariates;
  const std::size_t rows = covariates.rows();
  const forms::Factor factor(residuals.slope_information);
  const std::size_t slopes = residuals.slope_information.size;
  std::vector<double> squares(rows);
  std::vector<double> weights(rows);
  for (std::size_t k = 0; k < slopes; ++k) {
    for (std::size_t i = 0; i < rows; ++i) {
      squares[i] += std::pow(residuals.scores[k][i], 2) / (*context_.variables.counts)[i];
      weights[i] += residuals.weights[k][i];
    }
  }
  const double trace = forms::dot(weights.data(), covariates.ones(), rows);
  const auto sum_of_squares = [&](const double* column, const std::vector<double>& by) {
    return forms::three_sums(column, by.data(), by.data(), by.data(), rows).third;
  };
  const auto scale_of = [&](const double* column, std::size_t line) {
    const double expected = trace * context_.lines->covariances(node_)(line, line);
    const double modelled = regression.has_clusters() ? sum_of_squares(column, weights) : expected;
    double variance = is_exact ? modelled : std::max(modelled, sum_of_squares(column, squares));
    double absorbed = 0;
    for (std::size_t k = 0; k < slopes; ++k) absorbed += regression.absorbed(residuals, k, column);
    if (absorbed > 0) variance *= std::max(1 - absorbed / modelled, 1e-9);
    return variance > 0 ? std::sqrt(std::max(expected, 0.0) / variance) : 0;
  };
  std::vector<std::vector<double>> by_slope(slopes);
  std::vector<double> scores(slopes);
  for (const Node other : candidates_.optional) {
    for (std::size_t j = 0; j < covariates.basis(other).lines(); ++j) {
      const double* const column = covariates.column(other, j);
      const double scale = scale_of(column, context_.lines->first(other) + j);
      for (std::size_t k = 0; k < slopes; ++k) {
        scores[k] = scale * forms::dot(column, residuals.scores[k].data(), rows);
      }
      scores = factor.forward(std::move(scores));
      for (std::size_t k = 0; k < slopes; ++k) by_slope[k].push_back(scores[k]);
    }
  }
  std::vector<double> result;
  for (const std::vector<double>& own : by_slope)
    result.insert(result.end(), own.begin(), own.end());
  return result;
}

// Leaves the solver at these parents.
double RowExplorer::charged(const Anchor& anchor, const std::vector<Node>& parents) {
  solver_.set(node_, parents);
  return anchor.score - fitter_.price_of_lines(parents, anchor.slopes) -
         allowance_for_misfit(anchor, solver_);
}

double RowExplorer::with_lines(const Anchor& anchor, NodeSet set) {
  std::vector<Node> parents = candidates_.parents(anchor.set);
  for (const std::size_t place : Members(set & ~anchor.set)) {
    parents.push_back(candidates_.optional[place]);
  }
  const double score = charged(anchor, parents);
  const double observations = context_.lines->observations(node_);
  return std::max(scorer_.best_table(node_, parents).score,
                  score + gain_of_lines(anchor, solver_, places_, observations, scratch_));
}

void RowExplorer::foresee_larger(const forms::Screen& screen, Explored& explored) {
  const NodeSet set = explored.anchor.set;
  const std::vector<Node> parents = candidates_.parents(set);
  for (const std::size_t place : Members(first_nodes(candidates_.optional.size()) & ~set)) {
    std::vector<forms::Offer> offers;
    screen.offer_for(candidates_.optional[place], parents, offers);
    const double profit = best_profit(offers);
    const NodeSet larger = set | singleton(place);
    const double score = with_lines(explored.anchor, larger);
    explored.exploration.neighbours.push_back(
        {larger, profit > 0 ? score + profit + kBenefitOfDoubt : score});
    for (const forms::Offer& offer : offers) {
      explored.structure = std::max(explored.structure, screen.sober_profit(offer));
    }
  }
}

// Two parents can matter through their product alone.
void RowExplorer::foresee_pairs(const forms::Screen& screen, Explored& explored) {
  const std::vector<Node>& optional = candidates_.optional;
  std::vector<Node> earlier;
  for (std::size_t place = 0; place < optional.size(); ++place) {
    std::vector<forms::Offer> offers;
    screen.offer_products(optional[place], earlier, offers);
    earlier.push_back(optional[place]);
    for (const forms::Offer& offer : offers) {
      const Node other = offer.term.first == optional[place] ? offer.term.second : offer.term.first;
      const auto found = std::find(optional.begin(), optional.end(), other) - optional.begin();
      const NodeSet pair = singleton(place) | singleton(static_cast<std::size_t>(found));
      explored.exploration.neighbours.push_back(
          {pair, with_lines(explored.anchor, pair) + offer.profit});
      explored.structure = std::max(explored.structure, screen.sober_profit(offer));
    }
  }
}

// A Wald statistic W stands for the likelihood ratio n log(1 + W / n), as it does in least squares.
void RowExplorer::foresee_smaller(Explored& explored) {
  const forms::Fit& fit = explored.fit.fit();
  const forms::Layout layout = fitter_.regression(explored.fit.best).likelihood().layout();
  const forms::Symmetric covariance = forms::Factor(fit.information).inverse();
  const double n = context_.lines->observations(node_);
  const auto loss_without = [&](const auto& is_dropped) {
    const double wald = wald_loss(fit, covariance, [&](const forms::Slot& slot) {
      return slot.term != forms::Slot::kAlways && is_dropped(fit.form[slot.term]);
    });
    double loss = n / 2 * std::log1p(2 * wald / n);
    for (const forms::Term& term : fit.form) {
      if (is_dropped(term) && term.shape != forms::Shape::line) {
        loss -= price_of(term, layout, fitter_.prices());
      }
    }
    return loss;
  };
  const auto is_structure = [](const forms::Term& term) {
    return term.shape != forms::Shape::line && term.shape != forms::Shape::noise;
  };
  explored.anchor.structure = explored.structure = loss_without(is_structure);
  for (const std::size_t place : Members(explored.anchor.set)) {
    const NodeSet smaller = explored.anchor.set & ~singleton(place);
    const std::vector<Node> parents = candidates_.parents(smaller);
    const double loss = loss_without(
        [&](const forms::Term& term) { return term.has(candidates_.optional[place]); });
    const double score = charged(explored.anchor, parents) - loss;
    explored.exploration.neighbours.push_back(
        {smaller, std::max(score, scorer_.best_table(node_, parents).score)});
  }
}

Evidence RowExplorer::evidence(NodeSet set) {
  explore(0, 0);
  explore(set, 0);
  const Explored& own = explored_.at(set);
  const std::vector<Node> parents = candidates_.parents(set);
  if (!std::isfinite(own.fit.score)) return {0, 0, 0};
  const std::size_t slopes = fitter_.regression(0).likelihood().layout().slopes;
  const auto plain = [&](const std::vector<Node>& members) {
    const double price = fitter_.price_of_lines(members, slopes);
    return price == HUGE_VAL ? own.fit.score : fitter_.plain_score(members) - price;
  };
  const double with_lines = plain(parents);
  const double shape =
      own.fit.score - fitter_.price_of_lines(parents, own.anchor.slopes) - with_lines;
  const bool has_no_order = own.anchor.slopes > slopes;
  return {set == 0 ? 0 : with_lines - plain(candidates_.required), shape,
          std::max(own.structure, has_no_order ? shape : 0)};
}

double RowExplorer::anchor(NodeSet set) {
  NodeSet source = 0;
  for (const auto& [other, own] : explored_) {
    if (is_within(other, set) && own.fit.score > explored_.at(source).fit.score) source = other;
  }
  return explore(set, source).score;
}

NodeSettings RowExplorer::settings() const {
  NodeSettings settings{candidates_.required, candidates_.optional, {}};
  for (const auto& [set, own] : explored_) {
    if (std::isfinite(own.anchor.score)) settings.anchors.push_back(own.anchor);
  }
  std::stable_sort(settings.anchors.begin(), settings.anchors.end(),
                   [](const Anchor& a, const Anchor& b) { return a.score > b.score; });
  return settings;
}

std::vector<double> promise_beyond_lines(const Context& context, Node node,
                                         const std::vector<Node>& others, const Monitor& monitor) {
  NodeFitter fitter(context, node, monitor);
  const forms::Fit alone = fitter.regression(0).fit({}, nullptr);
  const forms::Screen screen(fitter.regression(0), alone, fitter.prices(), 1);
  std::vector<double> profits;
  for (const Node other : others) {
    monitor.check();
    std::vector<forms::Offer> offers;
    screen.offer_for(other, {}, offers);
    profits.push_back(best_profit(offers));
  }
  return profits;
}

}  // namespace exactmarkov::automatic
