// The choice of a form for a set of parents. Each parent has its line. Other terms come in by score
// tests, and go out by Wald tests, for as long as that raises the likelihood less their prices.
#pragma once

#include <functional>
#include <vector>

#include "forms/screen.h"

namespace exactmarkov::forms {

// The log-likelihood less the price of each term that is not a line.
double net_fit(const Fit& fit, const Layout& layout, const Prices& prices);

// The terms of `near`, if any, that have only these parents, and a line for each parent.
Form form_for(const std::vector<Node>& parents, const Covariates& covariates, const Fit* near);

// Improves on `fit`, which is the regression's last. The regression ends at the result.
Fit select_form(Regression& regression, Fit fit, const Prices& prices);

// Half the Wald statistic of the coefficients that `is_tested` picks, as a loss of log-likelihood.
double wald_loss(const Fit& fit, const Symmetric& covariance,
                 const std::function<bool(const Slot&)>& is_tested);

}  // namespace exactmarkov::forms
