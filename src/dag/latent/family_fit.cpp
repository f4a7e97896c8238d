#include "dag/latent/family_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/cholesky.h"
#include "support/variates.h"

namespace exactmarkov::latent {
namespace {

// A pivot below this share of its sum of squares is rounding.
constexpr double kLeastShare = 1e-11;

}  // namespace

void FamilyFit::append(Node node, Node column) {
  const std::vector<Term>& seen = terms_.seen(node, column);
  for (std::size_t i = gaps_.levels(column) > 0 ? 1 : 0; i < seen.size(); ++i) {
    used_.push_back(seen[i]);
  }
}

bool FamilyFit::solve(const Moments& moments, const RegressionForm& form, Node node,
                      Parents parents, bool is_for_targeted) {
  const auto product = [&](Term a, Term b) { return moments.product(node, is_for_targeted, a, b); };
  form_ = form;
  rows_ = product(0, 0);
  used_.clear();
  if (rows_ > 0) {
    for (const Node parent : parents) append(node, parent);
  }
  parent_terms_ = used_.size();
  if (rows_ > 0) append(node, node);
  const std::size_t size = used_.size();
  means_.resize(size);
  factor_.resize(cholesky_start(size));
  log_determinant_ = log_residual_ = 0;
  double pivots = 1;
  for (std::size_t i = 0; i < size; ++i) {
    const double sum = product(used_[i], 0);
    const double squares = product(used_[i], used_[i]);
    means_[i] = sum / (rows_ + form.zero_rows);
    const auto entry = [&](std::size_t j) { return product(used_[i], used_[j]) - sum * means_[j]; };
    const double pivot =
        cholesky_row(factor_.data(), i, squares - sum * means_[i] + form.ridge, entry);
    const bool is_determined = !(pivot > kLeastShare * squares);
    if (is_determined && i >= parent_terms_) return false;
    cholesky_pivot(factor_.data(), i, is_determined ? 0 : pivot);
    pivots *= is_determined ? 1 : pivot;
    if (i + 1 == parent_terms_ || i + 1 == size || pivots > 1e100 || pivots < 1e-100) {
      (i < parent_terms_ ? log_determinant_ : log_residual_) += std::log(std::exchange(pivots, 1));
    }
  }
  return true;
}

double FamilyFit::exponent() const {
  return rows_ + form_.excess + form_.determinant * static_cast<double>(parent_terms_);
}

double FamilyFit::log_score() const {
  return -(form_.determinant * log_determinant_ + exponent() * log_residual_) / 2;
}

double FamilyFit::freedom(double power) const {
  return std::max(power * exponent(), static_cast<double>(used_.size() - parent_terms_));
}

double FamilyFit::log_remainder(double power) const {
  const auto own = static_cast<double>(used_.size() - parent_terms_);
  return power * log_score() + (own * log_determinant_ + freedom(power) * log_residual_) / 2;
}

// W is G L^-1, for the Cholesky factor L. G is standard normal under the parents, and Bartlett's
// triangle for the Wishart distribution under the node.
Parameters FamilyFit::draw(double power, Random& random) const {
  const std::size_t size = used_.size();
  Parameters drawn{used_, {}};
  drawn.terms.push_back(0);
  std::vector<double> w(size + 1);
  for (std::size_t own = parent_terms_; own < size; ++own) {
    for (std::size_t i = 0; i < size; ++i) {
      w[i] = i < parent_terms_ || i > own ? draw_normal(random) : 0;
    }
    const double degrees = freedom(power) - static_cast<double>(own - parent_terms_);
    w[own] = std::sqrt(2 * draw_gamma(degrees / 2, random));
    w[size] = draw_normal(random) / std::sqrt(rows_ + form_.zero_rows);
    for (std::size_t i = size; i-- > 0;) {
      const double* row = &factor_[i * (i + 1) / 2];
      w[i] *= row[i];
      for (std::size_t j = 0; j < i; ++j) w[j] -= row[j] * w[i];
      w[size] -= means_[i] * w[i];
    }
    drawn.weights.insert(drawn.weights.end(), w.begin(), w.end());
  }
  return drawn;
}

}  // namespace exactmarkov::latent
