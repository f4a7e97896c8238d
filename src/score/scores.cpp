#include "score/scores.h"

#include <algorithm>
#include <map>

namespace exactmarkov::score {
namespace {

Rows without(const Rows& rows, const std::vector<int>& places) {
  Rows kept;
  kept.reserve(rows.size() - places.size());
  auto from = rows.begin();
  for (const int place : places) {
    kept.insert(kept.end(), from, rows.begin() + place);
    from = rows.begin() + place + 1;
  }
  kept.insert(kept.end(), from, rows.end());
  return kept;
}

}  // namespace

void score_bic(const Penalty& penalty, bool unbiased, const Batch& batch, const Workers& workers) {
  Batch categorical{batch.columns, batch.rows, {}};
  Batch numeric = categorical;
  for (const Families& node : batch.nodes) {
    (batch.columns[node.node()].levels > 0 ? categorical : numeric).nodes.push_back(node);
  }
  if (!categorical.nodes.empty()) score_multinomial(penalty, categorical, workers);
  if (!numeric.nodes.empty()) score_regression(penalty, unbiased, numeric, workers);
}

void score_nodes(const Score& score, const Columns& columns, const Rows& rows,
                 const std::vector<std::vector<int>>& left_out, const std::vector<Families>& nodes,
                 const Workers& workers) {
  std::map<std::vector<int>, std::vector<Families>> batches;
  std::size_t families = 0;
  for (const Families& node : nodes) {
    batches[left_out[node.node()]].push_back(node);
    families += node.size();
  }
  workers.monitor.begin("Scoring parent sets", families);
  for (const auto& [places, members] : batches) {
    const Rows kept = without(rows, places);
    if (kept.empty()) {
      for (const Families& node : members) std::fill_n(node.scores(), node.size(), 0.0);
    } else {
      score({columns, kept, members}, workers);
    }
  }
}

}  // namespace exactmarkov::score
