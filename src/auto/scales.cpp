#include "auto/scales.h"

#include <algorithm>
#include <cmath>

#include "forms/sums.h"

namespace exactmarkov::automatic {
namespace {

// The weight of a column's own normality beside its dependence on the others. It keeps a few
// extreme rows from passing for linearity, and decides where there is little dependence.
constexpr double kWeightOfNormality = 0.125;

constexpr std::size_t kMostPredictors = 8;

// Every node's lines on each of its scales, with variance 1.
class AllScales {
 public:
  AllScales(const Variables& variables, const Workers& workers) : counts_(*variables.counts) {
    const std::size_t rows = variables.rows();
    total_ = variables[0].tally->total;
    for (std::size_t node = 0; node < variables.size(); ++node) {
      workers.monitor.check();
      const Variable& own = variables[node];
      firsts.push_back(columns_.size());
      const auto add = [&](const auto& map) {
        std::vector<double>& column = columns_.emplace_back(rows);
        std::transform(own.values.begin(), own.values.end(), column.begin(), map);
        standardise(column);
      };
      if (own.kind != Kind::categorical) add(forms::Scale(*own.tally));
      if (own.normalising) add(*own.normalising);
      for (std::size_t k = 1; own.kind == Kind::categorical && k < own.tally->size(); ++k) {
        add([&](double value) { return static_cast<double>(value == own.tally->values[k]); });
      }
    }
    for (const std::vector<double>& column : columns_) list_.push_back(column.data());
  }

  // The log-likelihood that a greedy regression on other nodes' columns gains, less its price.
  double dependence(std::size_t node, std::size_t column) const {
    std::vector<double> products = correlations(column);
    std::vector<double> variances(list_.size(), 1);
    variances[firsts[node]] = variances[firsts[node] + 1] = 0;
    std::vector<std::vector<double>> taken;
    const double price = std::log(total_) / 2 + std::log(static_cast<double>(list_.size()));
    double residual = 1;
    double gain = 0;
    while (taken.size() < kMostPredictors) {
      const auto explained = [&](std::size_t j) {
        return variances[j] > 1e-6 ? products[j] * products[j] / variances[j] : 0;
      };
      std::size_t best = 0;
      for (std::size_t j = 0; j < list_.size(); ++j)
        best = explained(j) > explained(best) ? j : best;
      const double less = std::max(residual - explained(best), 1e-13);
      const double step = total_ / 2 * std::log(residual / less) - price;
      if (!(step > 0)) break;
      gain += step;
      residual = less;
      std::vector<double> part = correlations(best);
      const double root = std::sqrt(variances[best]);
      const double own = products[best] / root;
      for (std::size_t j = 0; j < part.size(); ++j) {
        for (const std::vector<double>& earlier : taken) part[j] -= earlier[j] * earlier[best];
        part[j] /= root;
        products[j] -= part[j] * own;
        variances[j] -= part[j] * part[j];
      }
      taken.push_back(std::move(part));
    }
    return gain;
  }

  std::vector<std::size_t> firsts;

 private:
  void standardise(std::vector<double>& column) const {
    const double mean = forms::dot(column.data(), counts_.data(), column.size()) / total_;
    double squares = 0;
    for (std::size_t i = 0; i < column.size(); ++i) {
      column[i] -= mean;
      squares += counts_[i] * column[i] * column[i];
    }
    for (double& x : column) x /= squares > 0 ? std::sqrt(squares / total_) : 1;
  }

  std::vector<double> correlations(std::size_t column) const {
    std::vector<double> result(list_.size());
    forms::cross_products({list_[column]}, list_, counts_.data(), counts_.size(), result.data(), 0);
    for (double& x : result) x /= total_;
    return result;
  }

  const std::vector<double>& counts_;
  double total_;
  std::vector<std::vector<double>> columns_;
  forms::ColumnList list_;
};

double gain_in_normality(const Variable& variable, const forms::Scale& normalising) {
  const forms::Tally& tally = *variable.own_tally;
  const forms::Scale own(tally);
  double gain = 0;
  for (std::size_t k = 0; k < tally.size(); ++k) {
    const double value = tally.values[k];
    gain += tally.counts[k] * (normalising.log_slope(value) - own.log_slope(value));
  }
  return gain;
}

}  // namespace

std::vector<double> choose_scales(const Variables& variables, const Workers& workers) {
  std::vector<double> is_transformed(variables.size());
  const auto is_open = [](const Variable& variable) { return variable.normalising.has_value(); };
  if (std::none_of(variables.all.begin(), variables.all.end(), is_open)) return is_transformed;
  const AllScales scales(variables, workers);
  parallel_for(variables.size(), workers, [&](std::size_t node, std::size_t) {
    workers.monitor.check();
    const std::optional<forms::Scale>& normalising = variables[node].normalising;
    if (!normalising) return;
    const std::size_t own = scales.firsts[node];
    const double gain = scales.dependence(node, own + 1) - scales.dependence(node, own) +
                        kWeightOfNormality * gain_in_normality(variables[node], *normalising);
    is_transformed[node] = gain > 0 ? 1 : 0;
  });
  return is_transformed;
}

}  // namespace exactmarkov::automatic
