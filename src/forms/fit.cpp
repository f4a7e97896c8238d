#include "forms/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace exactmarkov::forms {
namespace {

// The fit ends when a step gains less than this in log-likelihood. That doubles every few steps,
// since a fit that is slow to end is creeping along a ridge.
constexpr double kLeastGain = 0.01;
constexpr int kMostSteps = 50;
constexpr int kMostHalvings = 12;

// After a step that gains more than this the information is computed afresh. After a smaller one it
// is corrected by the BFGS update, which learns what the approximate information lacks.
constexpr double kLargeGain = 3;

// The scale of the Cauchy prior that keeps a separated fit finite (Gelman and others 2008).
constexpr double kCauchyScale = 2.5;

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// `change` is the fall of the gradient over `step`.
void update_bfgs(Symmetric& matrix, const std::vector<double>& step,
                 const std::vector<double>& change) {
  std::vector<double> expected(step.size());
  for (std::size_t i = 0; i < step.size(); ++i) {
    expected[i] = dot(&matrix(i, 0), step.data(), step.size());
  }
  const double seen = inner(step, change);
  const double foreseen = inner(step, expected);
  if (!(seen > 0.05 * foreseen && foreseen > 0)) return;
  for (std::size_t i = 0; i < step.size(); ++i) {
    for (std::size_t j = 0; j < step.size(); ++j) {
      matrix(i, j) += change[i] * change[j] / seen - expected[i] * expected[j] / foreseen;
    }
  }
}

}  // namespace

Regression::Regression(const Likelihood& likelihood, const Covariates& covariates,
                       const Monitor& monitor, const Clusters* clusters)
    : likelihood_(likelihood),
      covariates_(covariates),
      monitor_(monitor),
      layout_(likelihood.layout()),
      evaluator_(likelihood.evaluator()),
      scratch_(covariates.rows()) {
  if (clusters == nullptr) return;
  auto intercepts = std::make_unique<RandomIntercepts>(likelihood, *clusters);
  intercepts_ = intercepts.get();
  evaluator_ = std::move(intercepts);
}

double cauchy_weight(double coefficient) {
  return 2 / (kCauchyScale * kCauchyScale + coefficient * coefficient);
}

// Least squares need no prior. The spread and the noise get standard normal ones, since their
// likelihoods can grow without bound.
Regression::Prior Regression::prior(const Slot& slot, double coefficient) const {
  const auto normal = [](double x, double precision) {
    return Prior{-precision * x * x / 2, -precision * x, precision};
  };
  const bool is_always = slot.term == Slot::kAlways;
  if (layout_.has_spread && slot.predictor >= kSpread) {
    if (!is_always) return normal(coefficient, 1);
    const double excess = coefficient - likelihood_.least_log_spread();
    return excess < 0 ? normal(excess, 10 * static_cast<double>(covariates_.rows())) : Prior{};
  }
  const bool is_size = likelihood_.family() == Family::count && slot.predictor == 1;
  if ((is_always && !is_size) || (layout_.has_spread && !likelihood_.has_intervals())) return {};
  const double weight = cauchy_weight(coefficient);
  return {-std::log1p(std::pow(coefficient / kCauchyScale, 2)), -weight * coefficient, weight};
}

double Regression::evaluate(const Design& design, const std::vector<double>& coefficients) {
  monitor_.check();
  design.predict(coefficients, predictors_);
  evaluated_ = coefficients;
  const auto size = static_cast<double>(coefficients.size());
  work_ += static_cast<double>(design.rows()) * (has_clusters() ? 3 : 1) * (40 + size * size / 10);
  double value = evaluator_->evaluate(predictors_);
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    value += prior(design.slots()[j], coefficients[j]).value;
  }
  return value;
}

