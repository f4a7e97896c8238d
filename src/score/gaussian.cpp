// Scores that come from regressing a node on its parents.
#include <algorithm>
#include <cmath>
#include <limits>

#include "score/gamma.h"
#include "score/partition.h"
#include "score/residuals.h"
#include "score/scores.h"
#include "score/walk.h"

namespace exactmarkov::score {
namespace {

constexpr double kLogPi = 1.1447298858494002;
constexpr double kLogTwoPi = 1.8378770664093455;
constexpr double kTooFewRows = -std::numeric_limits<double>::infinity();

template <class Record>
struct RegressionVisitor {
  const Record& record_family;
  Residuals residuals;
  Ticker ticker;
  bool reports_progress;

  void add(std::size_t node, bool /*is_leaf*/) { residuals.add(node); }
  void remove() { residuals.remove(); }
  void record(NodeSet set, const Indices& holders) {
    for (const std::size_t range : holders) record_family(range, set, residuals);
    if (reports_progress) ticker.tick(holders.size());
  }
};

// Calls record(range, set, residuals) for every set of every range.
template <class Record>
void regress(const Triangle& triangle, const std::vector<SetRange>& ranges, bool reports_progress,
             const Workers& workers, const Record& record) {
  walk_sets(ranges, members_of(nodes_in(ranges)), workers, [&] {
    return RegressionVisitor<Record>{record, Residuals(triangle), Ticker(workers.monitor),
                                     reports_progress};
  });
}

// Gives each family the score of_family(triangle, node, residuals).
template <class OfFamily>
void score_families(const Batch& batch, double ridge, const Workers& workers,
                    const OfFamily& of_family) {
  std::vector<SetRange> ranges;
  NodeSet children = 0;
  for (const Families& node : batch.nodes) {
    ranges.push_back(node.range());
    children |= singleton(node.node());
  }
  const Triangle triangle(batch.columns, children | nodes_in(ranges), batch.rows, ridge,
                          workers.monitor);
  regress(triangle, ranges, true, workers, [&](std::size_t i, NodeSet set, Residuals& residuals) {
    batch.nodes[i].score(set) = of_family(triangle, batch.nodes[i].node(), residuals);
  });
}

// Walks the sets of categorical parents. For each it walks the sets of numeric parents once in
// every configuration, and adds up the log-likelihoods.
struct ConfigurationVisitor {
  const Batch& batch;
  const Penalty& penalty;
  bool unbiased;
  const std::vector<LevelIndex>& indices;
  Partition partition;
  Workers workers;

  void add(std::size_t node, bool /*is_leaf*/) { partition.split(indices[node]); }
  void remove() { partition.undo_split(); }

  void record(NodeSet given, const Indices& holders) const {
    const NodeSet numeric = ~categorical_nodes(batch.columns);
    const Cells cells = partition.cells();
    const std::size_t fewest = *std::min_element(cells.counts, cells.counts + cells.size);
    std::vector<SetRange> ranges;
    std::vector<const Families*> nodes;
    std::size_t families = 0;
    for (const std::size_t i : holders) {
      const SetRange& whole = batch.nodes[i].range();
      SetRange range{whole.required & numeric, whole.optional & numeric,
                     whole.max_optional - size_of(given & whole.optional)};
      families += count_sets(range);
      const std::size_t rows_needed = size_of(range.required) + 2;
      if (fewest < rows_needed) continue;
      range.max_optional = std::min(range.max_optional, fewest - rows_needed);
      ranges.push_back(range);
      nodes.push_back(&batch.nodes[i]);
    }
    if (!nodes.empty()) add_likelihoods(given, nodes, ranges);
    workers.monitor.advance(families);
  }

  std::vector<Rows> rows_by_configuration() const {
    std::vector<Rows> groups(partition.cells().size);
    for (std::size_t at = 0; at < batch.rows.size(); ++at) {
      groups[partition.group_of(at)].push_back(batch.rows[at]);
    }
    return groups;
  }

