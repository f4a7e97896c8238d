#include "fiber/count/bounds.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <utility>

#include "fiber/count/parts.h"
#include "fiber/count/simplex.h"
#include "support/parallel.h"

namespace exactmarkov::fiber::count {
namespace {

// Smaller parts are done before other threads could start.
constexpr std::size_t kLeastCellsToShare = 50;

// Finds whole tables with one cell in a given range. Scratch space for one thread.
class Finder {
 public:
  Finder(const Fiber& fiber, Budget& budget)
      : fiber_(fiber), totals_(row_totals(fiber)), found_(fiber), simplex_(fiber, budget) {}

  // Valid until the next call; null if there is no such table.
  const Point* find(std::size_t cell, int lower, int upper) {
    lower = std::max(lower, simplex_.lower(cell));
    upper = std::min(upper, simplex_.upper(cell));
    if (lower > upper) return nullptr;
    enter({cell, lower, upper}, std::nullopt);
    bool is_found = false;
    while (!path_.empty()) {
      if (!is_found && simplex_.solve()) {
        is_found = is_whole();
        if (!is_found) branch();
        continue;
      }
      // Goes back to the last branch with a side that is untried, or after a find to the root.
      std::optional<Range> other;
      while (!path_.empty() && (is_found || !other)) {
        const Step step = path_.back();
        path_.pop_back();
        simplex_.restrict(step.old.cell, step.old.lower, step.old.upper);
        other = step.other;
      }
      if (!is_found && other) enter(*other, std::nullopt);
    }
    return is_found ? &found_.observed : nullptr;
  }

  // For a search that the data cannot guide: each branch goes first to the nearer whole number.
  void follow_rounding() { follows_data_ = false; }

  // Bounds that no table passes help to prove the others.
  void note(std::size_t cell, int lower, int upper) { simplex_.restrict(cell, lower, upper); }

 private:
  struct Range {
    std::size_t cell;
    int lower;
    int upper;
  };

  struct Step {
    Range old;
    std::optional<Range> other;
  };

  void enter(Range range, std::optional<Range> other) {
    path_.push_back({{range.cell, simplex_.lower(range.cell), simplex_.upper(range.cell)}, other});
    simplex_.restrict(range.cell, range.lower, range.upper);
  }

  // Whether the real table, rounded, is one of the fiber.
  bool is_whole() {
    for (std::size_t cell = 0; cell < found_.observed.size(); ++cell) {
      found_.observed[cell] = static_cast<int>(std::clamp<double>(
          std::round(simplex_.value(cell)), simplex_.lower(cell), simplex_.upper(cell)));
    }
    return row_totals(found_) == totals_;
  }

  // Splits the range of the cell that is furthest from whole, for its size. The side toward the
  // data goes first, since they are a whole table.
  void branch() {
    std::size_t best = 0;
    std::pair<bool, double> best_rank{false, -1};
    for (std::size_t cell = 0; cell < found_.observed.size(); ++cell) {
      const double gap = std::abs(simplex_.value(cell) - found_.observed[cell]);
      const double range = simplex_.upper(cell) - simplex_.lower(cell);
      const std::pair rank(gap > 1e-5, gap > 1e-5 ? gap / (1 + simplex_.value(cell)) : gap);
      if (range == 0 || rank <= best_rank) continue;
      best = cell;
      best_rank = rank;
    }
    if (best_rank.second < 0) throw LimitError("The design's entries are too large for bounds.");
    const int cut = static_cast<int>(std::clamp<double>(
        std::floor(simplex_.value(best)), simplex_.lower(best), simplex_.upper(best) - 1));
    Range first{best, simplex_.lower(best), cut};
    Range second{best, cut + 1, simplex_.upper(best)};
    if ((follows_data_ ? fiber_ : found_).observed[best] > cut) std::swap(first, second);
    enter(first, second);
  }

