#include "effects/cases.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "mixture/sampling.h"
#include "support/variates.h"

namespace exactmarkov::effects {
namespace {

constexpr std::size_t kSampleSize = 1000;

// An exact sum may have a few times as many cases as a sample.
constexpr std::size_t kMaxExactCases = 4 * kSampleSize;

// Even in a sample, a few categories are enumerated: a small shift of their parents changes few
// simulated levels, which would make its effect noisy.
constexpr std::size_t kMaxCombinationsInSample = 8;

// A slope is a central difference over this many standard deviations each way: small enough to
// follow a curve, and large enough to move simulated ratings and counts.
constexpr double kShift = 0.1;

}  // namespace

Cases::Cases(const Query& query, Patterns& patterns)
    : query_(query), mixture_(query.network.mixture()), uniforms_(mixture_.nodes()) {
  choose_treatments();
  const score::Rows& rows = observed_patterns(patterns);
  lay_out(rows);
  const std::vector<std::vector<double>> columns(mixture_.nodes());
  lanes_.push_back({&Twin::drawn, {}, columns, columns});
  if (!is_sample_) lanes_.push_back({&Twin::mean, {}, columns, columns});
  observe(rows);
  for (Lane& lane : lanes_) {
    model::Frame frame{size_, std::vector<const double*>(mixture_.nodes())};
    std::size_t stride = block_;
    for (const Node node : query.ancestors) {
      std::vector<double>& values = lane.values[node];
      const bool is_enumerated = treatments_[node] == Treatment::enumerated;
      for (std::size_t i = 0; is_enumerated && i < size_; ++i) {
        values.push_back(static_cast<double>(1 + i / stride % mixture_.levels(node)));
      }
      stride *= is_enumerated ? mixture_.levels(node) : 1;
      frame.columns[node] = values.data();
      if (treatments_[node] == Treatment::observed) continue;
      evaluate(lane, node, frame, is_enumerated ? lane.chances[node] : values);
    }
  }
}

// Every category is first marked as enumerated.
void Cases::choose_treatments() {
  treatments_.assign(mixture_.nodes(), Treatment::averaged);
  const auto pass_to_parents = [&](Node node) {
    if (treatments_[node] == Treatment::averaged && query_.network.drawn(node).is_affine()) return;
    for (const Node parent : query_.network.parents(node)) {
      treatments_[parent] = Treatment::simulated;
    }
  };
  pass_to_parents(query_.to);
  for (auto node = query_.ancestors.rbegin(); node != query_.ancestors.rend(); ++node) {
    if (mixture_.levels(*node) > 0) treatments_[*node] = Treatment::enumerated;
    if (mixture_.is_exogenous(*node)) {
      treatments_[*node] = Treatment::observed;
      observed_.push_back(*node);
    }
    pass_to_parents(*node);
  }
  std::sort(observed_.begin(), observed_.end());
}

const score::Rows& Cases::observed_patterns(Patterns& patterns) const {
  const std::size_t completion = query_.network.completion();
  Key key(observed_.begin(), observed_.end());
  return patterns.get(key + static_cast<char32_t>(completion), [&] {
    score::Rows distinct;
    std::map<std::vector<double>, std::size_t> places;
    std::vector<double> values;
    for (const score::Row& row : mixture_.natural_rows(observed_)) {
      values.clear();
      for (const Node node : observed_) values.push_back(mixture_.value(completion, node, row));
      const auto [place, is_new] = places.try_emplace(values, distinct.size());
      if (is_new) distinct.push_back({row.index, 0});
      distinct[place->second].count += row.count;
    }
    return distinct;
  });
}

// Decides between a sum and a sample, and which categories are simulated after all.
void Cases::lay_out(const score::Rows& patterns) {
  auto exact_cases = static_cast<double>(patterns.size());
  for (const Node node : query_.ancestors) {
    if (treatments_[node] == Treatment::simulated) exact_cases = HUGE_VAL;
    if (treatments_[node] == Treatment::enumerated) {
      exact_cases *= static_cast<double>(mixture_.levels(node));
    }
  }
  is_sample_ = exact_cases > static_cast<double>(std::min(query_.max_terms, kMaxExactCases));
  size_ = block_ = is_sample_ ? kSampleSize : patterns.size();
  const std::size_t most = block_ * std::min(query_.max_terms, kMaxCombinationsInSample);
  for (auto node = query_.ancestors.rbegin(); node != query_.ancestors.rend(); ++node) {
    if (treatments_[*node] != Treatment::enumerated) continue;
    const bool is_moved = !query_.network.parents(*node).empty();
    if (!is_sample_ || (is_moved && size_ * mixture_.levels(*node) <= most)) {
      size_ *= mixture_.levels(*node);
    } else {
      treatments_[*node] = Treatment::simulated;
    }
  }
  for (const Node node : query_.ancestors) {
    if (treatments_[node] != Treatment::simulated) continue;
    Random random = query_.network.stream(node, 0);
    uniforms_[node] = mixture::stratified_uniforms(block_, random.uniform(), random);
    for (std::size_t i = block_; i < size_; ++i) {
      uniforms_[node].push_back(uniforms_[node][i - block_]);
    }
  }
}

// Gives the cases their exogenous values, and their weights in a Bayesian bootstrap of the rows.
void Cases::observe(const score::Rows& patterns) {
  Random random = query_.network.stream(0, 1);
  std::vector<std::size_t> places(block_);
  std::iota(places.begin(), places.end(), 0);
  if (is_sample_ && !observed_.empty()) places = mixture::resample(patterns, block_, random);
  for (Lane& lane : lanes_) {
    lane.weights.assign(block_, 1);
    for (std::size_t i = 0; !is_sample_ && i < block_; ++i) {
      const double count = patterns[i].count;
      lane.weights[i] = lane.part == &Twin::drawn ? draw_gamma(count, random) : count;
    }
    const double total = std::accumulate(lane.weights.begin(), lane.weights.end(), 0.0);
    for (double& weight : lane.weights) weight /= total;
    for (std::size_t i = block_; i < size_; ++i) lane.weights.push_back(lane.weights[i - block_]);
    for (const Node node : observed_) {
      for (std::size_t i = 0; i < size_; ++i) {
        const score::Row& row = patterns[places[i % block_]];
        lane.values[node].push_back(mixture_.value(query_.network.completion(), node, row));
      }
    }
  }
}

const model::Conditional& Cases::conditional(const Lane& lane, Node node) const {
  return lane.part == &Twin::drawn ? query_.network.drawn(node) : query_.network.averaged(node);
}

// Finds a node's values, and puts them in the frame; or for an enumerated one, their chances.
void Cases::evaluate(const Lane& lane, Node node, model::Frame& frame,
                     std::vector<double>& result) const {
  const model::Conditional& own = conditional(lane, node);
  result.resize(size_);
  if (treatments_[node] == Treatment::enumerated) {
    own.log_density(frame, result.data());
    for (double& chance : result) chance = std::exp(chance);
    return;
  }
  if (treatments_[node] == Treatment::averaged) {
    own.expect(frame, result.data());
  } else {
    own.quantile(frame, uniforms_[node].data(), result.data());
  }
  frame.columns[node] = result.data();
}

// Adds `factor` times the mean outcomes of `to` when the source has the values of `setting`.
void Cases::add_outcomes(const Lane& lane, Node source, const std::vector<double>& setting,
                         double factor, Twin* sums) const {
  model::Frame frame{size_, std::vector<const double*>(mixture_.nodes())};
  std::vector<std::vector<double>> changed(mixture_.nodes());
  std::vector<double> weights = lane.weights;
  for (const Node node : query_.ancestors) {
    frame.columns[node] = node == source ? setting.data() : lane.values[node].data();
    const bool follows = !query_.is_direct && query_.network.reaches(source, node);
    if (follows) evaluate(lane, node, frame, changed[node]);
    if (treatments_[node] != Treatment::enumerated) continue;
    const std::vector<double>& chances = follows ? changed[node] : lane.chances[node];
    for (std::size_t i = 0; i < size_; ++i) weights[i] *= chances[i];
  }
  const std::size_t width = mixture_.outcomes(query_.to);
  std::vector<double> outcomes(width * size_);
  conditional(lane, query_.to).expect(frame, outcomes.data());
  for (std::size_t k = 0; k < width; ++k) {
    sums[k].*lane.part +=
        factor * std::inner_product(weights.begin(), weights.end(), &outcomes[k * size_], 0.0);
    if (is_sample_) sums[k].mean = sums[k].drawn;
  }
}

Responses Cases::responses(Node category) {
  const std::size_t width = mixture_.outcomes(query_.to);
  Responses found(mixture_.levels(category) * width);
  for (std::size_t level = 0; level < mixture_.levels(category); ++level) {
    const std::vector<double> setting(size_, static_cast<double>(level + 1));
    for (const Lane& lane : lanes_) add_outcomes(lane, category, setting, 1, &found[level * width]);
  }
  return found;
}

Effects Cases::mean_slopes(Node number) {
  Effects found(mixture_.outcomes(query_.to));
  for (const Lane& lane : lanes_) {
    for (const double sign : {1, -1}) {
      const double shift = sign * kShift * mixture_.spread(number);
      std::vector<double> setting = lane.values[number];
      for (double& value : setting) value += shift;
      add_outcomes(lane, number, setting, 1 / (2 * shift), found.data());
    }
  }
  return found;
}

}  // namespace exactmarkov::effects
