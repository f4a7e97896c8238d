// Sparse integer matrices, held line by line: a design by its cells or its rows, moves by move.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace exactmarkov::fiber {

struct Entry {
  int index;
  int value;
};

// A view of consecutive entries.
struct Line {
  const Entry* first;
  const Entry* last;

  const Entry* begin() const { return first; }
  const Entry* end() const { return last; }
  std::size_t size() const { return static_cast<std::size_t>(last - first); }
};

class Sparse {
 public:
  Sparse() = default;

  // Entry k has `value[k]` at place `index[k]`, below `width`, of line `line[k]`, below `lines`.
  // A line keeps its entries in the order given.
  Sparse(std::size_t lines, std::size_t width, const std::vector<int>& line,
         const std::vector<int>& index, const std::vector<int>& value)
      : Sparse(lines, width, line.size()) {
    for (const int i : line) ++start_[i];
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    for (std::size_t k = line.size(); k-- > 0;) entries_[--start_[line[k]]] = {index[k], value[k]};
  }

  std::size_t lines() const { return start_.size() - 1; }
  std::size_t width() const { return width_; }

  Line operator[](std::size_t line) const {
    return {entries_.data() + start_[line], entries_.data() + start_[line + 1]};
  }

  // Its lines are in increasing order of index.
  Sparse transposed() const {
    Sparse result(width_, lines(), entries_.size());
    for (const Entry entry : entries_) ++result.start_[entry.index];
    std::partial_sum(result.start_.begin(), result.start_.end(), result.start_.begin());
    for (std::size_t i = lines(); i-- > 0;) {
      for (const Entry entry : (*this)[i]) {
        result.entries_[--result.start_[entry.index]] = {static_cast<int>(i), entry.value};
      }
    }
    return result;
  }

 private:
  Sparse(std::size_t lines, std::size_t width, std::size_t entries)
      : width_(width), start_(lines + 1), entries_(entries) {}

  std::size_t width_ = 0;
  std::vector<std::size_t> start_{0};
  std::vector<Entry> entries_;
};

}  // namespace exactmarkov::fiber
