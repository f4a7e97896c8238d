#include "fiber/tree/echelon.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr std::int64_t kLargestWeight = std::int64_t{1} << 30U;

// Removes from `equation` the last cell of `pivot`, where it has `weight`.
bool eliminate(Equation& equation, std::int64_t weight, const Equation& pivot, const Spend& spend) {
  const std::int64_t scale = pivot.back().weight;
  Equation sum;
  sum.reserve(equation.size() + pivot.size());
  std::int64_t divisor = 0;
  auto a = equation.begin();
  auto b = pivot.begin();
  while (a != equation.end() || b != pivot.end()) {
    const bool has_a = b == pivot.end() || (a != equation.end() && a->cell <= b->cell);
    Term term{has_a ? a->cell : b->cell, 0};
    if (has_a) term.weight = scale * (a++)->weight;
    if (b != pivot.end() && b->cell == term.cell) term.weight -= weight * (b++)->weight;
    if (term.weight == 0) continue;
    if (divisor != 1) divisor = std::gcd(divisor, term.weight);
    sum.push_back(term);
  }
  for (Term& term : sum) {
    if (divisor > 1) term.weight /= divisor;
    if (std::abs(term.weight) > kLargestWeight) return false;
  }
  const auto work = static_cast<double>(equation.size() + pivot.size());
  equation = std::move(sum);
  return spend(work);
}

}  // namespace

std::optional<std::vector<Equation>> solve_for_cells(const Sparse& design, const Spend& spend) {
  const Sparse rows = design.transposed();
  std::vector<Equation> solved(design.lines());
  for (std::size_t row = 0; row < rows.lines(); ++row) {
    Equation equation;
    for (const Entry entry : rows[row]) equation.push_back({entry.index, entry.value});
    while (!equation.empty() && !solved[equation.back().cell].empty()) {
      const Term last = equation.back();
      if (!eliminate(equation, last.weight, solved[last.cell], spend)) return std::nullopt;
    }
    if (equation.empty()) continue;
    const int cell = equation.back().cell;
    solved[cell] = std::move(equation);
  }
  const auto is_solved = [&](Term term) { return !solved[term.cell].empty(); };
  for (Equation& equation : solved) {
    while (!equation.empty()) {
      const auto term = std::find_if(equation.begin(), equation.end() - 1, is_solved);
      if (term == equation.end() - 1) break;
      if (!eliminate(equation, term->weight, solved[term->cell], spend)) return std::nullopt;
    }
  }
  return solved;
}

}  // namespace exactmarkov::fiber
