#include "auto/latent.h"

#include <algorithm>
#include <cmath>

#include "support/normal.h"

namespace exactmarkov::automatic {
namespace {

// The series below then errs by less than 1e-4 up to a correlation of 0.95.
constexpr std::size_t kHermiteTerms = 60;

// The coefficients of a standardised rating, as a function of its normal variable, on the
// orthonormal Hermite polynomials from the first on. Any other column is its own variable.
std::vector<double> hermite_coefficients(const Variable& variable) {
  if (!variable.is_rating()) return {1};
  const forms::Tally& tally = *variable.tally;
  const forms::Scale scale(tally);
  std::vector<double> coefficients(kHermiteTerms);
  double through = 0;
  for (std::size_t k = 0; k + 1 < tally.size(); ++k) {
    through += tally.counts[k];
    const double cut = normal_quantile(through / tally.total);
    const double jump = (scale(tally.values[k + 1]) - scale(tally.values[k])) * normal_density(cut);
    double before = 0;
    double polynomial = 1;
    for (std::size_t j = 0; j < kHermiteTerms; ++j) {
      const double root = std::sqrt(static_cast<double>(j + 1));
      coefficients[j] += jump * polynomial / root;
      const double next = (cut * polynomial - std::sqrt(static_cast<double>(j)) * before) / root;
      before = polynomial;
      polynomial = next;
    }
  }
  return coefficients;
}

// By Mehler's formula two columns have the covariance sum(a[j] b[j] rho^(j + 1)).
double latent_correlation(const std::vector<double>& a, const std::vector<double>& b,
                          double observed) {
  const std::size_t terms = std::min(a.size(), b.size());
  double rho = observed / (a[0] * b[0]);
  for (int step = 0; step < 20 && terms > 1; ++step) {
    rho = std::clamp(rho, -1.0, 1.0);
    double value = 0;
    double slope = 0;
    for (std::size_t j = terms; j-- > 0;) {
      slope = slope * rho + static_cast<double>(j + 1) * a[j] * b[j];
      value = (value + a[j] * b[j]) * rho;
    }
    const double change = (observed - value) / std::max(slope, 1e-3);
    rho += change;
    if (std::abs(change) < 1e-12) break;
  }
  return rho;
}

}  // namespace

void correct_correlations(const Variables& variables, const std::vector<std::size_t>& firsts,
                          forms::Symmetric& covariances) {
  std::vector<std::vector<double>> series;
  for (std::size_t node = 0; node < variables.size(); ++node) {
    series.resize(firsts[node + 1], hermite_coefficients(variables[node]));
  }
  for (std::size_t i = 0; i < covariances.size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      covariances(i, j) = latent_correlation(series[i], series[j], covariances(i, j));
    }
  }
  covariances.mirror();
}

// A rating over its first coefficient is its variable plus an error. The errors of a node and of
// its parents inflate the variance of its residual, and the variance of a partial correlation grows
// by the product of two such factors.
double effective_share(const Variables& variables, const std::vector<std::size_t>& firsts,
                       const forms::Symmetric& covariances,
                       const std::vector<std::vector<Node>>& parents) {
  std::vector<double> errors;
  for (std::size_t node = 0; node < variables.size(); ++node) {
    errors.resize(firsts[node + 1], std::pow(hermite_coefficients(variables[node])[0], -2) - 1);
  }
  double total = 0;
  for (std::size_t node = 0; node < variables.size(); ++node) {
    const std::size_t own = firsts[node];
    std::vector<std::size_t> columns;
    std::vector<double> products;
    for (const Node parent : parents[node]) {
      for (std::size_t j = firsts[parent]; j < firsts[parent + 1U]; ++j) {
        columns.push_back(j);
        products.push_back(covariances(own, j));
      }
    }
    const std::vector<double> slopes = forms::Factor(covariances.only(columns)).solve(products);
    double residual = covariances(own, own);
    double error = errors[own];
    for (std::size_t j = 0; j < columns.size(); ++j) {
      residual -= slopes[j] * products[j];
      error += slopes[j] * slopes[j] * errors[columns[j]];
    }
    total += 1 + error / residual;
  }
  return std::pow(total / static_cast<double>(variables.size()), -2);
}

}  // namespace exactmarkov::automatic
