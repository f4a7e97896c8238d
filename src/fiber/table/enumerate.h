// Every table of a fiber.
#pragma once

#include "fiber/table/statistics.h"
#include "fiber/tally.h"
#include "fiber/tree/search.h"
#include "support/monitor.h"

namespace exactmarkov::fiber {

// Adds every table to the census. It gives up at once when an unbiased estimate of the work is
// `margin` times what the census allows, which for a fiber within reach has a chance of at most
// 1 / margin.
void enumerate_tables(const Fiber& fiber, const TableFit& fit, double margin, Census& census,
                      const Monitor& monitor);

}  // namespace exactmarkov::fiber
