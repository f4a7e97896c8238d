#include "auto/posterior.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "auto/node_fitter.h"
#include "auto/weights.h"
#include "score/tables.h"
#include "support/variates.h"

namespace exactmarkov::automatic {
namespace {

std::vector<double> atoms_of(const Variable& variable) {
  const bool has_atoms = variable.is_discrete() && variable.factor_levels == 0;
  return has_atoms ? variable.tally->values : std::vector<double>();
}

// A posterior can bend away from its normal approximation, as that of the noise's shape does on few
// rows. A draw is then far less likely than it should be, and may give absurd values. So where one
// of some trial draws falls further than these allow, each such draw is pulled towards the fit.
constexpr int kTrialDraws = 16;
constexpr double kFallFactor = 1.25;
constexpr double kFallSlack = 1.5;
constexpr double kPull = 0.75;
constexpr int kMostPulls = 16;

class RegressionPosterior final : public model::FamilyPosterior {
 public:
  RegressionPosterior(const Context& of, Node own, forms::SharedLikelihood chosen, forms::Fit found)
      : context(of),
        node(own),
        likelihood(std::move(chosen)),
        fit(std::move(found)),
        factor_(regression().information(fit)) {
    Random random(0, node);
    for (int trial = 0; trial < kTrialDraws && !is_bent_; ++trial) {
      is_bent_ = lies_too_low(draw_errors(random));
    }
  }

  std::unique_ptr<model::Conditional> draw(Random& random) const override;

  // What a new cluster adds to each of the slopes' predictors.
  std::vector<double> draw_intercepts(Random& random) const {
    std::vector<double> intercepts(likelihood->layout().slopes);
    if (fit.cluster_variance > 0) {
      for (double& each : intercepts) each = std::sqrt(fit.cluster_variance) * draw_normal(random);
    }
    return intercepts;
  }

  const Context& context;
  Node node;
  forms::SharedLikelihood likelihood;
  forms::Fit fit;

 private:
  // The coefficients less their fit, by the normal approximation, and the `fall` of the log
  // posterior that it foresees there.
  struct Errors {
    std::vector<double> values;
    double fall;
  };

  forms::Regression regression() const {
    const bool has_clusters = context.variables[node].varies_in_clusters;
    return {*likelihood, context.covariates, unwatched_,
            has_clusters ? &context.variables.clusters : nullptr};
  }

  // A normal family's spread is drawn as in least squares, and scales the doubt about its slopes.
  Errors draw_errors(Random& random) const;

  bool is_least_squares() const {
    return likelihood->family() == forms::Family::normal && fit.slots.size() == count_slopes() + 1;
  }

  std::size_t count_slopes() const {
    const auto is_slope = [](const forms::Slot& slot) { return slot.predictor == 0; };
    return static_cast<std::size_t>(std::count_if(fit.slots.begin(), fit.slots.end(), is_slope));
  }

  std::vector<double> coefficients_at(const Errors& errors) const {
    std::vector<double> sums = errors.values;
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += fit.coefficients[j];
    return sums;
  }

  bool lies_too_low(const Errors& errors) const {
    if (is_least_squares()) return false;
    const double fall = fit.log_likelihood - regression().evaluate(fit, coefficients_at(errors));
    return !(fall < kFallFactor * errors.fall + kFallSlack);
  }

  Monitor unwatched_;
  forms::Factor factor_;
  bool is_bent_ = false;
};

class RegressionConditional final : public model::Conditional {
 public:
  RegressionConditional(const RegressionPosterior& posterior, std::vector<double> coefficients,
                        std::vector<double> intercepts)
      : posterior_(posterior),
        likelihood_(*posterior.likelihood),
        variable_(posterior.context.variables[posterior.node]),
        coefficients_(std::move(coefficients)),
        intercepts_(std::move(intercepts)) {}

  void log_density(const model::Frame& frame, double* result) const override {
    const double* const values = frame.columns[posterior_.node];
    each_row(frame, [&](std::size_t i, const double* row) {
      const forms::Tally& seen = *variable_.own_tally;
      const bool is_unseen =
          variable_.factor_levels > 0 && seen.values[seen.place(values[i])] != values[i];
      result[i] = is_unseen ? -HUGE_VAL : likelihood_.log_density(row, values[i]);
    });
  }

  void quantile(const model::Frame& frame, const double* probabilities,
                double* result) const override {
    each_row(frame, [&](std::size_t i, const double* row) {
      result[i] = likelihood_.quantile(row, probabilities[i]);
    });
  }

  void quantile_apart(const model::Frame& frame, const double* probabilities, Random& random,
                      double* result) const override {
    each_row(frame, [&](std::size_t i, double* row) {
      const std::vector<double> own = posterior_.draw_intercepts(random);
      for (std::size_t k = 0; k < own.size(); ++k) row[k] += own[k] - intercepts_[k];
      result[i] = likelihood_.quantile(row, probabilities[i]);
    });
  }

