#include "score/linear_models.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "score/configurations.h"
#include "score/scores.h"
#include "score/tables.h"
#include "support/memo.h"
#include "support/normal.h"

namespace exactmarkov::score {
namespace {

using Coefficients = LeastSquares::Coefficients;
using model::Frame;

// A normal distribution around expect().
class Normal : public model::Conditional {
 public:
  explicit Normal(Node node) : node_(node) {}

  void log_density(const Frame& frame, double* result) const final {
    each_run(frame, result, [&](std::size_t first, std::size_t last, double sd) {
      const double constant = kLogNormalConstant - std::log(sd);
      const double per_sd = 1 / sd;
      for (std::size_t i = first; i < last; ++i) {
        const double z = (frame.columns[node_][i] - result[i]) * per_sd;
        result[i] = constant - z * z / 2;
      }
    });
  }
  void quantile(const Frame& frame, const double* probabilities, double* result) const final {
    each_run(frame, result, [&](std::size_t first, std::size_t last, double sd) {
      for (std::size_t i = first; i < last; ++i)
        result[i] += sd * normal_quantile(probabilities[i]);
    });
  }
  void cdf(const Frame& frame, const double* values, double* result) const final {
    each_run(frame, result, [&](std::size_t first, std::size_t last, double sd) {
      for (std::size_t i = first; i < last; ++i)
        result[i] = normal_below((values[i] - result[i]) / sd);
    });
  }
  bool is_affine() const final { return true; }

 protected:
  // The standard deviation in a row, and the end of a run of rows that share it.
  virtual std::pair<double, std::size_t> spread(const Frame& frame, std::size_t row) const = 0;

 private:
  template <class Visit>
  void each_run(const Frame& frame, double* means, const Visit& visit) const {
    expect(frame, means);
    for (std::size_t first = 0; first < frame.rows;) {
      const auto [sd, last] = spread(frame, first);
      visit(std::exchange(first, last), last, sd);
    }
  }

  Node node_;
};

// A regression with categories as indicators, and the family that it belongs to.
struct LinearFit {
  const Columns& columns;
  Node node;
  std::vector<Node> parents;
  LeastSquares squares;

  // Writes a response's fitted values in the rows from `first` up to `last`.
  void predict(const Coefficients& coefficients, std::size_t response, const Frame& frame,
               std::size_t first, std::size_t last, double* result) const {
    const std::size_t predictors = coefficients.slopes.size() / coefficients.intercepts.size();
    const double* slopes = coefficients.slopes.data() + response * predictors;
    std::fill_n(result, last - first, coefficients.intercepts[response]);
    for (const Node parent : parents) {
      const double* x = frame.columns[parent] + first;
      if (columns[parent].levels == 0) {
        const double slope = *slopes++;
        for (std::size_t i = 0; i < last - first; ++i) result[i] += slope * x[i];
        continue;
      }
      for (std::size_t i = 0; i < last - first; ++i) {
        if (x[i] > 1) result[i] += slopes[static_cast<std::size_t>(x[i]) - 2];
      }
      slopes += columns[parent].levels - 1;
    }
  }
};

class LinearNumber final : public Normal {
 public:
  LinearNumber(const LinearFit& fit, Random* random)
      : Normal(fit.node), fit_(fit), coefficients_(fit.squares.coefficients(random)) {}

  void expect(const Frame& frame, double* result) const override {
    fit_.predict(coefficients_, 0, frame, 0, frame.rows, result);
  }
  std::optional<std::vector<double>> slopes() const override { return coefficients_.slopes; }
  std::optional<model::LinearGaussian> linear_gaussian() const override {
    const auto is_factor = [&](Node parent) { return fit_.columns[parent].levels > 0; };
    if (std::any_of(fit_.parents.begin(), fit_.parents.end(), is_factor)) return std::nullopt;
    return model::LinearGaussian{coefficients_.intercepts[0], coefficients_.slopes,
                                 coefficients_.sd};
  }

 private:
  std::pair<double, std::size_t> spread(const Frame& frame, std::size_t /*row*/) const override {
    return {coefficients_.sd, frame.rows};
  }

