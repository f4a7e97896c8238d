#include "fiber/glm/law.h"

#include <algorithm>
#include <numeric>

#include "fiber/glm/trellis.h"
#include "support/big.h"

namespace exactmarkov::glm {
namespace {

// What the paths from a state to the end add to the gap: at most `count` values, which run from
// `low` to `high` and differ by multiples of `stride`.
struct Spread {
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t stride = 0;
  double count = 0;
};

struct Term {
  std::int64_t gap;
  Big weight;
};

// For each state of a level, the weight of its paths to the end by what they add to the gap.
struct Terms {
  std::vector<std::size_t> starts{0};
  std::vector<Term> terms;
};

// Calls visit(response, target state) for each edge of a state.
template <class Visit>
void for_edges(const Level& level, std::size_t state, Visit visit) {
  std::int64_t y = level.least[state];
  for (std::uint32_t edge = level.starts[state]; edge < level.starts[state + 1]; ++edge, ++y) {
    visit(y, level.targets[edge]);
  }
}

std::int64_t shift(const Pattern& pattern, std::int64_t y) {
  return (y - pattern.observed) * pattern.targets[0];
}

void widen(Spread& spread, const Spread& other, std::int64_t by) {
  if (spread.count == 0) spread.low = spread.high = other.low + by;
  if (spread.stride != 1) {
    spread.stride = std::gcd(std::gcd(spread.stride, other.stride), other.low + by - spread.low);
  }
  spread.low = std::min(spread.low, other.low + by);
  spread.high = std::max(spread.high, other.high + by);
  spread.count += other.count;
}

// Gaps that fill much of their range are added up in an array, and others by sorting.
bool is_dense(std::int64_t range, double terms) { return static_cast<double>(range) <= 16 * terms; }

// Charges the budget for the whole sum before any of it is done. Returns a bound on the number of
// terms of each level.
std::vector<std::size_t> charge(const Patterns& patterns, const Trellis& trellis, Budget& budget) {
  std::vector<std::size_t> sizes(patterns.size() + 1, 1);
  std::vector<Spread> later{{0, 0, 0, 1}};
  for (std::size_t row = patterns.size(); row-- > 0;) {
    const Level& level = trellis.levels[row];
    std::vector<Spread> spreads(level.size());
    double terms = 0;
    double scratch = 0;
    for (std::size_t state = 0; state < level.size(); ++state) {
      Spread& spread = spreads[state];
      for_edges(level, state, [&](std::int64_t y, std::size_t target) {
        if (later[target].count > 0) widen(spread, later[target], shift(patterns[row], y));
      });
      const std::int64_t range = spread.high - spread.low;
      const bool dense = is_dense(range, spread.count);
      budget.spend(static_cast<std::uint64_t>(std::min((dense ? 4 : 40) * spread.count, 1e15)));
      scratch = std::max(scratch, dense ? static_cast<double>(range) : 4 * spread.count);
      const std::int64_t values = range / std::max<std::int64_t>(spread.stride, 1) + 1;
      spread.count = std::min(spread.count, static_cast<double>(values));
      terms += spread.count;
    }
    const double held = terms + static_cast<double>(sizes[row + 1]);
    const auto states = static_cast<double>(spreads.size() + later.size());
    budget.require(trellis.bytes + sizeof(Term) * held + sizeof(Big) * scratch +
                   sizeof(Spread) * states);
    sizes[row] = static_cast<std::size_t>(terms);
    later = std::move(spreads);
  }
  return sizes;
}

// Sums one level after another, from the last.
class LevelSum {
 public:
  LevelSum(const Pattern& pattern, const Level& level, const Terms& later, Monitor& monitor)
      : pattern_(pattern), level_(level), later_(later), monitor_(monitor), least_(pattern.most) {
    std::int64_t most = 0;
    for (std::size_t state = 0; state < level.size(); ++state) {
      const std::int64_t count = level.starts[state + 1] - level.starts[state];
      if (count == 0) continue;
      least_ = std::min<std::int64_t>(least_, level.least[state]);
      most = std::max(most, level.least[state] + count - 1);
    }
    const Big tilt = Big::exp(pattern.offset);
    for (std::int64_t y = least_; y < most; ++y) {
      weights_.push_back(weights_.back() * tilt * Big(pattern.rise(y)));
    }
  }

