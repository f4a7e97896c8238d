#include "auto/lines.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "auto/latent.h"
#include "support/cholesky.h"
#include "support/gamma.h"
#include "support/normal.h"

namespace exactmarkov::automatic {
namespace {

// Cross-products cannot tell a smaller share of a variance from 0.
constexpr double kLeastVariance = 1e-13;

// A regression keeps at least a third of its degrees of freedom.
constexpr double kMostColumnsPerObservation = 2.0 / 3;

// Columns at a time in the cross-products, for the threads to share.
constexpr std::size_t kPanel = 64;

forms::Symmetric covariances_in(const forms::ColumnList& columns,
                                const std::vector<double>& weights, double total,
                                const Workers& workers) {
  forms::Symmetric matrix(columns.size());
  parallel_for((columns.size() + kPanel - 1) / kPanel, workers,
               [&](std::size_t panel, std::size_t) {
                 const std::size_t first = panel * kPanel;
                 const auto part = [&](std::size_t from) {
                   return forms::ColumnList(
                       &columns[from], columns.data() + std::min(from + kPanel, columns.size()));
                 };
                 for (std::size_t other = 0; other <= first; other += kPanel) {
                   workers.monitor.check();
                   forms::cross_products(part(first), part(other), weights.data(), weights.size(),
                                         &matrix(first, other), matrix.size);
                 }
               });
  std::vector<double> means;
  for (const double* column : columns) {
    means.push_back(forms::dot(column, weights.data(), weights.size()) / total);
    const std::size_t i = means.size() - 1;
    for (std::size_t j = 0; j <= i; ++j) matrix(i, j) = matrix(i, j) / total - means[i] * means[j];
  }
  matrix.mirror();
  return matrix;
}

// With random intercepts, what differs between clusters counts for less. How much less depends on
// the fit, so this is for intercepts with a quarter of the noise's variance.
void discount_clusters(const forms::ColumnList& columns, const std::vector<double>& weights,
                       const forms::Clusters& clusters, forms::Symmetric& matrix) {
  constexpr double kVarianceRatio = 0.25;
  const std::vector<double> ones(weights.size(), 1);
  const std::vector<double> sizes = clusters.sums(weights.data(), ones.data());
  const double total = std::max(forms::dot(weights.data(), ones.data(), ones.size()), 1.0);
  std::vector<std::vector<double>> sums;
  forms::ColumnList list;
  for (const double* column : columns) {
    const double mean = forms::dot(weights.data(), column, weights.size()) / total;
    std::vector<double>& own = sums.emplace_back(clusters.sums(weights.data(), column));
    for (std::size_t g = 0; g < clusters.count; ++g) own[g] -= mean * sizes[g];
    list.push_back(own.data());
  }
  std::vector<double> shares = sizes;
  for (double& share : shares) share = 1 / (share + 1 / kVarianceRatio) / total;
  forms::Symmetric between(matrix.size);
  forms::cross_products(list, list, shares.data(), clusters.count, between.entries.data(),
                        matrix.size);
  between.mirror();
  for (std::size_t k = 0; k < matrix.entries.size(); ++k) matrix.entries[k] -= between.entries[k];
}

std::vector<double> own_precisions(const forms::Symmetric& matrix,
                                   const std::vector<std::size_t>& firsts) {
  std::vector<double> precisions;
  for (std::size_t node = 0; node + 1 < firsts.size(); ++node) {
    std::vector<std::size_t> own(firsts[node + 1] - firsts[node]);
    std::iota(own.begin(), own.end(), firsts[node]);
    const forms::Symmetric inverse = forms::Factor(matrix.only(own)).inverse();
    for (std::size_t j = 0; j < own.size(); ++j) precisions.push_back(inverse(j, j));
  }
  return precisions;
}

double normal_constant(const Variable& variable, const forms::Scale* scale) {
  const forms::Tally& tally = *variable.own_tally;
  if (scale == nullptr || tally.total < 1) return 0;
  double sum = tally.total * (kLogNormalConstant - 0.5);
  for (std::size_t k = 0; k < tally.size(); ++k) {
    sum += tally.counts[k] * scale->log_slope(tally.values[k]);
  }
  return likelihood_share(tally.total) * (sum - price_of_scale(*scale, tally.total));
}

}  // namespace

// The last term is no part of the marginal likelihood. It makes the residual variance unbiased,
// which matters only where the columns are nearly as many as the observations.
LinePrices::LinePrices(double observations, std::size_t most_columns) {
  const double n = observations;
  for (double p = 1; p <= kMostColumnsPerObservation * (n - 1); ++p) {
    if (prices_.size() > most_columns) break;
    prices_.push_back(p * std::log(n) - log_rising(n / 2, p / 2) + log_rising(0.5, p / 2) -
                      ((n - 1) * std::log1p(-p / (n - 1)) + p) / 2);
  }
}

Lines::Lines(const Variables& variables, const forms::Covariates& covariates,
             const Workers& workers) {
  forms::ColumnList columns;
  for (std::size_t place = 0; place < variables.size(); ++place) {
    const auto node = static_cast<Node>(place);
    const forms::Basis& basis = covariates.basis(node);
    for (std::size_t j = 0; j < basis.lines(); ++j) columns.push_back(covariates.column(node, j));
    firsts_.push_back(columns.size());
    constants_.push_back(normal_constant(variables[node], basis.scale()));
  }
  std::map<std::pair<std::vector<int>, bool>, std::size_t> groups;
  for (std::size_t node = 0; node < variables.size(); ++node) {
    const auto [group, is_new] = groups.emplace(
        std::pair(variables.coded.left_out[node], variables[node].varies_in_clusters),
        groups_.size());
    group_of_.push_back(group->second);
    if (!is_new) continue;
    const double n = variables[node].observations();
    const std::vector<double>& weights = *variables[node].weights;
    forms::Symmetric matrix = covariances_in(columns, weights, std::max(n, 1.0), workers);
    if (variables[node].varies_in_clusters) {
      discount_clusters(columns, weights, variables.clusters, matrix);
    }
    std::vector<double> precisions = own_precisions(matrix, firsts_);
    groups_.push_back({std::move(matrix), n, LinePrices(n, columns.size()), std::move(precisions)});
  }
}

bool Lines::read_as_latent(const Variables& variables, double share) {
  Group& group = groups_.at(0);
  correct_correlations(variables, firsts_, group.matrix);
  group.observations *= share;
  group.prices = LinePrices(group.observations, group.matrix.size);
  std::fill(constants_.begin(), constants_.end(), 0);
  return forms::Factor(group.matrix).has_full_rank();
}

double LineSolver::append(std::size_t column) {
  const std::size_t size = columns_.size();
  if (factor_.size() < cholesky_start(size + 1)) factor_.resize(2 * cholesky_start(size + 1));
  const forms::Symmetric& matrix = lines_.covariances(node_);
  const double* const row = &matrix.entries[column * matrix.size];
  const double pivot = cholesky_row(factor_.data(), size, row[column],
                                    [&](std::size_t j) { return row[columns_[j]]; });
  cholesky_pivot(factor_.data(), size, pivot > kLeastVariance ? pivot : 0);
  columns_.push_back(column);
  return std::max(pivot, kLeastVariance);
}

void LineSolver::set(Node node, const std::vector<Node>& parents) {
  if (node != node_) parents_.clear();
  node_ = node;
  std::size_t shared = 0;
  std::size_t width = 0;
  while (shared < std::min(parents_.size(), parents.size()) &&
         parents_[shared] == parents[shared]) {
    width += lines_.width(parents[shared++]);
  }
  parents_ = parents;
  columns_.resize(width);
  for (; shared < parents.size(); ++shared) {
    const Node parent = parents[shared];
    for (std::size_t j = 0; j < lines_.width(parent); ++j) append(lines_.first(parent) + j);
  }
}

double LineSolver::plain_score() {
  const std::size_t width = columns_.size();
  const LinePrices& prices = lines_.prices(node_);
  double score = lines_.constant(node_);
  for (std::size_t j = 0; j < lines_.width(node_); ++j) {
    const double variance = append(lines_.first(node_) + j);
    score -= (lines_.observations(node_) - 1) / 2 * std::log(variance) + prices(width + j);
  }
  columns_.resize(width);
  return score;
}

// A line's precision given all the others is the squared length of its column in the factor's
// inverse.
double LineSolver::redundancy() {
  const std::size_t size = columns_.size();
  inverse_.resize(size);
  double sum = 0;
  std::size_t j = 0;
  for (const Node parent : parents_) {
    const std::size_t width = lines_.width(parent);
    const double by_chance = static_cast<double>(size - width) / lines_.observations(node_);
    for (const std::size_t end = j + width; j < end; ++j) {
      double precision = 0;
      for (std::size_t i = j; i < size; ++i) {
        const double* const row = &factor_[cholesky_start(i)];
        double rest = i == j ? 1 : 0;
        for (std::size_t k = j; k < i; ++k) rest -= row[k] * inverse_[k];
        inverse_[i] = rest * row[i];
        precision += inverse_[i] * inverse_[i];
      }
      const double left = precision > 0 ? lines_.precisions(node_)[columns_[j]] / precision : 1;
      sum += std::max(1 - left / (1 - by_chance), 0.0) / static_cast<double>(width);
    }
  }
  return sum;
}

double LineSolver::explained(double* u) const {
  double sum = 0;
  const double* row = factor_.data();
  for (std::size_t i = 0; i < columns_.size(); row += ++i) {
    for (std::size_t j = 0; j < i; ++j) u[i] -= row[j] * u[j];
    u[i] *= row[i];
    sum += u[i] * u[i];
  }
  return sum;
}

}  // namespace exactmarkov::automatic
