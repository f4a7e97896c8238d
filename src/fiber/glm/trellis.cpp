#include "fiber/glm/trellis.h"

#include <algorithm>

#include "fiber/glm/remainder.h"
#include "support/hash_table.h"

namespace exactmarkov::glm {
namespace {

// States are numbered in 32 bits.
constexpr double max_edges = 2e9;

using States = Numbering<std::int64_t>;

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
  states.insert(state);
  Trellis trellis;
  budget.monitor().begin("Listing partial sums", patterns.size());
  for (std::size_t row = 0; row < patterns.size(); ++row) {
    budget.spend(30 * remainder.turn_to(row));
    // The edges are counted first, so that a level that is too large is never made.
    Level& level = trellis.levels.emplace_back();
    double edges = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      std::copy_n(states.at(i), width, state.begin());
      state.back() += totals[row];
      const Range y = remainder.responses(state.data());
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
        for (std::size_t k = 0; k + 1 < width; ++k) {
          state[k] = states.at(i)[k] - y * patterns[row].nuisance[k];
        }
        state.back() = states.at(i)[width - 1] + totals[row] - y;
        level.targets[edge] = next.insert(state).first;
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
