// Orders for tasks that depend on one another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/parallel.h"

namespace exactmarkov {

// The numbers below `count`, in a list for each level.
std::vector<std::vector<std::uint32_t>> by_level(
    std::size_t count, const std::function<std::size_t(std::size_t)>& level_of);

// Returns once a task has finished.
using Await = std::function<void(std::size_t task)>;

// As parallel_for(), for tasks that are bit sets: a task may await any of its proper subsets.
void for_subsets_first(
    std::size_t tasks, const Workers& workers,
    const std::function<void(std::size_t task, std::size_t worker, const Await& await)>& body);

}  // namespace exactmarkov
