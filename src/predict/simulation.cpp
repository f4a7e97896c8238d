// Inference in any part, by weighted simulation.
//
// A particle is a uniform number for each open node, which that node's quantile function turns into
// a value. Likelihood weighting takes the particles as they come. Where the evidence is too rare
// for that, annealed importance sampling (Neal 2001) leads them to it through tempered likelihoods.
// All rows use the same random numbers, so a row's answer does not depend on the others.
#include <algorithm>
#include <numeric>

#include "mixture/sampling.h"
#include "predict/part.h"
#include "support/normal.h"
#include "support/variates.h"

namespace exactmarkov::predict {
namespace {

using mixture::inside_unit_interval;

// For each open node, a number for each row of each particle in turn.
using Coordinates = std::vector<std::vector<double>>;

// A probability cannot tell normal scores apart beyond about 8.2. Particles that come near that are
// being drawn to evidence which they cannot reach.
constexpr double kLargestNormalScore = 7.5;

class Simulation {
 public:
  Simulation(const Scene& scene, const Part& part)
      : scene_(scene),
        part_(part),
        mixture_(scene.network.mixture()),
        rows_(scene.evidence.rows),
        size_(rows_ * scene.effort.particles),
        values_(mixture_.nodes()),
        frame_{size_, std::vector<const double*>(mixture_.nodes())},
        scratch_(size_) {
    for (const Node node : part.factors) {
      add_column(node);
      for (const Node parent : scene.network.parents(node)) add_column(parent);
    }
    for (std::size_t j = 0; j < part.open.size(); ++j) {
      if (!mixture_.is_exogenous(part.open[j])) continue;
      if (!donor_coordinate_ || part.open[j] == scene.question.target) donor_coordinate_ = j;
    }
    if (donor_coordinate_) weigh_donors();
  }

  Solution run() {
    Coordinates uniforms;
    for (const Node node : part_.open) {
      Random random = scene_.stream(node);
      uniforms.push_back(for_all_rows(scene_.uniforms(node, random)));
    }
    std::vector<double> log_weights = log_likelihoods(uniforms);
    std::vector<bool> is_lost(size_);
    if (scene_.effort.temperatures > 0) log_weights = anneal(ranges(log_weights), is_lost);
    return summarise(log_weights, is_lost);
  }

 private:
  void add_column(Node node) {
    if (frame_.columns[node] != nullptr) return;
    values_[node] = scene_.evidence.is_open(node) ? std::vector<double>(size_)
                                                  : for_all_particles(scene_.evidence.low[node]);
    frame_.columns[node] = values_[node].data();
  }

  std::vector<double> for_all_particles(const std::vector<double>& by_row) const {
    std::vector<double> all;
    all.reserve(size_);
    while (all.size() < size_) all.insert(all.end(), by_row.begin(), by_row.end());
    return all;
  }

  std::vector<double> for_all_rows(const std::vector<double>& by_particle) const {
    std::vector<double> all;
    all.reserve(size_);
    for (const double value : by_particle) all.insert(all.end(), rows_, value);
    return all;
  }

  // A network's own distribution of the exogenous variables is a Bayesian bootstrap of the donors.
  void weigh_donors() {
    Random random = scene_.network.stream(0, 1);
    for (const Donors& donors : scene_.donors) {
      std::vector<double>& ends = donor_ends_.emplace_back(donors.weights);
      for (double& end : ends) end = scene_.averages_out ? end : draw_gamma(end, random);
      std::partial_sum(ends.begin(), ends.end(), ends.begin());
    }
  }

  // Sets the open nodes' values, and returns how well each particle fits the evidence.
  std::vector<double> log_likelihoods(const Coordinates& uniforms) {
    scene_.monitor.check();
    std::vector<double> logs(size_);
    std::size_t j = 0;
    for (const Node node : part_.factors) {
      if (!scene_.evidence.is_open(node)) {
        scene_[node].log_density(frame_, scratch_.data());
        for (std::size_t at = 0; at < size_; ++at) logs[at] += scratch_[at];
        continue;
      }
      if (mixture_.is_exogenous(node)) {
        take_from_donors(node, uniforms[*donor_coordinate_], logs);
      } else if (scene_.evidence.states[node] == State::bounded) {
        draw_within_bounds(node, uniforms[j], logs);
      } else {
        scene_[node].quantile(frame_, uniforms[j].data(), values_[node].data());
      }
      ++j;
      reject_non_finite(values_[node], logs);
    }
    return logs;
  }

