#include "toric/infinite.h"

#include <algorithm>
#include <map>
#include <utility>

#include "support/lll.h"
#include "toric/elimination.h"

namespace exactmarkov::toric {
namespace {

// The integer span of any vectors, in echelon form.
class Span {
 public:
  explicit Span(Budget& budget) : budget_(budget) {}

  // Adds a vector, and returns whether the span lacked it.
  bool add(IntVector vector) {
    bool grew = false;
    for (std::size_t cell = 0; cell < vector.size(); ++cell) {
      if (vector[cell] == 0) continue;
      IntVector& row = rows_.try_emplace(cell, vector.size()).first->second;
      while (vector[cell] != 0) {
        if (row[cell] != 0) add_multiple(vector, -nearest_quotient(vector[cell], row[cell]), row);
        if (vector[cell] != 0) {
          std::swap(vector, row);
          grew = true;
        }
        budget_.spend(vector.size());
      }
    }
    if (grew) shorten();
    return grew;
  }

 private:
  void shorten() {
    for (auto row = rows_.begin(); row != rows_.end(); ++row) {
      for (auto later = std::next(row); later != rows_.end(); ++later) {
        const auto& [cell, pivot] = *later;
        if (row->second[cell] == 0) continue;
        add_multiple(row->second, -nearest_quotient(row->second[cell], pivot[cell]), pivot);
        budget_.spend(pivot.size());
      }
    }
  }

  Budget& budget_;
  std::map<std::size_t, IntVector> rows_;  // by first cell
};

// The cells that `moves` can fill from the empty table. Sums of the tables that they reach are
// reached too, so a cell that can be filled can be filled to any height.
std::vector<bool> fillable(const Moves& moves, std::size_t cells, Budget& budget) {
  std::vector<bool> filled(cells);
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Move& move : moves) {
      for (const int sign : {1, -1}) {
        const auto fits = [&](Term term) { return sign * term.count > 0 || filled[term.cell]; };
        if (!std::all_of(move.begin(), move.end(), fits)) continue;
        for (const Term term : move) {
          grew = grew || !filled[term.cell];
          filled[term.cell] = true;
        }
      }
      budget.spend(4 * move.size());
    }
  }
  return filled;
}

}  // namespace

Splitting::Splitting(const IntVectors& lattice, const Grading& grading, Budget& budget)
    : grading_(grading), budget_(budget) {
  const std::size_t cells = grading.ray.size();
  Sublattice pure(lattice, std::vector<double>(cells, 1), budget);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (grading.degree[cell] == 0) continue;
    bounded_.push_back(cell);
    IntVector pivot = pure.intersect(unit_vector(cells, cell));
    if (!pivot.empty()) pivots_.push_back({cell, std::move(pivot)});
  }
  pure.reduce();
  pure_ = std::move(pure).basis();
}

IntVector Splitting::project(const IntVector& vector) const { return entries(vector, bounded_); }

Move Splitting::project(const Move& move) const {
  Move projected;
  for (const auto [cell, count] : move) {
    if (grading_.degree[cell] == 0) continue;
    const auto place = std::lower_bound(bounded_.begin(), bounded_.end(), cell) - bounded_.begin();
    projected.push_back({static_cast<std::uint32_t>(place), count});
  }
  return projected;
}

IntVectors Splitting::projected_lattice() const {
  IntVectors basis;
  for (const Pivot& pivot : pivots_) basis.push_back(project(pivot.vector));
  lll_reduce(basis, std::vector<double>(bounded_.size(), 1), budget_);
  return basis;
}

Moves Splitting::extend(const Moves& moves) const {
  const std::size_t cells = grading_.ray.size();
  budget_.require(8 * static_cast<double>(cells * moves.size()));
  IntVectors vectors;
  for (const Move& move : moves) {
    IntVector wanted(cells);
    for (const auto [place, count] : move) wanted[bounded_[place]] = count;
    IntVector& vector = vectors.emplace_back(cells);
    for (const auto& [cell, pivot] : pivots_) {
      if (wanted[cell] == vector[cell]) continue;
      add_multiple(vector, add_product(wanted[cell], -1, vector[cell]) / pivot[cell], pivot);
      budget_.spend(cells);
    }
  }
  shorten_by(pure_, vectors, budget_);
  return sparse(vectors);
}

// The lattice points near ever longer stretches of the ray, until one is positive where it is.
IntVector Splitting::short_ray() const {
  const IntVector& ray = grading_.ray;
  for (std::int64_t divisor = largest_entry(ray); divisor > 1; divisor /= 2) {
    IntVector point = ray;
    for (std::int64_t& entry : point) entry = entry == 0 ? 0 : (entry - 1) / divisor + 1;
    IntVectors rest{point};
    shorten_by(pure_, rest, budget_);
    add_multiple(point, -1, rest[0]);
    const auto covers = [](std::int64_t old, std::int64_t now) { return old == 0 || now > 0; };
    if (std::equal(ray.begin(), ray.end(), point.begin(), covers)) {
      remove_common_factor(point);
      return point;
    }
  }
  return ray;
}

Moves Splitting::pure_basis() const {
  const IntVector ray = short_ray();
  const std::vector<double> scale(ray.size(), 1);
  // The ray has no common factor, so some vector's product with it is 1. The pure vectors that are
  // orthogonal to that one complete the ray to a basis.
  const IntVector dual = Sublattice(identity(ray.size(), budget_), scale, budget_).intersect(ray);
  Sublattice others(pure_, scale, budget_);
  others.intersect(dual);
  others.reduce();
  IntVectors basis = std::move(others).basis();
  shorten_by({ray}, basis, budget_);
  basis.insert(basis.begin(), ray);
  return sparse(basis);
}

std::optional<Move> Splitting::missing_pure_move(const Moves& moves) const {
  const std::size_t cells = grading_.ray.size();
  Moves pure;
  for (const Move& move : moves) {
    if (project(move).empty()) pure.push_back(move);
  }
  const std::vector<bool> filled = fillable(pure, cells, budget_);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (grading_.ray[cell] > 0 && !filled[cell]) return sparse(short_ray());
  }
  Span span(budget_);
  for (const Move& move : pure) span.add(dense(move, cells));
  for (const IntVector& vector : pure_) {
    if (span.add(vector)) return sparse(vector);
  }
  return std::nullopt;
}

}  // namespace exactmarkov::toric
