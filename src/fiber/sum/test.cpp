#include "fiber/sum/test.h"

#include <cmath>

#include "fiber/sum/networks.h"
#include "fiber/table/genotypes.h"

namespace exactmarkov::fiber::sum {
namespace {

// A path is dropped when it is less probable than this share of the smaller tail. Fewer than a
// billion are ever dropped, and most are far below the line.
constexpr double kNegligibleShare = 1e-17;
// The tail is unknown at first. It is assumed to be at least this, and summed again if it is not.
constexpr double kAssumedTail = 1e-10;
constexpr double kLeastProbability = 1e-307;
// Values are merged when they are closer than this share of the width of the ties.
constexpr double kRoundingShare = 1.0 / 128;
constexpr double kWorkPerListedTable = 2;  // nanoseconds
constexpr double kWorkPerTalliedTable = 15;

Summary summary_of(const Sides& sides, const Moments& moments) {
  const double total = sides.below + sides.tied + sides.above;
  const bool is_constant = sides.below == 0 && sides.above == 0;
  return {(sides.above + sides.tied) / total, (sides.below + sides.tied) / total,
          sides.tied / total, moments.mean, is_constant ? 0 : std::sqrt(moments.variance)};
}

// The sums over lines of tables, two tables at a time. A scan of many small tables spends its time
// here, so the tables' values and weights are never stored.
class LineSums {
 public:
  explicit LineSums(Tie tie)
      : origin_(tie.observed()), tie_{tie.low - origin_, tie.high - origin_} {}

  void add(const TableLine& line) {
    const auto [a, b] = line.terms;
    const auto [u, v] = line.factors;
    const double offset = line.value - origin_;
    Sums sums = sums_;
    const auto add_pair = [&](Pair terms, Pair weight) {
      const Pair zero{};
      const Pair gap = offset + terms;
      const auto is_below = gap < tie_.low;
      const auto is_above = gap > tie_.high;
      sums.below += is_below ? weight : zero;
      sums.above += is_above ? weight : zero;
      sums.tied += (is_below | is_above) ? zero : weight;
      sums.gaps += weight * gap;
      sums.squares += weight * gap * gap;
    };
    std::size_t i = 0;
    for (; i + 1 < line.size; i += 2) {
      add_pair(Pair{a[i], a[i + 1]} + Pair{b[i], b[i + 1]},
               line.weight * Pair{u[i], u[i + 1]} * Pair{v[i], v[i + 1]});
    }
    if (i < line.size) add_pair(Pair{a[i] + b[i], 0}, Pair{line.weight * u[i] * v[i], 0});
    sums_ = sums;
  }

  Summary summary() const {
    const auto whole = [](Pair pair) { return pair[0] + pair[1]; };
    const Sides sides{whole(sums_.below), whole(sums_.tied), whole(sums_.above)};
    const double total = sides.below + sides.tied + sides.above;
    const double shift = whole(sums_.gaps) / total;
    return summary_of(
        sides, {origin_ + shift, std::max(0.0, whole(sums_.squares) / total - shift * shift)});
  }

 private:
  using Pair = double __attribute__((vector_size(16)));

  struct Sums {
    Pair below, tied, above;
    Pair gaps, squares;  // of the distances from the origin
  };

  double origin_;
  Tie tie_;  // measured from the origin
  Sums sums_{};
};

// One statistic of a test.
class Summation {
 public:
  Summation(const Test& test, std::size_t statistic, Budget& budget)
      : test_(test),
        data_{test.counts, test.fit},
        measure_(*test.fit.measures[statistic]),
        cell_sum_(measure_.as_cell_sum()),
        tie_(test.ties[statistic]),
        observed_(measure_.sum(test.fit, test.counts)),
        budget_(budget) {
    if (cell_sum_ == nullptr && test.model != Model::kIndependence) {
      throw LimitError("This statistic has no recursion under this model.");
    }
  }

  Summary summarize() {
    const bool has_ceiling = is_of_fit() && test_.model == Model::kIndependence;
    double negligible = kNegligibleShare * std::max(kAssumedTail, probability_of_data());
    for (;;) {
      const Network network = build(negligible, has_ceiling);
      if (network.trellis.empty()) return {1, 1, 1, observed_, 0};
      const double shift = observed_ - network.observed;
      const Tie tie{tie_.low - shift, tie_.high - shift};
      const Sides sides = sum_sides(network.trellis, tie, grain(negligible), budget_);
      const double tail = sides.tied + std::min(sides.below, sides.above);
      // The margin keeps rounding from asking for a pass that would change nothing.
      const double needed = std::max(kNegligibleShare * tail, kLeastProbability);
      if (2 * needed >= negligible) {
        Moments moments = has_ceiling ? moments_by_cells() : sum_moments(network.trellis);
        moments.mean += has_ceiling ? 0 : shift;
        return summary_of(sides, moments);
      }
      negligible = needed;
    }
  }

