#include "support/lll.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov {
namespace {

constexpr double kLovasz = 0.99;
constexpr double kSizeBound = 0.501;
// A step that cancels more than this factor leaves the Gram-Schmidt data too rough to update.
constexpr double kCancellation = 1024;
constexpr int kMostPasses = 16;

double squared_length(const IntVector& vector, const std::vector<double>& scale) {
  double sum = 0;
  for (std::size_t i = 0; i < vector.size(); ++i) {
    const double entry = scale[i] * static_cast<double>(vector[i]);
    sum += entry * entry;
  }
  return sum;
}

class Reduction {
 public:
  Reduction(IntVectors& basis, const std::vector<double>& scale, Budget& budget)
      : basis_(basis), scale_(scale), budget_(budget), mu_(basis.size()), norms_(basis.size()) {}

  void run() {
    // Far more steps than exact arithmetic takes: the cap ends a cycle caused by rounding.
    std::uint64_t steps = 200 * (basis_.size() + 10) * (basis_.size() + 10);
    for (std::size_t k = 0; k < basis_.size() && steps > 0; --steps) {
      if (k >= known_) orthogonalise(k);
      if (k > 0 && !shorten(k)) {
        known_ = k;
      } else if (k > 0 && norms_[k] < (kLovasz - mu_[k][k - 1] * mu_[k][k - 1]) * norms_[k - 1]) {
        exchange(k--);
      } else {
        ++k;
      }
    }
  }

  // Size-reduces the last vector alone, which may have been replaced since the last call.
  void shorten_last() {
    const std::size_t last = basis_.size() - 1;
    while (known_ < last) orthogonalise(known_);
    for (int pass = 0; pass < kMostPasses; ++pass) {
      orthogonalise(last);
      if (shorten(last)) return;
    }
  }

 private:
  void orthogonalise(std::size_t k) {
    std::vector<std::pair<std::size_t, double>> entries;
    for (std::size_t i = 0; i < scale_.size(); ++i) {
      const auto entry = static_cast<double>(basis_[k][i]);
      if (entry != 0) entries.emplace_back(i, scale_[i] * scale_[i] * entry);
    }
    std::vector<double> products(k);
    const double length = squared_length(basis_[k], scale_);
    double rest = length;
    mu_[k].resize(k);
    for (std::size_t j = 0; j < k; ++j) {
      double product = 0;
      for (const auto& [i, entry] : entries) product += entry * static_cast<double>(basis_[j][i]);
      for (std::size_t i = 0; i < j; ++i) product -= mu_[j][i] * products[i];
      products[j] = product;
      mu_[k][j] = product / norms_[j];
      rest -= mu_[k][j] * product;
    }
    norms_[k] = std::max(rest, length * 0x1p-52);
    known_ = k + 1;
    budget_.spend(k * (k + 2 * entries.size()) + 2 * scale_.size());
  }

  // Size-reduces vector k. Returns whether its Gram-Schmidt data can still be trusted.
  bool shorten(std::size_t k) {
    bool accurate = true;
    std::uint64_t work = k;
    for (std::size_t j = k; j-- > 0;) {
      if (std::abs(mu_[k][j]) <= kSizeBound) continue;
      const double quotient = std::round(mu_[k][j]);
      if (!(std::abs(quotient) < 0x1p62)) throw_overflow();
      accurate = accurate && std::abs(quotient) < kCancellation;
      add_multiple(basis_[k], -static_cast<std::int64_t>(quotient), basis_[j]);
      for (std::size_t i = 0; i < j; ++i) mu_[k][i] -= quotient * mu_[j][i];
      mu_[k][j] -= quotient;
      work += j + scale_.size();
    }
    budget_.spend(work);
    return accurate;
  }

  // Exchanges vectors k - 1 and k.
  void exchange(std::size_t k) {
    std::swap(basis_[k - 1], basis_[k]);
    if (norms_[k] * kCancellation * kCancellation < norms_[k - 1]) {
      known_ = k - 1;
      return;
    }
    const double old_mu = mu_[k][k - 1];
    const double norm = norms_[k] + old_mu * old_mu * norms_[k - 1];
    const double new_mu = old_mu * norms_[k - 1] / norm;
    norms_[k] *= norms_[k - 1] / norm;
    norms_[k - 1] = norm;
    std::swap(mu_[k - 1], mu_[k]);
    mu_[k - 1].pop_back();
    mu_[k].push_back(new_mu);
    for (std::size_t i = k + 1; i < known_; ++i) {
      const double second = mu_[i][k];
      mu_[i][k] = mu_[i][k - 1] - old_mu * second;
      mu_[i][k - 1] = second + new_mu * mu_[i][k];
    }
    budget_.spend(4 * (known_ - k));
  }

  IntVectors& basis_;
  const std::vector<double>& scale_;
  Budget& budget_;
  std::vector<std::vector<double>> mu_;  // Gram-Schmidt coefficients, below the diagonal
  std::vector<double> norms_;            // squared lengths of the orthogonalised vectors
  std::size_t known_ = 0;                // how many leading vectors those two describe
};

}  // namespace

void lll_reduce(IntVectors& basis, const std::vector<double>& scale, Budget& budget) {
  std::vector<std::pair<double, IntVector>> by_length;
  for (IntVector& vector : basis) {
    const double length = squared_length(vector, scale);
    by_length.emplace_back(length, std::move(vector));
  }
  std::sort(by_length.begin(), by_length.end());
  for (std::size_t k = 0; k < basis.size(); ++k) basis[k] = std::move(by_length[k].second);
  Reduction(basis, scale, budget).run();
}

void shorten_by(IntVectors basis, IntVectors& vectors, Budget& budget) {
  const std::vector<double> scale(basis[0].size(), 1);
  basis.emplace_back();
  Reduction reduction(basis, scale, budget);
  for (IntVector& vector : vectors) {
    std::swap(vector, basis.back());
    reduction.shorten_last();
    std::swap(vector, basis.back());
  }
}

}  // namespace exactmarkov
