#include "fiber/tilt.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr double kHighest = 1e300;

// The plain walk is reversible, so its steps are a proposal whose ratio is that of the weights.
class TiltedWalker {
 public:
  TiltedWalker(const ChainFactory& make_chain, const Tilt& tilt, const Point& start)
      : make_chain_(make_chain),
        tilt_(tilt),
        chain_(make_chain(start)),
        is_tracked_(!tilt.statistic && chain_->track()),
        kept_(start) {
    settle(measure());
  }

  // Proposals take the whole stride, a quarter of it or a sixteenth, since the best length is not
  // known. A chain that tracks its statistic mostly has each of those steps judged alone, which
  // wastes none. It still has some judged together, as only they can jump between peaks.
  bool step(Random& random) {
    const std::uint64_t steps = std::max<std::uint64_t>(1, tilt_.stride >> (2 * random.below(3)));
    if (!is_tracked_ || random.below(4) == 0) return try_steps(random, steps);
    bool moved = false;
    for (std::uint64_t i = 0; i < steps; ++i) moved = try_steps(random, 1) || moved;
    return moved;
  }

  void statistics(double* values) {
    // A sum of changes gathers rounding.
    if (is_tracked_) place_ = measure();
    values[0] = place_.height;
    values[1] = std::exp(-place_.log_weight);
    values[2] = std::exchange(crossings_, 0);
  }

  Point point() const { return chain_->point(); }

 private:
  struct Place {
    double height;
    double log_weight;
  };

  bool try_steps(Random& random, std::uint64_t steps) {
    const double log_ratio = chain_->propose(random, steps);
    const bool is_possible = !std::isinf(log_ratio);
    if (is_possible) {
      const Place place = is_tracked_ ? shift(chain_->change()) : measure();
      const double log_chance = log_ratio + place.log_weight - place_.log_weight;
      if (log_chance >= 0 || random.uniform() < std::exp(log_chance)) {
        settle(place);
        if (!chain_->can_undo()) kept_ = chain_->point();
        return true;
      }
    }
    if (chain_->can_undo()) {
      chain_->undo();
    } else if (is_possible) {
      chain_ = make_chain_(kept_);
    }
    return false;
  }

  Place shift(double change) const {
    return change == 0 ? place_ : place_at(place_.height + tilt_.sign * change);
  }

  Place measure() {
    double value = 0;
    if (tilt_.statistic) {
      value = tilt_.statistic(chain_->point());
    } else {
      chain_->draw(unused_, 1, 0, 1, &value);
    }
    return place_at(std::clamp(tilt_.sign * value, -kHighest, kHighest));
  }

  Place place_at(double height) const {
    const std::vector<double>& x = tilt_.heights;
    const std::vector<double>& y = tilt_.log_weights;
    const std::size_t k = std::upper_bound(x.begin(), x.end(), height) - x.begin();
    if (k == 0) return {height, y.front()};
    if (k == x.size()) return {height, y.back()};
    return {height, y[k - 1] + (y[k] - y[k - 1]) * ((height - x[k - 1]) / (x[k] - x[k - 1]))};
  }

  void settle(Place place) {
    place_ = place;
    if (place.height < tilt_.top && place.height > tilt_.bottom) return;
    const int end = place.height >= tilt_.top ? 1 : -1;
    if (end == -last_end_) ++crossings_;
    last_end_ = end;
  }

  const ChainFactory& make_chain_;
  const Tilt& tilt_;
  std::unique_ptr<Chain> chain_;
  bool is_tracked_;
  Point kept_;           // the current point, for a chain that cannot undo
  Random unused_{0, 0};  // for draws that take no step
  Place place_{};
  int last_end_ = 0;
  double crossings_ = 0;
};

}  // namespace

std::unique_ptr<Chain> tilted_chain(const ChainFactory& make_chain, const Tilt& tilt,
                                    const Point& start) {
  return std::make_unique<ChainOf<TiltedWalker>>(make_chain, tilt, start);
}

}  // namespace exactmarkov::fiber
