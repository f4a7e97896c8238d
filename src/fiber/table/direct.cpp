#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "fiber/table/splits.h"

namespace exactmarkov::fiber {
namespace {

// How many observations can be dealt in the time of one hypergeometric draw.
constexpr std::int64_t kDealsPerDraw = 20;
constexpr int kSmallBlock = 24;  // observations

// Redraws one block given its margins.
class BlockDrawer {
 public:
  BlockDrawer(const Split& split, Block block)
      : cells_(&split.cells[block.start]), rows_(block.rows), columns_(block.columns) {}

  void read_margins(const Point& counts) {
    std::fill(rows_.begin(), rows_.end(), 0);
    std::fill(columns_.begin(), columns_.end(), 0);
    const int* cell = cells_;
    for (int& row : rows_) {
      for (int& column : columns_) {
        row += counts[*cell];
        column += counts[*cell++];
      }
    }
    total_ = std::accumulate(rows_.begin(), rows_.end(), 0);
    largest_ = std::max_element(rows_.begin(), rows_.end()) - rows_.begin();
    const auto drawn = static_cast<std::int64_t>((rows_.size() - 1) * (columns_.size() - 1));
    urn_.clear();
    if (total_ > 4 * kDealsPerDraw * drawn || total_ - rows_[largest_] > kDealsPerDraw * drawn) {
      return;
    }
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      urn_.insert(urn_.end(), columns_[j], static_cast<int>(j));
    }
  }

  // `left` is scratch space, as wide as the block.
  void draw(Random& random, int* counts, int* left) {
    const std::size_t width = columns_.size();
    std::copy(columns_.begin(), columns_.end(), left);
    int total = total_;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (i == largest_) continue;
      const int* cells = cells_ + i * width;
      if (urn_.empty()) {
        draw_row(random, rows_[i], total, left, cells, counts);
      } else {
        deal_row(random, rows_[i], total, cells, counts);
      }
      for (std::size_t j = 0; j < width; ++j) left[j] -= counts[cells[j]];
      total -= rows_[i];
    }
    for (std::size_t j = 0; j < width; ++j) counts[cells_[largest_ * width + j]] = left[j];
  }

 private:
  // Cell by cell, as in Patefield (1981).
  void draw_row(Random& random, int row, int total, const int* left, const int* cells,
                int* counts) const {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      counts[cells[j]] = draw_hypergeometric(random, row, left[j], total);
      row -= counts[cells[j]];
      total -= left[j];
    }
  }

  // Takes the row's observations from the first `total` of the urn.
  void deal_row(Random& random, int row, int total, const int* cells, int* counts) {
    for (std::size_t j = 0; j < columns_.size(); ++j) counts[cells[j]] = 0;
    int* urn = urn_.data();
    Random local = random;  // A copy can live in registers.
    for (int size = total; size > total - row; --size) {
      int& picked = urn[local.below(size)];
      const int column = picked;
      picked = urn[size - 1];
      urn[size - 1] = column;
      ++counts[cells[column]];
    }
    random = local;
  }

  const int* cells_;
  std::vector<int> rows_;
  std::vector<int> columns_;
  std::vector<int> urn_;  // the column of each observation; empty when counts are large
  int total_ = 0;
  std::size_t largest_ = 0;  // this row takes what the others leave
};

// Redraws many small blocks in one loop. Taken one by one, their time would go to mispredicted
// branches.
class SmallBlocks {
 public:
  // Takes the block if it is small. Its margins must stay as they are.
  bool add(const Split& split, Block block, const Point& counts) {
    const int* first = &split.cells[block.start];
    const int size = block.rows * block.columns;
    int left = 0;
    for (int k = 0; k < size; ++k) left += counts[first[k]];
    if (left > kSmallBlock) return false;
    for (int k = 0; k < size; ++k) {
      const int column = k % block.columns;
      for (int copy = 0; copy < counts[first[k]]; ++copy) {
        seats_.push_back({static_cast<int>(cells_.size()) - column, left--});
        urn_.push_back(column);
      }
      cells_.push_back(first[k]);
    }
    return true;
  }

  void draw(Random& random, int* counts) {
    for (const int cell : cells_) counts[cell] = 0;
    Random local = random;
    int* next = urn_.data();
    for (const Seat seat : seats_) {
      std::swap(*next, next[local.below(seat.left)]);
      ++counts[cells_[seat.row + *next++]];
    }
    random = local;
  }

 private:
  struct Seat {
    int row;   // where its row begins in `cells_`
    int left;  // the seats from this one to the end of its block
  };

  std::vector<int> cells_;
  std::vector<Seat> seats_;
  std::vector<int> urn_;  // by seat: the column of its observation
};

// A table is a matching of observations along each edge of the junction tree, and under the model
// the matchings are uniform and independent. Redrawing a split redraws one and keeps the others.
class DirectWalker {
 public:
  DirectWalker(const TableFit& fit, const std::vector<Split>& splits, Point start)
      : statistics_(fit), counts_(std::move(start)), margins_vary_(splits.size() > 1) {
    for (const Split& split : splits) {
      for (const Block block : split.blocks) {
        if (!block.is_free()) break;
        if (!margins_vary_ && small_.add(split, block, counts_)) continue;
        drawers_.emplace_back(split, block).read_margins(counts_);
        left_.resize(std::max<std::size_t>(left_.size(), block.columns));
      }
    }
  }

  bool step(Random& random) {
    small_.draw(random, counts_.data());
    for (BlockDrawer& drawer : drawers_) {
      if (margins_vary_) drawer.read_margins(counts_);
      drawer.draw(random, counts_.data(), left_.data());
    }
    return true;
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  TableStatistics statistics_;
  Point counts_;
  bool margins_vary_;
  SmallBlocks small_;
  std::vector<BlockDrawer> drawers_;
  std::vector<int> left_;
};

}  // namespace

std::unique_ptr<Chain> direct_chain(const TableFit& fit, const std::vector<Split>& splits,
                                    const Point& start) {
  return std::make_unique<ChainOf<DirectWalker>>(fit, splits, start);
}

}  // namespace exactmarkov::fiber
