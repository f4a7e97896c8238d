#include <cstdint>
#include <utility>

#include "fiber/table/splits.h"

namespace exactmarkov::fiber {
namespace {

// The observations, seated block by block. The seats of a block are as many in every table.
struct Seating {
  struct Place {
    int row;  // where the cell's row begins in the split's cells
    int column;
    int first_seat;  // of its block
    int seats;
  };

  // The observations of a cell are numbered from `first[cell]`.
  Seating(const Split& split, const Point& counts, const std::vector<int>& first)
      : cells(split.cells.data()), places(counts.size()), seat(first.back()) {
    for (const Block block : split.blocks) {
      const auto first_seat = static_cast<int>(seated.size());
      const int size = block.rows * block.columns;
      for (int k = 0; k < size; ++k) {
        const int cell = cells[block.start + k];
        for (int observation = first[cell]; observation < first[cell + 1]; ++observation) {
          seat[observation] = static_cast<int>(seated.size());
          seated.push_back(observation);
        }
      }
      const int seats = static_cast<int>(seated.size()) - first_seat;
      for (int k = 0; k < size; ++k) {
        const int column = k % block.columns;
        places[cells[block.start + k]] = {block.start + k - column, column, first_seat, seats};
      }
      if (block.is_free()) free_seats = static_cast<std::uint32_t>(seated.size());
    }
  }

  const int* cells;
  std::vector<Place> places;  // by cell
  std::vector<int> seat;      // by observation
  std::vector<int> seated;    // by seat
  std::uint32_t free_seats = 0;
};

// The swaps are symmetric, so lists of observations are uniform. A table stands for a number of
// lists proportional to 1 / prod(count!), which is the law on the fiber.
class SwapWalker {
 public:
  SwapWalker(const TableFit& fit, const std::vector<Split>& splits, Point start)
      : statistics_(fit), counts_(std::move(start)) {
    std::vector<int> first{0};
    for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
      cell_.insert(cell_.end(), counts_[cell], static_cast<int>(cell));
      first.push_back(static_cast<int>(cell_.size()));
    }
    for (const Split& split : splits) seatings_.emplace_back(split, counts_, first);
  }

  bool step(Random& random) {
    const auto splits = static_cast<std::uint32_t>(seatings_.size());
    const Seating& seating = seatings_[splits > 1 ? random.below(splits) : 0];
    const int a = seating.seated[random.below(seating.free_seats)];
    const int old_a = cell_[a];
    const Seating::Place place_a = seating.places[old_a];
    const int b = seating.seated[place_a.first_seat + random.below(place_a.seats)];
    const int old_b = cell_[b];
    const Seating::Place place_b = seating.places[old_b];
    const int new_a = seating.cells[place_a.row + place_b.column];
    const int new_b = seating.cells[place_b.row + place_a.column];
    cell_[a] = new_a;
    cell_[b] = new_b;
    --counts_[old_a];
    ++counts_[new_a];
    --counts_[old_b];
    ++counts_[new_b];
    if (splits > 1) reseat(a, b, old_a);
    return new_a != old_a && new_a != old_b;
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  // In each other split, the two observations either kept their blocks or exchanged them.
  void reseat(int a, int b, int old_a) {
    for (Seating& other : seatings_) {
      if (other.places[cell_[a]].first_seat == other.places[old_a].first_seat) continue;
      std::swap(other.seated[other.seat[a]], other.seated[other.seat[b]]);
      std::swap(other.seat[a], other.seat[b]);
    }
  }

  TableStatistics statistics_;
  Point counts_;
  std::vector<int> cell_;  // by observation
  std::vector<Seating> seatings_;
};

class MinorWalker {
 public:
  MinorWalker(const TableFit& fit, const std::vector<Split>& splits, Point start)
      : statistics_(fit), counts_(std::move(start)) {
    for (const Split& split : splits) {
      for (const Block block : split.blocks) {
        // Each block is chosen in proportion to its degrees of freedom.
        const Part part{&split.cells[block.start], block.rows, block.columns};
        const int freedom = (block.rows - 1) * (block.columns - 1);
        parts_.insert(parts_.end(), freedom, part);
      }
    }
  }

  bool step(Random& random) {
    const Part part = parts_[random.below(static_cast<std::uint32_t>(parts_.size()))];
    const auto [i, k] = two_of(random, part.rows);
    const auto [j, l] = two_of(random, part.columns);
    int& a = counts_[part.cells[i * part.columns + j]];
    int& b = counts_[part.cells[i * part.columns + l]];
    int& c = counts_[part.cells[k * part.columns + j]];
    int& d = counts_[part.cells[k * part.columns + l]];
    const int change = draw_hypergeometric(random, a + b, a + c, a + b + c + d) - a;
    a += change;
    b -= change;
    c -= change;
    d += change;
    return change != 0;
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  struct Part {
    const int* cells;
    int rows;
    int columns;
  };

  static std::pair<int, int> two_of(Random& random, int size) {
    const auto first = static_cast<int>(random.below(size));
    const auto second = static_cast<int>(random.below(size - 1));
    return {first, second + (second >= first ? 1 : 0)};
  }

  TableStatistics statistics_;
  Point counts_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Chain> swap_chain(const TableFit& fit, const std::vector<Split>& splits,
                                  const Point& start) {
  return std::make_unique<ChainOf<SwapWalker>>(fit, splits, start);
}

std::unique_ptr<Chain> minor_chain(const TableFit& fit, const std::vector<Split>& splits,
                                   const Point& start) {
  return std::make_unique<ChainOf<MinorWalker>>(fit, splits, start);
}

}  // namespace exactmarkov::fiber
