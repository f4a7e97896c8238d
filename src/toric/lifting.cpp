#include "toric/lifting.h"

#include <algorithm>
#include <utility>

#include "support/lattice.h"
#include "toric/completion.h"
#include "toric/projection.h"
#include "toric/relations.h"

namespace exactmarkov::toric {
namespace {

// Keeps a Markov basis of the lattice's projection to the cells of positive degree, and adds cells
// until it has them all.
class Lifting {
 public:
  Lifting(const IntVectors& lattice, const IntVector& grading, const IntVectors& rows,
          Budget& budget, std::size_t threads)
      : grading_(grading),
        rows_(rows),
        budget_(budget),
        threads_(threads),
        span_(kernel_basis({lattice, grading.size()}, std::vector<double>(grading.size(), 1),
                           budget)),
        projection_(lattice, grading.size(), budget),
        degree_(grading.size()) {}

  Moves run() {
    budget_.monitor().begin("Lifting the moves", span_.size());
    bool minimal = true;
    while (projection_.cells().size() < degree_.size()) {
      minimal = lift(next_step());
      budget_.monitor().advance();
    }
    if (!minimal) basis_ = missing_moves({}, basis_, projection_.view(grading_), budget_, threads_);
    for (Move& move : basis_) {
      for (Term& term : move)
        term.cell = static_cast<std::uint32_t>(projection_.cells()[term.cell]);
      std::sort(move.begin(), move.end());
    }
    return std::move(basis_);
  }

 private:
  struct Step {
    std::size_t cell;
    IntVector relation;
  };

  // A determined cell if there is one, or else a cell of the row that adds the fewest.
  Step next_step() const {
    const std::size_t cells = degree_.size();
    for (std::size_t cell = 0; cell < cells; ++cell) {
      if (degree_[cell] > 0 || !projection_.determines(cell)) continue;
      return {cell, least_relation(span_, grading_, degree_, cell, budget_)};
    }
    const IntVector* start = &grading_;
    std::size_t fewest = SIZE_MAX;
    for (const IntVector& row : rows_) {
      budget_.spend(2 * cells);
      if (*std::min_element(row.begin(), row.end()) < 0) continue;
      std::size_t added = 0;
      for (std::size_t cell = 0; cell < cells; ++cell) added += row[cell] > 0 && degree_[cell] == 0;
      if (added == 0 || added >= fewest) continue;
      fewest = added;
      start = &row;
    }
    std::size_t cell = 0;
    while (degree_[cell] > 0 || (*start)[cell] == 0) ++cell;
    return {cell, least_relation(span_, *start, degree_, cell, budget_)};
  }

  // Adds the new cells of the step's relation. Returns whether the basis is known to be minimal.
  bool lift(const Step& step) {
    std::vector<std::size_t> free;
    for (std::size_t cell = 0; cell < degree_.size(); ++cell) {
      if (step.relation[cell] > 0 && degree_[cell] == 0 && cell != step.cell) free.push_back(cell);
    }
    const std::size_t known = projection_.cells().size();
    const bool apart = projection_.add_free(free, basis_);
    // Cells that change on their own take no part in the completion.
    Weights weights{projection_.view(degree_), projection_.view(step.relation)};
    if (apart) weights.degree.resize(known);
    basis_ = lift_basis(basis_, weights, budget_, threads_);
    for (std::size_t k = 0; apart && k < free.size(); ++k) {
      basis_.push_back({{static_cast<std::uint32_t>(known + k), 1}});
    }
    projection_.add_determined(step.cell, step.relation, basis_);
    add_multiple(degree_, 1, step.relation);
    return apart;
  }

  const IntVector& grading_;
  const IntVectors& rows_;
  Budget& budget_;
  std::size_t threads_;
  IntVectors span_;  // short vectors that span the rows
  Projection projection_;
  IntVector degree_;
  Moves basis_;
};

}  // namespace

Moves project_and_lift(const IntVectors& lattice, const IntVector& grading, const IntVectors& rows,
                       Budget& budget, std::size_t threads) {
  if (lattice.empty()) return {};
  return Lifting(lattice, grading, rows, budget, threads).run();
}

}  // namespace exactmarkov::toric
