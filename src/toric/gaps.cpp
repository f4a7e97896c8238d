#include "toric/gaps.h"

#include <algorithm>
#include <cstddef>

#include "support/components.h"

namespace exactmarkov::toric {
namespace {

struct End {
  std::int64_t cost;
  const Monomial* table;
  std::size_t position;  // 2 k and 2 k + 1 are the ends of gap k

  bool operator<(const End& other) const {
    if (cost != other.cost) return cost < other.cost;
    return std::lexicographical_compare(other.table->rbegin(), other.table->rend(), table->rbegin(),
                                        table->rend());
  }
};

}  // namespace

std::vector<Closure> close_gaps(const std::vector<Gap>& gaps, const IntVector& cost,
                                Budget& budget) {
  std::vector<End> ends;
  for (const Gap& gap : gaps) {
    ends.push_back({weigh(gap.first, cost), &gap.first, ends.size()});
    ends.push_back({weigh(gap.second, cost), &gap.second, ends.size()});
  }
  Meter meter(budget);
  std::sort(ends.begin(), ends.end(), [&](const End& a, const End& b) {
    meter.poll();
    return a < b;
  });
  budget.spend(200 * ends.size());

  std::vector<End> tables;
  std::vector<std::size_t> table_at(ends.size());
  for (const End& end : ends) {
    if (tables.empty() || tables.back() < end) tables.push_back(end);
    table_at[end.position] = tables.size() - 1;
  }
  Components fibers(tables.size());
  for (std::size_t k = 0; k < gaps.size(); ++k) fibers.join(table_at[2 * k], table_at[2 * k + 1]);

  // A bridge helps only tables that cost as much as it does. Once it is at a cheaper table, moves
  // of lower degree lead on to the least one.
  Components bridged(tables.size());
  for (std::size_t k = 0; k < gaps.size(); ++k) {
    const auto [low, high] = std::minmax(table_at[2 * k], table_at[2 * k + 1]);
    if (gaps[k].bridge > tables[high].cost) continue;
    bridged.join(high, tables[low].cost < tables[high].cost ? fibers.root(low) : low);
  }

  std::vector<Closure> closures;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const std::size_t least = fibers.root(k);
    if (least == k) continue;
    closures.push_back(
        {add_moves(*tables[k].table, -1, *tables[least].table), bridged.root(k) == k});
    meter.poll();
  }
  return closures;
}

}  // namespace exactmarkov::toric
