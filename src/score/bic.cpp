// Penalised likelihoods of the conditional Gaussian model: BIC, and Kang, Shpitser and Eskin's.
// Categorical nodes must have only categorical parents.
#include <algorithm>
#include <cmath>

#include "score/differences.h"
#include "score/regression.h"
#include "score/tables.h"

namespace exactmarkov::score {
namespace {

// The maximised log-likelihood, less `weight` times log(N) for each parameter.
struct Likelihood {
  double weight;
  // Whether the parameters that a node has without parents are free of charge.
  bool only_added;
  bool unbiased;

  double cost(double observations) const { return weight * std::log(observations); }

  // With q configurations of the categorical parents, and g numeric parents.
  double numeric_parameters(double q, double g) const { return q * (g + 2) - (only_added ? 2 : 0); }

  // Of a regression on m observations.
  double gaussian(double m, double log_m, double g, double log_residual, double log_scale) const {
    const double divisor = unbiased ? m - g - 1 : m;
    const double log_variance =
        log_residual + 2 * log_scale - (unbiased ? std::log(divisor) : log_m);
    return -(m * (kLogTwoPi + log_variance) + divisor) / 2;
  }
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

void score_categorical(const Likelihood& likelihood, const Batch& batch, const Workers& workers) {
  const double n = observations(batch.rows);
  const double cost = likelihood.cost(n);
  score_differences(LikelihoodOfSet{{EntropyTerm(), n}, cost}, batch, workers);
  if (!likelihood.only_added) return;
  for (const Families& node : batch.nodes) {
    const double refund = cost * static_cast<double>(batch.columns[node.node()].levels - 1);
    std::for_each(node.scores(), node.scores() + node.size(), [&](double& x) { x += refund; });
  }
}

// Walks the sets of categorical parents. For each it walks the sets of numeric parents once in
// every configuration, and adds up the log-likelihoods.
struct ConfigurationVisitor {
  const Batch& batch;
  const Likelihood& likelihood;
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
    const double cost = likelihood.cost(observations(batch.rows));
    const double q = configurations(batch.columns, given);
    bool is_first = true;
    for (const Rows& rows : rows_by_configuration()) {
      const double m = observations(rows);
      const double log_m = std::log(m);
      const Triangle triangle(batch.columns, members_of(used), rows, 0, workers.monitor);
      regress(triangle, ranges, false, workers, [&](std::size_t i, NodeSet set, Residuals& fit) {
        const std::size_t node = nodes[i]->node();
        const auto g = static_cast<double>(fit.width());
        double& score = nodes[i]->score(given | set);
        if (is_first) score = -cost * likelihood.numeric_parameters(q, g);
        score += likelihood.gaussian(m, log_m, g, fit.log_determinant(node),
                                     batch.columns[node].log_scale);
      });
      is_first = false;
    }
  }
};

void score_numeric(const Likelihood& likelihood, const Batch& batch, const Workers& workers) {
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
    return ConfigurationVisitor{batch, likelihood, indices, Partition(batch.rows),
                                used == 0 ? workers : alone};
  });
}

// Has no quick way for a numeric node with categorical parents.
class LikelihoodScorer final : public Scorer {
 public:
  LikelihoodScorer(const Likelihood& likelihood, const Data& data, const Scorers& counts,
                   const Scorers& regressions)
      : likelihood_(likelihood),
        data_(data),
        counts_(counts.make()),
        regressions_(regressions.make()),
        observations_(observations_by_node(data)) {}

  std::optional<double> operator()(Node node, const std::vector<Node>& parents) override {
    double q = 1;
    for (const Node parent : parents) {
      q *= static_cast<double>(std::max<std::size_t>(data_.columns[parent].levels, 1));
    }
    const auto levels = static_cast<double>(data_.columns[node].levels);
    if (levels == 0) return q > 1 ? std::nullopt : (*regressions_)(node, parents);
    const std::optional<double> fit = (*counts_)(node, parents);
    if (!fit) return fit;
    const double charged = (levels - 1) * (likelihood_.only_added ? q - 1 : q);
    return *fit - likelihood_.cost(observations_[node]) * charged;
  }

 private:
  Likelihood likelihood_;
  const Data& data_;
  std::unique_ptr<Scorer> counts_;
  std::unique_ptr<Scorer> regressions_;
  std::vector<double> observations_;
};

Scorers likelihood_scorers(const Likelihood& likelihood, const Data& data, const Workers& workers) {
  const auto formula = [=](double n) {
    return [=, log_n = std::log(n), cost = likelihood.cost(n)](const Regression& fit) {
      const auto g = static_cast<double>(fit.width);
      return likelihood.gaussian(n, log_n, g, fit.log_residual, fit.log_scale) -
             cost * likelihood.numeric_parameters(1, g);
    };
  };
  const Scorers regressions = regression_scorers(formula, 0, Factors::left_out, data, workers);
  const Scorers counts = difference_scorers(
      LikelihoodOfSet{{EntropyTerm(), observations(data.rows)}, 0}, data, workers.monitor);
  const auto factors = static_cast<std::size_t>(std::count_if(
      data.columns.begin(), data.columns.end(), [](const Column& x) { return x.levels > 0; }));
  const double seconds = factors == 0 ? regressions.seconds
                                      : counts.seconds * (factors < data.columns.size() ? 20 : 1);
  return {[=, &data] {
            return std::make_unique<LikelihoodScorer>(likelihood, data, counts, regressions);
          },
          seconds};
}

// A table is drawn under a weak Dirichlet prior. That agrees with the normal approximation in large
// samples, and stays between 0 and 1.
constexpr double kTablePriorRows = 1;

class LikelihoodScore final : public Score {
 public:
  explicit LikelihoodScore(const Likelihood& likelihood) : likelihood_(likelihood) {}

  void fill(const Batch& batch, const Workers& workers) const override {
    Batch categorical{batch.columns, batch.rows, {}};
    Batch numeric = categorical;
    for (const Families& node : batch.nodes) {
      (batch.columns[node.node()].levels > 0 ? categorical : numeric).nodes.push_back(node);
    }
    if (!categorical.nodes.empty()) score_categorical(likelihood_, categorical, workers);
    if (!numeric.nodes.empty()) score_numeric(likelihood_, numeric, workers);
  }
  Scorers scorers(const Data& data, const Workers& workers) const override {
    return likelihood_scorers(likelihood_, data, workers);
  }
  model::FamilyFitter fitter(const Data& data, const Workers& /*workers*/) const override {
    return [&data, linear = linear_fitter(data, std::nullopt)](Node node, Parents parents) {
      const auto is_factor = [&](Node column) { return data.columns[column].levels > 0; };
      if (!is_factor(node)) {
        const bool has_strata = std::any_of(parents.begin(), parents.end(), is_factor);
        return has_strata ? stratified_posterior(data, node, parents) : linear(node, parents);
      }
      if (!std::all_of(parents.begin(), parents.end(), is_factor)) {
        throw InputError("This score has no edge from a numeric to a categorical column.");
      }
      return table_posterior(data, node, parents, kTablePriorRows);
    };
  }

 private:
  Likelihood likelihood_;
};

}  // namespace

SharedScore bic_score(const Parameters& parameters) {
  const bool unbiased = parameters.text("variance") == "unbiased";
  return std::make_shared<LikelihoodScore>(Likelihood{0.5, false, unbiased});
}

SharedScore kang_score(const Parameters& /*parameters*/) {
  return std::make_shared<LikelihoodScore>(Likelihood{1, true, false});
}

}  // namespace exactmarkov::score
