#include "score/on_demand.h"

#include <algorithm>
#include <memory>

namespace exactmarkov::score {
namespace {

// Scores a family as a batch of one, on its own columns.
double score_alone(const Score& score, const Data& data, Node node,
                   const std::vector<Node>& parents) {
  if (parents.size() > 62) {
    throw LimitError("A family of more than 62 parents cannot be scored. Lower `max_parents`.");
  }
  Columns columns;
  for (const Node parent : parents) columns.push_back(data.columns[parent]);
  columns.push_back(data.columns[node]);
  const Rows rows = rows_of(data, node);
  double result = 0;
  const Families family(parents.size(), {first_nodes(parents.size()), 0, 0}, &result);
  Monitor unwatched;
  score.fill({columns, rows, {family}}, {1, unwatched});
  return result;
}

}  // namespace

OnDemand on_demand(const SharedScore& score, const Data& data, const Workers& workers) {
  const Scorers scorers = score->scorers(data, workers);
  const auto make = [score, scorers, &data]() -> FamilyScore {
    const std::shared_ptr<Scorer> quick = scorers.make();
    return [score, quick, &data](Node node, const std::vector<Node>& parents) {
      if (data.left_out[node].size() == data.rows.size()) return 0.0;
      const std::optional<double> value = (*quick)(node, parents);
      return value ? *value : score_alone(*score, data, node, parents);
    };
  };
  return {make, scorers.seconds};
}

std::vector<ScoredSets> score_choices(const OnDemand& scores, const Choices& choices,
                                      const Workers& workers) {
  std::vector<ScoredSets> nodes(choices.room.size());
  workers.monitor.begin("Scoring parent sets", nodes.size());
  parallel_for(nodes.size(), workers, [&](std::size_t node, std::size_t) {
    const FamilyScore score = scores.make();
    const std::vector<Node>& optional = choices.optional[node];
    std::vector<Node> parents = choices.required[node];
    std::vector<Node> sorted;
    for (std::size_t size = 0; size <= std::min(choices.room[node], optional.size()); ++size) {
      each_set(parents, optional.data(), optional.size(), size, [&](const std::vector<Node>& set) {
        workers.monitor.check();
        nodes[node].scores.push_back(score(static_cast<Node>(node), set));
        sorted = set;
        std::sort(sorted.begin(), sorted.end());
        nodes[node].sets.push_back(sorted);
      });
    }
    workers.monitor.advance();
  });
  return nodes;
}

}  // namespace exactmarkov::score