  Terms run(std::size_t size) {
    Terms result;
    result.terms.reserve(size);
    for (std::size_t state = 0; state < level_.size(); ++state) {
      Spread spread;
      for_edges(level_, state, [&](std::int64_t y, std::size_t target) {
        const std::size_t first = later_.starts[target];
        const std::size_t end = later_.starts[target + 1];
        if (first == end) return;
        const auto count = static_cast<double>(end - first);
        widen(spread, {later_.terms[first].gap, later_.terms[end - 1].gap, 1, count},
              shift(pattern_, y));
      });
      if (is_dense(spread.high - spread.low, spread.count)) {
        add_in_array(state, spread, result.terms);
      } else {
        add_by_sorting(state, result.terms);
      }
      result.starts.push_back(result.terms.size());
    }
    return result;
  }

 private:
  template <class Take>
  void for_terms(std::size_t state, Take take) const {
    for_edges(level_, state, [&](std::int64_t y, std::size_t target) {
      monitor_.check();
      const Big weight = weights_[static_cast<std::size_t>(y - least_)];
      const std::int64_t by = shift(pattern_, y);
      for (std::size_t i = later_.starts[target], end = later_.starts[target + 1]; i < end; ++i) {
        take(later_.terms[i].gap + by, later_.terms[i].weight * weight);
      }
    });
  }

  void add_in_array(std::size_t state, const Spread& spread, std::vector<Term>& out) {
    sums_.assign(static_cast<std::size_t>(spread.high - spread.low + 1), Big());
    for_terms(state, [&](std::int64_t gap, Big weight) {
      sums_[static_cast<std::size_t>(gap - spread.low)] += weight;
    });
    std::int64_t gap = spread.low;
    for (const Big sum : sums_) {
      if (!sum.is_zero()) out.push_back({gap, sum});
      ++gap;
    }
  }

  void add_by_sorting(std::size_t state, std::vector<Term>& out) {
    listed_.clear();
    for_terms(state, [&](std::int64_t gap, Big weight) { listed_.push_back({gap, weight}); });
    std::stable_sort(listed_.begin(), listed_.end(),
                     [](const Term& a, const Term& b) { return a.gap < b.gap; });
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (i == 0 || listed_[i].gap != out.back().gap) out.push_back({listed_[i].gap, Big()});
      out.back().weight += listed_[i].weight;
    }
  }

  const Pattern& pattern_;
  const Level& level_;
  const Terms& later_;
  Monitor& monitor_;
  std::int64_t least_;
  std::vector<Big> weights_{Big(1)};  // of the responses from `least_` up
  std::vector<Big> sums_;
  std::vector<Term> listed_;
};

}  // namespace

Law exact_law(const Patterns& patterns, Budget& budget) {
  const Trellis trellis = build_trellis(patterns, budget);
  const std::vector<std::size_t> sizes = charge(patterns, trellis, budget);
  budget.monitor().begin("Summing over the fiber", patterns.size());
  Terms later{{0, 1}, {{0, Big(1)}}};
  for (std::size_t row = patterns.size(); row-- > 0; budget.monitor().advance()) {
    later = LevelSum(patterns[row], trellis.levels[row], later, budget.monitor()).run(sizes[row]);
  }
  const auto is_observed = [](const Term& term) { return term.gap == 0; };
  const Big unit = std::find_if(later.terms.begin(), later.terms.end(), is_observed)->weight;
  Law law;
  for (const Term& term : later.terms) {
    law.gaps.push_back(static_cast<double>(term.gap));
    law.log_weights.push_back((term.weight / unit).log());
  }
  return law;
}

}  // namespace exactmarkov::glm
