// The step of a forward pass: passes values from a block on to the blocks that its layers lead to.
#pragma once

#include "dag/kernel/layers.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// A layer's weights by the lane of U; each entry runs over the lanes of U + T.
using Rows = std::array<Lanes, lanes>;

// Values at the sets U of a block, to pass on.
struct Source {
  Eight values;
  std::size_t slot;  // where they go in each block that receives them
  std::size_t low;   // a low node, as a set, without which they are 0; or the empty set
};

// The sum over the lanes of U that hold `low` of value times weight.
template <std::size_t low = 0>
EXACTMARKOV_INLINE Lanes carry(const std::array<double, lanes>& values, const Rows& rows) {
  return make_lanes([&](std::size_t p) {
    // Two chains of additions keep the processor busier than one.
    Vector sums[2] = {-Vector{}, -Vector{}};
    EXACTMARKOV_UNROLLED
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!is_within(low, lane) || !has_superset(p, lane)) continue;
      sums[low == 0 ? lane % 2 : 0] += values[lane] * rows[lane].part[p];
    }
    return sums[0] + sums[1];
  });
}

// Keeps a value in memory, from where a lane is broadcast faster than from a register.
template <class Value>
EXACTMARKOV_INLINE void spill(Value& value) {
  __asm__("" : "+m"(value));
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

// `Sink` has `sources`; `find(High)`, which is 0 for a pruned block; and `receive(found)`, which
// gives that block's slots.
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
    if (with != 0 && !layers_.follows(layer, target, sink_.find(target) != 0)) return;
    transpose_low_factor();
    for (const std::size_t bit : Members(optional)) steps_[bit] = block_.step(bit + low_nodes);
    if constexpr (!wide) optional = build_cube(optional);
    if (with != 0 || !wide) deliver(layer, target, with == 0 ? 1 : 0);
    descend(target, layer, optional);
  }

 private:
  // Without exponents, a layer's weight does not depend on its target. The rows for all sets of
  // the first few optional nodes, the corners of a cube, are then made once and never pruned.
  static constexpr std::size_t max_corners = wide ? 1 : 16;

  struct Corner {
    Rows rows;
    Lanes weight;
    High nodes;
  };

  void transpose_low_factor() {
    std::array<Scaled, lanes> columns = layers_.low_columns();
    spill(columns);
    const Lanes receives = holding(low_);
    EXACTMARKOV_UNROLLED
    for (std::size_t from = 0; from < lanes; ++from) {
      cube_[0].rows[from] = receives * gathered([&](std::size_t to) {
                              return is_within(from, to) ? columns[to].mantissa[from] : 0;
                            });
      if (!wide) continue;
      low_exponents_[from] = gathered([&](std::size_t to) {
        return is_within(from, to) ? columns[to].exponent[from] : -0x1p40;
      });
    }
  }

  // Returns the optional nodes that are left over.
  High build_cube(High optional) {
    cube_[0].weight = all(1);
    cube_[0].nodes = 0;
    const std::size_t wanted = size_of(optional) > 4 ? max_corners : max_corners / 2;
    for (; optional != 0 && corners_ < wanted; optional &= optional - 1, corners_ *= 2) {
      const Eight& sum = *steps_[lowest(optional)].mantissa;
      for (std::size_t k = 0; k < corners_; ++k) {
        Corner& corner = cube_[corners_ + k];
        corner.nodes = cube_[k].nodes | High{1} << lowest(optional);
        corner.weight = cube_[k].weight * load(sum);
        EXACTMARKOV_UNROLLED
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          corner.rows[lane] = cube_[k].rows[lane] * all(-sum[lane]);
        }
      }
    }
    return optional;
  }

  // A node that fails is not tried again in any larger layer.
  void descend(High set, const Scaled& layer, High candidates) {
    High followed = 0;
    for (const std::size_t bit : Members(candidates)) {
      const Scaled larger_layer = layers_.extend(layer, steps_[bit]);
      const High target = set | High{1} << bit;
      if (!layers_.follows(larger_layer, target, sink_.find(target) != 0)) continue;
      deliver(larger_layer, target, 0);
      if (followed != 0) descend(target, larger_layer, followed);
      followed |= High{1} << bit;
    }
  }

  EXACTMARKOV_INLINE void deliver(const Scaled& layer, High target, std::size_t first_corner) {
    if constexpr (wide) {
      deliver_scaled(layer, target);
    } else {
      deliver_cube(layer, target, first_corner);
    }
  }

  EXACTMARKOV_INLINE void deliver_scaled(const Scaled& layer, High target) {
    Eight mantissas = stored(layer.mantissa);
    Eight exponents = stored(layer.exponent);
    spill(mantissas);
    spill(exponents);
    const Lanes unit = layers_.exponents(target);
    Rows rows;
    EXACTMARKOV_UNROLLED
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      rows[lane] = make_lanes([&](std::size_t p) {
        if (!has_superset(p, lane)) return Vector{};
        return mantissas[lane] * cube_[0].rows[lane].part[p] *
               two_to(exponents[lane] + low_exponents_[lane].part[p] + unit.part[p]);
      });
    }
    Lanes* const slots = sink_.receive(sink_.find(target));
    for (const Source& source : sink_.sources) {
      slots[source.slot] = slots[source.slot] - carry(source.values, rows);
    }
  }

  void deliver_cube(const Scaled& layer, High target, std::size_t first) {
    for (std::size_t k = first; k < corners_; ++k) {
      const High corner = target | cube_[k].nodes;
      const std::size_t found = sink_.find(corner);
      if (found == 0) layers_.follows({layer.mantissa * cube_[k].weight, all(0)}, corner, false);
      slots_[k] = sink_.receive(found);
    }
    for (const Source& source : sink_.sources) {
      Eight values = stored(load(source.values) * layer.mantissa);
      spill(values);
      if (source.low == 0) deliver_corners<0>(values, source.slot, first);
      if (source.low == 1) deliver_corners<1>(values, source.slot, first);
      if (source.low == 2) deliver_corners<2>(values, source.slot, first);
      if (source.low == 4) deliver_corners<4>(values, source.slot, first);
    }
  }

  template <std::size_t low>
  EXACTMARKOV_INLINE void deliver_corners(const Eight& spilled, std::size_t slot,
                                          std::size_t first) {
    std::array<double, lanes> values{};
    EXACTMARKOV_UNROLLED
    for (std::size_t lane = 0; lane < lanes; ++lane) values[lane] = spilled[lane];
    for (std::size_t k = first, end = corners_; k < end; ++k) {
      slots_[k][slot] = slots_[k][slot] - carry<low>(values, cube_[k].rows);
    }
  }

  std::array<Corner, max_corners> cube_;
  Rows low_exponents_;
  std::array<Lanes*, max_corners> slots_;
  std::array<Step, max_part_size> steps_;
  std::size_t corners_ = 1;
  Layers<wide>& layers_;
  const Block& block_;
  Sink& sink_;
  std::size_t low_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
