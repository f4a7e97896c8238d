// Every table of a fiber, or only their number.
#pragma once

#include <optional>

#include "fiber/table/search.h"
#include "fiber/table/statistics.h"
#include "fiber/tally.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// Adds every table to the census. It gives up at once when an unbiased estimate of the work is
// `margin` times what the census allows, which for a fiber within reach has a chance of at most
// 1 / margin.
void enumerate_tables(const Fiber& fiber, const TableFit& fit, double margin, Census& census,
                      const Monitor& monitor);

// Counts equal subtrees once, so it reaches far larger fibers. Returns nothing past `max_work`.
std::optional<double> count_tables(const Fiber& fiber, double max_work, const Monitor& monitor);

}  // namespace exactmarkov::fiber
