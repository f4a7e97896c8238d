// The tree of a fiber. Each *level* chooses one free cell and sets the cells that it determines.
// The equations alone decide what is a table; the design's rows only prune.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fiber/chain.h"
#include "fiber/tree/echelon.h"
#include "fiber/tree/sparse.h"

namespace exactmarkov::fiber {

struct Fiber {
  Sparse design;  // a line per cell; no entry is negative
  Point observed;
  std::vector<int> upper;
};

class Search {
 public:
  // The counts to try, from `next` to `last`.
  struct Range {
    std::int64_t next;
    std::int64_t last;

    std::int64_t size() const { return last < next ? 0 : last - next + 1; }
  };

  Search(const Fiber& fiber, const std::vector<Equation>& equations);

  std::size_t depth() const { return levels_.size(); }
  const Point& counts() const { return counts_; }
  // The free cell comes first.
  const std::vector<int>& cells(std::size_t level) const { return levels_[level].cells; }
  // Whether assign() accepts every count of the level's range.
  bool is_dense(std::size_t level) const { return levels_[level].is_dense; }

  // These two need every earlier level committed.
  Range range(std::size_t level);
  bool assign(std::size_t level, std::int64_t count);
  // Commits an assigned level with `sign` 1, and takes that back with -1.
  void commit(std::size_t level, int sign);

  // All that the subtree at `level` depends on.
  std::vector<std::int64_t> state(std::size_t level) const;

 private:
  // What a row of the design has left must fit in the cells of later levels.
  struct Check {
    int row;
    double room;
    double slope;              // how the row's sum changes with the free cell
    std::vector<Entry> parts;  // its entries, by place among the level's cells
  };

  // A cell moves from its observed count by -(sum + weight * the free cell's move) / pivot.
  struct Link {
    std::int64_t weight;
    std::int64_t pivot;
  };

  struct Level {
    std::vector<int> cells;
    std::vector<Link> links;
    std::vector<Term> later;  // the free cell's weights in the equations of later levels
    std::vector<Check> checks;
    bool is_dense = true;
  };

  struct Span {
    int cell;
    std::size_t first;  // level
    std::size_t last;
  };

  void add_checks();

  const Fiber& fiber_;
  std::vector<Level> levels_;
  std::vector<Span> spans_;  // of the equations that cross levels
  Point counts_;
  std::vector<int> upper_;
  std::vector<std::int64_t> sums_;  // by cell: its equation's terms over the committed levels
  std::vector<double> left_;        // by row
  std::vector<double> base_;
  double slack_ = 0;
};

}  // namespace exactmarkov::fiber