  void cdf(const model::Frame& frame, const double* values, double* result) const override {
    each_row(frame, [&](std::size_t i, const double* row) {
      result[i] = likelihood_.below(row, values[i]);
    });
  }

  void expect(const model::Frame& frame, double* result) const override {
    std::fill_n(result, frame.rows * variable_.factor_levels, 0.0);
    each_row(frame, [&](std::size_t i, const double* row) {
      if (variable_.factor_levels == 0) {
        result[i] = likelihood_.mean(row);
        return;
      }
      const std::vector<double> each = likelihood_.probabilities(row);
      for (std::size_t k = 0; k < each.size(); ++k) {
        const auto level = static_cast<std::size_t>(variable_.own_tally->values[k]);
        result[(level - 1) * frame.rows + i] = each[k];
      }
    });
  }

  std::vector<double> atoms() const override {
    return likelihood_.family() == forms::Family::count ? std::vector<double>()
                                                        : atoms_of(variable_);
  }

  std::optional<model::LinearGaussian> linear_gaussian() const override {
    const forms::Scale* const own = likelihood_.scale();
    if (own == nullptr || !own->is_linear() || likelihood_.has_intervals()) return std::nullopt;
    const forms::Form& form = posterior_.fit.form;
    const double unit = std::exp(-own->log_slope(0));
    model::LinearGaussian line{
        coefficients_[0] + intercepts_[0], {}, unit * std::exp(coefficients_.back())};
    for (std::size_t j = 0; j < form.size(); ++j) {
      const Node parent = form[j].first;
      const forms::Scale* const scale = posterior_.context.bases[parent].scale();
      if (form[j].shape != forms::Shape::line || scale == nullptr || !scale->is_linear() ||
          posterior_.context.variables[parent].factor_levels > 0) {
        return std::nullopt;
      }
      line.intercept += coefficients_[j + 1] * (*scale)(0);
      line.slopes.push_back(unit * coefficients_[j + 1] * std::exp(scale->log_slope(0)));
    }
    line.intercept = own->inverse(line.intercept);
    return line;
  }

 private:
  template <class Visit>
  void each_row(const model::Frame& frame, const Visit& visit) const {
    if (frame.rows == 0) return;
    const forms::Form& form = posterior_.fit.form;
    const forms::Covariates covariates =
        covariates_of(form, posterior_.context.bases, frame.columns, frame.rows);
    forms::Predictors predictors;
    forms::Design(covariates, likelihood_.layout(), form).predict(coefficients_, predictors);
    std::vector<double> row(predictors.regressions.size());
    row.insert(row.end(), predictors.constants.begin(), predictors.constants.end());
    for (std::size_t i = 0; i < frame.rows; ++i) {
      for (std::size_t k = 0; k < predictors.regressions.size(); ++k) {
        row[k] = predictors.regressions[k][i] + (k < intercepts_.size() ? intercepts_[k] : 0);
      }
      visit(i, row.data());
    }
  }

  const RegressionPosterior& posterior_;
  const forms::Likelihood& likelihood_;
  const Variable& variable_;
  std::vector<double> coefficients_;
  std::vector<double> intercepts_;  // of the one new cluster that the rows share
};

RegressionPosterior::Errors RegressionPosterior::draw_errors(Random& random) const {
  std::vector<double> normals(fit.coefficients.size());
  for (double& normal : normals) normal = draw_normal(random);
  const double fall = forms::dot(normals.data(), normals.data(), normals.size()) / 2;
  std::vector<double> errors = factor_.backward(std::move(normals));
  if (likelihood->family() == forms::Family::normal) {
    const std::size_t slopes = count_slopes();
    const double n = context.variables[node].observations();
    const double freedom = std::max(n - static_cast<double>(slopes), 1.0);
    const bool is_plain = is_least_squares();
    const double ratio = std::sqrt(n / (is_plain ? 2 * draw_gamma(freedom / 2, random) : freedom));
    for (std::size_t j = 0; j < slopes; ++j) errors[j] *= ratio;
    errors[slopes] = std::log(ratio) + (is_plain ? 0 : errors[slopes]);
  }
  return {std::move(errors), fall};
}

std::unique_ptr<model::Conditional> RegressionPosterior::draw(Random& random) const {
  Errors errors = draw_errors(random);
  for (int pulls = 0; is_bent_ && pulls < kMostPulls && lies_too_low(errors); ++pulls) {
    for (double& error : errors.values) error *= kPull;
  }
  return std::make_unique<RegressionConditional>(*this, coefficients_at(errors),
                                                 draw_intercepts(random));
}

// A table on the variables' codes, which takes and gives their values.
class CodedTable final : public model::Conditional {
 public:
  CodedTable(const Variables& variables, Node node, const std::vector<Node>& parents,
             std::unique_ptr<model::Conditional> table)
      : variables_(variables), node_(node), parents_(parents), table_(std::move(table)) {}