std::vector<double> Regression::gradient(const Design& design,
                                         const std::vector<double>& coefficients) {
  std::vector<double> slopes;
  for (std::size_t k = 0; k < layout_.size(); ++k) {
    if (!design.columns(k).empty()) evaluator_->score(k, scratch_.data());
    for (const double* column : design.columns(k)) {
      const std::size_t j = slopes.size();
      slopes.push_back(dot(column, scratch_.data(), design.rows()) +
                       prior(design.slots()[j], coefficients[j]).slope);
    }
  }
  return slopes;
}

Symmetric Regression::information(const Design& design, const std::vector<double>& coefficients) {
  Symmetric matrix(coefficients.size());
  for (std::size_t k = 0; k < layout_.size(); ++k) {
    for (std::size_t l = 0; l <= k && !design.columns(k).empty(); ++l) {
      if (design.columns(l).empty() || !evaluator_->information(k, l, scratch_.data())) continue;
      monitor_.check();
      // The shortcut for one list leaves out entries that only a block on the diagonal can spare.
      const ColumnList copy = k == l ? ColumnList() : design.columns(l);
      cross_products(design.columns(k), k == l ? design.columns(k) : copy, scratch_.data(),
                     design.rows(), &matrix(design.first_slot(k), design.first_slot(l)),
                     matrix.size);
    }
  }
  for (std::size_t k = 0; has_clusters() && k < layout_.slopes; ++k)
    absorb_intercepts(design, k, matrix);
  matrix.mirror();
  for (std::size_t j = 0; j < matrix.size; ++j) {
    matrix(j, j) += prior(design.slots()[j], coefficients[j]).curvature;
  }
  return matrix;
}

// The Schur complement of the intercepts in predictor k.
void Regression::absorb_intercepts(const Design& design, std::size_t k, Symmetric& matrix) {
  const Clusters& clusters = intercepts_->clusters();
  std::vector<std::vector<double>> sums;
  for (std::size_t l = k; l < layout_.size(); ++l) {
    if (design.columns(l).empty()) continue;
    if (l > k && l < layout_.slopes) break;
    if (!evaluator_->information(l, k, scratch_.data()))
      std::fill(scratch_.begin(), scratch_.end(), 0);
    for (const double* column : design.columns(l))
      sums.push_back(clusters.sums(scratch_.data(), column));
  }
  ColumnList columns;
  for (const std::vector<double>& column : sums) columns.push_back(column.data());
  Symmetric taken(columns.size());
  cross_products(columns, columns, intercepts_->doubts(k), clusters.count, taken.entries.data(),
                 taken.size);
  const std::size_t first = design.first_slot(k);
  for (std::size_t i = 0; i < taken.size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) matrix(first + i, first + j) -= taken(i, j);
  }
}

double Regression::absorbed(const Residuals& residuals, std::size_t k, const double* column) const {
  if (!has_clusters()) return 0;
  const std::vector<double> sums =
      intercepts_->clusters().sums(residuals.weights[k].data(), column);
  const double* const doubts = intercepts_->doubts(k);
  return three_sums(sums.data(), doubts, doubts, doubts, sums.size()).third;
}

// From `near`, unless that has lost terms and is then worse than having no parents.
void Regression::start(const Design& design, const Fit* near, Fit& fit) {
  const std::vector<double> alone = likelihood_.start();
  std::vector<double> cold;
  std::size_t kept = 0;
  for (const Slot& slot : fit.slots) {
    cold.push_back(slot.term == Slot::kAlways ? alone[slot.predictor] : 0);
    fit.coefficients.push_back(cold.back());
    for (std::size_t j = 0; near != nullptr && j < near->slots.size(); ++j) {
      const Slot& other = near->slots[j];
      if (other.predictor != slot.predictor || other.column != slot.column) continue;
      const bool has_terms = slot.term != Slot::kAlways && other.term != Slot::kAlways;
      if (has_terms ? fit.form[slot.term].is_like(near->form[other.term])
                    : slot.term == other.term) {
        fit.coefficients.back() = near->coefficients[j];
        ++kept;
      }
    }
  }
  const bool is_doubtful = near != nullptr && kept < near->slots.size();
  const double from_cold = is_doubtful ? evaluate(design, cold) : -HUGE_VAL;
  fit.log_likelihood = evaluate(design, fit.coefficients);
  if (fit.log_likelihood > from_cold) return;
  fit.coefficients = cold;
  fit.log_likelihood = evaluate(design, cold);
}

