// Cancellation and progress, shared between the threads that work and the one that watches.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "support/errors.h"

namespace exactmarkov {

// Every member may be called from any thread.
class Monitor {
 public:
  // Throws Cancelled once cancel() has been called. It costs one load: call it every few
  // milliseconds of work.
  void check() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  }

  // Starts a stage of `total` units (0 if unknown). `name` must be a string literal.
  void begin(const char* name, std::uint64_t total) {
    check();
    done_ = 0;
    total_ = total;
    stage_ = name;
  }

  // Records finished units, and checks for cancellation.
  void advance(std::uint64_t units = 1) {
    done_.fetch_add(units, std::memory_order_relaxed);
    check();
  }

  void cancel() { cancelled_ = true; }

  const char* stage() const { return stage_; }

  double fraction() const {
    const std::uint64_t total = total_;
    if (total == 0) return 0;
    return std::min(1.0, static_cast<double>(done_) / static_cast<double>(total));
  }

 private:
  std::atomic<bool> cancelled_{false};
  std::atomic<const char*> stage_{""};
  std::atomic<std::uint64_t> total_{0};
  alignas(64) std::atomic<std::uint64_t> done_{0};
};

}  // namespace exactmarkov
