#include "fiber/glm/trellis.h"

#include <algorithm>

#include "fiber/glm/remainder.h"

namespace exactmarkov::glm {
namespace {

// States are numbered in 32 bits.
constexpr double max_edges = 2e9;

// Distinct vectors of one length, numbered as they arrive.
class States {
 public:
  explicit States(std::size_t width) : width_(width), slots_(16) {}

  std::size_t size() const { return values_.size() / width_; }
  std::int64_t* at(std::size_t state) { return &values_[state * width_]; }
  double bytes() const { return static_cast<double>(8 * values_.capacity() + 4 * slots_.size()); }

  std::uint32_t find_or_add(const Integers& state) {
    std::uint32_t& slot = slot_of(state.data());
    if (slot != 0) return slot - 1;
    values_.insert(values_.end(), state.begin(), state.end());
    const auto count = static_cast<std::uint32_t>(size());
    slot = count;
    if (count > slots_.size() / 2) {
      slots_.assign(4 * slots_.size(), 0);
      for (std::uint32_t i = 0; i < count; ++i) slot_of(at(i)) = i + 1;
    }
    return count - 1;
  }

 private:
  std::uint32_t& slot_of(const std::int64_t* state) {
    std::uint64_t hash = 0;
    for (std::size_t k = 0; k < width_; ++k) {
      hash = ((hash >> 29U) ^ hash ^ static_cast<std::uint64_t>(state[k])) * 0x9e3779b97f4a7c15U;
    }
    for (hash >>= 30U;; ++hash) {
      std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == 0 || std::equal(state, state + width_, at(slot - 1))) return slot;
    }
  }

  std::size_t width_;
  Integers values_;
  std::vector<std::uint32_t> slots_;  // a state's number plus 1, or 0
};

// The observed nuisance sums, and a total of 0.
Integers first_state(const Patterns& patterns) {
  Integers state(patterns[0].nuisance.size() + 1);
  for (const Pattern& pattern : patterns) {
    for (std::size_t k = 0; k + 1 < state.size(); ++k) {
      state[k] += pattern.observed * pattern.nuisance[k];
    }
  }
  return state;
}

// By pattern: its stratum's total if it is the first there, and else 0.
Integers opening_totals(const Patterns& patterns) {
  Integers totals(patterns.size());
  for (std::size_t row = 0, first = 0; row < patterns.size(); ++row) {
    if (patterns[row].stratum != patterns[first].stratum) first = row;
    totals[first] += patterns[row].observed;
  }
  return totals;
}

}  // namespace

Trellis build_trellis(const Patterns& patterns, Budget& budget) {
  Integers state = first_state(patterns);
  const std::size_t width = state.size();
  const Integers totals = opening_totals(patterns);
  Remainder remainder(patterns);
  States states(width);
  states.find_or_add(state);
  Trellis trellis;
  budget.monitor().begin("Listing partial sums", patterns.size());
  for (std::size_t row = 0; row < patterns.size(); ++row) {
    budget.spend(30 * remainder.turn_to(row));
    // The edges are counted first, so that a level that is too large is never made.
    Level& level = trellis.levels.emplace_back();
    double edges = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      states.at(i)[width - 1] += totals[row];
      const Range y = remainder.responses(states.at(i));
      const auto count = static_cast<std::uint64_t>(std::max<std::int64_t>(y.high - y.low + 1, 0));
      budget.spend(20 * width + count * (100 + 8 * width));
      edges += static_cast<double>(count);
      if (edges > max_edges) throw LimitError("The computation has too many partial sums.");
      level.least.push_back(count == 0 ? 0 : static_cast<std::int32_t>(y.low));
      level.starts.push_back(static_cast<std::uint32_t>(edges));
    }
    trellis.bytes += 4 * edges + 16 * static_cast<double>(states.size());
    budget.require(trellis.bytes + states.bytes());
    level.targets.resize(level.starts.back());

    States next(width);
    for (std::size_t i = 0; i < states.size(); ++i) {
      std::int64_t y = level.least[i];
      for (std::uint32_t edge = level.starts[i]; edge < level.starts[i + 1]; ++edge, ++y) {
        for (std::size_t k = 0; k < width; ++k) {
          state[k] = states.at(i)[k] - y * (k + 1 < width ? patterns[row].nuisance[k] : 1);
        }
        level.targets[edge] = next.find_or_add(state);
        if (edge % 1024 != 0) continue;
        budget.monitor().check();
        // A table that grows holds its old and its new copy at once.
        budget.require(trellis.bytes + states.bytes() + 3 * next.bytes());
      }
    }
    states = std::move(next);
    budget.monitor().advance();
  }
  return trellis;
}

}  // namespace exactmarkov::glm
