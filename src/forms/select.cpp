#include "forms/select.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace exactmarkov::forms {
namespace {

// A screen understates a term that overlaps the others, so terms are tried at this much of their
// gain.
constexpr double kOptimismWithin = 1.6;

constexpr int kMostRounds = 5;

// Jarque and Bera's statistic can be several times the likelihood ratio. Below this many times the
// price of the noise, a fit without it decides.
constexpr double kDoubtfulNoise = 5;

std::vector<Node> parents_in(const Form& form) {
  std::vector<Node> parents;
  for (const Term& term : form) {
    if (term.shape == Shape::line) parents.push_back(term.first);
  }
  return parents;
}

bool is_same(const Form& a, const Form& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Term& x, const Term& y) {
    return x.is_like(y) && x.width == y.width;
  });
}

Form without_empty_terms(Form form) {
  const auto is_empty = [](const Term& term) {
    return term.shape != Shape::line && term.width == 0;
  };
  form.erase(std::remove_if(form.begin(), form.end(), is_empty), form.end());
  return form;
}

// The mean and the parents can stand in for each other in the spread, so one kind waits a round. A
// single parent is the plainer, unless the mean promises clearly more.
Shape worse_spread(const std::vector<Offer>& offers) {
  constexpr double kClearlyMore = 1.2;
  const auto best = [&](Shape shape) {
    double profit = 0;
    for (const Offer& offer : offers) {
      if (offer.term.shape == shape) profit = std::max(profit, offer.profit);
    }
    return profit;
  };
  const bool follows_mean =
      best(Shape::spread_by_mean) > kClearlyMore * best(Shape::spread_by_parent);
  return follows_mean ? Shape::spread_by_parent : Shape::spread_by_mean;
}

// The normal approximation to a fit, from which coefficients are removed by setting them to 0.
class Pruner {
 public:
  explicit Pruner(const Fit& fit) : fit_(fit), covariance_(Factor(fit.information).inverse()) {}

  // Makes the best cut of one term, if any saves more than it loses. Wald's test is no guide to the
  // noise, whose likelihood is flat far from normal.
  bool cut(const Layout& layout, const Prices& prices) {
    double best = 0;
    std::pair<std::size_t, std::size_t> chosen;
    for (std::size_t place = 0; place < fit_.form.size(); ++place) {
      const Term& term = fit_.form[place];
      if (term.shape == Shape::line || term.shape == Shape::noise) continue;
      for (Term less{term.shape, term.first, term.second, 0}; less.width < term.width;
           ++less.width) {
        const double saved = price_of(term, layout, prices) - price_of(less, layout, prices) -
                             wald_loss(fit_, covariance_, beyond(place, less.width));
        if (saved > best) chosen = {place, less.width};
        best = std::max(best, saved);
        if (!term.is_nested()) break;
      }
    }
    if (best > 0) remove(chosen.first, chosen.second);
    return best > 0;
  }

  const Fit& fit() const { return fit_; }

 private:
  std::function<bool(const Slot&)> beyond(std::size_t place, std::size_t width) const {
    return [=, most = fit_.form[place].width](const Slot& slot) {
      return slot.term == place && slot.column >= width && slot.column < most;
    };
  }

  void remove(std::size_t place, std::size_t width) {
    const auto is_removed = beyond(place, width);
    const std::size_t size = covariance_.size;
    for (std::size_t k = 0; k < size; ++k) {
      if (!is_removed(fit_.slots[k]) || !(covariance_(k, k) > 0)) continue;
      const std::vector<double> row(&covariance_(k, 0), &covariance_(k, 0) + size);
      const double coefficient = fit_.coefficients[k];
      for (std::size_t i = 0; i < size; ++i) {
        fit_.coefficients[i] -= coefficient * row[i] / row[k];
        for (std::size_t j = 0; j < size; ++j) covariance_(i, j) -= row[i] * row[j] / row[k];
      }
    }
    fit_.form[place].width = width;
  }

  Fit fit_;
  Symmetric covariance_;
};

class Selector {
 public:
  Selector(Regression& regression, const Prices& prices)
      : regression_(regression), layout_(regression.likelihood().layout()), prices_(prices) {}

  Fit better(Fit first, Fit second) const {
    const bool is_second = net_fit(second, layout_, prices_) > net_fit(first, layout_, prices_);
    return is_second ? std::move(second) : std::move(first);
  }

  // `known` is a form that need not be fitted again.
  Fit pruned(Fit fit, const Form& known) {
    const auto is_extra = [](const Term& term) { return term.shape != Shape::line; };
    if (std::none_of(fit.form.begin(), fit.form.end(), is_extra)) return fit;
    Pruner pruner(fit);
    while (pruner.cut(layout_, prices_)) continue;
    const Form less = without_empty_terms(pruner.fit().form);
    if (is_same(less, fit.form) || is_same(less, known)) return fit;
    return better(std::move(fit), regression_.fit(less, &pruner.fit()));
  }

