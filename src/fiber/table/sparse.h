// Sparse integer matrices, held line by line: a design by its cells or its rows, moves by move.
#pragma once

#include <cstddef>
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
      : width_(width), start_(lines + 1), entries_(line.size()) {
    for (const int i : line) ++start_[i + 1];
    for (std::size_t i = 0; i < lines; ++i) start_[i + 1] += start_[i];
    std::vector<std::size_t> next = start_;
    for (std::size_t k = 0; k < line.size(); ++k) entries_[next[line[k]]++] = {index[k], value[k]};
  }

  std::size_t lines() const { return start_.size() - 1; }
  std::size_t width() const { return width_; }

  Line operator[](std::size_t line) const {
    return {entries_.data() + start_[line], entries_.data() + start_[line + 1]};
  }

  // Its lines are in increasing order of index.
  Sparse transposed() const {
    std::vector<int> line;
    std::vector<int> index;
    std::vector<int> value;
    for (std::size_t i = 0; i < lines(); ++i) {
      for (const Entry entry : (*this)[i]) {
        line.push_back(entry.index);
        index.push_back(static_cast<int>(i));
        value.push_back(entry.value);
      }
    }
    return {width_, lines(), line, index, value};
  }

 private:
  std::size_t width_ = 0;
  std::vector<std::size_t> start_{0};
  std::vector<Entry> entries_;
};

}  // namespace exactmarkov::fiber