  const Fiber& fiber_;
  std::vector<std::int64_t> totals_;
  Fiber found_;
  Simplex simplex_;
  std::vector<Step> path_;
  bool follows_data_ = true;
};

// The ranges of the tables seen so far. All threads share them, which changes only the time.
class Seen {
 public:
  explicit Seen(const Point& table) : bounds_{table, table} {}

  void add(const Point& table) {
    const std::lock_guard lock(mutex_);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      bounds_.lower[cell] = std::min(bounds_.lower[cell], table[cell]);
      bounds_.upper[cell] = std::max(bounds_.upper[cell], table[cell]);
    }
  }

  int end(std::size_t cell, int sign) {
    const std::lock_guard lock(mutex_);
    return (sign > 0 ? bounds_.upper : bounds_.lower)[cell];
  }

 private:
  std::mutex mutex_;
  Bounds bounds_;
};

// The cell's furthest count toward `limit`, which is on the side `sign`. The limit is often
// reached, and the furthest count seen is often the answer, so those two are tried before
// bisection.
int furthest(std::size_t cell, int sign, int limit, Finder& finder, Seen& seen) {
  for (int round = 0;; ++round) {
    const int reached = seen.end(cell, sign);
    const int gap = sign * (limit - reached);
    if (gap == 0) return reached;
    const int target = reached + sign * (round == 0 ? gap : round % 2 == 1 ? 1 : gap - gap / 2);
    if (const Point* table = finder.find(cell, std::min(target, limit), std::max(target, limit))) {
      seen.add(*table);
    } else {
      limit = target - sign;
    }
  }
}

void require_tableaus(const Part& part, std::size_t count, const Budget& budget) {
  const std::size_t rows = part.fiber.design.width();
  budget.require(8 * static_cast<double>(count * rows * (rows + part.cells.size())));
}

void bound_part(const Part& part, Budget& budget, std::size_t threads, Bounds& bounds) {
  const Workers workers{part.cells.size() < kLeastCellsToShare ? 1 : threads, budget.monitor()};
  require_tableaus(part, workers.threads, budget);
  Seen seen(part.fiber.observed);
  std::vector<std::optional<Finder>> finders(workers.threads);
  parallel_for(part.cells.size(), workers, [&](std::size_t cell, std::size_t worker) {
    Finder& finder =
        finders[worker] ? *finders[worker] : finders[worker].emplace(part.fiber, budget);
    const int upper = furthest(cell, 1, part.fiber.upper[cell], finder, seen);
    const int lower = furthest(cell, -1, 0, finder, seen);
    finder.note(cell, lower, upper);
    bounds.lower[part.cells[cell]] = lower;
    bounds.upper[part.cells[cell]] = upper;
    budget.monitor().advance();
  });
}

}  // namespace

Bounds sharp_bounds(const Fiber& fiber, Budget& budget, std::size_t threads) {
  Bounds bounds{fiber.observed, fiber.observed};
  budget.monitor().begin("Bounding the cells", fiber.observed.size());
  const std::vector<Part> parts = split(fiber);
  for (const Part& part : parts) {
    for (const int cell : part.cells) bounds.lower[cell] = bounds.upper[cell] = kUnfinished;
  }
  try {
    for (const Part& part : parts) bound_part(part, budget, threads, bounds);
  } catch (const LimitError&) {
    if (!budget.is_late()) throw;
  }
  return bounds;
}

std::optional<Point> find_member(const Fiber& fiber, int first_empty, Budget& budget) {
  Point member(fiber.observed.size());
  for (const Part& part : split(fiber)) {
    require_tableaus(part, 1, budget);
    Finder finder(part.fiber, budget);
    finder.follow_rounding();
    for (std::size_t cell = 0; cell < part.cells.size(); ++cell) {
      if (part.cells[cell] >= first_empty) finder.note(cell, 0, 0);
    }
    const Point* const found = finder.find(0, 0, part.fiber.upper[0]);
    if (found == nullptr) return std::nullopt;
    for (std::size_t cell = 0; cell < part.cells.size(); ++cell) {
      member[part.cells[cell]] = (*found)[cell];
    }
  }
  return member;
}

}  // namespace exactmarkov::fiber::count
