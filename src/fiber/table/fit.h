// Maximum likelihood for log-linear models. A design has a line per cell, in increasing order of
// row.
#pragma once

#include <cstddef>
#include <vector>

#include "fiber/chain.h"
#include "fiber/table/sparse.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// Whether each row is independent of the rows before it. There is no tolerance: the elimination
// runs modulo a prime near 2^31, and errs only if that prime divides a pivot.
std::vector<bool> independent_rows(const Sparse& design, const Monitor& monitor);

// Newton's method, for a design with independent rows.
class Fitter {
 public:
  Fitter(const Sparse& design, const Monitor& monitor) : design_(design), monitor_(monitor) {}

  // Takes `mean`, a positive point of the model, to the fit of `counts`. Returns true when the
  // steps vanished, which proves that the estimate exists. Otherwise some means are on their way
  // to 0, and the likelihood is within rounding of its supremum.
  bool fit(const Point& counts, std::vector<double>& mean);

  // One step towards the least-squares fit of the log counts, which saves many of Newton's.
  void start(const Point& counts, std::vector<double>& mean);

  // The last step, as the change in each log mean. It lies in the design's row span.
  const std::vector<double>& step() const { return step_; }

 private:
  // Sets `step_` to the fit of response / weight by least squares with those weights. Returns
  // false if it had to leave out a direction that has almost no weight.
  bool solve(const std::vector<double>& weight, const std::vector<double>& response);
  bool factor();
  // Multiplies `mean` by exp(t step_), for the first t of 1, 1/2, ... that gains likelihood.
  void advance(const Point& counts, std::vector<double>& mean) const;

  const Sparse& design_;
  const Monitor& monitor_;
  std::vector<double> matrix_;   // a lower triangle, row by row
  std::vector<double> inverse_;  // of its diagonal
  std::vector<double> solution_;
  std::vector<double> response_;
  std::vector<double> step_;
};

}  // namespace exactmarkov::fiber
