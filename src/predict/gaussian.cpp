// In a linear Gaussian part, each factor's standardised noise is an offset that depends on the row,
// plus slopes times the open nodes. So integrating over those is a problem of least squares, which
// Gram-Schmidt solves for all rows at once.
#include <algorithm>
#include <numeric>

#include "predict/part.h"
#include "support/normal.h"

namespace exactmarkov::predict {
namespace {

using Matrix = std::vector<std::vector<double>>;

struct System {
  Matrix slopes;   // for each open node, one for each factor
  Matrix offsets;  // for each factor, one for each row
  double log_constant = 0;
};

void add_multiple(double factor, const std::vector<double>& from, std::vector<double>& to) {
  if (factor == 0) return;
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::optional<System> linear_system(const Scene& scene, const Part& part,
                                    const std::vector<Node>& open) {
  System system{Matrix(open.size(), std::vector<double>(part.factors.size())), {}};
  for (const Node node : part.factors) {
    if (scene.evidence.states[node] == State::bounded) return std::nullopt;
    if (scene.network.mixture().is_exogenous(node)) return std::nullopt;
    const std::optional<model::LinearGaussian> line = scene[node].linear_gaussian();
    if (!line) return std::nullopt;
    const std::size_t factor = system.offsets.size();
    system.offsets.emplace_back(scene.evidence.rows, -line->intercept / line->sd);
    system.log_constant += kLogNormalConstant - std::log(line->sd);
    const auto add_term = [&](Node term, double slope) {
      if (!scene.evidence.is_open(term)) {
        return add_multiple(slope / line->sd, scene.evidence.low[term], system.offsets.back());
      }
      const auto place = std::find(open.begin(), open.end(), term) - open.begin();
      system.slopes[static_cast<std::size_t>(place)][factor] = slope / line->sd;
    };
    add_term(node, 1);
    const Parents parents = scene.network.parents(node);
    for (std::size_t i = 0; i < parents.size(); ++i) add_term(parents[i], -line->slopes[i]);
  }
  return system;
}

// Integrates over open node `j`, and returns its standard deviation given the later ones. `mean`
// gets its mean if those are 0.
double integrate(System& system, std::size_t j, std::vector<double>& mean) {
  std::vector<double>& direction = system.slopes[j];
  const double sd = 1 / std::sqrt(dot(direction, direction));
  for (double& entry : direction) entry *= sd;
  for (std::size_t k = j + 1; k < system.slopes.size(); ++k) {
    add_multiple(-dot(direction, system.slopes[k]), direction, system.slopes[k]);
  }
  mean.assign(system.offsets[0].size(), 0);
  for (std::size_t f = 0; f < direction.size(); ++f) {
    add_multiple(-sd * direction[f], system.offsets[f], mean);
  }
  for (std::size_t f = 0; f < direction.size(); ++f) {
    add_multiple(direction[f] / sd, mean, system.offsets[f]);
  }
  system.log_constant += std::log(sd) - kLogNormalConstant;
  return sd;
}

}  // namespace

std::optional<Solution> solve_gaussian(const Scene& scene, const Part& part) {
  std::vector<Node> open = part.open;
  std::stable_partition(open.begin(), open.end(), [&](Node node) { return node != part.target; });
  std::optional<System> system = linear_system(scene, part, open);
  if (!system) return std::nullopt;
  Solution solution;
  double sd = 0;
  for (std::size_t j = 0; j < open.size(); ++j) {
    scene.monitor.check();
    sd = integrate(*system, j, solution.mean);
  }
  solution.log_mass.assign(scene.evidence.rows, system->log_constant);
  for (const std::vector<double>& noise : system->offsets) {
    for (std::size_t i = 0; i < noise.size(); ++i) solution.log_mass[i] -= noise[i] * noise[i] / 2;
  }
  if (part.target && scene.needs_points) {
    Random random = scene.stream(*part.target);
    solution.points.reserve(scene.effort.particles * scene.evidence.rows);
    for (const double probability : scene.uniforms(*part.target, random)) {
      const double offset = sd * normal_quantile(probability);
      for (const double mean : solution.mean) solution.points.push_back(mean + offset);
    }
  }
  return solution;
}

}  // namespace exactmarkov::predict
