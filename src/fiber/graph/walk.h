// The Markov chains on the fibers of the network models. Each is uniform on its fiber.
#pragma once

#include <memory>

#include "fiber/graph/statistics.h"

namespace exactmarkov::fiber::graph {

// For models that fix degrees. `model` and `measures` must outlive the chain.
std::unique_ptr<Chain> make_switching_chain(const Model& model, const Measures& measures,
                                            const Point& start);

// For the block model without degrees.
std::unique_ptr<Chain> make_relocating_chain(const Model& model, const Measures& measures,
                                             const Point& start);

}  // namespace exactmarkov::fiber::graph
