#include "toric/markov.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "toric/completion.h"
#include "toric/decomposable.h"
#include "toric/projection.h"
#include "toric/relations.h"

namespace exactmarkov::toric {
namespace {

// Keeps a Markov basis of the lattice's projection to the cells of positive degree, and adds cells
// until it has them all.
class Lifting {
 public:
  Lifting(const Matrix& matrix, const Vectors& lattice, Budget& budget, std::size_t threads)
      : matrix_(matrix),
        budget_(budget),
        threads_(threads),
        span_(kernel_basis({lattice, matrix.columns}, std::vector<double>(matrix.columns, 1),
                           budget)),
        projection_(lattice, matrix.columns, budget),
        degree_(matrix.columns) {}

  Moves run() {
    budget_.monitor().begin("Lifting the moves", span_.size());
    bool minimal = true;
    while (projection_.cells().size() < degree_.size()) {
      minimal = lift(next_step());
      budget_.monitor().advance();
    }
    if (!minimal) basis_ = missing_moves({}, basis_, Vector(degree_.size(), 1), budget_, threads_);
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
    Vector relation;
  };

  // A determined cell if there is one, or else a cell of the row that adds the fewest.
  Step next_step() const {
    const std::size_t cells = degree_.size();
    const Vector ones(cells, 1);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      if (degree_[cell] > 0 || !projection_.determines(cell)) continue;
      return {cell, least_relation(span_, ones, degree_, cell, budget_)};
    }
    const Vector* start = &ones;
    std::size_t fewest = SIZE_MAX;
    for (const Vector& row : matrix_.rows) {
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

  const Matrix& matrix_;
  Budget& budget_;
  std::size_t threads_;
  Vectors span_;  // short vectors that span the rows
  Projection projection_;
  Vector degree_;
  Moves basis_;
};

Moves lifted_basis(const Matrix& matrix, Budget& budget, std::size_t threads) {
  const Vectors lattice = kernel_basis(matrix, std::vector<double>(matrix.columns, 1), budget);
  for (const Vector& vector : lattice) {
    if (weigh(sparse(vector), Vector(matrix.columns, 1)) != 0) {
      throw InputError(
          "The all-ones vector is not in the row span of `A`, so tables of one fiber can differ in "
          "their total. If the model fixes the total, use `rbind(A, 1)`.");
    }
  }
  return Lifting(matrix, lattice, budget, threads).run();
}

// Makes each move's first entry positive, and sorts by degree and then by cells.
void arrange(Moves& moves, Budget& budget) {
  std::vector<std::pair<std::int64_t, Move>> by_degree;
  by_degree.reserve(moves.size());
  Meter meter(budget);
  for (Move& move : moves) {
    const std::int32_t sign = move[0].count > 0 ? 1 : -1;
    std::int64_t degree = 0;
    for (Term& term : move) degree += std::max(term.count *= sign, 0);
    by_degree.emplace_back(degree, std::move(move));
    meter.poll();
  }
  std::sort(by_degree.begin(), by_degree.end(), [&](const auto& a, const auto& b) {
    meter.poll();
    return a < b;
  });
  for (std::size_t k = 0; k < moves.size(); ++k) moves[k] = std::move(by_degree[k].second);
}

}  // namespace

Moves markov_basis(const Matrix& matrix, Budget& budget, std::size_t threads) {
  budget.monitor().begin("Finding the lattice", 0);
  std::optional<Moves> basis = decomposable_basis(matrix, budget);
  if (!basis) basis = lifted_basis(matrix, budget, threads);
  arrange(*basis, budget);
  return std::move(*basis);
}

}  // namespace exactmarkov::toric
