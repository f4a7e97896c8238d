// The regression of a number's mean, which assumes nothing about its distribution.
#pragma once

#include "forms/likelihood.h"

namespace exactmarkov::adjust {

// Least squares, or with `has_log_link` the quasi-likelihood of Poisson regression (Wedderburn
// 1974), for which no value may be negative. The dispersion is profiled out. Both links are
// canonical, so the fitted means of each arm of a trial add up to its observed total, however wrong
// the model. Only mean() describes a row. The result borrows the response, which must vary.
forms::SharedLikelihood mean_likelihood(const forms::Response& response, bool has_log_link);

}  // namespace exactmarkov::adjust
