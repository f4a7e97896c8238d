// Runs the passes over one part, pruning as far as a tolerance allows.
#pragma once

#include <cstddef>
#include <limits>

#include "dag/sum/sums.h"

namespace exactmarkov::dag {

struct FastOptions {
  double tolerance;
  std::size_t memory;
  Simd simd;
  // Past both this bound on rounding and `tolerance`, the sums are redone in paired doubles.
  double rounding = 5e-7;
  // Whether to hold the steps a window at a time, where they would not all fit.
  bool in_windows = false;
  // The bytes of `memory` that the parent sets take.
  double held = 0;
  // By the guesses of forecast.h, a part that would take longer is refused, and the triangles of
  // one whose v-structures would are estimated from `triangle_draws` draws.
  double most_seconds = std::numeric_limits<double>::infinity();
  double most_triangle_seconds = std::numeric_limits<double>::infinity();
  std::size_t triangle_draws = 0;
};

// A tolerance of 0 still drops what is too small for a double to add to a probability.
constexpr double least_tolerance = 1e-90;

struct Split {
  std::vector<Part> parts;
  FastOptions options;  // with each part's share of `tolerance` and `rounding`
  double lost;          // the error from dropping dominated families
};

// Drops the dominated families and splits what is left, as make_parts() does.
Split split_problem(const Weights& weights, FastOptions options, bool roots_apart,
                    const Workers& workers);

const Kernel& kernel_for(Simd simd);

// H, R and K, with a pruning error of at most half the tolerance: the rest is left to the
// v-structure pass, which needs memory set aside too, and all the steps. K goes to `read`.
Sums solve(const Part& part, const FastOptions& options, bool v_structures, const ReadLeads& read,
           const Workers& workers);

// The most that pruning can have added to the error of a probability, if a later pass dropped
// `more` besides; and the same for rounding.
double pruning_error(const Sums& sums, double more = 0);
double rounding_error(const Sums& sums);

}  // namespace exactmarkov::dag
