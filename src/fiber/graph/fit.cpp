// Newton's method, with conjugate gradients for its steps.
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

#include "fiber/graph/curvature.h"
#include "support/random.h"

namespace exactmarkov::fiber::graph {
namespace {

constexpr int kScalingRounds = 4;
constexpr int kMaxSteps = 500;
constexpr double kFlatGain = 1e-6;    // a Newton decrement that counts as no gain
constexpr double kReceding = -0.5;    // a change of log probability that counts as a fall
constexpr double kConverged = 1e-7;   // the largest change of a log probability in the last step
constexpr double kRounding = 1e-13;   // the relative error of a fitted count
constexpr double kProjected = 1e-11;  // the relative residual of a projection
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double dot(const Vector& x, const Vector& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// Where counts leave out the mutual arcs, a node's mutual count stood in for them.
std::vector<Vector> by_term(const std::vector<Span>& spans, const Vector& theta) {
  std::vector<Vector> parameters;
  for (const Span& span : spans) {
    const double* const first = theta.data() + span.first;
    Vector& values = parameters.emplace_back(first, first + span.size);
    for (const Span& other : spans) {
      if (!other.one_way || !span.term.mutual || !span.term.is_by_node()) continue;
      for (Node unit = 0; unit < span.size; ++unit) values[unit] -= theta[other.at(unit, unit, 0)];
    }
  }
  return parameters;
}

class Fitter {
 public:
  Fitter(const Model& model, const Graph& graph, Fit& fit, const Monitor& monitor)
      : design_(model, fit.classes.block),
        curvature_{design_, fit.groups, model.valued, monitor},
        fit_(fit),
        observed_(design_.counts().size()),
        theta_(observed_.size()) {
    const std::vector<Node>& of = fit.classes.of_node;
    graph.each_dyad([&](Node a, Node b, State state) {
      design_.counts().each(of[a], of[b], state, [&](std::size_t at) { ++observed_[at]; });
    });
  }

  void run() {
    remove_empty_counts();
    evaluate();
    for (int round = 0; round < kScalingRounds; ++round) scale();
    for (int steps = 1; !take_step(); ++steps) {
      if (steps == kMaxSteps) throw LimitError("The model's fit did not converge on this graph.");
    }
    for (std::size_t at = 0; at < theta_.size(); ++at) {
      if (observed_[at] == 0) theta_[at] = -kInfinity;
    }
    fit_.parameters = by_term(design_.counts().spans(), theta_);
  }

 private:
  void remove_empty_counts() {
    Vector is_empty;
    for (const double count : observed_) is_empty.push_back(count == 0 ? 1 : 0);
    const Vector effects = design_.spread(is_empty);
    for (Group& group : fit_.groups) {
      const PerState empty = design_.predict(effects, group.a, group.b);
      for (State state = kForward; state < kStates; ++state) {
        if (empty[state] == 0 || !contains(group.states, state)) continue;
        group.states &= ~(1U << state);
        fit_.mle_exists = false;
      }
    }
  }

  // Sets the probabilities, the counts that they give and the likelihood from the parameters.
  void evaluate() {
    const Vector effects = design_.spread(theta_);
    fit_.log_likelihood = dot(theta_, observed_);
    for (Group& group : fit_.groups) {
      const PerState eta = design_.predict(effects, group.a, group.b);
      PerState& p = group.probability;
      double top = curvature_.valued ? 0 : -kInfinity;
      for (State state = 0; state < kStates && !curvature_.valued; ++state) {
        if (contains(group.states, state)) top = std::max(top, eta[state]);
      }
      for (State state = 0; state < kStates; ++state) {
        p[state] = contains(group.states, state) ? std::exp(eta[state] - top) : 0;
      }
      const double total = std::accumulate(p.begin(), p.end(), 0.0);
      fit_.log_likelihood -= group.dyads * (curvature_.valued ? total : top + std::log(total));
      for (double& value : p) value /= curvature_.valued ? 1 : total;
    }
    expected_ = curvature_.total([](const Group& group) { return group.probability; });
  }

  // Iterative scaling finds the scale of a sparse graph's parameters cheaply. A state adds to at
  // most two counts of each term, so this damping cannot overshoot by much.
  void scale() {
    const double damping = 0.5 + 1.2 * static_cast<double>(design_.counts().spans().size());
    for (std::size_t at = 0; at < theta_.size(); ++at) {
      if (observed_[at] > 0) theta_[at] += std::log(observed_[at] / expected_[at]) / damping;
    }
    evaluate();
  }

  // It is solved more closely as the gradient shrinks, but never below the gradient's rounding.
  Vector newton_step(const Vector& gradient) const {
    const Vector diagonal = curvature_.rough_diagonal();
    double size = 0;
    double noise = 0;
    for (std::size_t at = 0; at < gradient.size(); ++at) {
      if (diagonal[at] <= 0) continue;
      size += gradient[at] * gradient[at] / diagonal[at];
      noise += std::pow(kRounding * (1 + observed_[at]), 2) / diagonal[at];
    }
    if (size <= noise) return Vector(gradient.size());
    const double tolerance = std::max(std::clamp(size, 1e-10, 1e-3), noise / size / 4);
    return curvature_.solve(diagonal, gradient, std::sqrt(tolerance));
  }

  // Returns whether the fit has converged.
  bool take_step() {
    Vector gradient(theta_.size());
    for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] = observed_[i] - expected_[i];
    const Vector step = newton_step(gradient);
    const Vector effects = design_.spread(step);
    const bool is_flat = dot(gradient, step) < kFlatGain;
    double rise = 0;
    double fall = 0;
    for (Group& group : fit_.groups) {
      const PerState change = curvature_.changes(group, effects);
      for (State state = 0; state < kStates; ++state) {
        if (!contains(group.states, state)) continue;
        rise = std::max(rise, change[state]);
        fall = std::min(fall, change[state]);
        if (is_flat && change[state] < kReceding) {
          group.states &= ~(1U << state);
          fit_.mle_exists = false;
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

  Design design_;
  Curvature curvature_;
  Fit& fit_;
  Vector observed_;
  Vector theta_;
  Vector expected_;
};

}  // namespace

Fit fit_model(const Model& model, const Graph& graph, const Monitor& monitor) {
  Fit fit;
  fit.classes = find_classes(model, graph, monitor);
  fit.groups = group_dyads(model, fit.classes);
  Fitter(model, graph, fit, monitor).run();
  return fit;
}

// Takes from a random vector the part that the curvature sees. Any weights on the possible states
// give the curvature the same null space, and equal ones make it best conditioned.
std::vector<Vector> free_direction(const Model& model, const Fit& fit, const Monitor& monitor) {
  std::vector<Group> groups = fit.groups;
  for (Group& group : groups) {
    const double weight = model.valued ? 1 : 1.0 / __builtin_popcount(group.states);
    for (State state = 0; state < kStates; ++state) {
      group.probability[state] = contains(group.states, state) ? weight : 0;
    }
  }
  const Design design(model, fit.classes.block);
  const Curvature curvature{design, groups, model.valued, monitor};
  const Vector diagonal = curvature.rough_diagonal();
  Random random(0, 0);
  Vector direction(diagonal.size());
  for (double& entry : direction) entry = random.uniform();
  const Vector seen = curvature.solve(diagonal, curvature.times(direction), kProjected);
  for (std::size_t at = 0; at < seen.size(); ++at) {
    direction[at] =
        diagonal[at] > 0 ? direction[at] - seen[at] : std::numeric_limits<double>::quiet_NaN();
  }
  return by_term(design.counts().spans(), direction);
}

}  // namespace exactmarkov::fiber::graph
