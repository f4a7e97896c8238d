// Weighted least squares on a design, which has a line per cell in increasing order of row.
#pragma once

#include <vector>

#include "fiber/tree/sparse.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

class NormalEquations {
 public:
  NormalEquations(const Sparse& design, const Monitor& monitor)
      : design_(design), monitor_(monitor) {}

  // Factors A diag(weight) A'. Returns false if it had to damp a direction with almost no weight.
  bool factor(const std::vector<double>& weight);

  // The fit, by cell, of response / weight.
  std::vector<double> fit(const std::vector<double>& response) const;

 private:
  void assemble(const std::vector<double>& weight, double damping);

  const Sparse& design_;
  const Monitor& monitor_;
  std::vector<double> matrix_;  // Cholesky's factor, column by column
  std::vector<double> scale_;   // by row: what gives the matrix a unit diagonal
};

}  // namespace exactmarkov::fiber
