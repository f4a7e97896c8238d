// Tables of genotypes under Hardy-Weinberg equilibrium. Given the counts of the alleles, every way
// to pair them is equally likely. A point has the lower triangle of the table in R's order, and
// every allele occurs.
#pragma once

#include <memory>
#include <vector>

#include "fiber/table/two_way.h"

namespace exactmarkov::fiber {

// Independent draws.
std::unique_ptr<Chain> direct_genotype_chain(const TableFit& fit, const Point& start);

// The walk of Guo and Thompson (1992), in which two people exchange an allele.
std::unique_ptr<Chain> genotype_swap_chain(const TableFit& fit, const Point& start);

// These two are for the counts of AA, AB and BB.
std::vector<double> two_allele_fit(const Point& counts);

// Hands over the tables, or with `prune` those that are not negligible, by the recurrence of
// Wigginton, Cutler and Abecasis (2005). The statistics must be sums over the cells.
void list_two_alleles(const Point& counts, const TableFit& fit, bool prune, const TakeLine& take);

}  // namespace exactmarkov::fiber