  void log_density(const model::Frame& frame, double* result) const override {
    table_->log_density(coded(frame, true), result);
  }

  void quantile(const model::Frame& frame, const double* probabilities,
                double* result) const override {
    table_->quantile(coded(frame, false), probabilities, result);
    for (std::size_t i = 0; i < frame.rows && is_number(); ++i) {
      result[i] = value_of(static_cast<std::size_t>(result[i]) - 1);
    }
  }

  void expect(const model::Frame& frame, double* result) const override {
    if (!is_number()) return table_->expect(coded(frame, false), result);
    const std::size_t levels = variables_[node_].cuts.size() + 1;
    std::vector<double> each(levels * frame.rows);
    table_->expect(coded(frame, false), each.data());
    for (std::size_t i = 0; i < frame.rows; ++i) {
      result[i] = 0;
      for (std::size_t k = 0; k < levels; ++k) result[i] += each[k * frame.rows + i] * value_of(k);
    }
  }

  std::vector<double> atoms() const override { return atoms_of(variables_[node_]); }
  bool is_affine() const override { return !is_number() && all_are_factors(); }

 private:
  bool is_number() const { return variables_[node_].factor_levels == 0; }

  bool all_are_factors() const {
    return std::all_of(parents_.begin(), parents_.end(),
                       [&](Node parent) { return variables_[parent].factor_levels > 0; });
  }

  // A continuous node is in a table only if it has one value in its own rows, or none.
  double value_of(std::size_t level) const {
    const Variable& own = variables_[node_];
    if (own.is_discrete()) return own.tally->values[level];
    return (own.own_tally->size() > 0 ? own.own_tally : own.tally)->values[0];
  }

  model::Frame coded(const model::Frame& frame, bool with_node) const {
    model::Frame result{frame.rows, std::vector<const double*>(frame.columns.size())};
    codes_.resize((parents_.size() + 1) * frame.rows);
    for (std::size_t j = 0; j < parents_.size() + (with_node ? 1 : 0); ++j) {
      const Node node = j < parents_.size() ? parents_[j] : node_;
      for (std::size_t i = 0; i < frame.rows; ++i) {
        codes_[j * frame.rows + i] = variables_[node].code_of(frame.columns[node][i]);
      }
      result.columns[node] = codes_.data() + j * frame.rows;
    }
    return result;
  }

  const Variables& variables_;
  Node node_;
  const std::vector<Node>& parents_;
  std::unique_ptr<model::Conditional> table_;
  mutable std::vector<double> codes_;
};

class CodedTablePosterior final : public model::FamilyPosterior {
 public:
  CodedTablePosterior(const Variables& variables, Node node, std::vector<Node> parents, double iss)
      : variables_(variables),
        node_(node),
        parents_(std::move(parents)),
        table_(score::table_posterior(variables.coded, node, Parents(parents_), iss)) {}

  std::unique_ptr<model::Conditional> draw(Random& random) const override {
    return std::make_unique<CodedTable>(variables_, node_, parents_, table_->draw(random));
  }

  std::unique_ptr<model::Conditional> at_mean() const override {
    return std::make_unique<CodedTable>(variables_, node_, parents_, table_->at_mean());
  }

 private:
  const Variables& variables_;
  Node node_;
  std::vector<Node> parents_;
  std::shared_ptr<const model::FamilyPosterior> table_;
};

}  // namespace

std::shared_ptr<const model::FamilyPosterior> family_posterior(const Context& context, Node node,
                                                               Parents parents) {
  const std::vector<Node> members(parents.begin(), parents.end());
  const FamilyScorer::Best table = FamilyScorer(context).best_table(node, members);
  if (!context.variables[node].is_only_tabled()) {
    const Monitor unwatched;
    NodeFitter fitter(context, node, unwatched);
    const NodeFit fit = fitter.fit(members, nullptr);
    if (fit.score - fitter.price_of_lines(members, fitter.slopes(fit)) > table.score) {
      return std::make_shared<RegressionPosterior>(
          context, node, fitter.alternatives()[fit.best].likelihood, fit.fit());
    }
    if (!context.variables[node].is_discrete()) {
      throw InputError("A variable has too many parents for its rows to give its parameters.");
    }
  }
  return std::make_shared<CodedTablePosterior>(context.variables, node, members,
                                               context.settings.iss[table.table]);
}

}  // namespace exactmarkov::automatic
