#include "score/residuals.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "score/terms.h"

namespace exactmarkov::score {
namespace {

constexpr std::size_t kRowsPerRotation = 128;

// A residual below 1e-7 of its column's length is zero, which is lm()'s rule.
constexpr double kNegligibleShare = 1e-14;

// So is one at the level of rounding, in columns that come with unit variance.
constexpr double kNegligibleVariance = 1e-28;

using Vector = Eigen::Map<Eigen::VectorXd>;
using ConstVector = Eigen::Map<const Eigen::VectorXd>;

Vector vector_at(double* start, std::size_t size) {
  return {start, static_cast<Eigen::Index>(size)};
}

double dot(const double* a, const double* b, std::size_t size) {
  const auto length = static_cast<Eigen::Index>(size);
  return ConstVector(a, length).dot(ConstVector(b, length));
}

// Folds a block of rows into R by Householder reflections (Golub and Van Loan, section 5.2).
void absorb(double* block, std::size_t height, double* triangle, std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) {
    double* const pivot = block + j * height;
    const double below = dot(pivot, pivot, height);
    if (below < 1e-290) continue;
    double& diagonal = triangle[j * size + j];
    const double reflected = -std::copysign(std::sqrt(diagonal * diagonal + below), diagonal);
    const double head = diagonal - reflected;
    const double scale = -1 / (reflected * head);
    diagonal = reflected;
    for (std::size_t k = j + 1; k < size; ++k) {
      double* const other = block + k * height;
      double& top = triangle[k * size + j];
      const double step = scale * (head * top + dot(pivot, other, height));
      top -= step * head;
      vector_at(other, height) -= step * vector_at(pivot, height);
    }
  }
}

// Takes the direction of `pivot` out of `count` consecutive columns of length `size`. The pivot is
// zero past its first `used` entries.
void project_out(double* pivot, double pivot_squares, std::size_t used, double* columns,
                 std::size_t count, std::size_t size) {
  const double scale = 1 / pivot_squares;
  for (double* column = columns; column != columns + count * size; column += size) {
    if (column == pivot) continue;
    vector_at(column, used) -= (scale * dot(pivot, column, used)) * vector_at(pivot, used);
  }
}

}  // namespace

Triangle::Triangle(const Columns& columns, const std::vector<std::size_t>& nodes, const Rows& rows,
                   double ridge, const Monitor& monitor)
    : first_column{0}, least(ridge) {
  std::vector<Term> terms;
  for (std::size_t node = 0; node < columns.size(); ++node) {
    monitor.check();
    if (std::binary_search(nodes.begin(), nodes.end(), node))
      append_terms(columns[node], rows, terms);
    first_column.push_back(terms.size());
  }
  const std::size_t d = terms.size();
  entries.resize(d * d);
  for (std::size_t j = 0; j < d; ++j) entries[j * d + j] = std::sqrt(ridge);

  std::vector<double> roots(std::min(kRowsPerRotation, rows.size()));
  std::vector<double> block(roots.size() * d);
  for (std::size_t begin = 0; begin < rows.size(); begin += kRowsPerRotation) {
    monitor.check();
    const std::size_t height = std::min(kRowsPerRotation, rows.size() - begin);
    for (std::size_t i = 0; i < height; ++i) roots[i] = std::sqrt(rows[begin + i].count);
    for (std::size_t j = 0; j < d; ++j) {
      const Term term = terms[j];
      for (std::size_t i = 0; i < height; ++i) {
        block[j * height + i] = roots[i] * (term.raw(rows[begin + i]) - term.mean);
      }
    }
    absorb(block.data(), height, entries.data(), d);
  }

  const double rounding = kNegligibleVariance * observations(rows);
  for (std::size_t j = 0; j < d; ++j) {
    const double squares = dot(&entries[j * d], &entries[j * d], d);
    negligible.push_back(ridge > 0 ? 0 : std::max(kNegligibleShare * squares, rounding));
  }
}

Residuals::Residuals(const Triangle& triangle) : triangle_(triangle), steps_(1) {
  steps_[0].entries = triangle.entries;
}

double Residuals::sum_of_squares(const double* entries, std::size_t column) const {
  const double squares = std::max(dot(entries, entries, triangle_.size()), triangle_.least);
  return squares > triangle_.negligible[column] ? squares : 0;
}

// Modified Gram-Schmidt. Nodes come in increasing order, so a pivot is still zero below the
// diagonal.
void Residuals::add(std::size_t node) {
  if (++depth_ == steps_.size()) steps_.emplace_back();
  Step& step = steps_[depth_] = steps_[depth_ - 1];
  const std::size_t d = triangle_.size();
  for (std::size_t j = triangle_.first_column[node]; j < triangle_.first_column[node + 1]; ++j) {
    double* const pivot = &step.entries[j * d];
    const double squares = sum_of_squares(pivot, j);
    if (squares > 0) project_out(pivot, squares, j + 1, step.entries.data(), d, d);
    step.log_determinant += std::log(squares);
    ++step.width;
  }
}

double Residuals::log_determinant(std::size_t node) {
  const std::size_t d = triangle_.size();
  const std::size_t first = triangle_.first_column[node];
  const std::size_t width = triangle_.width(node);
  const double* const own = steps_[depth_].entries.data() + first * d;
  if (width == 1) return std::log(sum_of_squares(own, first));
  scratch_.assign(own, own + width * d);
  double sum = 0;
  for (std::size_t j = 0; j < width; ++j) {
    double* const pivot = &scratch_[j * d];
    const double squares = sum_of_squares(pivot, first + j);
    sum += std::log(squares);
    if (squares > 0) project_out(pivot, squares, d, pivot + d, width - j - 1, d);
  }
  return sum;
}

}  // namespace exactmarkov::score
