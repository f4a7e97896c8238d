// Rows grouped by their values in a growing set of categorical columns.
//
// Adding a column reads only the rows that lack its most common level: the count of that level in
// each group follows by subtraction, as in Moore and Lee's AD-trees (JAIR 1998). Time and memory
// follow the observed configurations, however many are possible.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "score/data.h"
#include "support/monitor.h"

namespace exactmarkov::score {

// The rows of a column that lack its most common level, by level. Here a row's `index` is its
// place in the rows that were indexed.
struct LevelIndex {
  LevelIndex() = default;
  LevelIndex(const Column& column, const Rows& all_rows);

  Rows rows;
  std::vector<std::size_t> level_ends;
};

// An index for each column in `nodes`, and an empty one for the others.
std::vector<LevelIndex> index_levels(const Columns& columns, NodeSet nodes, const Rows& rows,
                                     const Monitor& monitor);

// Counts that the next change to their partition overwrites.
struct Cells {
  const Count* counts;
  std::size_t size;
};

class Partition {
 public:
  // One group of all the rows, of which there must be some.
  explicit Partition(const Rows& rows);

  // The observations in each group. No group is empty.
  Cells cells() const { return {sizes_.data(), groups_}; }
  std::size_t group_of(std::size_t row) const { return group_[row]; }

  // What cells() would hold after split(column), in some order and with zeros among them.
  Cells preview(const LevelIndex& column);

  // `column` must stay in place until the split is undone.
  void split(const LevelIndex& column);
  void undo_split();

 private:
  struct Split {
    const LevelIndex* column;
    std::size_t groups_before;
  };

  void tally(const Row* begin, const Row* end);

  std::size_t groups_ = 1;
  std::vector<std::uint32_t> group_;
  std::vector<Count> sizes_;
  std::vector<std::uint32_t> origin_;
  std::vector<Split> splits_;
  // Scratch space; `tally_` is all zeros between calls.
  std::vector<Count> tally_;
  std::vector<std::uint32_t> destination_;
  std::vector<Count> preview_;
};

// One row for each distinct configuration of `nodes`, with the count of all that share it.
Rows merge_equal_rows(const Columns& columns, NodeSet nodes, const Rows& rows,
                      const Monitor& monitor);

}  // namespace exactmarkov::score
