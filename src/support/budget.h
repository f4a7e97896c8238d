// The time, memory and counted work that one computation may use.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <utility>

#include "support/monitor.h"

namespace exactmarkov {

struct Limits {
  double seconds = std::numeric_limits<double>::infinity();
  double bytes = std::numeric_limits<double>::infinity();
  // In units of about a nanosecond. The count is the same on every machine and at any number of
  // threads, so whether this limit is met is reproducible.
  double work = std::numeric_limits<double>::infinity();

  static Limits of_work(double work, double bytes) {
    return {std::numeric_limits<double>::infinity(), bytes, work};
  }
};

// Every member may be called from any thread.
class Budget {
 public:
  Budget(const Limits& limits, Monitor& monitor) : limits_(limits), monitor_(monitor) {}

  // Records work. Throws LimitError past the limit on work or time, and Cancelled on request.
  void spend(std::uint64_t work) {
    const std::uint64_t before = spent_.fetch_add(work, std::memory_order_relaxed);
    if (static_cast<double>(before + work) > limits_.work) {
      throw LimitError("The computation needs more work than it was allowed.");
    }
    if ((before ^ (before + work)) < kWorkBetweenChecks) return;
    check();
  }

  // For work that has another way to go on: records it, and says whether it was within the limit.
  // Throws Cancelled on request.
  bool try_spend(double work) {
    constexpr double kMostAtOnce = 1e17;  // past any limit, and far from overflow
    monitor_.check();
    spent_.fetch_add(static_cast<std::uint64_t>(std::min(work, kMostAtOnce)),
                     std::memory_order_relaxed);
    return work_left() >= 0;
  }

  double work_left() const { return limits_.work - static_cast<double>(spent_); }
  double bytes() const { return limits_.bytes; }

  double seconds_left() const {
    return limits_.seconds - std::chrono::duration<double>(Clock::now() - start_).count();
  }
  bool is_late() const { return seconds_left() <= 0; }

  // Throws LimitError past the limit on time, and Cancelled on request.
  void check() const {
    monitor_.check();
    if (is_late()) throw LimitError("The computation did not finish within `time_limit`.");
  }

  // Throws LimitError unless `bytes` may be held at once.
  void require(double bytes) const {
    if (bytes > limits_.bytes) throw LimitError("The computation needs more than `memory`.");
  }

  Monitor& monitor() const { return monitor_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint64_t kWorkBetweenChecks = 1U << 18U;

  Limits limits_;
  Monitor& monitor_;
  Clock::time_point start_ = Clock::now();
  std::atomic<std::uint64_t> spent_{0};
};

// One thread's account with a Budget, for steps too small to report one by one.
class Meter {
 public:
  explicit Meter(Budget& budget) : budget_(budget) {}

  void settle() { budget_.spend(std::exchange(work, 0)); }

  // Settles, and checks the clock, once in many calls.
  void poll() {
    if (++polls_ % 1024 != 0) return;
    settle();
    budget_.check();
  }

  std::uint64_t work = 0;  // not yet settled

 private:
  Budget& budget_;
  std::uint32_t polls_ = 0;
};

}  // namespace exactmarkov