  void add_likelihoods(NodeSet given, const std::vector<const Families*>& nodes,
                       const std::vector<SetRange>& ranges) const {
    NodeSet used = nodes_in(ranges);
    for (const Families* node : nodes) used |= singleton(node->node());
    const double cost = penalty.weight * std::log(observations(batch.rows));
    const double q = configurations(batch.columns, given);
    bool is_first = true;
    for (const Rows& rows : rows_by_configuration()) {
      const double m = observations(rows);
      const double log_m = std::log(m);
      const Triangle triangle(batch.columns, used, rows, 0, workers.monitor);
      regress(triangle, ranges, false, workers, [&](std::size_t i, NodeSet set, Residuals& fit) {
        const std::size_t node = nodes[i]->node();
        const auto g = static_cast<double>(fit.width());
        const double divisor = unbiased ? m - g - 1 : m;
        const double log_variance = fit.log_determinant(node) + 2 * batch.columns[node].log_scale -
                                    (unbiased ? std::log(divisor) : log_m);
        double& score = nodes[i]->score(given | set);
        if (is_first) score = -cost * (q * (g + 2) - (penalty.only_added ? 2 : 0));
        score -= (m * (kLogTwoPi + log_variance) + divisor) / 2;
      });
      is_first = false;
    }
  }
};

}  // namespace

void score_regression(const Penalty& penalty, bool unbiased, const Batch& batch,
                      const Workers& workers) {
  const NodeSet categorical = categorical_nodes(batch.columns);
  std::vector<SetRange> ranges;
  for (const Families& node : batch.nodes) {
    const SetRange& all = node.range();
    ranges.push_back({all.required & categorical, all.optional & categorical, all.max_optional});
    std::fill_n(node.scores(), node.size(), kTooFewRows);
  }
  const NodeSet used = nodes_in(ranges);
  const std::vector<LevelIndex> indices =
      index_levels(batch.columns, used, batch.rows, workers.monitor);
  // The threads go to the sets of numeric parents only when there are no others to share out.
  const Workers alone{1, workers.monitor};
  walk_sets(ranges, members_of(used), used == 0 ? alone : workers, [&] {
    return ConfigurationVisitor{
        batch, penalty, unbiased, indices, Partition(batch.rows), used == 0 ? workers : alone};
  });
}

// Kuipers, Moffa and Heckerman (2014), with the prior mean at the sample mean.
void score_bge(double alpha_mu, double alpha_w, const Batch& batch, const Workers& workers) {
  const double n = observations(batch.rows);
  const double excess = alpha_w - static_cast<double>(batch.columns.size());
  const double t = alpha_mu * (excess - 1) / (alpha_mu + 1);
  std::vector<double> constants;
  for (std::size_t parents = 0; parents < batch.columns.size(); ++parents) {
    const auto p = static_cast<double>(parents);
    const double a = excess + p + 1;
    constants.push_back(-n / 2 * kLogPi + std::log(alpha_mu / (alpha_mu + n)) / 2 +
                        log_rising(a / 2, n / 2) + (a + p) / 2 * std::log(t));
  }
  score_families(batch, t, workers, [&](const Triangle&, std::size_t node, Residuals& fit) {
    const double a = excess + static_cast<double>(fit.width()) + 1;
    return constants[fit.width()] - fit.log_determinant() / 2 -
           (a + n) / 2 * fit.log_determinant(node);
  });
}

// Andrews, Ramsey and Cooper (2019).
void score_mixed(const Batch& batch, const Workers& workers) {
  const double n = observations(batch.rows);
  const double log_n = std::log(n);
  score_families(batch, 0, workers, [&](const Triangle& all, std::size_t node, Residuals& fit) {
    const auto k = static_cast<double>(all.width(node));
    const auto d = static_cast<double>(fit.width());
    if (n <= d + k) return kTooFewRows;
    const double log_variance =
        fit.log_determinant(node) + 2 * batch.columns[node].log_scale - k * log_n;
    return -n / 2 * (log_variance + k * (kLogTwoPi + 1)) -
           log_n / 2 * (k * d + k + k * (k + 1) / 2);
  });
}

}  // namespace exactmarkov::score
