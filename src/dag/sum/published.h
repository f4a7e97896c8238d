// The O(n^3 3^n) dynamic program of Kang, Shpitser and Eskin (AAAI 2010), equations (7) to (13),
// which builds on that of Tian and He (UAI 2009). It is untuned, and is the fast form's oracle.
#pragma once

#include "dag/sum/posterior.h"
#include "support/parallel.h"

namespace exactmarkov::dag {

Posterior published_posterior(const Weights& weights, Wanted wanted, const Workers& workers);

}  // namespace exactmarkov::dag
