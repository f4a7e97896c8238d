// Regressions from the cross-products of all columns, at a cost that depends on neither the number
// of rows nor that of columns. They square the condition number, so a fit that is nearly exact is
// declined and left to Residuals.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "score/data.h"
#include "score/terms.h"
#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::score {

struct Regression {
  // The numbers of columns that the parents and the node have.
  std::size_t width;
  std::size_t own_width;
  // The log determinants of the cross-products of the parents, and of the node's residuals.
  double log_determinant;
  double log_residual;
  double log_scale;
};

enum class Factors { indicators, left_out };

class CrossProducts {
 public:
  // Borrows `data`. `ridge` is added to each sum of squares.
  CrossProducts(const Data& data, double ridge, Factors factors, const Workers& workers);

  double observations(Node node) const { return observations_[node]; }
  double seconds_per_family() const;

 private:
  friend class RegressionSolver;

  // Centred, on the rows of `node`.
  double on_rows_of(Node node, std::size_t a, std::size_t b) const;
  double on_all_rows(std::size_t a, std::size_t b) const { return all_[a * terms_.size() + b]; }

  const Data& data_;
  std::vector<Term> terms_;
  std::vector<std::size_t> first_term_{0};
  std::vector<double> all_;
  std::vector<double> observations_;
};

// A Cholesky factor that grows and shrinks by rows, so that families share their first parents.
class RegressionSolver {
 public:
  explicit RegressionSolver(const CrossProducts& products) : products_(products) {}

  std::optional<Regression> operator()(Node node, const std::vector<Node>& parents);

 private:
  struct Step {
    Node node;
    std::size_t width;
    double log_determinant;
  };

  // Appends the rows of `added`. The result is the log of the product of their pivots.
  std::optional<double> append(Node added);

  const CrossProducts& products_;
  Node node_ = 0;
  std::vector<Step> steps_;
  std::vector<std::size_t> terms_;
  // Row by row, with the reciprocal of each diagonal entry.
  std::vector<double> factor_;
};

}  // namespace exactmarkov::score