  std::vector<Atom> law() {
    const Network network = build(kLeastProbability, false);
    if (network.trellis.empty()) return {{observed_, 1}};
    std::vector<Atom> atoms;
    for (const Edge& edge : collapse(network.trellis, grain(kLeastProbability), budget_).edges) {
      atoms.push_back({edge.value + (observed_ - network.observed), edge.probability});
    }
    return atoms;
  }

 private:
  bool is_of_fit() const { return cell_sum_ != nullptr && cell_sum_->is_convex(); }

  Grain grain(double negligible) const {
    return {negligible, kRoundingShare * (tie_.high - tie_.low)};
  }

  // Or 0, where that is not at hand. No tail that holds the data is less.
  double probability_of_data() const {
    if (test_.model != Model::kIndependence) return 0;
    double log_probability = 0;
    for (const TwoWay& table : test_.strata) log_probability += table.log_probability(test_.counts);
    return std::exp(log_probability);
  }

  Network build(double negligible, bool has_ceiling) {
    if (test_.model == Model::kCommonOdds) {
      return common_odds_network(*cell_sum_, test_.strata, data_, negligible, budget_);
    }
    if (const auto* between = dynamic_cast<const BetweenGroups*>(&measure_)) {
      return between_groups_network(*between, test_.strata, data_, negligible, budget_);
    }
    // Strata are independent, so each becomes one level of the whole.
    Network whole;
    for (const TwoWay& table : test_.strata) {
      if (!table.is_free()) continue;
      Network part = build_stratum(table, negligible, has_ceiling);
      if (test_.strata.size() == 1) return part;
      if (part.trellis.empty()) continue;
      whole.trellis.push_back(collapse(part.trellis, grain(negligible), budget_));
      whole.observed += part.observed;
    }
    return whole;
  }

  Network build_stratum(const TwoWay& table, double negligible, bool has_ceiling) {
    if (cell_sum_ == nullptr) {
      const auto& concordance = dynamic_cast<const Concordance&>(measure_);
      return concordance_network(concordance, table, data_, negligible, budget_);
    }
    // No term of a statistic of fit is negative, so the other strata add at least 0.
    const double own = cell_sum_->sum_over(test_.fit, test_.counts, table.cells);
    const Cutoffs cutoffs{negligible, has_ceiling ? tie_.high - own : kUnbounded};
    return cell_sum_network(*cell_sum_, table, data_, cutoffs, budget_);
  }

  Moments moments_by_cells() {
    Moments total{observed_, 0};
    for (const TwoWay& table : test_.strata) {
      if (!table.is_free()) continue;
      const Moments own = cell_sum_moments(*cell_sum_, table, data_, budget_);
      total.mean += own.mean - cell_sum_->sum_over(test_.fit, test_.counts, table.cells);
      total.variance += own.variance;
    }
    return total;
  }

  const Test& test_;
  Data data_;
  const Measure& measure_;
  const CellSum* cell_sum_;
  Tie tie_;
  double observed_;
  Budget& budget_;
};

// With one or two degrees of freedom no two paths meet, so it is quickest to list the tables.
bool is_best_listed(const Test& test) {
  if (test.model == Model::kTwoAlleles) return true;
  constexpr std::size_t kMostCells = 6;
  return test.model == Model::kIndependence && test.strata.size() == 1 &&
         test.strata[0].is_free() && test.strata[0].cells.size() == test.counts.size() &&
         test.counts.size() <= kMostCells && test.fit.is_additive();
}

// A law keeps its improbable values if it has few.
void list_tables(const Test& test, bool is_for_law, const TakeLine& take, Budget& budget) {
  if (!test.fit.is_additive()) throw LimitError("This statistic has no recursion.");
  if (test.model == Model::kTwoAlleles) {
    return list_two_alleles(test.counts, test.fit, !is_for_law, take);
  }
  const NarrowTable table(test.strata[0], test.counts);
  const double work = is_for_law ? kWorkPerTalliedTable : kWorkPerListedTable;
  charge(budget, work * static_cast<double>(test.ties.size()) * table.likely_tables());
  const bool prune = !is_for_law || table.size() > kLargestUnpruned;
  table.list(test.fit, prune, kUnbounded, take, budget.monitor());
}

}  // namespace

std::vector<Summary> summarize(const Test& test, Budget& budget) {
  std::vector<Summary> summaries;
  if (!is_best_listed(test)) {
    for (std::size_t k = 0; k < test.ties.size(); ++k) {
      summaries.push_back(Summation(test, k, budget).summarize());
    }
    return summaries;
  }
  std::vector<LineSums> sums(test.ties.begin(), test.ties.end());
  list_tables(
      test, false, [&](const TableLine& line) { sums[line.statistic].add(line); }, budget);
  for (const LineSums& one : sums) summaries.push_back(one.summary());
  return summaries;
}

void list_laws(const Test& test, Census& census, Budget& budget) {
  if (is_best_listed(test)) return list_tables(test, true, into_census(census), budget);
  for (std::size_t k = 0; k < test.ties.size(); ++k) {
    for (const Atom& atom : Summation(test, k, budget).law()) {
      census.add_values(k, &atom.value, &atom.probability, 1);
    }
  }
}

}  // namespace exactmarkov::fiber::sum
