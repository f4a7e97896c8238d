// The laws of the partial sums grow from both ends of the trellis, and meet in the middle. At each
// node, a partial sum that falls on one side of the ties whatever the rest of the path adds is
// settled, and leaves the list.
#include "fiber/sum/paths.h"

#include <cmath>
#include <numeric>

namespace exactmarkov::fiber::sum {
namespace {

// Measured, in nanoseconds: for a value to be copied, and for each round of merging.
constexpr double kCopyWork = 4;
constexpr double kMergeWork = 4;
constexpr double kListWork = 10;  // for each edge
// Lists grow quickly until their values begin to coincide, so a forecast compounds the last rate of
// growth this many times at most.
constexpr double kMostCompounding = 3;

// Of the paths between a node and one end of the trellis: their probability, and the range of what
// they add.
struct Reach {
  double probability = 0;
  double low = kUnbounded;
  double high = -kUnbounded;

  void join(const Reach& other, const Edge& edge) {
    probability += other.probability * edge.probability;
    low = std::min(low, other.low + edge.value);
    high = std::max(high, other.high + edge.value);
  }
};

using Reaches = std::vector<std::vector<Reach>>;  // by level, and then for the last node

template <class Visit>
void for_edges(const Level& level, std::size_t node, Visit visit) {
  for (std::uint32_t k = level.starts[node]; k < level.starts[node + 1]; ++k) visit(level.edges[k]);
}

std::size_t nodes_at(const Trellis& trellis, std::size_t level) {
  return level < trellis.size() ? trellis[level].size() : 1;
}

Reaches reach_from_start(const Trellis& trellis) {
  Reaches reaches{{{1, 0, 0}}};
  for (std::size_t level = 0; level < trellis.size(); ++level) {
    std::vector<Reach> next(nodes_at(trellis, level + 1));
    for (std::size_t node = 0; node < trellis[level].size(); ++node) {
      for_edges(trellis[level], node,
                [&](const Edge& edge) { next[edge.target].join(reaches[level][node], edge); });
    }
    reaches.push_back(std::move(next));
  }
  return reaches;
}

Reaches reach_to_end(const Trellis& trellis) {
  Reaches reaches(trellis.size() + 1);
  reaches.back() = {{1, 0, 0}};
  for (std::size_t level = trellis.size(); level-- > 0;) {
    reaches[level].resize(trellis[level].size());
    for (std::size_t node = 0; node < trellis[level].size(); ++node) {
      for_edges(trellis[level], node, [&](const Edge& edge) {
        reaches[level][node].join(reaches[level + 1][edge.target], edge);
      });
    }
  }
  return reaches;
}

double escaped(const Trellis& trellis, const Reaches& pasts) {
  double total = 0;
  for (std::size_t level = 0; level < trellis.size(); ++level) {
    for (std::size_t node = 0; node < trellis[level].size(); ++node) {
      total += pasts[level][node].probability * trellis[level].escapes[node];
    }
  }
  return total;
}

// The same edges, from their `targets` back to their nodes.
Level reversed(const Level& level, std::size_t targets) {
  Level back{std::vector<std::uint32_t>(targets + 1), std::vector<Edge>(level.edges.size()),
             std::vector<double>(targets)};
  for (const Edge& edge : level.edges) ++back.starts[edge.target + 1];
  std::partial_sum(back.starts.begin(), back.starts.end(), back.starts.begin());
  std::vector<std::uint32_t> places = back.starts;
  for (std::uint32_t node = 0; node < level.size(); ++node) {
    for_edges(level, node, [&](const Edge& edge) {
      back.edges[places[edge.target]++] = {node, edge.probability, edge.value};
    });
  }
  return back;
}

// For each node of a level, the law of what the paths to one end add: the values that are still
// open, in increasing order, and the probabilities that are settled.
struct Lists {
  std::vector<std::size_t> starts{0};
  std::vector<Atom> atoms;
  std::vector<Sides> settled;

  static Lists at_an_end() { return {{0, 1}, {{0, 1}}, {{}}}; }

  std::size_t length(std::size_t node) const { return starts[node + 1] - starts[node]; }
  const Atom* begin(std::size_t node) const { return atoms.data() + starts[node]; }
  const Atom* end(std::size_t node) const { return atoms.data() + starts[node + 1]; }
  double bytes() const { return static_cast<double>(sizeof(Atom) * atoms.capacity()); }
};

// Merges sorted runs of atoms, two at a time.
class Merger {
 public:
  explicit Merger(double rounding) : rounding_(rounding) {}

  // Room for a run of up to `most` atoms, which close() ends.
  Atom* open(std::size_t most) {
    if (ends_.back() + most > runs_.size()) runs_.resize(2 * (ends_.back() + most));
    return runs_.data() + ends_.back();
  }

  void close(const Atom* end) {
    const auto size = static_cast<std::size_t>(end - runs_.data());
    if (size > ends_.back()) ends_.push_back(size);
  }

