#include "auto/weights.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::automatic {
namespace {

// The weights that are tried run from 1 to this power of 2.
constexpr int kLargestPower = 7;

// The log prior of a weight falls by this much for each squared doubling away from first_iss().
constexpr double kPriceOfDoubling = 0.5;

// Two weights give much the same scores unless one is this many times the other.
constexpr double kDistinctRatio = 8;

std::vector<double> level_counts(const Variables& variables) {
  std::vector<double> counts;
  for (const Variable& variable : variables.all) {
    if (variable.is_discrete()) counts.push_back(static_cast<double>(variable.cuts.size() + 1));
  }
  std::sort(counts.begin(), counts.end());
  return counts;
}

}  // namespace

double first_iss(const Variables& variables) {
  const std::vector<double> counts = level_counts(variables);
  const double typical = counts.empty() ? 2 : counts[counts.size() / 2];
  return std::exp2(std::min<double>(std::round(std::log2(typical * typical / 2)), kLargestPower));
}

double best_iss(const Variables& variables, const search::Found& found, const Workers& workers) {
  std::vector<std::vector<Node>> parents(variables.size());
  std::vector<bool> is_joined(variables.size());
  for (std::size_t node = 0; node < variables.size(); ++node) {
    for (const Node parent : found.parents(found.orders[0], node)) {
      if (!variables[node].is_discrete() || !variables[parent].is_discrete()) continue;
      parents[node].push_back(parent);
      is_joined[node] = is_joined[parent] = true;
    }
  }
  std::vector<double> totals(kLargestPower + 1);
  parallel_for(totals.size(), workers, [&](std::size_t power, std::size_t) {
    const double iss = std::exp2(static_cast<double>(power));
    const score::FamilyScore score = table_scores(variables, iss, {1, workers.monitor}).make();
    totals[power] = -kPriceOfDoubling * std::pow(std::log2(iss / first_iss(variables)), 2);
    for (std::size_t node = 0; node < variables.size(); ++node) {
      if (is_joined[node]) totals[power] += score(static_cast<Node>(node), parents[node]);
    }
  });
  const auto best = std::max_element(totals.begin(), totals.end()) - totals.begin();
  return std::exp2(static_cast<double>(best));
}

double larger_iss(const Variables& variables, double iss) {
  const std::vector<double> counts = level_counts(variables);
  const double cells = counts.size() < 2 ? 0 : counts.back() * counts[counts.size() - 2];
  return cells >= kDistinctRatio * iss ? cells : 0;
}

}  // namespace exactmarkov::automatic
