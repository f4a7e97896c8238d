// Maximum likelihood for log-linear models. A design has a line per cell, in increasing order of
// row.
#pragma once

#include <vector>

#include "fiber/chain.h"
#include "fiber/table/normal.h"
#include "fiber/tree/sparse.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// Iterative proportional fitting, which needs no linear algebra. `rows` has a line per row of the
// design, and each has a positive sum over `counts`. Returns true if `mean`, a positive point of
// the model, has become the estimate; false if an entry is not 1 or the scaling does not settle.
bool scale_to_fit(const Sparse& rows, const Point& counts, std::vector<double>& mean,
                  const Monitor& monitor);

// Newton's method, for a design with independent rows.
class Fitter {
 public:
  Fitter(const Sparse& design, const Monitor& monitor) : equations_(design, monitor) {}

  // Takes `mean`, a positive point of the model, to the fit of `counts`. Returns true when the
  // steps vanished, which proves that the estimate exists. Otherwise some means are on their way
  // to 0, and the likelihood is within rounding of its supremum.
  bool fit(const Point& counts, std::vector<double>& mean);

  // One step towards the least-squares fit of the log counts, which saves many of Newton's.
  void start(const Point& counts, std::vector<double>& mean);

  // The last step, as the change in each log mean. It lies in the design's row span.
  const std::vector<double>& step() const { return step_; }

 private:
  // Multiplies `mean` by exp(t step_), for the first t of 1, 1/2, ... that gains likelihood.
  void advance(const Point& counts, std::vector<double>& mean) const;

  NormalEquations equations_;
  std::vector<double> response_;
  std::vector<double> step_;
};

}  // namespace exactmarkov::fiber
