#include "score/partition.h"

#include <algorithm>
#include <utility>

namespace exactmarkov::score {

LevelIndex::LevelIndex(const Column& column, const Rows& all_rows) {
  const auto level_of = [&](const Row& row) {
    return static_cast<std::size_t>(column.codes[row.index] - 1);
  };
  std::vector<std::size_t> next(column.levels);
  for (const Row& row : all_rows) ++next[level_of(row)];
  const auto mode =
      static_cast<std::size_t>(std::max_element(next.begin(), next.end()) - next.begin());
  std::size_t end = 0;
  for (std::size_t level = 0; level < column.levels; ++level) {
    if (level == mode || next[level] == 0) continue;
    end += std::exchange(next[level], end);
    level_ends.push_back(end);
  }
  rows.resize(end);
  for (std::size_t at = 0; at < all_rows.size(); ++at) {
    const std::size_t level = level_of(all_rows[at]);
    if (level != mode) rows[next[level]++] = {static_cast<std::uint32_t>(at), all_rows[at].count};
  }
}

std::vector<LevelIndex> index_levels(const Columns& columns, NodeSet nodes, const Rows& rows,
                                     const Monitor& monitor) {
  std::vector<LevelIndex> indices(columns.size());
  for (const std::size_t node : Members(nodes)) {
    monitor.check();
    indices[node] = LevelIndex(columns[node], rows);
  }
  return indices;
}

Partition::Partition(const Rows& rows)
    : group_(rows.size()),
      sizes_(rows.size()),
      origin_(rows.size()),
      tally_(rows.size()),
      destination_(rows.size()),
      preview_(2 * rows.size() + 1) {
  sizes_[0] = static_cast<Count>(observations(rows));
}

void Partition::tally(const Row* begin, const Row* end) {
  Count* const counts = tally_.data();
  const std::uint32_t* const group = group_.data();
#pragma GCC unroll 4
  for (const Row* row = begin; row != end; ++row) counts[group[row->index]] += row->count;
}

Cells Partition::preview(const LevelIndex& column) {
  // The first cells are what is left of each group for the most common level.
  Count* const cells = preview_.data();
  std::copy_n(sizes_.begin(), groups_, cells);
  std::size_t size = groups_;
  const auto collect = [&](std::size_t group) {
    const Count count = std::exchange(tally_[group], 0);
    cells[group] -= count;
    cells[size] = count;
    size += static_cast<std::size_t>(count != 0);
  };
  const Row* begin = column.rows.data();
  for (const std::size_t level_end : column.level_ends) {
    const Row* const end = column.rows.data() + level_end;
    tally(begin, end);
    if (groups_ <= static_cast<std::size_t>(end - begin)) {
      for (std::size_t group = 0; group < groups_; ++group) collect(group);
    } else {
      for (const Row* row = begin; row != end; ++row) collect(group_[row->index]);
    }
    begin = end;
  }
  return {cells, size};
}

void Partition::split(const LevelIndex& column) {
  splits_.push_back({&column, groups_});
  const Row* begin = column.rows.data();
  for (const std::size_t level_end : column.level_ends) {
    const Row* const end = column.rows.data() + level_end;
    tally(begin, end);
    for (const Row* row = begin; row != end; ++row) {
      const std::uint32_t group = group_[row->index];
      if (const Count count = std::exchange(tally_[group], 0); count == sizes_[group]) {
        destination_[group] = group;
      } else if (count > 0) {
        destination_[group] = static_cast<std::uint32_t>(groups_);
        origin_[groups_] = group;
        sizes_[groups_++] = count;
        sizes_[group] -= count;
      }
      group_[row->index] = destination_[group];
    }
    begin = end;
  }
}

void Partition::undo_split() {
  const Split last = splits_.back();
  splits_.pop_back();
  for (const Row& row : last.column->rows) {
    std::uint32_t& group = group_[row.index];
    const std::uint32_t origin = origin_[group];
    group = group < last.groups_before ? group : origin;
  }
  for (; groups_ > last.groups_before; --groups_) {
    sizes_[origin_[groups_ - 1]] += sizes_[groups_ - 1];
  }
}

Rows merge_equal_rows(const Columns& columns, NodeSet nodes, const Rows& rows,
                      const Monitor& monitor) {
  Partition partition(rows);
  LevelIndex index;
  for (const std::size_t node : Members(nodes)) {
    monitor.check();
    index = LevelIndex(columns[node], rows);
    partition.split(index);
  }
  const Cells cells = partition.cells();
  Rows merged(cells.size);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::size_t group = partition.group_of(at);
    merged[group] = {rows[at].index, cells.counts[group]};
  }
  return merged;
}

}  // namespace exactmarkov::score