  // Appends the atoms that are more probable than `least`, and starts afresh.
  void finish(double least, std::vector<Atom>& out) {
    if (spare_.size() < ends_.back()) spare_.resize(runs_.size());
    while (ends_.size() > 2) merge_pairs();
    std::copy_if(runs_.data(), runs_.data() + ends_.back(), std::back_inserter(out),
                 [&](const Atom& atom) { return atom.probability > least; });
    ends_.resize(1);
  }

 private:
  void merge_pairs() {
    const Atom* runs = runs_.data();
    Atom* out = spare_.data();
    std::size_t count = 1;
    for (std::size_t k = 1, first = 0; k < ends_.size(); k += 2) {
      const std::size_t last = ends_[std::min(k + 1, ends_.size() - 1)];
      out = merge(runs + first, runs + ends_[k], runs + last, out);
      first = last;
      ends_[count++] = out - spare_.data();
    }
    ends_.resize(count);
    runs_.swap(spare_);
  }

  // The runs are from `a` to `middle`, and from there to `end`.
  Atom* merge(const Atom* a, const Atom* const middle, const Atom* const end, Atom* out) const {
    const Atom* b = middle;
    while (a != middle && b != end) {
      const double gap = a->value - b->value;
      if (std::abs(gap) <= rounding_) {
        *out++ = {a->value, a->probability + b->probability};
        ++a;
        ++b;
      } else {
        const bool is_first = gap < 0;
        *out++ = *(is_first ? a : b);
        a += is_first ? 1 : 0;
        b += is_first ? 0 : 1;
      }
    }
    return std::copy(b, end, std::copy(a, middle, out));
  }

  double rounding_;
  std::vector<Atom> runs_;
  std::vector<Atom> spare_;
  std::vector<std::size_t> ends_{0};
};

// One of the two ends from which the lists grow.
class Front {
 public:
  Front(Tie tie, Grain grain, Budget& budget)
      : tie_(tie), negligible_(grain.negligible), budget_(budget), merger_(grain.rounding) {}

  const Lists& lists() const { return lists_; }

  // Names the level to cross next, whose edges lead to the nodes of the lists.
  void face(const Level& level) {
    level_ = &level;
    atoms_ = 0;
    for (const Edge& edge : level.edges) atoms_ += static_cast<double>(lists_.length(edge.target));
    const auto edges = static_cast<double>(level.edges.size());
    const double rounds = std::log2(1 + edges / static_cast<double>(level.size() + 1));
    work_ = kListWork * edges + atoms_ * (kCopyWork + kMergeWork * rounds);
  }

  // Of crossing that level.
  double atoms() const { return atoms_; }
  double work() const { return work_; }

  // The work of crossing this level and `more` others.
  double forecast(double more) const {
    return work_ * (1 + more * std::pow(growth_, std::min(more, kMostCompounding)));
  }

  // `others` has what the rest of a path can add at each of the level's nodes, and `held` is the
  // memory in other use.
  void cross(const std::vector<Reach>& others, double held) {
    charge(budget_, work_);
    Lists next;
    next.settled.resize(level_->size());
    for (std::size_t node = 0; node < level_->size(); ++node) {
      const Reach& other = others[node];
      const Tie open{tie_.low - other.high, tie_.high - other.low};
      if (other.probability > 0) {
        for_edges(*level_, node, [&](const Edge& edge) { follow(edge, open, next.settled[node]); });
        merger_.finish(negligible_ / other.probability, next.atoms);
      }
      next.starts.push_back(next.atoms.size());
      budget_.require(held + lists_.bytes() + 2 * next.bytes());
    }
    const auto mean_length = [](const Lists& lists) {
      return 1 + static_cast<double>(lists.atoms.size()) / static_cast<double>(lists.starts.size());
    };
    growth_ = std::max(1.0, mean_length(next) / mean_length(lists_));
    lists_ = std::move(next);
  }

 private:
  void follow(const Edge& edge, Tie open, Sides& settled) {
    budget_.monitor().check();
    const Atom* atom = lists_.begin(edge.target);
    const Atom* end = lists_.end(edge.target);
    Sides sides = lists_.settled[edge.target];
    for (; atom != end && atom->value + edge.value < open.low; ++atom) {
      sides.below += atom->probability;
    }
    for (; atom != end && end[-1].value + edge.value > open.high; --end) {
      sides.above += end[-1].probability;
    }
    settled.below += edge.probability * sides.below;
    settled.above += edge.probability * sides.above;
    Atom* out = merger_.open(end - atom);
    for (; atom != end; ++atom) {
      *out++ = {atom->value + edge.value, atom->probability * edge.probability};
    }
    merger_.close(out);
  }

