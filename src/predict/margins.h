// The copula's link between a column and the latent normal variable that the networks describe.
//
// An observed value is given by its position among the column's sorted values, from 0 to their
// number. Each completion has its own latent values at those positions, so the doubt about the
// thresholds is kept.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "predict/question.h"

namespace exactmarkov::predict {

class Margins {
 public:
  // `columns` holds the observed values, with NaN where they are missing. It is empty if the
  // networks describe the columns themselves, and then every conversion leaves values as they are.
  Margins(const Mixture& mixture, const std::vector<std::vector<double>>& columns)
      : latent_(mixture.completions()) {
    for (const std::vector<double>& column : columns) {
      const auto node = static_cast<Node>(observed_.size());
      score::Rows seen;
      for (std::uint32_t i = 0; i < column.size(); ++i) {
        if (!std::isnan(column[i])) seen.push_back({i, 1});
      }
      observed_.push_back(sorted(seen, [&](const score::Row& row) { return column[row.index]; }));
      for (std::size_t k = 0; k < latent_.size(); ++k) {
        latent_[k].push_back(
            sorted(seen, [&](const score::Row& row) { return mixture.value(k, node, row); }));
      }
    }
  }

  bool is_latent() const { return !observed_.empty(); }

  double to_latent(std::size_t completion, Node node, double position) const {
    if (!is_latent()) return position;
    const std::vector<double>& z = latent_[completion][node];
    const auto size = static_cast<double>(z.size());
    if (position <= 0 || position >= size) return position <= 0 ? -HUGE_VAL : HUGE_VAL;
    const double place = std::clamp(position - 0.5, 0.0, size - 1);
    const double below = z[static_cast<std::size_t>(place)];
    const double above = z[static_cast<std::size_t>(std::ceil(place))];
    return below + (place - std::floor(place)) * (above - below);
  }

  Evidence to_latent(std::size_t completion, Evidence evidence) const {
    for (std::size_t node = 0; node < observed_.size(); ++node) {
      for (auto* ends : {&evidence.low[node], &evidence.high[node]}) {
        for (double& end : *ends) end = to_latent(completion, static_cast<Node>(node), end);
      }
    }
    return evidence;
  }

  // The observed value whose latent value is nearest.
  double to_observed(std::size_t completion, Node node, double value) const {
    if (!is_latent()) return value;
    const std::vector<double>& z = latent_[completion][node];
    auto above = std::lower_bound(z.begin(), z.end() - 1, value);
    if (above != z.begin() && value - above[-1] < *above - value) --above;
    return observed_[node][static_cast<std::size_t>(above - z.begin())];
  }

 private:
  template <class Value>
  static std::vector<double> sorted(const score::Rows& rows, const Value& value) {
    std::vector<double> values(rows.size());
    std::transform(rows.begin(), rows.end(), values.begin(), value);
    std::sort(values.begin(), values.end());
    return values;
  }

  std::vector<std::vector<double>> observed_;
  std::vector<std::vector<std::vector<double>>> latent_;  // by completion, and then node
};

}  // namespace exactmarkov::predict
