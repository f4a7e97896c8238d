// What the samplers of tables and graphs need in order to draw from counts.
#pragma once

#include <Rcpp/Lightest>

#include "fiber/count/draws.h"

namespace exactmarkov::fiber {

// `sampler` comes from count_sampler() in R, and its equations must have `cells` cells.
count::Draw read_counted_draws(const Rcpp::List& sampler, std::size_t cells,
                               const Rcpp::List& session);

}  // namespace exactmarkov::fiber
