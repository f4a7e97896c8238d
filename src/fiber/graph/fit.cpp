// Newton's method, with conjugate gradients for its steps, so that an iteration costs one pass
// over the groups and no Hessian is stored.
//
// When the MLE does not exist the likelihood keeps rising along a direction of recession (Geyer
// 2009). Newton's step then tends to that direction: it gains almost nothing, yet divides the
// probability of each state outside the facial set by about e or more. Such states are removed,
// and the iteration converges quadratically on what is left.
#include "fiber/graph/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace exactmarkov::fiber::graph {
namespace {

using Vector = std::vector<double>;
using PerState = std::array<double, kStates>;

constexpr int kScalingRounds = 6;
constexpr int kMaxSteps = 500;
constexpr double kFlatGain = 1e-6;   // a Newton decrement that counts as no gain
constexpr double kReceding = -0.5;   // a change of log probability that counts as a fall
constexpr double kConverged = 1e-7;  // the largest change of a log probability in the last step
constexpr double kRounding = 1e-12;  // the relative error of a fitted margin

double dot(const Vector& x, const Vector& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

class Fitter {
 public:
  Fitter(const Model& model, const Graph& graph, Fit& fit, Monitor& monitor)
      : terms_(model, fit.classes.block),
        fit_(fit),
        monitor_(monitor),
        observed_(terms_.size()),
        theta_(terms_.size()) {
    const std::vector<Node>& of = fit.classes.of_node;
    graph.each_dyad([&](Node a, Node b, State state) {
      terms_.each(of[a], of[b], state, [&](std::size_t term) { ++observed_[term]; });
    });
  }

  void run() {
    remove_empty_terms();
    evaluate();
    for (int round = 0; round < kScalingRounds; ++round) scale();
    for (int steps = 1; !take_step(); ++steps) {
      if (steps == kMaxSteps) throw LimitError("The model's fit did not converge on this graph.");
    }
    for (std::size_t term = 0; term < theta_.size(); ++term) {
      if (observed_[term] == 0) theta_[term] = -std::numeric_limits<double>::infinity();
    }
    fit_.parameters = std::move(theta_);
  }

 private:
  template <class Visit>
  void each_term(const Group& group, Visit visit) const {
    for (const State state : {kForward, kBackward, kMutual}) {
      if (!contains(group.states, state)) continue;
      terms_.each(group.a, group.b, state, [&](std::size_t term) { visit(state, term); });
    }
  }

  PerState predictors(const Group& group, const Vector& x) const {
    PerState sums{};
    each_term(group, [&](State state, std::size_t term) { sums[state] += x[term]; });
    return sums;
  }

  // The rate at which each state's log probability changes along `direction`.
  PerState changes(const Group& group, const Vector& direction) const {
    PerState change = predictors(group, direction);
    const double mean =
        std::inner_product(change.begin(), change.end(), group.probability.begin(), 0.0);
    for (double& value : change) value -= mean;
    return change;
  }

  void remove_empty_terms() {
    for (Group& group : fit_.groups) {
      each_term(group, [&](State state, std::size_t term) {
        if (observed_[term] > 0) return;
        group.states &= ~(1U << state);
        fit_.mle_exists = false;
      });
    }
  }

  // Sets the probabilities, their margins and the likelihood from the parameters.
  void evaluate() {
    monitor_.check();
    expected_.assign(theta_.size(), 0);
    variance_.assign(theta_.size(), 0);
    fit_.log_likelihood = dot(theta_, observed_);
    for (Group& group : fit_.groups) {
      const PerState eta = predictors(group, theta_);
      PerState& p = group.probability;
      double top = -std::numeric_limits<double>::infinity();
      for (State state = 0; state < kStates; ++state) {
        if (contains(group.states, state)) top = std::max(top, eta[state]);
      }
      for (State state = 0; state < kStates; ++state) {
        p[state] = contains(group.states, state) ? std::exp(eta[state] - top) : 0;
      }
      const double total = std::accumulate(p.begin(), p.end(), 0.0);
      for (double& value : p) value /= total;
      fit_.log_likelihood -= group.dyads * (top + std::log(total));
      each_term(group, [&](State state, std::size_t term) {
        expected_[term] += group.dyads * p[state];
        variance_[term] += group.dyads * p[state] * (1 - p[state]);
      });
    }
  }

  // Damped iterative scaling, which finds the scale of a sparse graph's parameters cheaply.
  void scale() {
    for (std::size_t term = 0; term < theta_.size(); ++term) {
      if (observed_[term] > 0) theta_[term] += std::log(observed_[term] / expected_[term]) / 3;
    }
    evaluate();
  }

  Vector times_hessian(const Vector& x) const {
    monitor_.check();
    Vector product(x.size());
    for (const Group& group : fit_.groups) {
      const PerState change = changes(group, x);
      each_term(group, [&](State state, std::size_t term) {
        product[term] += group.dyads * group.probability[state] * change[state];
      });
    }
    return product;
  }

  bool is_rounding(const Vector& residual) const {
    for (std::size_t term = 0; term < residual.size(); ++term) {
      if (std::abs(residual[term]) > kRounding * (1 + observed_[term])) return false;
    }
    return true;
  }

  // The Hessian is singular, but the gradient lies in its range up to rounding.
  Vector solve(Vector residual) const {
    const std::size_t size = residual.size();
    Vector solution(size);
    Vector direction(size);
    Vector scaled(size);
    double first = 0;
    double previous = 1;
    for (std::size_t round = 0; round < 10 * size && !is_rounding(residual); ++round) {
      for (std::size_t i = 0; i < size; ++i) {
        scaled[i] = variance_[i] > 0 ? residual[i] / variance_[i] : 0;
      }
      const double norm = dot(residual, scaled);
      if (round == 0) first = norm;
      if (norm <= first * std::clamp(first, 1e-10, 1e-3)) break;
      for (std::size_t i = 0; i < size; ++i)
        direction[i] = scaled[i] + norm / previous * direction[i];
      previous = norm;
      const Vector bent = times_hessian(direction);
      const double curvature = dot(direction, bent);
      if (curvature <= 1e-15 * norm) break;
      for (std::size_t i = 0; i < size; ++i) {
        solution[i] += norm / curvature * direction[i];
        residual[i] -= norm / curvature * bent[i];
      }
    }
    return solution;
  }

  // Returns whether the fit has converged.
  bool take_step() {
    Vector gradient(theta_.size());
    for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] = observed_[i] - expected_[i];
    const Vector step = solve(gradient);
    const bool is_flat = dot(gradient, step) < kFlatGain;
    double rise = 0;
    double fall = 0;
    for (Group& group : fit_.groups) {
      const PerState change = changes(group, step);
      for (State state = 0; state < kStates; ++state) {
        if (!contains(group.states, state)) continue;
        rise = std::max(rise, change[state]);
        fall = std::min(fall, change[state]);
        if (is_flat && change[state] < kReceding) {
          group.states &= ~(1U << state);
          fit_.mle_exists = false;
          fit_.hidden_zeros = true;
        }
      }
    }
    // The curvature grows by at most exp(length * rise), so this length always gains (Bach 2010).
    const double length =
        std::min(rise > 0 ? std::log1p(rise) / rise : 1, 8 / std::max(8.0, -fall));
    for (std::size_t i = 0; i < step.size(); ++i) theta_[i] += length * step[i];
    evaluate();
    return std::max(rise, -fall) < kConverged;
  }

  Terms terms_;
  Fit& fit_;
  Monitor& monitor_;
  Vector observed_;
  Vector theta_;
  Vector expected_;
  Vector variance_;  // near the Hessian's diagonal: the preconditioner
};

}  // namespace

Fit fit_model(const Model& model, const Graph& graph, Monitor& monitor) {
  Fit fit;
  fit.classes = find_classes(model, graph, monitor);
  fit.groups = group_dyads(model, fit.classes);
  Fitter(model, graph, fit, monitor).run();
  return fit;
}

}  // namespace exactmarkov::fiber::graph
