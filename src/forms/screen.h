// Quick score tests of terms that a fit does not have. They leave out each term's overlap with the
// others, so they tend to understate, and serve only to choose which fits to make.
#pragma once

#include <cstddef>
#include <vector>

#include "forms/fit.h"

namespace exactmarkov::forms {

// A form beyond the plain one is a priori about exp(-2) as likely.
constexpr double kPricePerTerm = 2;

// What terms cost, in log-likelihood.
struct Prices {
  double per_coefficient;
  double per_term;
  std::size_t most_coefficients;
};

// Half of log(n) for a coefficient, as in BIC, and a little for each term.
Prices bic_prices(double observations);

double price_of(const Term& term, const Layout& layout, const Prices& prices);

// A term, and what it is expected to add to the log-likelihood less its price.
struct Offer {
  Term term;
  double profit;
};

class Screen {
 public:
  // `regression` is at `fit`. Each offer's gain counts `optimism` times.
  Screen(Regression& regression, const Fit& fit, const Prices& prices, double optimism);

  // Makes the tests of the spread valid for noise of any shape (Koenker 1981). `weights` are the
  // rows'.
  void allow_for_kurtosis(const std::vector<double>& weights);

  const Residuals& residuals() const { return residuals_; }

  // The terms with `parent` that might profit, among them its products with `partners`. A curve
  // that the fit has may be offered again, wider.
  void offer_for(Node parent, const std::vector<Node>& partners, std::vector<Offer>& offers) const;

  // An offer's profit without the optimism.
  double sober_profit(const Offer& offer) const {
    const double price = price_of(offer.term, layout_, prices_);
    return (offer.profit + price) / optimism_ - price;
  }

  // The terms that have no parent.
  void offer_others(std::vector<Offer>& offers) const;

  void offer_products(Node parent, const std::vector<Node>& partners,
                      std::vector<Offer>& offers) const;

 private:
  double gain(const double* column, std::size_t predictor) const;
  double gain_in_slopes(const double* column) const;
  std::size_t width_in_fit(const Term& term) const;
  void offer(const Term& term, double gain, std::vector<Offer>& offers) const;
  void offer_widest(Term term, const std::vector<double>& gains, std::vector<Offer>& offers) const;

  Regression& regression_;
  const Covariates& covariates_;
  const Form& form_;
  Layout layout_;
  Prices prices_;
  double optimism_;
  double spread_inflation_ = 1;
  Residuals residuals_;
  std::vector<double> total_weights_;
};

}  // namespace exactmarkov::forms
