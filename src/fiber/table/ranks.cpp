#include "fiber/table/ranks.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/errors.h"

namespace exactmarkov::fiber {
namespace {

// `size` entries of a detail from `first` on, which must be whole numbers below `bound`.
std::vector<int> read_codes(const std::vector<double>& detail, std::size_t first, std::size_t size,
                            double bound) {
  std::vector<int> codes;
  for (std::size_t k = first; k < first + size; ++k) {
    if (k >= detail.size() || !(detail[k] >= 0 && detail[k] < bound)) {
      throw InputError("A statistic of ranks needs a level for each cell.");
    }
    codes.push_back(static_cast<int>(detail[k]));
  }
  return codes;
}

}  // namespace

Concordance::Concordance(const std::vector<double>& detail, std::size_t cells)
    : stratum(read_codes(detail, 0, cells, INT_MAX)),
      row(read_codes(detail, cells, cells, INT_MAX)),
      column(read_codes(detail, 2 * cells, cells, static_cast<double>(cells))),
      order_(cells) {
  std::iota(order_.begin(), order_.end(), 0);
  std::sort(order_.begin(), order_.end(), [&](int a, int b) {
    return std::pair(stratum[a], row[a]) < std::pair(stratum[b], row[b]);
  });
  for (const int level : column) width_ = std::max<std::size_t>(width_, level + 1);
}

double Concordance::sum(const Means& /*fit*/, const Point& counts) const {
  // By column: the cases of the earlier rows to its left, less those to its right.
  std::vector<double> balance(width_);
  std::vector<double> added(width_);
  double total = 0;
  for (std::size_t k = 0; k < order_.size(); ++k) {
    const int cell = order_[k];
    total += counts[cell] * balance[column[cell]];
    added[column[cell]] += counts[cell];
    const int next = order_[std::min(k + 1, order_.size() - 1)];
    if (stratum[next] == stratum[cell] && row[next] == row[cell]) continue;
    double gain = -std::accumulate(added.begin(), added.end(), 0.0);
    for (std::size_t j = 0; j < width_; ++j) {
      balance[j] = stratum[next] == stratum[cell] ? balance[j] + gain + added[j] : 0;
      gain += 2 * std::exchange(added[j], 0);
    }
  }
  return total;
}

// Whole numbers are exact below 2^53.
double Concordance::tolerance(const Means& fit, double /*observed*/) const {
  const double cases = std::accumulate(fit.mean.begin(), fit.mean.end(), 0.0);
  return cases * cases < 0x1p53 ? 0 : 1e-15 * cases * cases;
}

BetweenGroups::BetweenGroups(const std::vector<double>& detail, std::size_t cells) {
  const auto size = static_cast<double>(detail.size());
  const auto groups = static_cast<std::size_t>(read_codes(detail, 0, 1, size)[0]);
  const std::size_t first = 1 + groups + groups * groups;
  if (groups == 0 || detail.size() != first + 2 * cells) {
    throw InputError("A comparison of groups needs a score for each cell.");
  }
  centre.assign(detail.data() + 1, detail.data() + 1 + groups);
  matrix_.assign(detail.data() + 1 + groups, detail.data() + first);
  group = read_codes(detail, first, cells, static_cast<double>(groups));
  score.assign(detail.data() + first + cells, detail.data() + detail.size());
  for (std::size_t k = 0; k < matrix_.size(); ++k) {
    is_diagonal_ = is_diagonal_ && (k % (groups + 1) == 0 || matrix_[k] == 0);
  }
}

double BetweenGroups::sum(const Means& /*fit*/, const Point& counts) const {
  std::vector<double> sums(centre.size());
  for (std::size_t cell = 0; cell < group.size(); ++cell) {
    sums[group[cell]] += score[cell] * counts[cell];
  }
  return of_sums(sums);
}

// Its values lie closer together than those of a statistic of fit.
double BetweenGroups::tolerance(const Means& /*fit*/, double observed) const {
  return 1e-10 * std::max(1.0, observed);
}

double BetweenGroups::of_sums(const std::vector<double>& sums) const {
  double total = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    total += term(i, sums[i]);
    for (std::size_t j = 0; j < i && !is_diagonal_; ++j) {
      total += 2 * matrix_[i * sums.size() + j] * (sums[i] - centre[i]) * (sums[j] - centre[j]);
    }
  }
  return std::max(0.0, total);
}

double BetweenGroups::term(std::size_t which, double sum) const {
  return matrix_[which * (centre.size() + 1)] * (sum - centre[which]) * (sum - centre[which]);
}

}  // namespace exactmarkov::fiber
