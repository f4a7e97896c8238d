#include "predict/answer.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "mixture/sampling.h"
#include "support/components.h"

namespace exactmarkov::predict {

std::vector<double> Scene::support(Node node) const {
  if (network.mixture().is_exogenous(node)) return {};
  std::vector<double> levels(network.mixture().levels(node));
  std::iota(levels.begin(), levels.end(), 1);
  return levels.empty() ? (*this)[node].atoms() : levels;
}

model::Frame Scene::frame() const {
  model::Frame frame{evidence.rows, std::vector<const double*>(evidence.low.size())};
  for (std::size_t node = 0; node < frame.columns.size(); ++node) {
    frame.columns[node] = evidence.low[node].data();
  }
  return frame;
}

// Multiples of the golden ratio fill the unit interval most evenly.
std::vector<double> Scene::uniforms(Node node, Random& random) const {
  constexpr double kGoldenRatio = 1.618033988749895;
  double offset = random.uniform();
  if (node == question.target) {
    offset = Random(network.mixture().seed(), ~question.repeat).uniform();
    offset = std::fmod(offset + kGoldenRatio * static_cast<double>(network.index()), 1);
  }
  return mixture::stratified_uniforms(effort.particles, offset, random);
}

namespace {

// The nodes whose distributions matter, parents first: the target, the evidence and their
// ancestors. A node that is set, or exogenous and known, has none.
std::vector<Node> relevant_nodes(const Scene& scene) {
  const std::vector<State>& states = scene.evidence.states;
  std::vector<bool> is_needed(states.size());
  if (scene.question.target) is_needed[*scene.question.target] = true;
  std::vector<Node> nodes;
  const std::vector<Node>& order = scene.network.order();
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    const State state = states[*node];
    if (state == State::set || (state == State::unknown && !is_needed[*node])) continue;
    if (state == State::known && scene.network.mixture().is_exogenous(*node)) continue;
    nodes.push_back(*node);
    for (const Node parent : scene.network.parents(*node)) is_needed[parent] = true;
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

// A known node whose parents are all known is a part with no open nodes.
std::map<std::size_t, Part> split_into_parts(const Scene& scene) {
  const std::vector<Node> nodes = relevant_nodes(scene);
  const std::size_t donors = scene.evidence.states.size();
  Components components(donors + 1);
  for (const Node node : nodes) {
    if (scene.network.mixture().is_exogenous(node)) components.join(node, donors);
    for (const Node parent : scene.network.parents(node)) {
      if (scene.evidence.is_open(parent)) components.join(node, parent);
    }
  }
  std::map<std::size_t, Part> parts;
  for (const Node node : nodes) {
    Part& part = parts[components.root(node)];
    part.factors.push_back(node);
    if (scene.evidence.is_open(node)) part.open.push_back(node);
    if (node == scene.question.target) part.target = node;
  }
  return parts;
}

Solution solve(const Scene& scene, const Part& part) {
  if (part.open.empty()) {
    Solution solution;
    solution.log_mass.resize(scene.evidence.rows);
    std::vector<double> logs(scene.evidence.rows);
    for (const Node node : part.factors) {
      // A line is evaluated a column at a time, which is much quicker than a general form.
      if (std::optional<Solution> line = solve_gaussian(scene, {{}, {node}, std::nullopt})) {
        logs = std::move(line->log_mass);
      } else {
        scene[node].log_density(scene.frame(), logs.data());
      }
      for (std::size_t i = 0; i < logs.size(); ++i) solution.log_mass[i] += logs[i];
    }
    return solution;
  }
  std::optional<Solution> exact = solve_gaussian(scene, part);
  if (!exact && !part.target) exact = eliminate(scene, part);
  return exact ? std::move(*exact) : simulate(scene, part);
}

// The part's solution when its target is known to have each outcome in turn.
std::vector<Solution> solve_outcomes(const Scene& scene, Part part,
                                     const std::vector<Range>& outcomes) {
  const Node target = *std::exchange(part.target, std::nullopt);
  const bool is_point =
      std::all_of(outcomes.begin(), outcomes.end(), [](Range x) { return x.low == x.high; }) &&
      !scene.network.mixture().is_exogenous(target);
  if (is_point) part.open.erase(std::find(part.open.begin(), part.open.end(), target));
  Evidence evidence = scene.evidence;
  evidence.states[target] = is_point ? State::known : State::bounded;
  const Scene supposed{scene.network, evidence, scene.question,     scene.donors,
                       scene.effort,  false,    scene.averages_out, scene.monitor};
  std::vector<Solution> solutions;
  for (const Range& outcome : outcomes) {
    evidence.low[target].assign(evidence.rows, outcome.low);
    evidence.high[target].assign(evidence.rows, outcome.high);
    solutions.push_back(solve(supposed, part));
  }
  return solutions;
}

Answer sum_outcomes(const std::vector<Solution>& outcomes, std::size_t rows) {
  Answer total;
  total.log_chances.assign(outcomes.size() * rows, -HUGE_VAL);
  for (std::size_t i = 0; i < rows; ++i) {
    LogSum mass;
    for (const Solution& outcome : outcomes) mass.add(outcome.log_mass[i]);
    total.log_mass.push_back(mass.value());
  }
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    if (!outcomes[k].noise.empty()) total.noise.resize(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      if (total.log_mass[i] == -HUGE_VAL) continue;
      const double log_chance = outcomes[k].log_mass[i] - total.log_mass[i];
      total.log_chances[k * rows + i] = log_chance;
      if (!outcomes[k].noise.empty()) total.noise[i] += std::exp(log_chance) * outcomes[k].noise[i];
    }
  }
  return total;
}

void take_mean_of_points(Answer& found, std::size_t rows) {
  const double equal_share = static_cast<double>(rows) / static_cast<double>(found.points.size());
  found.mean.assign(rows, 0);
  for (std::size_t first = 0; first < found.points.size(); first += rows) {
    for (std::size_t at = first; at < first + rows; ++at) {
      found.mean[at - first] +=
          found.points[at] * (found.shares.empty() ? equal_share : found.shares[at]);
    }
  }
}

Answer solve_for_target(const Scene& scene, const Part& part, const Margins& margins) {
  const Node target = *part.target;
  const std::size_t rows = scene.evidence.rows;
  const std::size_t completion = scene.network.completion();
  std::vector<Range> outcomes;
  for (const Range& outcome : scene.question.outcomes) {
    outcomes.push_back({margins.to_latent(completion, target, outcome.low),
                        margins.to_latent(completion, target, outcome.high)});
  }
  if (!outcomes.empty()) return sum_outcomes(solve_outcomes(scene, part, outcomes), rows);
  for (const double atom : scene.support(target)) outcomes.push_back({atom, atom});
  Answer found;
  if (outcomes.empty()) {
    found = {solve(scene, part), {}};
    if (!margins.is_latent()) return found;
    for (double& point : found.points) point = margins.to_observed(completion, target, point);
  } else {
    found = sum_outcomes(solve_outcomes(scene, part, outcomes), rows);
    for (const Range& atom : outcomes) found.points.insert(found.points.end(), rows, atom.low);
    found.shares = std::exchange(found.log_chances, {});
    for (double& share : found.shares) share = std::exp(share);
  }
  take_mean_of_points(found, rows);
  return found;
}

}  // namespace

Answer answer(const Scene& scene, const Margins& margins) {
  const std::size_t rows = scene.evidence.rows;
  Answer whole;
  whole.log_mass.resize(rows);
  Part known;
  std::vector<Part> others;
  for (auto& [root, part] : split_into_parts(scene)) {
    if (part.target) {
      whole = solve_for_target(scene, part, margins);
    } else if (part.open.empty()) {
      known.factors.push_back(part.factors[0]);
    } else {
      others.push_back(std::move(part));
    }
  }
  others.push_back(known);
  // These parts only weight the network, and their parameters are independent of the target's.
  Scene weighing = scene;
  weighing.averages_out = true;
  for (const Part& part : others) {
    const Solution solution = solve(weighing, part);
    if (!solution.noise.empty()) whole.noise.resize(rows);
    for (std::size_t i = 0; i < rows; ++i) whole.log_mass[i] += solution.log_mass[i];
    for (std::size_t i = 0; i < solution.noise.size(); ++i) whole.noise[i] += solution.noise[i];
  }
  return whole;
}

}  // namespace exactmarkov::predict