  Tie tie_;
  double negligible_;
  Budget& budget_;
  Merger merger_;
  Lists lists_ = Lists::at_an_end();
  const Level* level_ = nullptr;
  double atoms_ = 0;
  double work_ = 0;
  double growth_ = 1;
};

// The first of the atoms from `atom` to `end` that is not `before` the goal, which is often near.
template <class Before>
const Atom* gallop(const Atom* atom, const Atom* end, Before before) {
  for (std::ptrdiff_t step = 1; atom != end && before(*atom); step *= 2) {
    if (step >= end - atom) return std::partition_point(atom + 1, end, before);
    if (!before(atom[step])) return std::partition_point(atom + 1, atom + step, before);
    atom += step;
  }
  return atom;
}

// Joins the lists on the two sides of a level. Its nodes are those of `long_lists`, which are
// searched, and its edges lead to those of `short_lists`, which are read whole.
Sides meet(const Level& level, const Lists& long_lists, const Lists& short_lists, Tie tie,
           const Monitor& monitor) {
  Sides total;
  std::vector<double> before;  // by place in a long list: the probability below it
  std::vector<double> after;   // and that from it on
  for (std::size_t node = 0; node < level.size(); ++node) {
    const Atom* const first = long_lists.begin(node);
    const Atom* const end = long_lists.end(node);
    const std::size_t length = long_lists.length(node);
    before.assign(length + 1, long_lists.settled[node].below);
    after.assign(length + 1, long_lists.settled[node].above);
    for (std::size_t k = 0; k < length; ++k) before[k + 1] = before[k] + first[k].probability;
    for (std::size_t k = length; k-- > 0;) after[k] = after[k + 1] + first[k].probability;
    for_edges(level, node, [&](const Edge& edge) {
      monitor.check();
      const double whole = before[0] + after[0];
      const Sides& settled = short_lists.settled[edge.target];
      Sides sides{settled.below * whole, 0, settled.above * whole};
      const Atom* low = first;
      for (const Atom* atom = short_lists.end(edge.target);
           atom != short_lists.begin(edge.target);) {
        const double value = (--atom)->value + edge.value;
        low = gallop(low, end, [&](const Atom& other) { return other.value + value < tie.low; });
        const Atom* high = low;
        for (; high != end && high->value + value <= tie.high; ++high) {
          sides.tied += atom->probability * high->probability;
        }
        sides.below += atom->probability * before[low - first];
        sides.above += atom->probability * after[high - first];
      }
      total.below += edge.probability * sides.below;
      total.tied += edge.probability * sides.tied;
      total.above += edge.probability * sides.above;
    });
  }
  return total;
}

}  // namespace

Sides sum_sides(const Trellis& trellis, Tie tie, Grain grain, Budget& budget) {
  const Reaches pasts = reach_from_start(trellis);
  const Reaches futures = reach_to_end(trellis);
  const double held = bytes_of(trellis);
  // The levels that the two fronts are to cross next.
  std::size_t first = 0;
  std::size_t last = trellis.size() - 1;
  Front forward(tie, grain, budget);
  Front backward(tie, grain, budget);
  Level turned = reversed(trellis[first], nodes_at(trellis, first + 1));
  forward.face(turned);
  backward.face(trellis[last]);
  while (first < last) {
    const double more = static_cast<double>(last - first - 1) / 2;
    if (forward.work() < backward.work()) {
      expect_work(budget, forward.forecast(more));
      forward.cross(futures[++first], held + backward.lists().bytes());
      turned = reversed(trellis[first], nodes_at(trellis, first + 1));
      forward.face(turned);
    } else {
      expect_work(budget, backward.forecast(more));
      backward.cross(pasts[last], held + forward.lists().bytes());
      backward.face(trellis[--last]);
    }
  }
  charge(budget, (kCopyWork + kMergeWork) * std::min(forward.atoms(), backward.atoms()));
  Sides sides = forward.atoms() < backward.atoms()
                    ? meet(turned, backward.lists(), forward.lists(), tie, budget.monitor())
                    : meet(trellis[last], forward.lists(), backward.lists(), tie, budget.monitor());
  sides.above += escaped(trellis, pasts);
  return sides;
}

Level collapse(const Trellis& trellis, Grain grain, Budget& budget) {
  const Reaches pasts = reach_from_start(trellis);
  const double held = bytes_of(trellis);
  Front front({-kUnbounded, kUnbounded}, grain, budget);
  for (std::size_t level = trellis.size(); level-- > 0;) {
    front.face(trellis[level]);
    expect_work(budget, front.work() * (1 + static_cast<double>(level) / 2));
    front.cross(pasts[level], held);
  }
  Level whole;
  for (const Atom atom : front.lists().atoms)
    whole.edges.push_back({0, atom.probability, atom.value});
  whole.starts.push_back(static_cast<std::uint32_t>(whole.edges.size()));
  whole.escapes.push_back(escaped(trellis, pasts));
  return whole;
}

Moments sum_moments(const Trellis& trellis) {
  std::vector<Moments> later(1);
  for (std::size_t index = trellis.size(); index-- > 0;) {
    const Level& level = trellis[index];
    std::vector<Moments> moments(level.size());
    for (std::size_t node = 0; node < level.size(); ++node) {
      Moments& own = moments[node];
      for_edges(level, node, [&](const Edge& edge) {
        own.mean += edge.probability * (edge.value + later[edge.target].mean);
      });
      for_edges(level, node, [&](const Edge& edge) {
        const double gap = edge.value + later[edge.target].mean - own.mean;
        own.variance += edge.probability * (gap * gap + later[edge.target].variance);
      });
    }
    later = std::move(moments);
  }
  return later[0];
}

}  // namespace exactmarkov::fiber::sum
