// The step of the v-structure pass: passes a tile of values on to the blocks that layers lead to.
// Vectors run over the slots here, so that one weight serves them all and no lane is idle.
#pragma once

#include "dag/kernel/layers.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// A value for each set of a block and each slot. It is laid out by slot, or else by set.
struct Tile : std::array<Eight, tile_slots> {
  EXACTMARKOV_INLINE double& by_set(std::size_t lane, std::size_t slot) {
    return (*this)[lane * (tile_slots / lanes) + slot / lanes][slot % lanes];
  }
};

// A set of slots.
using Slots = std::uint32_t;
static_assert(tile_slots <= 8 * sizeof(Slots));

// The tiles, laid out by set, of consecutive blocks.
struct Arrivals {
  std::size_t first;  // the position of the first block
  std::vector<Tile> tiles;
  std::vector<Slots> wanted;  // no other slot of a tile is read
};

template <bool wide>
class Spread {
 public:
  // `source` is zero outside the slots `filled`.
  Spread(const Sums& sums, const Block& block, Layers<wide>& layers, Tile& source, Slots filled,
         Arrivals& arrivals)
      : sums_(sums),
        block_(block),
        layers_(layers),
        source_(source),
        filled_(filled),
        arrivals_(arrivals) {}

  // Follows the layers that hold all of the high nodes `with`, and any of `optional`.
  void run(High with, High optional) {
    const Scaled layer = layers_.of(with);
    const High target = block_.high | with;
    if (with != 0 && !layers_.follows(layer, target, sums_.index[target] != 0)) return;
    columns_ = layers_.low_columns();
    for (const std::size_t bit : Members(optional)) steps_[bit] = block_.step(bit + low_nodes);
    if (with != 0) queue(layer, target);
    descend(target, layer, optional);
    flush();
  }

 private:
  // The vectors of each set that stay in registers.
  static constexpr std::size_t held = width == lanes ? 2 : 1;
  static constexpr std::size_t batch = 16;

  struct Delivery {
    std::array<Eight, lanes> weights;
    Tile* tile;
  };

  // A node that fails is not tried again in any larger layer.
  void descend(High set, const Scaled& layer, High candidates) {
    High followed = 0;
    for (const std::size_t bit : Members(candidates)) {
      const Scaled larger_layer = layers_.extend(layer, steps_[bit]);
      const High target = set | High{1} << bit;
      if (!layers_.follows(larger_layer, target, sums_.index[target] != 0)) continue;
      queue(larger_layer, target);
      if (followed != 0) descend(target, larger_layer, followed);
      followed |= High{1} << bit;
    }
  }

  EXACTMARKOV_INLINE void queue(const Scaled& layer, High target) {
    const std::size_t position = sums_.index[target] - 1 - arrivals_.first;
    const Slots slots = filled_ & arrivals_.wanted[position];
    if (slots == 0) return;
    if (queued_ == batch) flush();
    slots_[queued_] = slots;
    Delivery& delivery = deliveries_[queued_++];
    layers_.weigh(columns_, layer, target, delivery.weights);
    delivery.tile = &arrivals_.tiles[position];
  }

  void flush() {
    for (std::size_t slot = 0; slot < tile_slots; slot += held * width) {
      const auto group = static_cast<Slots>(first_nodes(held * width) << slot);
      if ((filled_ & group) == 0) continue;
      Vector values[lanes][held];
      EXACTMARKOV_UNROLLED
      for (std::size_t from = 0; from < lanes; ++from) read(source_, from, slot, values[from]);
      for (std::size_t k = 0, end = queued_; k < end; ++k) {
        if ((slots_[k] & group) != 0) deliver(values, deliveries_[k], slot);
      }
    }
    queued_ = 0;
  }

  EXACTMARKOV_INLINE static void read(Tile& tile, std::size_t lane, std::size_t slot,
                                      Vector (&values)[held]) {
    EXACTMARKOV_UNROLLED
    for (std::size_t p = 0; p < held; ++p) {
      std::memcpy(&values[p], &tile.by_set(lane, slot + p * width), sizeof(Vector));
    }
  }

  EXACTMARKOV_INLINE static void deliver(const Vector (&values)[lanes][held],
                                         const Delivery& delivery, std::size_t slot) {
    Tile& tile = *delivery.tile;
    EXACTMARKOV_UNROLLED
    for (std::size_t to = 0; to < lanes; ++to) {
      Vector sums[held];
      read(tile, to, slot, sums);
      EXACTMARKOV_UNROLLED
      for (std::size_t p = 0; p < held; ++p) {
        EXACTMARKOV_UNROLLED
        for (std::size_t from = 0; from < lanes; ++from) {
          if (is_within(from, to)) sums[p] -= delivery.weights[to][from] * values[from][p];
        }
      }
      EXACTMARKOV_UNROLLED
      for (std::size_t p = 0; p < held; ++p) {
        std::memcpy(&tile.by_set(to, slot + p * width), &sums[p], sizeof(Vector));
      }
    }
  }

  std::array<Delivery, batch> deliveries_;
  std::array<Slots, batch> slots_;  // by delivery: those that have a value and are wanted
  std::array<Scaled, lanes> columns_;
  std::array<Step, max_part_size> steps_;
  std::size_t queued_ = 0;
  const Sums& sums_;
  const Block& block_;
  Layers<wide>& layers_;
  Tile& source_;
  Slots filled_;
  Arrivals& arrivals_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
