#include "predict/predict.h"

#include <algorithm>
#include <map>
#include <memory>

#include "predict/answer.h"

namespace exactmarkov::predict {
namespace {

// Rows are answered in chunks, small enough to stay in the cache, and to hold every network's
// points for them in about 60 MB.
constexpr std::size_t kMaxChunkRows = 256;
constexpr std::size_t kMaxChunkPoints = 4000000;

// A prediction is good enough with this many effective cases, which puts its error at a tenth of
// its standard deviation, and far less where stratification helps.
constexpr double kEnoughCases = 100;

// Annealing is slow and not stratified, so it is kept for the rows with fewer than this.
constexpr double kCasesToAvoidAnnealing = 30;

// More effort is also of no use once the networks have this many effective cases each.
constexpr double kEnoughCasesInNetwork = 24;

using Places = std::vector<std::size_t>;

struct Point {
  double value;
  double weight;
};

// The least value at which the weights add up to `weight`. Reorders the points.
double weighted_quantile(std::vector<Point>& points, double weight) {
  auto first = points.begin();
  for (auto last = points.end(); last - first > 1;) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, [](Point a, Point b) { return a.value < b.value; });
    double below = 0;
    for (auto point = first; point != middle; ++point) below += point->weight;
    if (below >= weight) {
      last = middle;
    } else {
      first = middle;
      weight -= below;
    }
  }
  return first->value;
}

// The networks' answers for one row.
class Average {
 public:
  Average(const std::vector<Answer>& answers, std::size_t row)
      : answers_(answers), row_(row), rows_(answers[0].log_mass.size()) {
    double largest = std::numeric_limits<double>::lowest();
    for (const Answer& one : answers) largest = std::max(largest, one.log_mass[row]);
    double total = 0;
    weights_.reserve(answers.size());
    for (const Answer& one : answers)
      total += weights_.emplace_back(std::exp(one.log_mass[row] - largest));
    log_total_ = largest + std::log(total);
    for (double& weight : weights_) weight = total > 0 ? weight / total : 0;
  }

  double log_mass() const { return log_total_ - std::log(static_cast<double>(answers_.size())); }

  // The effective cases of the whole, and those of a typical network.
  std::pair<double, double> effective_cases() const {
    double whole = 0;
    double each = 0;
    for (std::size_t d = 0; d < answers_.size(); ++d) {
      if (answers_[d].noise.empty()) continue;
      if (log_total_ == -HUGE_VAL) return {0, 0};
      const double noise = weights_[d] * std::max(answers_[d].noise[row_], kLeastNoise);
      each += noise;
      whole += weights_[d] * noise;
    }
    return {1 / whole, 1 / each};
  }

  std::vector<double> values(const Question& question) const {
    std::vector<double> found;
    for (std::size_t k = 0; k < question.outcomes.size(); ++k) {
      LogSum sum;
      for (const Answer& one : answers_)
        sum.add(one.log_mass[row_] + one.log_chances[k * rows_ + row_]);
      found.push_back(sum.value() - log_total_);
    }
    if (!question.target || !found.empty()) return found;
    found.push_back(0);
    for (std::size_t d = 0; d < answers_.size(); ++d) {
      if (weights_[d] > 0) found[0] += weights_[d] * answers_[d].mean[row_];
    }
    if (question.probabilities.empty()) return found;
    std::vector<Point> all = points();
    for (const double probability : question.probabilities) {
      found.push_back(all.empty() ? log_total_ : weighted_quantile(all, probability));
    }
    return found;
  }

  std::vector<double> by_network() const {
    std::vector<double> found;
    for (const Answer& one : answers_) {
      found.push_back(one.log_mass[row_]);
      if (one.log_chances.empty() && !one.mean.empty()) found.push_back(one.mean[row_]);
      for (std::size_t at = row_; at < one.log_chances.size(); at += rows_) {
        found.push_back(std::exp(one.log_chances[at]));
      }
    }
    return found;
  }

 private:
  // Keeps a simulation whose weights happen to be equal from passing for an exact answer.
  static constexpr double kLeastNoise = 1e-12;

  std::vector<Point> points() const {
    std::vector<Point> all;
    all.reserve(answers_.size() * answers_[0].points.size() / rows_);
    for (std::size_t d = 0; d < answers_.size(); ++d) {
      const Answer& one = answers_[d];
      const double equal_share =
          static_cast<double>(rows_) / static_cast<double>(one.points.size());
      for (std::size_t at = row_; weights_[d] > 0 && at < one.points.size(); at += rows_) {
        all.push_back(
            {one.points[at], weights_[d] * (one.shares.empty() ? equal_share : one.shares[at])});
      }
    }
    return all;
  }

  const std::vector<Answer>& answers_;
  std::size_t row_;
  std::size_t rows_;
  double log_total_;
  std::vector<double> weights_;
};

class Predictor {
 public:
  Predictor(const Mixture& mixture, const Margins& margins, const NewRows& rows,
            const Question& question, bool keeps_networks, const Workers& workers)
      : mixture_(mixture),
        margins_(margins),
        rows_(rows),
        question_(question),
        keeps_networks_(keeps_networks),
        workers_(workers),
        networks_(mixture.size()),
        predictions_(rows.size),
        is_settled_(rows.size) {}

