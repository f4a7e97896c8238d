// The step of a forward pass: passes values from a block on to the blocks that its layers lead to.
#pragma once

#include "dag/kernel/layers.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// A layer's weights by the lane of U; each entry runs over the lanes of U + T.
using Rows = std::array<Lanes, lanes>;

// The sum over the lanes of U of value times weight.
EXACTMARKOV_INLINE Lanes carry(const Eight& values, const Rows& rows) {
  return make_lanes([&](std::size_t p) {
    Vector sum = values[0] * rows[0].part[p];
    EXACTMARKOV_UNROLLED
    for (std::size_t lane = 1; lane < lanes; ++lane) {
      if (has_superset(p, lane)) sum += values[lane] * rows[lane].part[p];
    }
    return sum;
  });
}

// Adds the terms from a block's own lanes to those of them that hold the low nodes `low`.
inline void settle(Eight& values, const std::array<Eight, lanes>& within_block,
                   std::size_t low = 0) {
  EXACTMARKOV_UNROLLED
  for (std::size_t to = 1; to < lanes; ++to) {
    if (!is_within(low, to)) continue;
    EXACTMARKOV_UNROLLED
    for (std::size_t from = 0; from < to; ++from) {
      if (is_within(from, to)) values[to] -= values[from] * within_block[to][from];
    }
  }
}

// `Sink` has `std::size_t find(High)`, which is 0 for a pruned block, and `add(found, rows)`.
template <bool wide, class Sink>
class Push {
 public:
  // Only the lanes of U + T that hold the low nodes `low` receive anything.
  Push(Layers<wide>& layers, const Block& block, Sink& sink, std::size_t low = 0)
      : layers_(layers), block_(block), sink_(sink), low_(low) {}

  // Follows the layers that hold all of the high nodes `with`, and any of `optional`.
  void run(High with, High optional) {
    Scaled layer = layers_.start();
    for (const std::size_t bit : Members(with)) {
      layer = layers_.extend(layer, block_.step(bit + low_nodes));
    }
    const High target = block_.high | with;
    const std::size_t found = sink_.find(target);
    if (with != 0 && !layers_.follows(layer, target, found != 0)) return;
    transpose_low_factor();
    for (const std::size_t bit : Members(optional)) steps_[bit] = &block_.step(bit + low_nodes);
    if (with != 0) deliver(layer, target, found);
    descend(target, layer, optional);
  }

 private:
  void transpose_low_factor() {
    const std::array<Scaled, lanes> columns = layers_.low_columns();
    for (std::size_t from = 0; from < lanes; ++from) {
      Eight mantissas;
      Eight exponents;
      EXACTMARKOV_UNROLLED
      for (std::size_t to = 0; to < lanes; ++to) {
        mantissas[to] = columns[to].mantissa[from];
        exponents[to] = columns[to].exponent[from];
      }
      low_rows_[from] = {load(mantissas) * holding(low_), load(exponents)};
    }
  }

  // A node that fails is not tried again in any larger layer. Targets come in increasing order,
  // which keeps every partial sum within the size of its total.
  void descend(High set, const Scaled& layer, High candidates) {
    High followed = 0;
    for (const std::size_t bit : Members(candidates)) {
      const Scaled larger_layer = layers_.extend(layer, *steps_[bit]);
      const High target = set | High{1} << bit;
      const std::size_t found = sink_.find(target);
      if (!layers_.follows(larger_layer, target, found != 0)) continue;
      deliver(larger_layer, target, found);
      if (followed != 0) descend(target, larger_layer, followed);
      followed |= High{1} << bit;
    }
  }

  EXACTMARKOV_INLINE void deliver(const Scaled& layer, High target, std::size_t found) {
    const Lanes unit = wide ? layers_.exponents(target) : all(0);
    Rows rows;
    EXACTMARKOV_UNROLLED
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Scaled& low = low_rows_[lane];
      EXACTMARKOV_UNROLLED
      for (std::size_t p = 0; p < vectors; ++p) {
        if (!has_superset(p, lane)) continue;
        Vector& weight = rows[lane].part[p];
        weight = layer.mantissa[lane] * low.mantissa.part[p];
        if (wide) weight *= two_to(layer.exponent[lane] + low.exponent.part[p] + unit.part[p]);
      }
    }
    sink_.add(found, rows);
  }

  std::array<Scaled, lanes> low_rows_;
  std::array<const Step*, max_part_size> steps_;
  Layers<wide>& layers_;
  const Block& block_;
  Sink& sink_;
  std::size_t low_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
