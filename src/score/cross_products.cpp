#include "score/cross_products.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "support/cholesky.h"

namespace exactmarkov::score {
namespace {

constexpr Eigen::Index kBlockRows = 256;
constexpr Eigen::Index kPanelColumns = 128;

// A pivot that keeps this share of its column's sum of squares has about ten correct digits.
constexpr double kLeastShare = 1e-5;

}  // namespace

CrossProducts::CrossProducts(const Data& data, double ridge, Factors factors,
                             const Workers& workers)
    : data_(data), observations_(observations_by_node(data)) {
  for (const Column& column : data.columns) {
    if (column.levels == 0 || factors == Factors::indicators) {
      append_terms(column, data.rows, terms_);
    }
    first_term_.push_back(terms_.size());
  }
  const auto d = static_cast<Eigen::Index>(terms_.size());
  const auto n = static_cast<Eigen::Index>(data.rows.size());
  all_.resize(terms_.size() * terms_.size());
  Eigen::Map<Eigen::MatrixXd> all(all_.data(), d, d);
  Eigen::MatrixXd block;
  const auto panels = static_cast<std::size_t>((d + kPanelColumns - 1) / kPanelColumns);
  for (Eigen::Index begin = 0; begin < n; begin += kBlockRows) {
    workers.monitor.check();
    block.resize(std::min(kBlockRows, n - begin), d);
    for (Eigen::Index j = 0; j < d; ++j) {
      const Term term = terms_[static_cast<std::size_t>(j)];
      for (Eigen::Index i = 0; i < block.rows(); ++i) {
        const Row& row = data.rows[static_cast<std::size_t>(begin + i)];
        block(i, j) = std::sqrt(row.count) * (term.raw(row) - term.mean);
      }
    }
    parallel_for(panels, workers, [&](std::size_t panel, std::size_t) {
      const Eigen::Index first = static_cast<Eigen::Index>(panel) * kPanelColumns;
      const Eigen::Index width = std::min(kPanelColumns, d - first);
      all.block(first, first, d - first, width).noalias() +=
          block.rightCols(d - first).transpose() * block.middleCols(first, width);
    });
  }
  for (Eigen::Index j = 0; j < d; ++j) {
    all(j, j) += ridge;
    for (Eigen::Index i = 0; i < j; ++i) all(i, j) = all(j, i);
  }
}

double CrossProducts::seconds_per_family() const {
  double left_out = 0;
  for (const std::vector<int>& places : data_.left_out) {
    left_out += static_cast<double>(places.size());
  }
  const auto nodes = static_cast<double>(data_.columns.size());
  const double width = std::max(1.0, static_cast<double>(terms_.size()) / nodes);
  return width * width * (1e-7 + 2e-8 * left_out / nodes);
}

double CrossProducts::on_rows_of(Node node, std::size_t a, std::size_t b) const {
  const std::vector<int>& places = data_.left_out[node];
  if (places.empty()) return on_all_rows(a, b);
  double sum_a = 0;
  double sum_b = 0;
  double products = 0;
  for (const int place : places) {
    const Row& row = data_.rows[static_cast<std::size_t>(place)];
    const double x = row.count * (terms_[a].raw(row) - terms_[a].mean);
    const double y = terms_[b].raw(row) - terms_[b].mean;
    sum_a += x;
    sum_b += row.count * y;
    products += x * y;
  }
  return on_all_rows(a, b) - products - sum_a * sum_b / observations_[node];
}

std::optional<double> RegressionSolver::append(Node added) {
  double log_pivots = 0;
  for (std::size_t term = products_.first_term_[added]; term < products_.first_term_[added + 1U];
       ++term) {
    const std::size_t size = terms_.size();
    if (factor_.size() < cholesky_start(size + 1)) factor_.resize(2 * cholesky_start(size + 1));
    const auto entry = [&](std::size_t j) { return products_.on_rows_of(node_, terms_[j], term); };
    const double pivot =
        cholesky_row(factor_.data(), size, products_.on_rows_of(node_, term, term), entry);
    if (!(pivot > kLeastShare * products_.on_all_rows(term, term))) return std::nullopt;
    cholesky_pivot(factor_.data(), size, pivot);
    log_pivots += std::log(pivot);
    terms_.push_back(term);
  }
  return log_pivots;
}

std::optional<Regression> RegressionSolver::operator()(Node node,
                                                       const std::vector<Node>& parents) {
  std::size_t shared = 0;
  const std::size_t most = node == node_ ? std::min(steps_.size(), parents.size()) : 0;
  while (shared < most && steps_[shared].node == parents[shared]) ++shared;
  node_ = node;
  steps_.resize(shared);
  Step top = shared > 0 ? steps_.back() : Step{0, 0, 0};
  terms_.resize(top.width);
  for (std::size_t i = shared; i < parents.size(); ++i) {
    const std::optional<double> added = append(parents[i]);
    if (!added) return std::nullopt;
    top = {parents[i], terms_.size(), top.log_determinant + *added};
    steps_.push_back(top);
  }
  const std::optional<double> own = append(node);
  if (!own) return std::nullopt;
  return Regression{top.width, terms_.size() - top.width, top.log_determinant, *own,
                    products_.data_.columns[node].log_scale};
}

}  // namespace exactmarkov::score
