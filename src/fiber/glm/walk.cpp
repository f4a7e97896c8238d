#include "fiber/glm/walk.h"

#include <algorithm>
#include <cmath>

#include "support/factorial.h"

namespace exactmarkov::glm {

struct Walk::Chain {
  Random random;
  Move move;
  std::vector<char> has_varied;
};

Walk::Walk(Patterns patterns, const std::vector<double>& variances, Monitor& monitor)
    : patterns_(std::move(patterns)), moves_(patterns_, monitor) {
  for (const double variance : variances) precisions_.push_back(1 / variance);
}

// The log of a response's weight at `to` over that at `from`, but for the offset.
double Walk::log_rise(const Pattern& pattern, std::int64_t from, std::int64_t to) {
  if (std::isinf(pattern.trials)) return log_factorial_ratio(from, to);
  const auto trials = static_cast<std::int64_t>(pattern.trials);
  return log_factorial_ratio(from, to) + log_factorial_ratio(trials - from, trials - to);
}

void Walk::step(double tilt, int* responses, Chain& chain) const {
  Move& move = chain.move;
  moves_.draw(chain.random, move);
  double precision = 0;
  for (const Change& change : move) {
    precision += precisions_[change.at] * std::pow(static_cast<double>(change.by), 2);
  }
  if (precision == 0) return;
  // Steps of up to three standard deviations along the move.
  const auto times =
      precision >= 9 ? 1 : 1 + std::int64_t(chain.random.uniform() * 3 / std::sqrt(precision));
  for (Change& change : move) {
    change.by *= times;
    const std::int64_t to = responses[change.at] + change.by;
    if (to < 0 || to > patterns_[change.at].most) return;
  }
  double log_ratio = 0;
  std::int64_t gap_change = 0;
  for (const Change& change : move) {
    const Pattern& pattern = patterns_[change.at];
    log_ratio += pattern.offset * static_cast<double>(change.by) +
                 log_rise(pattern, responses[change.at], responses[change.at] + change.by);
    gap_change += change.by * pattern.targets[0];
  }
  log_ratio += tilt * static_cast<double>(gap_change);
  if (log_ratio < 0 && chain.random.uniform() >= std::exp(log_ratio)) return;
  for (const Change& change : move) {
    responses[change.at] += static_cast<int>(change.by);
    if (change.by != 0) chain.has_varied[change.at] = 1;
  }
}

double Walk::gap(const int* responses, std::size_t target) const {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < patterns_.size(); ++i) {
    sum += (responses[i] - patterns_[i].observed) * patterns_[i].targets[target];
  }
  return static_cast<double>(sum);
}

void Walk::run_chain(const Run& run, std::size_t number, Draws& draws, Chain& chain,
                     Monitor& monitor) const {
  const std::size_t size = patterns_.size();
  const std::size_t rungs = run.tilts.size();
  // Threads that wrote to one array at every step would share its cache lines.
  const auto shared = draws.responses.begin() + static_cast<std::ptrdiff_t>(number * rungs * size);
  std::vector<int> own(shared, shared + static_cast<std::ptrdiff_t>(rungs * size));
  std::vector<double> gaps(rungs);
  for (std::size_t draw = 0; draw < run.draws; ++draw, monitor.advance()) {
    for (std::size_t rung = 0; rung < rungs; ++rung) {
      int* responses = &own[rung * size];
      for (std::size_t i = 0; i < run.thin && !moves_.empty(); ++i) {
        monitor.check();
        step(run.tilts[rung], responses, chain);
      }
      for (std::size_t target = patterns_[0].targets.size(); target-- > 0;) {
        gaps[rung] = gap(responses, target);
        draws.gaps[draw + run.draws * (rung + rungs * (number + run.chains * target))] = gaps[rung];
      }
    }
    for (std::size_t rung = 1 + draw % 2; rung < rungs; rung += 2) {
      const double change = (run.tilts[rung] - run.tilts[rung - 1]) * (gaps[rung - 1] - gaps[rung]);
      if (chain.random.uniform() >= std::exp(change)) continue;
      std::swap_ranges(&own[(rung - 1) * size], &own[rung * size], &own[rung * size]);
    }
  }
  std::copy(own.begin(), own.end(), shared);
}

Draws Walk::run(const Run& run, std::vector<int> responses, const Workers& workers) const {
  workers.monitor.begin("Walking", run.chains * run.draws);
  Draws draws{
      std::vector<double>(run.draws * run.tilts.size() * run.chains * patterns_[0].targets.size()),
      std::move(responses), std::vector<int>(patterns_.size())};
  std::vector<std::vector<char>> has_varied(run.chains);
  parallel_for(run.chains, workers, [&](std::size_t number, std::size_t) {
    Chain chain{Random(run.seed, number), {}, std::vector<char>(patterns_.size())};
    run_chain(run, number, draws, chain, workers.monitor);
    has_varied[number] = std::move(chain.has_varied);
  });
  for (const std::vector<char>& flags : has_varied) {
    for (std::size_t i = 0; i < flags.size(); ++i) draws.has_varied[i] += flags[i] != 0 ? 1 : 0;
  }
  return draws;
}

}  // namespace exactmarkov::glm