// Takes as much of `step` as gains something, starting from one halving fewer than the last step
// needed. False if no part does.
bool Regression::climb(const Design& design, const std::vector<double>& step, int& halvings,
                       Fit& fit) {
  std::vector<double> next = fit.coefficients;
  for (halvings = std::max(halvings - 1, 0); halvings < kMostHalvings; ++halvings) {
    for (std::size_t j = 0; j < next.size(); ++j) {
      next[j] = fit.coefficients[j] + std::ldexp(step[j], -halvings);
    }
    const double value = evaluate(design, next);
    if (value > fit.log_likelihood) {
      fit.log_likelihood = value;
      fit.coefficients = next;
      return true;
    }
  }
  evaluate(design, fit.coefficients);
  return false;
}

Fit Regression::fit(Form form, const Fit* near) {
  const Design design(covariates_, layout_, form);
  Fit fit{std::move(form), design.slots(), {}, 0, Symmetric()};
  start(design, near, fit);
  std::vector<double> slopes = gradient(design, fit.coefficients);
  Symmetric curvature = fit.information = information(design, fit.coefficients);
  int halvings = 0;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    std::vector<double> step = Factor(curvature).solve(slopes);
    const std::vector<double> before = fit.coefficients;
    const double earlier = fit.log_likelihood;
    if (!(inner(step, slopes) / 2 > kLeastGain) || !climb(design, step, halvings, fit)) break;
    if (fit.log_likelihood - earlier < kLeastGain * std::ldexp(1, steps / 5)) break;
    std::vector<double> change = std::exchange(slopes, gradient(design, fit.coefficients));
    if (fit.log_likelihood - earlier > kLargeGain) {
      curvature = fit.information = information(design, fit.coefficients);
      continue;
    }
    for (std::size_t j = 0; j < step.size(); ++j) {
      step[j] = fit.coefficients[j] - before[j];
      change[j] -= slopes[j];
    }
    update_bfgs(curvature, step, change);
  }
  if (has_clusters()) fit.cluster_variance = intercepts_->variance();

  return fit;
}

double Regression::evaluate(const Fit& fit, const std::vector<double>& coefficients) {
  return evaluate(Design(covariates_, layout_, fit.form), coefficients);
}

Symmetric Regression::information(const Fit& fit) {
  const Design design(covariates_, layout_, fit.form);
  evaluate(design, fit.coefficients);
  return information(design, fit.coefficients);
}

void Regression::restore(const Fit& fit) {
  if (evaluated_ != fit.coefficients) {
    evaluate(Design(covariates_, layout_, fit.form), fit.coefficients);
  }
}

Residuals Regression::residuals() {
  const std::size_t rows = covariates_.rows();
  Residuals found{{}, {}, Symmetric(layout_.slopes)};
  for (std::size_t k = 0; k < layout_.regressions(); ++k) {
    evaluator_->score(k, found.scores.emplace_back(rows).data());
    evaluator_->information(k, k, found.weights.emplace_back(rows).data());
    for (std::size_t l = 0; l <= k && k < layout_.slopes; ++l) {
      if (l < k) evaluator_->information(k, l, scratch_.data());
      const double* const entries = l < k ? scratch_.data() : found.weights[k].data();
      found.slope_information(k, l) = dot(entries, covariates_.ones(), rows);
    }
  }
  found.slope_information.mirror();
  return found;
}

}  // namespace exactmarkov::forms
