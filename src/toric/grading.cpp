#include "toric/grading.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "toric/elimination.h"

namespace exactmarkov::toric {
namespace {

// The equations solved for one basic cell each, whose entry is positive.
class Tableau {
 public:
  Tableau(const IntMatrix& matrix, Budget& budget) : cells_(matrix.columns), budget_(budget) {
    for (IntVector row : matrix.rows) {
      for (std::size_t k = 0; k < rows_.size(); ++k) cancel(row, rows_[k], basic_[k], budget_);
      const std::size_t cell = first_cell(row, cells_, [](std::int64_t x) { return x != 0; });
      if (cell == cells_) continue;
      rows_.push_back(std::move(row));
      basic_.push_back(cell);
      pivot(rows_.size() - 1, cell);
    }
  }

  // Adds to one vector of `grading` a vector that is positive at `cell`. This is the dual simplex
  // method for a solution with 1 there, under Bland's rule, which cannot cycle.
  void classify(std::size_t cell, Grading& grading) {
    while (true) {
      std::size_t violated = rows_.size();
      for (std::size_t k = 0; k < rows_.size(); ++k) {
        if (rows_[k][cell] > 0 && (violated == rows_.size() || basic_[k] < basic_[violated])) {
          violated = k;
        }
      }
      budget_.spend(rows_.size() + cells_);
      if (violated == rows_.size()) return add_multiple(grading.ray, 1, solution(cell));
      const std::size_t entering =
          first_cell(rows_[violated], cell, [](std::int64_t x) { return x < 0; });
      if (entering == cells_) return add_multiple(grading.degree, 1, rows_[violated]);
      pivot(violated, entering);
    }
  }

 private:
  template <class Test>
  std::size_t first_cell(const IntVector& row, std::size_t skipped, Test test) const {
    std::size_t cell = 0;
    while (cell < cells_ && (cell == skipped || !test(row[cell]))) ++cell;
    return cell;
  }

  void pivot(std::size_t row, std::size_t cell) {
    if (rows_[row][cell] < 0) negate(rows_[row]);
    remove_common_factor(rows_[row]);
    basic_[row] = cell;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (k != row) cancel(rows_[k], rows_[row], cell, budget_);
    }
  }

  // The least kernel vector that is positive at `cell`, and 0 at the other cells that are not
  // basic.
  IntVector solution(std::size_t cell) const {
    IntVector vector(cells_);
    vector[cell] = 1;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      const std::int64_t sum = add_product(0, vector[cell], rows_[k][cell]);
      const std::int64_t divisor = std::gcd(sum, rows_[k][basic_[k]]);
      const std::int64_t scale = rows_[k][basic_[k]] / divisor;
      for (std::size_t i = 0; scale > 1 && i < cells_; ++i) {
        vector[i] = add_product(0, scale, vector[i]);
      }
      vector[basic_[k]] = -sum / divisor;
    }
    return vector;
  }

  std::size_t cells_;
  Budget& budget_;
  IntVectors rows_;
  std::vector<std::size_t> basic_;
};

}  // namespace

Grading find_grading(const IntMatrix& matrix, Budget& budget) {
  Grading grading{IntVector(matrix.columns), IntVector(matrix.columns)};
  std::vector<bool> used(matrix.columns);
  for (const IntVector& row : matrix.rows) {
    const auto [low, high] = std::minmax_element(row.begin(), row.end());
    if (*low >= 0 || *high <= 0) add_multiple(grading.degree, *low >= 0 ? 1 : -1, row);
    for (std::size_t cell = 0; cell < row.size(); ++cell) used[cell] = used[cell] || row[cell] != 0;
    budget.spend(3 * row.size());
  }
  std::vector<std::size_t> open;
  for (std::size_t cell = 0; cell < matrix.columns; ++cell) {
    grading.ray[cell] = used[cell] ? 0 : 1;
    if (used[cell] && grading.degree[cell] == 0) open.push_back(cell);
  }
  if (!open.empty()) {
    Tableau tableau(matrix, budget);
    for (const std::size_t cell : open) {
      if (grading.degree[cell] == 0 && grading.ray[cell] == 0) tableau.classify(cell, grading);
    }
  }
  remove_common_factor(grading.degree);
  remove_common_factor(grading.ray);
  return grading;
}

Grading find_grading(const IntMatrix& matrix, const Moves& spanning, Budget& budget) {
  const IntVector ones(matrix.columns, 1);
  const auto keeps_total = [&](const Move& move) { return weigh(move, ones) == 0; };
  if (std::all_of(spanning.begin(), spanning.end(), keeps_total)) {
    return {ones, IntVector(matrix.columns)};
  }
  return find_grading(matrix, budget);
}

}  // namespace exactmarkov::toric
