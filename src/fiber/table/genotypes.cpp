#include "fiber/table/genotypes.h"

#include <cmath>
#include <cstdint>
#include <utility>

#include "fiber/table/leap.h"
#include "support/errors.h"

namespace exactmarkov::fiber {
namespace {

// How many people can be paired in the time that one cell takes to draw.
constexpr std::int64_t kPairingsPerCell = 25;
constexpr std::int64_t kMostListedAlleles = 100000000;

// The cell of each ordered pair of alleles, and how often each allele occurs.
class Genotypes {
 public:
  explicit Genotypes(const Point& counts)
      : alleles_(static_cast<std::size_t>(std::sqrt(2 * static_cast<double>(counts.size())))),
        cells_(alleles_ * alleles_),
        totals_(alleles_) {
    if (alleles_ * (alleles_ + 1) != 2 * counts.size()) {
      throw InputError("Genotypes must fill a triangle.");
    }
    int cell = 0;
    for (std::size_t j = 0; j < alleles_; ++j) {
      for (std::size_t i = j; i < alleles_; ++i, ++cell) {
        cells_[i * alleles_ + j] = cells_[j * alleles_ + i] = cell;
        totals_[i] += counts[cell];
        totals_[j] += counts[cell];
        people_ += counts[cell];
      }
    }
  }

  int cell(std::size_t a, std::size_t b) const { return cells_[a * alleles_ + b]; }
  const std::vector<std::int64_t>& totals() const { return totals_; }
  std::int64_t people() const { return people_; }

  // Each person's two alleles, side by side.
  std::vector<int> list(const Point& counts) const {
    if (2 * people_ > kMostListedAlleles) throw LimitError("There are too many genotypes to list.");
    std::vector<int> list;
    for (int j = 0; j < static_cast<int>(alleles_); ++j) {
      for (int i = j; i < static_cast<int>(alleles_); ++i) {
        for (int copy = 0; copy < counts[cell(i, j)]; ++copy) list.insert(list.end(), {i, j});
      }
    }
    return list;
  }

 private:
  std::size_t alleles_;
  std::vector<int> cells_;
  std::vector<std::int64_t> totals_;
  std::int64_t people_ = 0;
};

class PairingWalker {
 public:
  PairingWalker(const TableFit& fit, Point start)
      : statistics_(fit), counts_(std::move(start)), genotypes_(counts_) {
    if (genotypes_.people() <= kPairingsPerCell * static_cast<std::int64_t>(counts_.size())) {
      urn_ = genotypes_.list(counts_);
    }
  }

  bool step(Random& random) {
    std::fill(counts_.begin(), counts_.end(), 0);
    urn_.empty() ? draw_cells(random) : pair_alleles(random);
    return true;
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  // The last allele of the urn takes any other for its partner.
  void pair_alleles(Random& random) {
    for (auto size = static_cast<std::uint32_t>(urn_.size()); size > 0; size -= 2) {
      std::swap(urn_[size - 2], urn_[random.below(size - 1)]);
      ++counts_[genotypes_.cell(urn_[size - 1], urn_[size - 2])];
    }
  }

  // Half of the alleles come from the mothers. Those and the fathers' then make a two-way table.
  void draw_cells(Random& random) {
    std::vector<std::int64_t> paternal = genotypes_.totals();
    const std::vector<std::int64_t> maternal =
        take(random, genotypes_.people(), 2 * genotypes_.people(), paternal);
    std::int64_t left = genotypes_.people();
    for (std::size_t a = 0; a < maternal.size(); left -= maternal[a++]) {
      const std::vector<std::int64_t> partners = take(random, maternal[a], left, paternal);
      for (std::size_t b = 0; b < partners.size(); ++b) {
        counts_[genotypes_.cell(a, b)] += static_cast<int>(partners[b]);
      }
    }
  }

  // Removes `wanted` alleles at random from the `total` that are `left`, and returns them.
  static std::vector<std::int64_t> take(Random& random, std::int64_t wanted, std::int64_t total,
                                        std::vector<std::int64_t>& left) {
    std::vector<std::int64_t> taken(left.size());
    for (std::size_t a = 0; a < left.size(); ++a) {
      taken[a] = draw_hypergeometric(random, wanted, left[a], total);
      wanted -= taken[a];
      total -= left[a];
      left[a] -= taken[a];
    }
    return taken;
  }

  TableStatistics statistics_;
  Point counts_;
  Genotypes genotypes_;
  std::vector<int> urn_;  // empty when there are many people
};

using AlleleSwap = std::pair<std::uint32_t, std::uint32_t>;  // two places in the list

class AlleleSwapWalker : public Swapping<AlleleSwapWalker, AlleleSwap> {
 public:
  AlleleSwapWalker(const TableFit& fit, Point start)
      : statistics_(fit),
        counts_(std::move(start)),
        genotypes_(counts_),
        alleles_(genotypes_.list(counts_)) {
    if (alleles_.empty()) throw InputError("The table has no allele that can move.");
  }

