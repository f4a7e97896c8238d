#include "fiber/round.h"

#include <algorithm>
#include <chrono>

namespace exactmarkov::fiber {
namespace {

constexpr std::uint64_t kBufferDraws = 1024;

// How many steps to take between checks for cancellation. A step may cost nanoseconds or
// milliseconds, so the number grows while the work between checks stays short.
class Pace {
 public:
  explicit Pace(Monitor& monitor) : monitor_(monitor) {}

  std::uint64_t steps() const { return steps_; }

  void record(std::uint64_t steps) {
    unreported_ += steps;
    if (unreported_ < steps_) return;
    monitor_.advance(unreported_);
    unreported_ = 0;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(1)) steps_ *= 2;
    last_ = now;
  }

 private:
  Monitor& monitor_;
  std::uint64_t steps_ = 1;
  std::uint64_t unreported_ = 0;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

LegResult run_leg(Chain& chain, const Leg& leg, const RoundPlan& plan, Monitor& monitor) {
  const std::size_t width = plan.ties.size();
  const std::uint64_t most = plan.keep_points ? 1 : kBufferDraws;
  Random random(plan.seed, leg.stream);
  BatchTally tally(plan.ties, leg.draws);
  Pace pace(monitor);
  std::vector<double> values(most * width);
  LegResult result;
  for (std::uint64_t left = leg.draws; left > 0;) {
    std::uint64_t thin = plan.thin;
    while (thin > pace.steps()) {
      const std::uint64_t steps = pace.steps();
      result.moved += chain.walk(random, steps);
      thin -= steps;
      pace.record(steps);
    }
    const std::uint64_t draws = thin < plan.thin ? 1 : std::min({left, most, pace.steps() / thin});
    result.moved += chain.draw(random, draws, thin, width, values.data());
    pace.record(draws * thin);
    left -= draws;
    if (plan.keep_points) {
      result.points.push_back(chain.point());
      result.values.insert(result.values.end(), values.begin(), values.end());
    } else {
      tally.add(values.data(), draws);
    }
  }
  result.end = chain.point();
  result.batches = tally.finish();
  return result;
}

}  // namespace

std::vector<LegResult> run_round(const ChainFactory& make_chain, const RoundPlan& plan,
                                 const Workers& workers) {
  std::uint64_t steps = 0;
  for (const Leg& leg : plan.legs) steps += leg.draws * plan.thin;
  workers.monitor.begin("Sampling the fiber", steps);
  std::vector<LegResult> results(plan.legs.size());
  parallel_for(plan.legs.size(), workers, [&](std::size_t task, std::size_t) {
    const Leg& leg = plan.legs[task];
    results[task] = run_leg(*make_chain(leg.start), leg, plan, workers.monitor);
  });
  return results;
}

}  // namespace exactmarkov::fiber
