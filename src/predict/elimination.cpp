// Variable elimination for all rows at once, in logarithms.
#include <algorithm>
#include <utility>

#include "mixture/elimination_order.h"
#include "predict/part.h"

namespace exactmarkov::predict {
namespace {

using mixture::Scope;

// An exact sum is worth this many times the work of the simulation that it replaces.
constexpr double kWorthOfExactness = 64;

// Bounds the memory of a sum.
constexpr double kMaxTerms = 65536;

// For each configuration of the scope, of which the first changes fastest, a value for each row.
struct Factor {
  Scope scope;
  std::vector<double> logs;
};

class Eliminator {
 public:
  explicit Eliminator(const Scene& scene)
      : scene_(scene),
        rows_(scene.evidence.rows),
        supports_(scene.evidence.states.size()),
        sizes_(supports_.size()),
        at_(supports_.size()) {}

  std::optional<Solution> solve(const Part& part) {
    for (const Node node : part.open) {
      supports_[node] = scene_.support(node);
      sizes_[node] = supports_[node].size();
      if (sizes_[node] == 0) return std::nullopt;
    }
    std::vector<Scope> scopes;
    for (const Node node : part.factors) scopes.push_back(scope_of(node));
    const auto cases = static_cast<double>(scene_.effort.particles *
                                           (1 + scene_.effort.temperatures) * scopes.size());
    const auto order = mixture::elimination_order(part.open, scopes, sizes_,
                                                  std::min(kMaxTerms, kWorthOfExactness * cases));
    if (!order) return std::nullopt;
    for (std::size_t i = 0; i < scopes.size(); ++i) add_factor(part.factors[i], scopes[i]);
    for (const Node node : *order) sum_out(node);
    Solution solution;
    solution.log_mass.resize(rows_);
    for (const Factor& factor : factors_) add_entry(factor, solution.log_mass);
    return solution;
  }

 private:
  Scope scope_of(Node node) const {
    Scope scope;
    if (sizes_[node] > 0) scope.push_back(node);
    for (const Node parent : scene_.network.parents(node)) {
      if (sizes_[parent] > 0) scope.push_back(parent);
    }
    return scope;
  }

  // Moves to the scope's next configuration. After the last it is back at the first, and false.
  bool advance(const Scope& scope) {
    return std::any_of(scope.begin(), scope.end(), [&](Node node) {
      at_[node] = at_[node] + 1 == sizes_[node] ? 0 : at_[node] + 1;
      return at_[node] > 0;
    });
  }

  void add_factor(Node node, const Scope& scope) {
    const model::Conditional& conditional = scene_[node];
    const Evidence& evidence = scene_.evidence;
    model::Frame frame = scene_.frame();
    std::vector<double> values(scope.size() * rows_);
    std::vector<double> logs;
    do {
      for (std::size_t j = 0; j < scope.size(); ++j) {
        frame.columns[scope[j]] = &values[j * rows_];
        std::fill_n(&values[j * rows_], rows_, supports_[scope[j]][at_[scope[j]]]);
      }
      logs.resize(logs.size() + rows_);
      double* entry = &logs[logs.size() - rows_];
      conditional.log_density(frame, entry);
      for (std::size_t i = 0; evidence.states[node] == State::bounded && i < rows_; ++i) {
        if (values[i] < evidence.low[node][i] || values[i] > evidence.high[node][i]) {
          entry[i] = -HUGE_VAL;
        }
      }
    } while (advance(scope));
    factors_.push_back({scope, std::move(logs)});
  }

  // Adds the factor's values in the present configuration.
  void add_entry(const Factor& factor, std::vector<double>& totals) const {
    std::size_t place = 0;
    for (auto node = factor.scope.rbegin(); node != factor.scope.rend(); ++node) {
      place = place * sizes_[*node] + at_[*node];
    }
    for (std::size_t i = 0; i < rows_; ++i) totals[i] += factor.logs[place * rows_ + i];
  }

  void sum_out(Node node) {
    scene_.monitor.check();
    const auto lacks_node = [&](const Factor& factor) {
      return !mixture::holds(factor.scope, node);
    };
    const auto inputs = std::partition(factors_.begin(), factors_.end(), lacks_node);
    Factor sum{{node}, {}};
    for (auto input = inputs; input != factors_.end(); ++input)
      mixture::join(sum.scope, input->scope);
    sum.scope.erase(sum.scope.begin());
    std::vector<double> product;
    std::vector<LogSum> sums;
    do {
      sums.assign(rows_, {});
      for (std::size_t value = sizes_[node]; value-- > 0;) {
        at_[node] = value;
        product.assign(rows_, 0);
        for (auto input = inputs; input != factors_.end(); ++input) add_entry(*input, product);
        for (std::size_t i = 0; i < rows_; ++i) sums[i].add(product[i]);
      }
      for (const LogSum& each : sums) sum.logs.push_back(each.value());
    } while (advance(sum.scope));
    factors_.erase(inputs, factors_.end());
    factors_.push_back(std::move(sum));
  }

  const Scene& scene_;
  std::size_t rows_;
  std::vector<std::vector<double>> supports_;
  std::vector<std::size_t> sizes_;  // 0 for a node that is not summed over
  std::vector<std::size_t> at_;     // each node's place in its support
  std::vector<Factor> factors_;
};

}  // namespace

std::optional<Solution> eliminate(const Scene& scene, const Part& part) {
  return Eliminator(scene).solve(part);
}

}  // namespace exactmarkov::predict
