// Scores that come from regressing a node on its parents.
//
// Such a score is a `Formula`: formula(observations) is a function from a Regression to the score.
#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "score/cross_products.h"
#include "score/linear_models.h"
#include "score/residuals.h"
#include "score/scores.h"
#include "score/walk.h"

namespace exactmarkov::score {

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

template <class Formula>
void score_regressions(const Formula& formula, double ridge, const Batch& batch,
                       const Workers& workers) {
  std::vector<SetRange> ranges;
  NodeSet children = 0;
  for (const Families& node : batch.nodes) {
    ranges.push_back(node.range());
    children |= singleton(node.node());
  }
  const Triangle triangle(batch.columns, members_of(children | nodes_in(ranges)), batch.rows, ridge,
                          workers.monitor);
  const auto of_regression = formula(observations(batch.rows));
  regress(triangle, ranges, true, workers, [&](std::size_t i, NodeSet set, Residuals& fit) {
    const std::size_t node = batch.nodes[i].node();
    batch.nodes[i].score(set) =
        of_regression(Regression{fit.width(), triangle.width(node), fit.log_determinant(),
                                 fit.log_determinant(node), batch.columns[node].log_scale});
  });
}

template <class Formula>
class RegressionScorer final : public Scorer {
 public:
  RegressionScorer(Formula formula, std::shared_ptr<const CrossProducts> products)
      : formula_(std::move(formula)), products_(std::move(products)), solver_(*products_) {}

  std::optional<double> operator()(Node node, const std::vector<Node>& parents) override {
    const std::optional<Regression> fit = solver_(node, parents);
    if (!fit) return std::nullopt;
    const double n = products_->observations(node);
    auto known = by_observations_.find(n);
    if (known == by_observations_.end()) known = by_observations_.emplace(n, formula_(n)).first;
    return known->second(*fit);
  }

 private:
  Formula formula_;
  std::map<double, std::invoke_result_t<Formula, double>> by_observations_;
  std::shared_ptr<const CrossProducts> products_;
  RegressionSolver solver_;
};

template <class Formula>
Scorers regression_scorers(const Formula& formula, double ridge, Factors factors, const Data& data,
                           const Workers& workers) {
  const auto products = std::make_shared<const CrossProducts>(data, ridge, factors, workers);
  return {[=] { return std::make_unique<RegressionScorer<Formula>>(formula, products); },
          products->seconds_per_family()};
}

// The score that regresses on factors as indicators.
template <class Formula>
class RegressionScore final : public Score {
 public:
  RegressionScore(Formula formula, const RegressionPrior& prior)
      : formula_(std::move(formula)), prior_(prior), ridge_(prior ? prior->ridge : 0) {}

  void fill(const Batch& batch, const Workers& workers) const override {
    score_regressions(formula_, ridge_, batch, workers);
  }
  Scorers scorers(const Data& data, const Workers& workers) const override {
    return regression_scorers(formula_, ridge_, Factors::indicators, data, workers);
  }
  model::FamilyFitter fitter(const Data& data, const Workers& /*workers*/) const override {
    return linear_fitter(data, prior_);
  }

 private:
  Formula formula_;
  RegressionPrior prior_;
  double ridge_;
};

}  // namespace exactmarkov::score
