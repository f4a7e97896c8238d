// The largest singular value of the residuals of the adjacency matrix, after Lei (2016). A block
// that the model lacks adds a matrix of low rank to them, whether its nodes seek or avoid each
// other.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "fiber/graph/design.h"
#include "fiber/graph/statistics.h"
#include "support/random.h"

namespace exactmarkov::fiber::graph {
namespace {

// Lanczos's iteration stops when this many more steps raise the eigenvalue by less than this share,
// which is far within the tolerance for ties.
constexpr std::size_t kStepsPerCheck = 5;
constexpr double kSettled = 1e-9;
constexpr double kUsualSteps = 30;

// A symmetric tridiagonal matrix with no negative entry.
struct Tridiagonal {
  Vector diagonal;
  Vector beside;  // to the left of each diagonal entry

  // Whether every eigenvalue is below x, by the signs of the pivots.
  bool is_below(double x) const {
    double pivot = 1;
    for (std::size_t i = 0; i < diagonal.size() && pivot > 0; ++i) {
      pivot = x - diagonal[i] - beside[i] * beside[i] / pivot;
    }
    return pivot > 0;
  }

  // By bisection, for an eigenvalue of at least `low`.
  double largest_eigenvalue(double low) const {
    double high = *std::max_element(diagonal.begin(), diagonal.end()) +
                  2 * *std::max_element(beside.begin(), beside.end());
    while (high - low > kSettled / 100 * high) {
      const double middle = (low + high) / 2;
      (is_below(middle) ? high : low) = middle;
    }
    return high;
  }
};

// The observed less the expected arcs. Each row and column is divided by the root of its expected
// total plus the mean of those, so that neither hubs nor leaves rule (Qin and Rohe 2013).
class Residuals {
 public:
  explicit Residuals(const Setting& setting)
      : class_of_(setting.fit.class_of), classes_(setting.fit.classes) {
    const Vector& states = setting.fit.probability;
    for (std::size_t pair = 0; pair < classes_ * classes_; ++pair) {
      means_.push_back(states[kStates * pair + kForward] + states[kStates * pair + kMutual]);
    }
    list_exceptions(setting);
    const auto arcs = static_cast<double>(setting.observed.arcs.size());
    for (const bool is_head : {false, true}) {
      const auto nodes = static_cast<double>(setting.model.nodes_of_side(is_head).size());
      Vector& scale = is_head ? head_scale_ : tail_scale_;
      multiply({}, is_head, Vector(class_of_.size(), -1), scale);
      for (double& total : scale) total = arcs > 0 ? 1 / (total + arcs / nodes) : 0;
    }
    for (double& scale : head_scale_) scale = std::sqrt(scale);
  }

  std::size_t size() const { return class_of_.size(); }

  // product = R'R x.
  void gram(const std::vector<Arc>& arcs, const Vector& x, Vector& product) {
    product.resize(size());
    for (Node node = 0; node < size(); ++node) product[node] = x[node] * head_scale_[node];
    multiply(arcs, false, product, middle_);
    for (Node node = 0; node < size(); ++node) middle_[node] *= tail_scale_[node];
    multiply(arcs, true, middle_, product);
    for (Node node = 0; node < size(); ++node) product[node] *= head_scale_[node];
  }

 private:
  // Loops and structural zeros do not have the mean of their classes.
  void list_exceptions(const Setting& setting) {
    const Model& model = setting.model;
    const auto note = [&](Node tail, Node head) {
      const double mean = model.allows(tail, head) ? setting.fit.mean(model, tail, head) : 0;
      const double excess = means_[class_of_[head] * classes_ + class_of_[tail]] - mean;
      if (excess != 0) exceptions_.push_back({{tail, head}, excess});
    };
    for (Node node = 0; node < model.nodes; ++node) note(node, node);
    if (!model.zeros) return;
    model.zeros->each_dyad([&](Node a, Node b, State) {
      note(a, b);
      note(b, a);
    });
  }

