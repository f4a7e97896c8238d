#include "fiber/count/margin_draws.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>

#include "fiber/count/margin_tree.h"
#include "fiber/count/series.h"

namespace exactmarkov::fiber::count {
namespace {

constexpr int kTrials = 2000;
constexpr int kLeastAccepted = 20;

// Finds the cell where two lines cross.
class Grid {
 public:
  explicit Grid(const Sparse& design) : cells_(design.width()) {
    for (std::size_t cell = 0; cell < design.lines(); ++cell) {
      const Entry* const on = design[cell].first;
      for (const int k : {0, 1}) cells_[on[k].index].emplace_back(on[1 - k].index, cell);
    }
    for (auto& line : cells_) std::sort(line.begin(), line.end());
  }

  std::size_t cell(int a, int b) const {
    return std::lower_bound(cells_[a].begin(), cells_[a].end(), Crossing{b, 0})->second;
  }

 private:
  using Crossing = std::pair<int, std::size_t>;
  std::vector<std::vector<Crossing>> cells_;
};

// Draws each column but the last from all ways to share its total, until the rows leave a last one.
class Rejection {
 public:
  Rejection(const Grid& grid, const std::vector<int>& totals, const std::vector<int>& rows,
            std::vector<int> columns) {
    std::stable_sort(columns.begin(), columns.end(),
                     [&](int a, int b) { return totals[a] < totals[b]; });
    for (const int row : rows) rows_.push_back(totals[row]);
    for (const int column : columns) {
      columns_.push_back(totals[column]);
      for (const int row : rows) cells_.push_back(grid.cell(row, column));
    }
  }

  // The log of the number of proposals.
  double log_size() const {
    return std::accumulate(columns_.begin(), columns_.end() - 1, 0.0, [&](double sum, int total) {
      return sum + log_compositions(total, static_cast<double>(rows_.size()));
    });
  }

  bool attempt(Random& random, Point& table) {
    left_ = rows_;
    auto cell = cells_.begin();
    for (std::size_t column = 0; column + 1 < columns_.size(); ++column) {
      draw_bars(random, columns_[column]);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const auto count = static_cast<int>(bars_[row] - (row == 0 ? 0 : bars_[row - 1] + 1));
        if ((left_[row] -= count) < 0) return false;
        table[*cell++] = count;
      }
    }
    for (const int count : left_) table[*cell++] = count;
    return true;
  }

  void operator()(Random& random, Point& table) {
    while (!attempt(random, table)) continue;
  }

 private:
  // The sorted places of the bars among the stars, by Floyd's method, and then the end.
  void draw_bars(Random& random, std::uint32_t stars) {
    bars_.clear();
    for (std::uint32_t top = stars; bars_.size() + 1 < rows_.size(); ++top) {
      const std::uint32_t bar = random.below(top + 1);
      const auto place = std::lower_bound(bars_.begin(), bars_.end(), bar);
      if (place != bars_.end() && *place == bar) {
        bars_.push_back(top);
      } else {
        bars_.insert(place, bar);
      }
    }
    bars_.push_back(stars + static_cast<std::uint32_t>(bars_.size()));
  }

  std::vector<int> rows_;
  std::vector<int> columns_;
  std::vector<std::size_t> cells_;  // column by column
  std::vector<int> left_;
  std::vector<std::uint32_t> bars_;
};

// Makes the choices of a route on actual rows, in the order that MarginTree describes.
class Replay {
 public:
  struct Shared {
    Margins margins;
    Grid grid;
    Routes routes;
  };

  explicit Replay(std::shared_ptr<const Shared> shared) : shared_(std::move(shared)) {}

  void operator()(Random& random, Point& table) {
    const Margins& margins = shared_->margins;
    shared_->routes.draw(random, choices_);
    next_ = 0;
    std::fill(table.begin(), table.end(), 0);
    rows_.clear();
    for (const Margins::Row row : margins.rows) {
      rows_.push_back(
          {{margins.totals[row.line], row.barred < 0 ? 0 : margins.totals[row.barred]}, row});
    }
    while (!rows_.empty()) {
      const auto supplies_less = [](const Row& a, const Row& b) {
        return a.kind.supplies_less(b.kind);
      };
      std::iter_swap(std::max_element(rows_.begin(), rows_.end(), supplies_less), rows_.end() - 1);
      const Row own = rows_.back();
      if (!margins.is_graph && own.kind.supply == 0) break;
      rows_.pop_back();
      if (margins.is_graph) {
        fill(own.row.line, own.kind.need, random, table);
      } else {
        fill(own.row.barred, own.kind.supply, random, table);
        rows_.push_back({{own.kind.need, 0}, own.row});
      }
    }
    for (std::size_t k = 0; k + 1 < margins.columns.size(); ++k) {
      fill(margins.columns[k], margins.totals[margins.columns[k]], random, table);
    }
    for (Row& row : rows_) {
      if (row.kind.need > 0) give(row, margins.columns.back(), row.kind.need, table);
    }
  }

 private:
  struct Row {
    Kind kind;
    Margins::Row row;
  };

  void give(Row& row, int column, int count, Point& table) const {
    table[shared_->grid.cell(row.row.line, column)] = count;
    row.kind.need -= count;
  }

  void fill(int column, int left, Random& random, Point& table) {
    // The line breaks ties, so that every platform sorts alike.
    std::sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) {
      return a.kind == b.kind ? a.row.line < b.row.line : b.kind < a.kind;
    });
    for (auto first = rows_.begin(); left > 0;) {
      const int choice = choices_[next_++];
      left -= choice;
      if (shared_->margins.cap > 1) {
        give(*first++, column, choice, table);
        continue;
      }
      const Kind kind = first->kind;
      const auto last =
          std::find_if(first, rows_.end(), [&](const Row& row) { return !(row.kind == kind); });
      for (int k = 0; k < choice; ++k) {
        std::iter_swap(first, first + random.below(static_cast<std::uint32_t>(last - first)));
        give(*first++, column, 1, table);
      }
      first = last;
    }
  }

  std::shared_ptr<const Shared> shared_;
  std::vector<std::int32_t> choices_;
  std::size_t next_ = 0;
  std::vector<Row> rows_;
};

}  // namespace

std::optional<Draw> margin_draws(const Fiber& fiber, const Margins& margins, Budget& budget) {
  const auto shared =
      std::make_shared<Replay::Shared>(Replay::Shared{margins, Grid(fiber.design), {}});
  if (margins.is_plain()) {
    std::vector<int> rows;
    for (const Margins::Row row : margins.rows) rows.push_back(row.line);
    Rejection rejection(shared->grid, margins.totals, rows, margins.columns);
    const Rejection turned(shared->grid, margins.totals, margins.columns, rows);
    if (turned.log_size() < rejection.log_size()) rejection = turned;
    Random random(0, 0);
    Point table = fiber.observed;
    int accepted = 0;
    for (int trial = 0; trial < kTrials && accepted < kLeastAccepted; ++trial) {
      if (!budget.try_spend(5 * static_cast<double>(table.size()))) return std::nullopt;
      accepted += rejection.attempt(random, table) ? 1 : 0;
    }
    if (accepted == kLeastAccepted) return rejection;
  }
  MarginTree tree(margins);
  Naturals numbers;
  if (!count_leaves(tree, numbers, &shared->routes, budget)) return std::nullopt;
  return Replay(shared);
}

}  // namespace exactmarkov::fiber::count
