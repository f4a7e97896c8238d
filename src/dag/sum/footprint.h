// The memory that the fast algorithm takes, in bytes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>

#include "dag/sum/sums.h"

namespace exactmarkov::dag {

// Thrown when the blocks that survive pruning outgrow the memory allowed.
struct OutOfBudget : std::exception {};

// The forward pass hands out the sets in at most 2^chunk_bits chunks, by their highest nodes.
constexpr std::size_t chunk_bits = 7;

// The number of high nodes that vary within a chunk. A block's terms for each chunk take some
// setting up, which pays only in chunks of 2^10 blocks.
inline std::size_t bits_in_chunk(std::size_t high_nodes) {
  return std::max(std::min<std::size_t>(high_nodes, 10) + chunk_bits, high_nodes) - chunk_bits;
}

// The same for a page of the a_j(U). Each page reads all the parent sets, so large sums take large
// pages.
inline std::size_t page_bits(std::size_t high_nodes) {
  const std::size_t bits = bits_in_chunk(high_nodes);
  return std::min<std::size_t>(bits, bits > 10 ? 12 : 9);
}

// What a part of `size` nodes needs however much is pruned: the order bound and the index of
// blocks, and each thread's chunk and page.
inline double fixed_bytes(std::size_t size, std::size_t threads) {
  const std::size_t high = std::max(size, low_nodes) - low_nodes;
  const double blocks = std::exp2(static_cast<double>(high));
  const auto busy = static_cast<double>(std::min(threads, std::size_t{1} << chunk_bits));
  const double in_pages = std::min(blocks, busy * std::exp2(static_cast<double>(page_bits(high))));
  return blocks * (sizeof(EightExponents) + lanes +
                   std::ldexp(busy, -static_cast<int>(chunk_bits)) * (sizeof(Eight) + 4)) +
         in_pages * static_cast<double>(2 * sizeof(Eight) * size);
}

// What a node's parent sets take, in R and here, when `kept` of them are not dominated.
inline double family_bytes(std::size_t families, std::size_t kept) {
  return static_cast<double>(64 * families + 2 * sizeof(Choice) * kept);
}

// What each block takes after the forward pass: H and R in paired doubles, or else the v-structure
// pass's tile, with the terms on their way to it.
inline std::size_t working_bytes(std::size_t threads, bool v_structures) {
  return sizeof(Eight) *
         (v_structures ? tile_slots + 4 + 2 * std::min(threads, max_precise_pairs) : 4);
}

// The forward pass copies each block from its chunk into one list.
constexpr std::size_t own_block_bytes = 2 * sizeof(Block) + sizeof(Eight);
constexpr std::size_t bytes_per_step = sizeof(StepStore) / StepStore::capacity;

// What each surviving block adds.
inline double block_bytes(double free_nodes, std::size_t working) {
  return static_cast<double>(own_block_bytes + working) + (free_nodes + low_nodes) * bytes_per_step;
}

// What the blocks take when nothing is pruned; and the whole part.
inline double dense_block_bytes(std::size_t size, std::size_t working) {
  const auto high = static_cast<double>(std::max(size, low_nodes) - low_nodes);
  return std::exp2(high) * block_bytes(high / 2, working);
}

inline double dense_bytes(std::size_t size, std::size_t threads, std::size_t working) {
  return fixed_bytes(size, threads) + dense_block_bytes(size, working);
}

}  // namespace exactmarkov::dag