  void statistics(double* values) { statistics_.compute(counts_, values); }
  Point point() const { return counts_; }

 private:
  friend Swapping;

  AlleleSwap choose(Random& random) const {
    const auto size = static_cast<std::uint32_t>(alleles_.size());
    const std::uint32_t first = random.below(size);
    return {first, random.below(size)};
  }

  int& count_at(std::uint32_t place) {
    return counts_[genotypes_.cell(alleles_[place], alleles_[place ^ 1U])];
  }

  bool exchange(AlleleSwap swap) {
    const auto [a, b] = swap;
    const bool changes =
        a / 2 != b / 2 && alleles_[a] != alleles_[b] && alleles_[a ^ 1U] != alleles_[b ^ 1U];
    --count_at(a);
    --count_at(b);
    std::swap(alleles_[a], alleles_[b]);
    ++count_at(a);
    ++count_at(b);
    return changes;
  }

  TableStatistics statistics_;
  Point counts_;
  Genotypes genotypes_;
  std::vector<int> alleles_;
};

}  // namespace

std::unique_ptr<Chain> direct_genotype_chain(const TableFit& fit, const Point& start) {
  return std::make_unique<ChainOf<PairingWalker>>(fit, start);
}

std::unique_ptr<Chain> genotype_swap_chain(const TableFit& fit, const Point& start) {
  return std::make_unique<ChainOf<AlleleSwapWalker>>(fit, start);
}

std::vector<double> two_allele_fit(const Point& counts) {
  const double a = counts[0] + counts[1] / 2.0;
  const double b = counts[2] + counts[1] / 2.0;
  return {a * a / (a + b), 2 * a * b / (a + b), b * b / (a + b)};
}

void list_two_alleles(const Point& counts, const TableFit& fit, bool prune, const TakeLine& take) {
  constexpr double kLeastWeight = 1e-307;
  // A step turns two heterozygotes into one homozygote of each kind, and the data are at step 0.
  const double first = counts[0];
  const double mixed = counts[1];
  const double second = counts[2];
  const auto rise = [&](double k) { return (mixed - 2 * k) * (mixed - 2 * k - 1); };
  const auto fall = [&](double k) { return 4 * (first + k) * (second + k); };
  const auto mode = static_cast<int>(
      std::clamp(std::round(fit.mean[0] - first), -std::min(first, second), std::floor(mixed / 2)));
  const double log_weight = log_factorial_ratio(counts[0] + mode, counts[0]) +
                            log_factorial_ratio(counts[2] + mode, counts[2]) +
                            log_factorial_ratio(counts[1] - 2 * mode, counts[1]) +
                            mode * std::log(4.0);
  const double least = std::max(prune ? std::exp(log_weight - kNegligibleNats) : 0, kLeastWeight);
  std::vector<double> weights;
  weights.reserve(256);
  int low = mode;
  for (double w = 1; (w *= fall(low) / rise(low - 1)) > least; --low) weights.push_back(w);
  std::reverse(weights.begin(), weights.end());
  weights.push_back(1);
  int high = mode;
  for (double w = 1; (w *= rise(high) / fall(high + 1)) > least; ++high) weights.push_back(w);

  const std::size_t size = weights.size();
  const std::vector<double> ones(size, 1);
  std::vector<double> values;
  std::vector<double> of_mixed;  // at every count, though only every second one occurs
  for (std::size_t k = 0; k < fit.measures.size(); ++k) {
    const CellSum& measure = *fit.measures[k]->as_cell_sum();
    values.assign(size, 0);
    of_mixed.assign(2 * size - 1, 0);
    measure.add_line(fit, 0, counts[0] + low, size, values.data());
    measure.add_line(fit, 2, counts[2] + low, size, values.data());
    measure.add_line(fit, 1, counts[1] - 2 * high, of_mixed.size(), of_mixed.data());
    std::reverse(of_mixed.begin(), of_mixed.end());
    for (std::size_t i = 1; i < size; ++i) of_mixed[i] = of_mixed[2 * i];
    take({k, size, 0, {values.data(), of_mixed.data()}, 1, {weights.data(), ones.data()}});
  }
}

}  // namespace exactmarkov::fiber
