// The distributions of nodes under the scores that are linear regressions.
#pragma once

#include "model/conditional.h"
#include "score/least_squares.h"

namespace exactmarkov::score {

// A regression on the parents, with categories as indicators. The result borrows the data.
model::FamilyFitter linear_fitter(const Data& data, const RegressionPrior& prior);

// A number with a regression on its numeric parents in each configuration of the categorical ones.
// A configuration with no rows takes the regression on all rows.
std::shared_ptr<const model::FamilyPosterior> stratified_posterior(const Data& data, Node node,
                                                                   Parents parents);

}  // namespace exactmarkov::score
