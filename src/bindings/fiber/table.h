// Checked readers for the bindings of tables. R/table-problem.R describes `problem`, and
// R/table-design.R the sparse matrices.
#pragma once

#include <cstddef>
#include <vector>

#include "bindings/fiber/fiber.h"
#include "fiber/table/cycles.h"
#include "fiber/table/splits.h"
#include "fiber/table/statistics.h"
#include "fiber/tree/search.h"

namespace exactmarkov::fiber {

// A line per row, and a line per cell.
Sparse read_rows(const Rcpp::List& matrix);
Sparse read_design(const Rcpp::List& matrix);

// Returns `counts` if there are `cells` of them, none negative, with a sum below 2^31.
const Point& checked_counts(const Point& counts, std::size_t cells);

std::vector<int> read_upper(const Rcpp::List& problem);
TableFit read_fit(const Rcpp::List& problem, const Rcpp::List& plan);
Fiber read_fiber(const Rcpp::List& problem, const Rcpp::List& design);
Grid read_grid(const Rcpp::List& sampler, const Rcpp::List& problem);
std::vector<Split> read_splits(const Rcpp::List& list, std::size_t cells);

}  // namespace exactmarkov::fiber
