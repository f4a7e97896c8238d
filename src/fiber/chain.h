// What a sampler of a fiber gives the driver. Tables and graphs both plug in here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/random.h"

namespace exactmarkov::fiber {

// One table or graph of a fiber, in a coding of the model's choice. Its length may vary.
using Point = std::vector<int>;

// A Markov chain on a fiber, or a source of independent draws. The driver rebuilds a chain from
// its point() before every round, perhaps in another process, so that must be its whole state.
// How steps are split among calls must not change the path, and a walk's step must be reversible.
class Chain {
 public:
  virtual ~Chain() = default;

  // Takes `steps` steps, and returns how many of them moved.
  virtual std::uint64_t walk(Random& random, std::uint64_t steps) = 0;

  // `draws` times, takes `thin` steps and writes the `width` statistics to the next `width`
  // places of `values`. Returns how many steps moved.
  virtual std::uint64_t draw(Random& random, std::size_t draws, std::uint64_t thin,
                             std::size_t width, double* values) = 0;

  virtual Point point() const = 0;

  // For the tilted walk of fiber/tilt.h, which otherwise rebuilds the chain to take a step back.
  virtual bool can_undo() const { return false; }

  // Changes the point about as much as `steps` steps would, and returns the log of the
  // Metropolis-Hastings ratio that is still to be decided: 0 after ordinary steps, or minus
  // infinity to be rejected outright.
  virtual double propose(Random& random, std::uint64_t steps) {
    return walk(random, steps) > 0 ? 0 : -std::numeric_limits<double>::infinity();
  }

  // Takes back the last proposal.
  virtual void undo() {}

  // Starts to follow the chain's one statistic, and returns whether it can. From then on, change()
  // must be called once after each proposal that is not rejected outright. It returns what that
  // added to the statistic.
  virtual bool track() { return false; }
  virtual double change() { return 0; }
};

// Builds a chain that stands at a point. Called from several threads at once.
using ChainFactory = std::function<std::unique_ptr<Chain>(const Point&)>;

template <class Walker, class = void>
inline constexpr bool kCanUndo = false;
template <class Walker>
inline constexpr bool kCanUndo<Walker, std::void_t<decltype(&Walker::undo)>> = true;

template <class Walker, class = void>
inline constexpr bool kCanTrack = false;
template <class Walker>
inline constexpr bool kCanTrack<Walker, std::void_t<decltype(&Walker::track)>> = true;

// Makes a Chain, with no virtual call per step, from any class that has
//   bool step(Random&);               one step; whether it moved
//   void statistics(double* values);  the plan's statistics at the current point, in order
//   Point point() const;
// and perhaps propose() and undo(), and track() and change().
template <class Walker>
class ChainOf final : public Chain {
 public:
  template <class... Arguments>
  explicit ChainOf(Arguments&&... arguments) : walker_(std::forward<Arguments>(arguments)...) {}

  std::uint64_t walk(Random& random, std::uint64_t steps) override {
    Random local = random;  // A copy can live in registers.
    std::uint64_t moved = 0;
    for (std::uint64_t step = 0; step < steps; ++step) moved += walker_.step(local) ? 1 : 0;
    random = local;
    return moved;
  }

  std::uint64_t draw(Random& random, std::size_t draws, std::uint64_t thin, std::size_t width,
                     double* values) override {
    std::uint64_t moved = 0;
    for (std::size_t i = 0; i < draws; ++i) {
      moved += walk(random, thin);
      walker_.statistics(values + i * width);
    }
    return moved;
  }

  Point point() const override { return walker_.point(); }

  bool can_undo() const override { return kCanUndo<Walker>; }

  double propose(Random& random, std::uint64_t steps) override {
    if constexpr (kCanUndo<Walker>) {
      return walker_.propose(random, steps);
    } else {
      return Chain::propose(random, steps);
    }
  }

  void undo() override {
    if constexpr (kCanUndo<Walker>) walker_.undo();
  }

  bool track() override {
    if constexpr (kCanTrack<Walker>) return walker_.track();
    return false;
  }

  double change() override {
    if constexpr (kCanTrack<Walker>) return walker_.change();
    return 0;
  }

 private:
  Walker walker_;
};

}  // namespace exactmarkov::fiber
