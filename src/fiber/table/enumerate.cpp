#include "fiber/table/enumerate.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr int kProbes = 16;

// The size of the tree, from random descents (Knuth 1975).
double estimate_nodes(Search& search, const Monitor& monitor) {
  Random random(0, 0);
  double nodes = 0;
  for (int probe = 0; probe < kProbes && std::isfinite(nodes); ++probe) {
    monitor.check();
    double width = 1;
    std::size_t level = 0;
    for (; level < search.depth() && std::isfinite(nodes); ++level) {
      const Search::Range range = search.range(level);
      if (range.size() == 0) break;
      width *= static_cast<double>(range.size());
      nodes += width;
      const std::int64_t count =
          range.next + random.below(static_cast<std::uint32_t>(range.size()));
      if (!search.assign(level, count)) break;
      search.commit(level, 1);
    }
    while (level > 0) search.commit(--level, -1);
  }
  return nodes / kProbes;
}

// The sums of each statistic's terms, and lastly of the surprise, over the levels so far.
class RunningSums {
 public:
  RunningSums(const TableFit& fit, const Search& search)
      : fit_(fit), search_(search), width_(fit.measures.size() + 1) {
    sums_.resize((search.depth() + 1) * width_);
    std::vector<bool> moves(fit.mean.size());
    for (std::size_t level = 0; level < search.depth(); ++level) {
      for (const int cell : search.cells(level)) moves[cell] = true;
    }
    std::vector<int> fixed;
    for (std::size_t cell = 0; cell < moves.size(); ++cell) {
      if (!moves[cell]) fixed.push_back(static_cast<int>(cell));
    }
    add_cells(fixed, sums_.data(), sums_.data());
  }

  void add(std::size_t level) {
    add_cells(search_.cells(level), &sums_[level * width_], &sums_[(level + 1) * width_]);
  }

  double* totals() { return &sums_[sums_.size() - width_]; }
  double log_weight() const { return fit_.is_uniform ? 0 : -sums_.back(); }

 private:
  void add_cells(const std::vector<int>& cells, const double* before, double* after) const {
    const Point& counts = search_.counts();
    for (const auto& measure : fit_.measures) {
      const CellSum* terms = measure->as_cell_sum();
      *after++ = *before++ + (terms != nullptr ? terms->sum_over(fit_, counts, cells) : 0);
    }
    double surprise = *before;
    for (const int cell : cells) {
      surprise += poisson_surprise(counts[cell], fit_.mean[cell], fit_.log_mean[cell]);
    }
    *after = surprise;
  }

  const TableFit& fit_;
  const Search& search_;
  std::size_t width_;
  std::vector<double> sums_;
};

}  // namespace

void enumerate_tables(const Fiber& fiber, const TableFit& fit, double margin, Census& census,
                      const Monitor& monitor) {
  const auto spend = [&](double work) {
    monitor.check();
    return census.spend(work);
  };
  const auto equations = solve_for_cells(fiber.design, spend);
  if (!equations) return census.give_up();
  Search search(fiber, *equations);
  if (estimate_nodes(search, monitor) > margin * census.plan().max_work) return census.give_up();

  RunningSums sums(fit, search);
  // Some statistics need the whole table.
  TableStatistics whole(fit);
  const bool recomputes = (fit.is_nested() && !fit.measures.empty()) || !fit.is_additive();
  const double work_per_table =
      5 * static_cast<double>(fit.mean.size()) + std::pow(fit.larger.width(), 3) / 20;
  const auto add_table = [&] {
    if (recomputes) {
      whole.compute(search.counts(), sums.totals());
      spend(work_per_table);
    }
    return census.add(sums.log_weight(), sums.totals(), [&] { return search.counts(); });
  };
  if (search.depth() == 0) {
    add_table();
    return;
  }
  std::vector<Search::Range> path{search.range(0)};
  while (!path.empty()) {
    const std::size_t level = path.size() - 1;
    if (path.back().size() == 0) {
      path.pop_back();
      if (level > 0) search.commit(level - 1, -1);
      continue;
    }
    if (!spend(static_cast<double>(search.cells(level).size()))) return;
    if (!search.assign(level, path.back().next++)) continue;
    sums.add(level);
    if (level + 1 < search.depth()) {
      search.commit(level, 1);
      path.push_back(search.range(level + 1));
      spend(4);
    } else if (!add_table()) {
      return;
    }
  }
}

}  // namespace exactmarkov::fiber