  const LinearFit& fit_;
  Coefficients coefficients_;
};

// The fitted values of a category's indicators are not probabilities. A level's probability is its
// frequency, times the factor by which the parents change the normal density of its indicators.
// That is linear discriminant analysis.
class LinearCategory final : public Categorical {
 public:
  LinearCategory(const LinearFit& fit, Random* random)
      : Categorical(fit.node, fit.columns[fit.node].levels),
        fit_(fit),
        coefficients_(fit.squares.coefficients(random)) {}

  std::optional<std::vector<double>> slopes() const override { return coefficients_.slopes; }

 private:
  const double* chances(const Frame& frame, std::size_t row) const override {
    const std::size_t levels = coefficients_.intercepts.size();
    if (corners_.empty()) prepare(levels);
    for (std::size_t k = 0; k < levels; ++k) {
      fit_.predict(coefficients_, k, frame, row, row + 1, &fitted_[k]);
    }
    fit_.squares.whiten(fitted_.data());
    chances_ = log_priors_;
    for (std::size_t k = 0; k < levels; ++k) {
      for (std::size_t i = 0; i < levels; ++i) {
        chances_[k] -= std::pow(corners_[k * levels + i] - fitted_[i], 2) / 2;
      }
    }
    normalize(chances_);
    return chances_.data();
  }

  void prepare(std::size_t levels) const {
    fitted_.resize(levels);
    corners_.resize(levels * levels);
    for (std::size_t k = 0; k < levels; ++k) {
      corners_[k * levels + k] = 1;
      fit_.squares.whiten(&corners_[k * levels]);
      const double share = fit_.squares.response_mean(k);
      log_priors_.push_back(share > 0 ? std::log(share) + (1 - share) / share / 2 : -HUGE_VAL);
    }
  }

  const LinearFit& fit_;
  Coefficients coefficients_;
  mutable std::vector<double> corners_;     // each level's indicators, whitened
  mutable std::vector<double> log_priors_;  // its frequency over its density without parents
  mutable std::vector<double> fitted_;
  mutable std::vector<double> chances_;
};

template <class Distribution>
class LinearPosterior final : public model::FamilyPosterior {
 public:
  explicit LinearPosterior(LinearFit fit) : fit_(std::move(fit)) {}

  std::unique_ptr<model::Conditional> draw(Random& random) const override {
    return std::make_unique<Distribution>(fit_, &random);
  }
  std::unique_ptr<model::Conditional> at_mean() const override {
    return std::make_unique<Distribution>(fit_, nullptr);
  }

 private:
  LinearFit fit_;
};

// A number's term, or a category's indicators from `first_level` on.
void add_indicators(const Column& column, int first_level, std::vector<Term>& terms) {
  if (column.levels == 0) terms.push_back({&column, 0, 0});
  for (int level = first_level; level <= static_cast<int>(column.levels); ++level) {
    terms.push_back({&column, level, 0});
  }
}

// Families share the moments of their pairs of terms, so few of them read the rows.
class LinearFitter {
 public:
  LinearFitter(const Data& data, const RegressionPrior& prior) : data_(data), prior_(prior) {
    std::map<std::vector<int>, Node> firsts;
    for (const std::vector<int>& places : data.left_out) {
      same_rows_.push_back(firsts.try_emplace(places, same_rows_.size()).first->second);
    }
  }

  std::shared_ptr<const model::FamilyPosterior> fit(Node node, Parents parents) {
    std::vector<Term> terms;
    for (const Node parent : parents) add_indicators(data_.columns[parent], 2, terms);
    const std::size_t predictors = terms.size();
    add_indicators(data_.columns[node], 1, terms);
    std::optional<Rows> rows;
    const auto moments = [&](const Term& a, const Term& b) {
      return moments_.get(same_rows_[node] + key_of(a) + key_of(b), [&] {
        if (!rows) rows = rows_of(data_, node);
        return moments_of(*rows, a, b);
      });
    };
    LinearFit fit{data_.columns,
                  node,
                  {parents.begin(), parents.end()},
                  LeastSquares(std::move(terms), predictors, prior_, moments)};
    if (data_.columns[node].levels == 0) {
      return std::make_shared<LinearPosterior<LinearNumber>>(std::move(fit));
    }
    return std::make_shared<LinearPosterior<LinearCategory>>(std::move(fit));
  }

