#include "hidden/regimes.h"

#include <algorithm>

namespace exactmarkov::hidden {
namespace {

constexpr std::size_t kMostRegimes = 64;

// What a scorer of counts may keep for each value of the data.
constexpr double kBytesPerValue = 16;

}  // namespace

Regimes::Regimes(const score::Data& data) {
  std::vector<NodeSet> by_row(data.rows.size());
  for (std::size_t node = 0; node < data.left_out.size(); ++node) {
    for (const int place : data.left_out[node]) {
      by_row[static_cast<std::size_t>(place)] |= singleton(node);
    }
  }
  for (const NodeSet own : by_row) {
    const auto regime = std::find(targets.begin(), targets.end(), own) - targets.begin();
    if (regime == targets.end() - targets.begin()) targets.push_back(own);
    if (targets.size() > kMostRegimes) {
      throw LimitError("With `hidden = TRUE` the rows may have at most 64 sets of targets.");
    }
    of_row.push_back(static_cast<std::uint8_t>(regime));
  }
}

FamilyScores::FamilyScores(const score::SharedScore& score, const score::Data& data,
                           const Regimes& regimes, double bytes, Monitor& monitor)
    : score_(score),
      data_(data),
      regimes_(regimes),
      monitor_(monitor),
      most_subsets_(
          static_cast<std::size_t>(bytes / 2 / kBytesPerValue /
                                   static_cast<double>(data.rows.size() * data.columns.size()))),
      memo_(bytes / 2) {}

double FamilyScores::operator()(std::size_t node, NodeSet parents, RegimeSet regimes) {
  return memo_(digest(digest(digest(node), parents), regimes), [&] {
    monitor_.check();
    members_.clear();
    for (const std::size_t parent : Members(parents)) members_.push_back(static_cast<Node>(parent));
    return scorer(regimes)(static_cast<Node>(node), members_);
  });
}

const score::FamilyScore& FamilyScores::scorer(RegimeSet regimes) {
  const auto known = subsets_.find(regimes);
  if (known != subsets_.end()) return known->second.score;
  if (subsets_.size() > most_subsets_) subsets_.clear();
  Subset& subset = subsets_[regimes];
  subset.data.columns = data_.columns;
  subset.data.left_out.resize(data_.columns.size());
  for (std::size_t row = 0; row < data_.rows.size(); ++row) {
    if (contains(regimes, regimes_.of_row[row])) subset.data.rows.push_back(data_.rows[row]);
  }
  subset.score = score::on_demand(score_, subset.data, {1, monitor_}).make();
  return subset.score;
}

}  // namespace exactmarkov::hidden