  // Each level of effort takes the rows that those before it left unsettled.
  std::vector<Prediction> run() {
    const std::size_t least = question_.particles;
    const std::size_t few = std::max<std::size_t>(4, least / 2);
    const Effort efforts[] = {{least, 0}, {4 * least, 0}, {16 * least, 0}, {few, 128}, {few, 512}};
    workers_.monitor.begin("Predicting", rows_.size);
    for (auto& [states, places] : rows_by_states()) {
      for (const Effort& effort : efforts) {
        const double enough = effort.temperatures > 0 ? kCasesToAvoidAnnealing : kEnoughCases;
        const auto is_done = [&](std::size_t place) {
          return is_settled_[place] != 0 ||
                 (question_.is_predictive && predictions_[place].effective_cases >= enough);
        };
        places.erase(std::remove_if(places.begin(), places.end(), is_done), places.end());
        const std::size_t chunk = std::clamp<std::size_t>(
            kMaxChunkPoints / (mixture_.size() * effort.particles), 1, kMaxChunkRows);
        for (std::size_t first = 0; first < places.size(); first += chunk) {
          const std::size_t* from = places.data();
          answer_chunk(states, {from + first, from + std::min(first + chunk, places.size())},
                       effort);
        }
      }
    }
    return std::move(predictions_);
  }

 private:
  State state_of(std::size_t node, std::size_t row) const {
    if (rows_.low[node] == nullptr || std::isnan(rows_.low[node][row])) return State::unknown;
    if (rows_.is_set[node]) return State::set;
    return rows_.low[node][row] == rows_.high[node][row] ? State::known : State::bounded;
  }

  std::map<std::vector<State>, Places> rows_by_states() const {
    std::map<std::vector<State>, Places> groups;
    std::vector<State> states(mixture_.nodes());
    for (std::size_t row = 0; row < rows_.size; ++row) {
      for (std::size_t node = 0; node < states.size(); ++node) states[node] = state_of(node, row);
      groups[states].push_back(row);
    }
    return groups;
  }

  Evidence gather(const std::vector<State>& states, const Places& places) const {
    const std::vector<std::vector<double>> columns(states.size());
    Evidence evidence{places.size(), states, columns, columns};
    for (std::size_t node = 0; node < states.size(); ++node) {
      if (states[node] == State::unknown) continue;
      for (const std::size_t place : places) {
        evidence.low[node].push_back(rows_.low[node][place]);
        evidence.high[node].push_back(rows_.high[node][place]);
      }
    }
    return evidence;
  }

  std::vector<Answer> ask_networks(const Evidence& evidence, const Effort& effort) {
    const std::vector<Donors> donors =
        find_donors(mixture_, margins_.to_latent(0, evidence), question_.target);
    const bool needs_points = !question_.probabilities.empty() || margins_.is_latent();
    std::vector<Answer> answers(mixture_.size());
    parallel_for(answers.size(), workers_, [&](std::size_t index, std::size_t) {
      workers_.monitor.check();
      std::unique_ptr<Network>& network = networks_[index];
      if (!network) network = std::make_unique<Network>(mixture_, index);
      Evidence latent;
      if (margins_.is_latent()) latent = margins_.to_latent(network->completion(), evidence);
      answers[index] =
          answer({*network, margins_.is_latent() ? latent : evidence, question_, donors, effort,
                  needs_points, question_.is_predictive, workers_.monitor},
                 margins_);
      if (!keeps_networks_) network.reset();
    });
    return answers;
  }

  void answer_chunk(const std::vector<State>& states, const Places& places, const Effort& effort) {
    const std::vector<Answer> answers = ask_networks(gather(states, places), effort);
    if (effort.particles == question_.particles && effort.temperatures == 0)
      workers_.monitor.advance(places.size());
    parallel_for(places.size(), workers_, [&](std::size_t i, std::size_t) {
      const Average average(answers, i);
      const auto [whole, each] = average.effective_cases();
      Prediction& best = predictions_[places[i]];
      if (!(whole < best.effective_cases)) {
        best = {average.log_mass(), average.values(question_), whole, effort, {}};
        if (rows_.size == 1) best.by_network = average.by_network();
      }
      is_settled_[places[i]] = each >= kEnoughCasesInNetwork ? 1 : 0;
    });
  }

  const Mixture& mixture_;
  const Margins& margins_;
  const NewRows& rows_;
  const Question& question_;
  bool keeps_networks_;
  const Workers& workers_;
  std::vector<std::unique_ptr<Network>> networks_;
  std::vector<Prediction> predictions_;
  std::vector<std::uint8_t> is_settled_;
};

}  // namespace

std::vector<Prediction> predict(const Mixture& mixture, const Margins& margins, const NewRows& rows,
                                const Question& question, bool keeps_networks,
                                const Workers& workers) {
  return Predictor(mixture, margins, rows, question, keeps_networks, workers).run();
}

}  // namespace exactmarkov::predict
