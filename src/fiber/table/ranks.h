// The statistics of ordered categories that are not sums over the cells.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "fiber/table/measures.h"

namespace exactmarkov::fiber {

// Concordant less discordant pairs of cases in the same stratum.
class Concordance final : public Measure {
 public:
  static constexpr const char* kName = "concordance";

  // The detail has each cell's stratum, then each one's row, and then its column, all from 0.
  Concordance(const std::vector<double>& detail, std::size_t cells);

  double sum(const Means& fit, const Point& counts) const override;
  double tolerance(const Means& fit, double observed) const override;

  std::vector<int> stratum;  // by cell
  std::vector<int> row;
  std::vector<int> column;

 private:
  std::vector<int> order_;  // the cells, by stratum and row
  std::size_t width_ = 0;
};

// A quadratic form in the groups' sums of scores. With ranks it is that of Kruskal and Wallis.
class BetweenGroups final : public Measure {
 public:
  static constexpr const char* kName = "between_groups";

  // The detail has the number of groups, their centres, the form's matrix, each cell's group from
  // 0, and each cell's score.
  BetweenGroups(const std::vector<double>& detail, std::size_t cells);

  double sum(const Means& fit, const Point& counts) const override;
  double tolerance(const Means& fit, double observed) const override;

  double of_sums(const std::vector<double>& sums) const;
  bool is_diagonal() const { return is_diagonal_; }
  // What one group adds, if the matrix is diagonal.
  double term(std::size_t which, double sum) const;

  std::vector<double> centre;  // by group
  std::vector<int> group;      // by cell
  std::vector<double> score;

 private:
  std::vector<double> matrix_;
  bool is_diagonal_ = true;
};

// The keys that have cases, in increasing order, and how many each has.
template <class Key>
struct Totals {
  std::vector<Key> keys;
  std::vector<int> totals;
};

template <class Key>
Totals<Key> totals_by(const std::vector<Key>& keys, const std::vector<int>& cells,
                      const Point& counts) {
  std::map<Key, int> found;
  for (const int cell : cells) {
    if (counts[cell] > 0) found[keys[cell]] += counts[cell];
  }
  Totals<Key> result;
  for (const auto& [key, total] : found) {
    result.keys.push_back(key);
    result.totals.push_back(total);
  }
  return result;
}

}  // namespace exactmarkov::fiber