  // Children must not see such a value. An overflow has weight 0, and NaN stays NaN.
  static void reject_non_finite(std::vector<double>& values, std::vector<double>& logs) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!std::isfinite(values[at])) logs[at] -= std::abs(std::exchange(values[at], 1));
    }
  }

  // The donors already resemble the evidence. Bounds on the target are those of one of its levels.
  void take_from_donors(Node node, const std::vector<double>& uniforms, std::vector<double>& logs) {
    const Evidence& evidence = scene_.evidence;
    for (std::size_t at = 0; at < size_; ++at) {
      const std::size_t row = at % rows_;
      const std::size_t list = std::min(row, donor_ends_.size() - 1);
      const std::vector<double>& ends = donor_ends_[list];
      const auto place = std::lower_bound(ends.begin(), ends.end() - 1, uniforms[at] * ends.back());
      const score::Row& donor =
          scene_.donors[list].rows[static_cast<std::size_t>(place - ends.begin())];
      const double value = values_[node][at] =
          mixture_.value(scene_.network.completion(), node, donor);
      if (evidence.states[node] != State::bounded) continue;
      values_[node][at] = std::clamp(value, evidence.low[node][row], evidence.high[node][row]);
      if (node == scene_.question.target && values_[node][at] != value) logs[at] = -HUGE_VAL;
    }
  }

  void draw_within_bounds(Node node, const std::vector<double>& uniforms,
                          std::vector<double>& logs) {
    std::vector<double> low = for_all_particles(scene_.evidence.low[node]);
    for (double& end : low) end = std::nextafter(end, -HUGE_VAL);
    std::vector<double> below(size_);
    scene_[node].cdf(frame_, low.data(), below.data());
    scene_[node].cdf(frame_, for_all_particles(scene_.evidence.high[node]).data(), scratch_.data());
    for (std::size_t at = 0; at < size_; ++at) {
      const double mass = std::max(scratch_[at] - below[at], 0.0);
      logs[at] += std::log(mass);
      scratch_[at] = inside_unit_interval(below[at] + mass * uniforms[at]);
    }
    scene_[node].quantile(frame_, scratch_.data(), values_[node].data());
  }

  // How far each row's log likelihoods lie apart, and at least 1.
  std::vector<double> ranges(const std::vector<double>& logs) const {
    std::vector<double> found(rows_);
    for (std::size_t i = 0; i < rows_; ++i) {
      double least = HUGE_VAL;
      double most = -HUGE_VAL;
      for (std::size_t at = i; at < size_; at += rows_) {
        if (!std::isfinite(logs[at])) continue;
        least = std::min(least, logs[at]);
        most = std::max(most, logs[at]);
      }
      found[i] = std::max(1.0, most - least);
    }
    return found;
  }

  std::vector<double> log_likelihoods_of_scores(Coordinates scores) {
    for (std::vector<double>& coordinate : scores) {
      for (double& score : coordinate) score = inside_unit_interval(normal_below(score));
    }
    return log_likelihoods(scores);
  }

  // Moves the normal scores by `steps`, and returns the log odds that their prior gives the move. A
  // random walk suits evidence far in a tail. The other move keeps the scores standard normal
  // (Cotter and others 2013), which suits many open nodes; its step of 1 forgets them.
  std::vector<double> propose(Coordinates& scores, const std::vector<double>& steps, bool is_walk,
                              Random& random) const {
    std::vector<double> log_odds(size_);
    for (std::vector<double>& coordinate : scores) {
      for (std::size_t first = 0; first < size_; first += rows_) {
        const double noise = draw_normal(random);
        for (std::size_t at = first; at < first + rows_; ++at) {
          const double old = coordinate[at];
          const double kept = is_walk ? 1 : std::sqrt(1 - steps[at] * steps[at]);
          coordinate[at] = kept * old + steps[at] * noise;
          if (is_walk) log_odds[at] += (old * old - coordinate[at] * coordinate[at]) / 2;
        }
      }
    }
    return log_odds;
  }

  // A tempered likelihood is at least as wide as 1 over the root of its range, and several times
  // that in a tail. So each particle's step is from 2 to 16 times as much.
  std::vector<double> step_sizes(const std::vector<double>& betas,
                                 const std::vector<double>& ranges, Random& random) const {
    std::vector<double> steps(size_);
    for (std::size_t first = 0; first < size_; first += rows_) {
      const double factor = std::exp2(3 * random.uniform() + 1);
      for (std::size_t i = 0; i < rows_; ++i) {
        steps[first + i] = std::min(1.0, factor / std::sqrt(betas[i] * ranges[i]));
      }
    }
    return steps;
  }

  // Returns the log weights of fresh particles. The inverse temperatures rise by equal steps until
  // the likelihood starts to matter, and then by equal factors.
  std::vector<double> anneal(const std::vector<double>& ranges, std::vector<bool>& is_lost) {
    Random random(scene_.stream(part_.open[0]).bits(), 0);
    Coordinates scores(part_.open.size(), std::vector<double>(size_));
    propose(scores, std::vector<double>(size_, 1), false, random);
    std::vector<double> fits = log_likelihoods_of_scores(scores);
    std::vector<double> log_weights(size_);
    std::vector<double> betas(rows_);
    for (std::size_t t = 1; t <= scene_.effort.temperatures; ++t) {
      const double along = static_cast<double>(t) / static_cast<double>(scene_.effort.temperatures);
      for (std::size_t i = 0; i < rows_; ++i) {
        const double beta = std::expm1(along * std::log1p(ranges[i])) / ranges[i];
        for (std::size_t at = i; at < size_; at += rows_)
          log_weights[at] += (beta - betas[i]) * fits[at];
        betas[i] = beta;
      }
      Coordinates moved = scores;
      const std::vector<double> log_odds =
          propose(moved, step_sizes(betas, ranges, random), t % 4 != 0, random);
      const std::vector<double> moved_fits = log_likelihoods_of_scores(moved);
      for (std::size_t first = 0; first < size_; first += rows_) {
        const double threshold = std::log1p(-random.uniform());
        for (std::size_t at = first; at < first + rows_; ++at) {
          if (!(betas[at - first] * (moved_fits[at] - fits[at]) + log_odds[at] > threshold))
            continue;
          fits[at] = moved_fits[at];
          for (std::size_t j = 0; j < scores.size(); ++j) scores[j][at] = moved[j][at];
        }
      }
    }
    log_likelihoods_of_scores(scores);
    for (const std::vector<double>& coordinate : scores) {
      for (std::size_t at = 0; at < size_; ++at) {
        if (std::abs(coordinate[at]) > kLargestNormalScore) is_lost[at] = true;
      }
    }
    return log_weights;
  }

  // A target with no children in the part has its own mean in place of its values.
  const std::vector<double>& target_means() {
    const Node target = *part_.target;
    if (target != part_.factors.back() || mixture_.is_exogenous(target)) return values_[target];
    scene_[target].expect(frame_, scratch_.data());
    return scratch_;
  }

  // Equal weights are no noise in the mass, but they still are in the target's distribution.
  Solution summarise(std::vector<double>& shares, const std::vector<bool>& is_lost) {
    const auto particles = static_cast<double>(scene_.effort.particles);
    Solution solution{std::vector<double>(rows_, -HUGE_VAL),
                      std::vector<double>(rows_, part_.target ? 0 : -1 / particles),
                      std::vector<double>(rows_),
                      {},
                      {}};
    const std::vector<double>& means = part_.target ? target_means() : scratch_;
    for (std::size_t i = 0; i < rows_; ++i) {
      double largest = std::numeric_limits<double>::lowest();
      for (std::size_t at = i; at < size_; at += rows_) largest = std::max(largest, shares[at]);
      double total = 0;
      for (std::size_t at = i; at < size_; at += rows_) {
        total += shares[at] = std::exp(shares[at] - largest);
      }
      if (total == 0) continue;
      solution.log_mass[i] = largest + std::log(total / particles);
      for (std::size_t at = i; at < size_; at += rows_) {
        const double share = shares[at] /= total;
        solution.noise[i] += is_lost[at] ? share * kHopeless : share * share;
        if (part_.target && share > 0) solution.mean[i] += share * means[at];
      }
    }
    if (part_.target && scene_.needs_points) {
      solution.points = std::move(values_[*part_.target]);
      solution.shares = std::move(shares);
    }
    return solution;
  }

  // Noise that no number of networks averages away.
  static constexpr double kHopeless = 1e4;

  const Scene& scene_;
  const Part& part_;
  const Mixture& mixture_;
  std::size_t rows_;
  std::size_t size_;
  std::vector<std::vector<double>> values_;
  model::Frame frame_;
  std::vector<double> scratch_;
  std::optional<std::size_t> donor_coordinate_;
  std::vector<std::vector<double>> donor_ends_;  // the running totals of each list's weights
};

}  // namespace

Solution simulate(const Scene& scene, const Part& part) { return Simulation(scene, part).run(); }

}  // namespace exactmarkov::predict