  Fit without_doubtful_noise(Fit fit) {
    Form form = fit.form;
    const auto noise = std::find_if(form.begin(), form.end(),
                                    [](const Term& term) { return term.shape == Shape::noise; });
    if (noise == form.end()) return fit;
    regression_.restore(fit);
    const bool is_clear = !regression_.likelihood().has_intervals() &&
                          regression_.evaluator().evidence_of_noise() >
                              kDoubtfulNoise * price_of(*noise, layout_, prices_);
    if (is_clear) return fit;
    form.erase(noise);
    Fit plainer = regression_.fit(form, &fit);
    return better(std::move(fit), std::move(plainer));
  }

  // The fit's form with the terms that promise most and have not been tried, if there are any.
  std::optional<Form> widened(const Fit& fit) {
    regression_.restore(fit);
    const Screen screen(regression_, fit, prices_, kOptimismWithin);
    std::vector<Offer> offers;
    std::vector<Node> earlier;
    for (const Node parent : parents_in(fit.form)) {
      screen.offer_for(parent, earlier, offers);
      earlier.push_back(parent);
    }
    screen.offer_others(offers);
    const auto was_tried = [&](const Offer& offer) {
      return std::any_of(tried_.begin(), tried_.end(), [&](const Term& term) {
        return term.is_like(offer.term) && term.width >= offer.term.width;
      });
    };
    offers.erase(std::remove_if(offers.begin(), offers.end(), was_tried), offers.end());
    std::stable_sort(offers.begin(), offers.end(),
                     [](const Offer& a, const Offer& b) { return a.profit > b.profit; });
    Form form = fit.form;
    std::size_t size = fit.slots.size();
    const Shape postponed = worse_spread(offers);
    for (const Offer& offer : offers) {
      const Term& term = offer.term;
      if (term.shape == postponed) continue;
      const auto is_like = [&](const Term& other) { return other.is_like(term); };

      const auto own = std::find_if(form.begin(), form.end(), is_like);
      const std::size_t added = (term.width - (own == form.end() ? 0 : own->width)) *
                                (term.is_in_slopes() ? layout_.slopes : 1);
      if (size + added > prices_.most_coefficients) continue;

      size += added;

      tried_.push_back(term);
      (own == form.end() ? form.emplace_back() : *own) = term;
    }
    return size > fit.slots.size() ? std::optional(form) : std::nullopt;
  }

 private:
  Regression& regression_;
  Layout layout_;
  Prices prices_;
  Form tried_;
};

}  // namespace

double net_fit(const Fit& fit, const Layout& layout, const Prices& prices) {
  double net = fit.log_likelihood;
  for (const Term& term : fit.form) {
    if (term.shape != Shape::line) net -= price_of(term, layout, prices);
  }
  return net;
}

Form form_for(const std::vector<Node>& parents, const Covariates& covariates, const Fit* near) {
  Form form;
  for (const Node parent : parents) form.push_back(covariates.line(parent));
  const auto is_parent = [&](Node node) {
    return std::find(parents.begin(), parents.end(), node) != parents.end();
  };
  for (const Term& term : near != nullptr ? near->form : Form()) {
    const bool has_parents = term.shape == Shape::spread_by_mean
                                 ? !parents.empty()
                                 : is_parent(term.first) && is_parent(term.second);
    if (term.shape == Shape::noise || (term.shape != Shape::line && has_parents)) {
      form.push_back(term);
    }
  }
  return form;
}

Fit select_form(Regression& regression, Fit fit, const Prices& prices) {
  Selector selector(regression, prices);
  fit = selector.pruned(std::move(fit), {});
  for (int round = 0; round < kMostRounds; ++round) {
    const std::optional<Form> wider = selector.widened(fit);
    if (!wider) break;
    const Form before = fit.form;
    Fit trial = selector.pruned(regression.fit(*wider, &fit), before);
    fit = selector.better(std::move(fit), std::move(trial));
    if (is_same(fit.form, before)) break;
  }
  fit = selector.without_doubtful_noise(std::move(fit));
  regression.restore(fit);
  return fit;
}

double wald_loss(const Fit& fit, const Symmetric& covariance,
                 const std::function<bool(const Slot&)>& is_tested) {
  std::vector<std::size_t> tested;
  std::vector<double> coefficients;
  for (std::size_t j = 0; j < fit.slots.size(); ++j) {
    if (!is_tested(fit.slots[j])) continue;
    tested.push_back(j);
    coefficients.push_back(fit.coefficients[j]);
  }
  const std::vector<double> whitened = Factor(covariance.only(tested)).forward(coefficients);
  return std::inner_product(whitened.begin(), whitened.end(), whitened.begin(), 0.0) / 2;
}

}  // namespace exactmarkov::forms
