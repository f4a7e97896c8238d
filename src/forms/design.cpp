#include "forms/design.h"

#include <algorithm>
#include <functional>

namespace exactmarkov::forms {
namespace {

// The places in Design::lists_.
enum ListPlace : std::size_t { kSlopeList, kSpreadList, kOnesList, kEmptyList };

}  // namespace

void Covariates::fill(Node node, const double* values) {
  std::vector<double>& columns = columns_.at(node);
  if (!columns.empty()) basis(node).expand(values, rows(), columns.size() / rows(), columns.data());
}

std::vector<double> Covariates::bounded_line(Node node, std::size_t j) const {
  constexpr double kBound = 3;
  std::vector<double> bounded(column(node, j), column(node, j) + rows());
  for (double& x : bounded) x = std::clamp(x, -kBound, kBound);
  return bounded;
}

Term Covariates::product(Node a, Node b) const {
  return {Shape::product, std::min(a, b), std::max(a, b), basis(a).lines() * basis(b).lines()};
}

Covariates covariates_of(const Form& form, const std::vector<Basis>& bases,
                         const std::vector<const double*>& nodes, std::size_t rows) {
  std::map<Node, std::size_t> counts;
  for (const Term& term : form) {
    if (term.shape == Shape::line || term.shape == Shape::curve) counts[term.first] += term.width;
  }
  Covariates covariates(bases, rows);
  for (const auto& [node, count] : counts) {
    covariates.reserve(node, count);
    covariates.fill(node, nodes[node]);
  }
  return covariates;
}

Design::Design(const Covariates& covariates, const Layout& layout, const Form& form)
    : layout_(layout),
      rows_(covariates.rows()),
      lists_{{covariates.ones()}, {covariates.ones()}, {covariates.ones()}, {}} {
  for (const Term& term : form) {
    if (term.is_in_slopes()) append(covariates, term, lists_[kSlopeList]);
    if (term.shape == Shape::spread_by_parent) append(covariates, term, lists_[kSpreadList]);
  }
  for (std::size_t k = 0; k < layout.size(); ++k) {
    first_slots_.push_back(slots_.size());
    const bool is_regression = k < layout.regressions();
    if (is_regression || !layout.has_spread) slots_.push_back({k, Slot::kAlways, 0});
    for (std::size_t place = 0; place < form.size(); ++place) {
      const Term& term = form[place];
      const bool is_whole =
          k < layout.slopes ? term.is_in_slopes() : term.shape == Shape::spread_by_parent;
      for (std::size_t j = 0; is_regression && is_whole && j < term.width; ++j) {
        slots_.push_back({k, place, j});
      }
      const std::size_t first = term.shape == Shape::noise ? kNoise : kSpreadByMean;
      if (term.shape >= Shape::spread_by_mean && k >= first && k < first + term.width) {
        slots_.push_back({k, place, k - first});
      }
    }
    if (is_regression) {
      list_of_.push_back(k < layout.slopes ? kSlopeList : kSpreadList);
    } else {
      list_of_.push_back(slots_.size() > first_slots_[k] ? kOnesList : kEmptyList);
    }
  }
}

void Design::append(const Covariates& covariates, const Term& term, ColumnList& list) {
  const std::size_t lines = covariates.basis(term.first).lines();
  for (std::size_t j = 0; j < term.width; ++j) {
    if (term.shape == Shape::spread_by_parent) {
      std::vector<double>& bounded = products_.emplace_back(covariates.bounded_line(term.first, j));
      list.push_back(bounded.data());
      continue;
    }
    if (term.shape != Shape::product) {
      list.push_back(covariates.column(term.first, term.shape == Shape::curve ? lines + j : j));
      continue;
    }
    const double* const first = covariates.column(term.first, j % lines);
    std::vector<double>& product = products_.emplace_back(rows_);
    std::transform(first, first + rows_, covariates.column(term.second, j / lines), product.begin(),
                   std::multiplies<>());
    list.push_back(product.data());
  }
}

void Design::predict(const std::vector<double>& coefficients, Predictors& result) const {
  result.regressions.resize(layout_.regressions());
  result.constants.clear();
  for (std::size_t k = 0; k < layout_.size(); ++k) {
    if (k < layout_.regressions()) {
      result.regressions[k].resize(rows_);
      combine(columns(k), &coefficients[first_slots_[k]], rows_, result.regressions[k].data());
    } else {
      result.constants.push_back(columns(k).empty() ? 0 : coefficients[first_slots_[k]]);
    }
  }
}

}  // namespace exactmarkov::forms
