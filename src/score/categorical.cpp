// Scores of the form f(family) - f(parents), where f sums a term over the cells of a set's table.
#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "score/gamma.h"
#include "score/partition.h"
#include "score/scores.h"
#include "score/walk.h"

namespace exactmarkov::score {
namespace {

// The sum of term(count) over cells, with the terms of small counts looked up. term(0) is 0.
template <class Term>
class CellSum {
 public:
  CellSum(Term term, double observations)
      : term_(term), table_(static_cast<std::size_t>(std::min(observations + 1, 1024.0))) {
    for (std::size_t count = 1; count < table_.size(); ++count) {
      table_[count] = term_(static_cast<double>(count));
    }
  }

  // Blocks are added with Kahan's compensation: a table can have a million equal terms.
  double operator()(Cells cells) const {
    double sum = 0;
    double lost = 0;
    for (std::size_t begin = 0; begin < cells.size; begin += 64) {
      const std::size_t end = std::min(begin + 64, cells.size);
      double block = lost;
      for (std::size_t cell = begin; cell < end; ++cell) {
        const Count count = cells.counts[cell];
        block += count < table_.size() ? table_[count] : term_(count);
      }
      const double before = std::exchange(sum, sum + block);
      lost = block - (sum - before);
    }
    return sum;
  }

 private:
  Term term_;
  std::vector<double> table_;
};

struct DirichletTerm {
  double prior;
  double operator()(double count) const {
    return std::log(prior) + log_rising(prior + 1, count - 1);
  }
};

class BdeuOfSet {
 public:
  BdeuOfSet(double iss, double observations) : iss_(iss), observations_(observations) {}

  double operator()(Cells cells, double possible_cells) {
    if (sums_.size() > 1024) sums_.clear();
    const DirichletTerm term{iss_ / possible_cells};
    return sums_.try_emplace(possible_cells, term, observations_).first->second(cells);
  }

 private:
  double iss_;
  double observations_;
  std::unordered_map<double, CellSum<DirichletTerm>> sums_;
};

struct EntropyTerm {
  double operator()(double count) const { return count * std::log(count); }
};

struct LikelihoodOfSet {
  CellSum<EntropyTerm> sum;
  double cost;
  double operator()(Cells cells, double possible_cells) const {
    return sum(cells) - cost * possible_cells;
  }
};

// Range 2 i holds the families of node i of the batch, and range 2 i + 1 its parent sets.
template <class OfSet>
struct CountingVisitor {
  const Batch& batch;
  const std::vector<LevelIndex>& indices;
  std::vector<std::vector<double>>& of_parents;
  Partition partition;
  OfSet of_set;
  Ticker ticker;
  const LevelIndex* leaf = nullptr;

  void add(std::size_t node, bool is_leaf) {
    if (is_leaf) {
      leaf = &indices[node];
    } else {
      partition.split(indices[node]);
    }
  }

  void remove() {
    if (std::exchange(leaf, nullptr) == nullptr) partition.undo_split();
  }

  void record(NodeSet set, const Indices& holders) {
    const Cells cells = leaf != nullptr ? partition.preview(*leaf) : partition.cells();
    const double value = of_set(cells, configurations(batch.columns, set));
    for (const std::size_t range : holders) {
      const Families& node = batch.nodes[range / 2];
      if (range % 2 == 0) {
        node.score(set) = value;
        ticker.tick(1);
      } else {
        of_parents[range / 2][node.index(set)] = value;
      }
    }
  }
};

template <class OfSet>
void score_differences(const OfSet& of_set, const Batch& batch, const Workers& workers) {
  std::vector<SetRange> ranges;
  std::vector<std::vector<double>> of_parents;
  for (const Families& node : batch.nodes) {
    const SetRange& range = node.range();
    ranges.push_back({range.required | singleton(node.node()), range.optional, range.max_optional});
    ranges.push_back(range);
    of_parents.emplace_back(node.size());
  }
  const NodeSet used = nodes_in(ranges);
  const Rows rows = merge_equal_rows(batch.columns, used, batch.rows, workers.monitor);
  const std::vector<LevelIndex> indices = index_levels(batch.columns, used, rows, workers.monitor);
  // Late columns are added most often, so the cheapest go last.
  Indices order = members_of(used);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return indices[a].rows.size() > indices[b].rows.size();
  });
  walk_sets(ranges, order, workers, [&] {
    return CountingVisitor<OfSet>{batch,           indices, of_parents,
                                  Partition(rows), of_set,  Ticker(workers.monitor)};
  });
  for (std::size_t i = 0; i < batch.nodes.size(); ++i) {
    workers.monitor.check();
    double* score = batch.nodes[i].scores();
    for (const double value : of_parents[i]) *score++ -= value;
  }
}

}  // namespace

void score_bdeu(double iss, const Batch& batch, const Workers& workers) {
  score_differences(BdeuOfSet(iss, observations(batch.rows)), batch, workers);
}

void score_multinomial(const Penalty& penalty, const Batch& batch, const Workers& workers) {
  const double n = observations(batch.rows);
  const double cost = penalty.weight * std::log(n);
  score_differences(LikelihoodOfSet{{EntropyTerm(), n}, cost}, batch, workers);
  if (!penalty.only_added) return;
  for (const Families& node : batch.nodes) {
    const double refund = cost * static_cast<double>(batch.columns[node.node()].levels - 1);
    std::for_each(node.scores(), node.scores() + node.size(), [&](double& x) { x += refund; });
  }
}

}  // namespace exactmarkov::score