  // By the unscaled residuals, or by their transpose.
  void multiply(const std::vector<Arc>& arcs, bool transposed, const Vector& x, Vector& product) {
    sums_.assign(classes_, 0);
    expected_.assign(classes_, 0);
    for (Node node = 0; node < size(); ++node) sums_[class_of_[node]] += x[node];
    for (std::size_t head = 0; head < classes_; ++head) {
      const double* const column = &means_[head * classes_];
      if (transposed) {
        expected_[head] = std::inner_product(sums_.begin(), sums_.end(), column, 0.0);
      } else {
        for (Node tail = 0; tail < classes_; ++tail) expected_[tail] += column[tail] * sums_[head];
      }
    }
    product.resize(size());
    for (Node node = 0; node < size(); ++node) product[node] = -expected_[class_of_[node]];
    const Node Arc::*const row = transposed ? &Arc::head : &Arc::tail;
    const Node Arc::*const column = transposed ? &Arc::tail : &Arc::head;
    for (const Arc& arc : arcs) product[arc.*row] += x[arc.*column];
    for (const auto& [arc, excess] : exceptions_) product[arc.*row] += excess * x[arc.*column];
  }

  std::vector<Node> class_of_;
  std::size_t classes_;
  Vector means_;  // by the tail's class, fastest, and the head's
  std::vector<View::Cell> exceptions_;
  Vector tail_scale_;  // squared, since R'R has it twice in a row
  Vector head_scale_;
  Vector sums_;  // scratch, as are the rest
  Vector expected_;
  Vector middle_;
};

// Lanczos's iteration on R'R. Its largest value stays accurate as the vectors lose orthogonality.
double largest_singular_value(Residuals& residuals, const std::vector<Arc>& arcs,
                              const Monitor& monitor) {
  Random random(0, 0);
  Vector next(residuals.size());
  for (double& entry : next) entry = random.uniform() - 0.5;
  Vector current(next.size());
  Vector last(next.size());
  const auto times_next = [&](const Vector& x) {
    return std::inner_product(x.begin(), x.end(), next.begin(), 0.0);
  };
  Tridiagonal matrix;
  double value = 0;
  double norm = std::sqrt(times_next(next));
  for (std::size_t step = 1;; ++step) {
    monitor.check();
    std::swap(last, current);
    for (std::size_t i = 0; i < next.size(); ++i) current[i] = next[i] / norm;
    residuals.gram(arcs, current, next);
    const double entry = std::max(times_next(current), 0.0);
    for (std::size_t i = 0; i < next.size(); ++i) next[i] -= entry * current[i] + norm * last[i];
    matrix.diagonal.push_back(entry);
    matrix.beside.push_back(step > 1 ? norm : 0);
    norm = std::sqrt(times_next(next));
    const bool is_exhausted = !(norm > kSettled * kSettled + kSettled * matrix.diagonal[0]);
    if (!is_exhausted && step % kStepsPerCheck != 0) continue;
    const double before = std::exchange(value, matrix.largest_eigenvalue(value));
    if (is_exhausted || value - before <= kSettled * value) return std::sqrt(value);
  }
}

// A detail is a ceiling on the value of the data, and not on that of a draw: see
// network_spectral_ceiling() in R/network-mixture.R.
Measure spectral(const Setting& setting, const Detail& detail) {
  return [data = &setting.observed, ceiling = detail.empty() ? HUGE_VAL : detail[0],
          residuals = Residuals(setting)](View& view, const Monitor& monitor) mutable {
    const double value = largest_singular_value(residuals, view.graph().arcs, monitor);
    return &view.graph() == data ? std::min(value, ceiling) : value;
  };
}

double spectral_cost(const Setting& setting) {
  const auto classes = static_cast<double>(setting.fit.classes);
  return kUsualSteps * (one_pass(setting) + classes * classes / 16 + setting.model.nodes);
}

}  // namespace

const Recipe kSpectral{"spectral",      Recipe::kAnyGraph, Recipe::kOne,
                       Recipe::kMisfit, spectral,          spectral_cost};

}  // namespace exactmarkov::fiber::graph
