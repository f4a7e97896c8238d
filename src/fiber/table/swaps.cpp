#include <cstdint>
#include <utility>

#include "fiber/table/leap.h"
#include "fiber/table/splits.h"
#include "support/errors.h"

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

// Two observations of one block.
struct Swap {
  const Seating* seating;
  int a;
  int b;
};

// The swaps are symmetric, so lists of observations are uniform. A table stands for a number of
// lists proportional to 1 / prod(count!), which is the law on the fiber.
class SwapWalker : public Swapping<SwapWalker, Swap> {
 public:
  SwapWalker(const TableFit& fit, const std::vector<Split>& splits, Point start)
      : statistics_(fit), counts_(std::move(start)) {
    std::vector<int> first{0};
    for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
      cell_.insert(cell_.end(), counts_[cell], static_cast<int>(cell));
      first.push_back(static_cast<int>(cell_.size()));
    }
    for (const Split& split : splits) {
      if (seatings_.emplace_back(split, counts_, first).free_seats == 0) {
        throw InputError("The table has no observation that can move.");
      }
    }
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  friend Swapping;

  Swap choose(Random& random) const {
    const auto splits = static_cast<std::uint32_t>(seatings_.size());
    const Seating& seating = seatings_[splits > 1 ? random.below(splits) : 0];
    const int a = seating.seated[random.below(seating.free_seats)];
    const Seating::Place& place = seating.places[cell_[a]];
    return {&seating, a, seating.seated[place.first_seat + random.below(place.seats)]};
  }

  bool exchange(Swap swap) {
    const auto [seating, a, b] = swap;
    const int old_a = cell_[a];
    const int old_b = cell_[b];
    const Seating::Place place_a = seating->places[old_a];
    const Seating::Place place_b = seating->places[old_b];
    const int new_a = seating->cells[place_a.row + place_b.column];
    const int new_b = seating->cells[place_b.row + place_a.column];
    cell_[a] = new_a;
    cell_[b] = new_b;
    --counts_[old_a];
    ++counts_[new_a];
    --counts_[old_b];
    ++counts_[new_b];
    if (seatings_.size() > 1) reseat(a, b, old_a);
    return new_a != old_a && new_a != old_b;
  }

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

}  // namespace

std::unique_ptr<Chain> swap_chain(const TableFit& fit, const std::vector<Split>& splits,
                                  const Point& start) {
  return std::make_unique<ChainOf<SwapWalker>>(fit, splits, start);
}

}  // namespace exactmarkov::fiber