 private:
  Key key_of(const Term& term) const {
    return {static_cast<char32_t>(term.column - data_.columns.data()),
            static_cast<char32_t>(term.level)};
  }

  const Data& data_;
  RegressionPrior prior_;
  Key same_rows_;  // for each node, the first with its rows
  Memo<Moments> moments_;
};

class StratifiedPosterior final : public model::FamilyPosterior {
 public:
  StratifiedPosterior(const Data& data, Node node, Parents parents)
      : node_(node), configurations_(data.columns, parents) {
    std::vector<Term> terms;
    for (const Node parent : parents) {
      if (data.columns[parent].levels > 0) continue;
      numbers_.push_back(parent);
      add_indicators(data.columns[parent], 1, terms);
    }
    add_indicators(data.columns[node], 1, terms);
    const auto regress = [&](const Rows& rows) {
      return LeastSquares(terms, numbers_.size(), std::nullopt,
                          [&](const Term& a, const Term& b) { return moments_of(rows, a, b); });
    };
    const Rows rows = rows_of(data, node);
    pooled_.emplace(regress(rows));
    ByConfiguration<Rows> strata;
    for (const Row& row : rows) {
      strata.get(configurations_.of(row), [] { return Rows(); }).push_back(row);
    }
    for (const auto& stratum : strata.entries()) {
      observed_.get(stratum.first, [&] { return regress(stratum.second); });
    }
  }

  std::unique_ptr<model::Conditional> draw(Random& random) const override {
    return std::make_unique<Strata>(*this, random.bits());
  }
  std::unique_ptr<model::Conditional> at_mean() const override {
    return std::make_unique<Strata>(*this, std::nullopt);
  }

 private:
  // Each regression has its own stream of the seed. Without a seed they are their estimates.
  class Strata final : public Normal {
   public:
    Strata(const StratifiedPosterior& posterior, std::optional<std::uint64_t> seed)
        : Normal(posterior.node_), from_(posterior), seed_(seed) {}

    void expect(const Frame& frame, double* result) const override {
      for (std::size_t i = 0; i < frame.rows; ++i) {
        const Coefficients& line = line_of(frame, i);
        result[i] = line.intercepts[0];
        for (std::size_t k = 0; k < from_.numbers_.size(); ++k) {
          result[i] += line.slopes[k] * frame.columns[from_.numbers_[k]][i];
        }
      }
    }

   private:
    std::pair<double, std::size_t> spread(const Frame& frame, std::size_t row) const override {
      return {line_of(frame, row).sd, row + 1};
    }

    const Coefficients& line_of(const Frame& frame, std::size_t row) const {
      const std::uint64_t code = from_.configurations_.of(frame, row);
      return lines_.get(code, [&] {
        const LeastSquares* seen = from_.observed_.find(code);
        Random random(seed_.value_or(0), code);
        return (seen != nullptr ? *seen : *from_.pooled_).coefficients(seed_ ? &random : nullptr);
      });
    }

    const StratifiedPosterior& from_;
    std::optional<std::uint64_t> seed_;
    mutable ByConfiguration<Coefficients> lines_;
  };

  Node node_;
  Configurations configurations_;
  std::vector<Node> numbers_;
  ByConfiguration<LeastSquares> observed_;
  std::optional<LeastSquares> pooled_;
};

}  // namespace

model::FamilyFitter linear_fitter(const Data& data, const RegressionPrior& prior) {
  return [fitter = std::make_shared<LinearFitter>(data, prior)](Node node, Parents parents) {
    return fitter->fit(node, parents);
  };
}

std::shared_ptr<const model::FamilyPosterior> stratified_posterior(const Data& data, Node node,
                                                                   Parents parents) {
  return std::make_shared<StratifiedPosterior>(data, node, parents);
}

}  // namespace exactmarkov::score
