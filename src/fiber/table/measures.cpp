// To add a statistic, define its term like Pearson's and list it in measure_kinds().
#include "fiber/table/measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "fiber/table/counts.h"
#include "fiber/table/ranks.h"
#include "support/errors.h"

namespace exactmarkov::fiber {
namespace {

// What a statistic of fit has unless it says otherwise.
struct OfFit {
  static constexpr bool kChiSquared = true;
  static constexpr CellSum::Shape kShape = CellSum::Shape::kLikelihood;
  // As fiber_tolerance() in R.
  static double tolerance(const Means&, double observed) {
    return std::clamp(1e-7 * observed, 1e-10, std::max(1e-6, 1e-12 * observed));
  }
};

struct Pearson : OfFit {
  static constexpr const char* kName = "pearson";
  static constexpr CellSum::Shape kShape = CellSum::Shape::kConvex;
  static double term(const Means& fit, std::size_t cell, int count) {
    return contrast(fit, cell, count, count);
  }
  static double contrast(const Means& fit, std::size_t cell, int, double larger) {
    return (larger - fit.mean[cell]) * (larger - fit.mean[cell]) * fit.inverse[cell];
  }
};

struct Deviance : OfFit {
  static constexpr const char* kName = "deviance";
  static double term(const Means& fit, std::size_t cell, int count) {
    return 2 * half_deviance(count, fit.mean[cell], fit.log_mean[cell]);
  }
  static double contrast(const Means& fit, std::size_t cell, int count, double larger) {
    return 2 * (count * std::log(larger / fit.mean[cell]) - (larger - fit.mean[cell]));
  }
};

// Minus the log of the table's probability, plus a constant.
struct Probability : OfFit {
  static constexpr const char* kName = "probability";
  static constexpr bool kChiSquared = false;
  static double term(const Means& fit, std::size_t cell, int count) {
    return poisson_surprise(count, fit.mean[cell], fit.log_mean[cell]);
  }
  static double tolerance(const Means&, double observed) {
    return std::max(1e-7, 1e-14 * observed);
  }
};

// The detail has a weight for each cell.
struct Weighted {
  static constexpr const char* kName = "weighted";
  static constexpr bool kChiSquared = false;
  Weighted(std::vector<double> detail, std::size_t cells) : weights(std::move(detail)) {
    if (weights.size() != cells) throw InputError("A linear statistic needs a weight per cell.");
  }
  double term(const Means&, std::size_t cell, int count) const { return weights[cell] * count; }
  double tolerance(const Means& fit, double observed) const {
    double size = std::abs(observed);
    bool is_whole = true;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
      size += std::abs(weights[cell]) * fit.mean[cell];
      is_whole = is_whole && weights[cell] == std::floor(weights[cell]);
    }
    return is_whole && size < 1e15 ? 0 : 1e-13 * size;
  }
  std::vector<double> weights;
};

// The detail is one cell, counted from 1, or 0 for a cell that is always empty.
struct Count {
  static constexpr const char* kName = "count";
  static constexpr bool kChiSquared = false;
  Count(const std::vector<double>& detail, std::size_t cells) {
    if (detail.size() != 1 || !(detail[0] >= 0 && detail[0] <= static_cast<double>(cells))) {
      throw InputError("A count needs one cell of the table.");
    }
    place = static_cast<std::size_t>(detail[0]);
  }
  double term(const Means&, std::size_t cell, int count) const {
    return cell + 1 == place ? count : 0;
  }
  static double tolerance(const Means&, double) { return 0; }
  std::size_t place;
};

template <class Term>
class SumOf final : public CellSum {
 public:
  static constexpr bool kOfFit = std::is_base_of_v<OfFit, Term>;

  explicit SumOf(Term term) : term_(std::move(term)) {}

  static MeasureKind kind() {
    const auto make = [](const std::vector<double>& detail,
                         [[maybe_unused]] std::size_t cells) -> std::unique_ptr<Measure> {
      if constexpr (kOfFit) {
        return std::make_unique<SumOf>(Term{});
      } else {
        return std::make_unique<SumOf>(Term(detail, cells));
      }
    };
    return {Term::kName, kOfFit, Term::kChiSquared, make};
  }

  double sum(const Means& fit, const Point& counts) const override {
    if constexpr (std::is_same_v<Term, Count>) return term_.place > 0 ? counts[term_.place - 1] : 0;
    const std::size_t cells = fit.mean.size();
    std::array<double, 4> sums{};
    std::size_t cell = 0;
    for (; cell + 4 <= cells; cell += 4) {
      sums[0] += term_.term(fit, cell, counts[cell]);
      sums[1] += term_.term(fit, cell + 1, counts[cell + 1]);
      sums[2] += term_.term(fit, cell + 2, counts[cell + 2]);
      sums[3] += term_.term(fit, cell + 3, counts[cell + 3]);
    }
    for (; cell < cells; ++cell) sums[0] += term_.term(fit, cell, counts[cell]);
    const double total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return kOfFit ? std::max(0.0, total) : total;
  }

  Shape shape() const override {
    if constexpr (kOfFit) return Term::kShape;
    return Shape::kLinear;
  }

  double sum_over(const Means& fit, const Point& counts,
                  const std::vector<int>& cells) const override {
    double total = 0;
    for (const int cell : cells) total += term_.term(fit, cell, counts[cell]);
    return total;
  }

  void add_line(const Means& fit, std::size_t cell, int count, std::size_t size,
                double* __restrict values) const override {
    for (std::size_t i = 0; i < size; ++i) {
      values[i] += term_.term(fit, cell, count + static_cast<int>(i));
    }
  }

  double contrast(const Means& fit, const Point& counts,
                  const std::vector<double>& larger) const override {
    if constexpr (Term::kChiSquared) {
      double total = 0;
      for (std::size_t cell = 0; cell < larger.size(); ++cell) {
        total += term_.contrast(fit, cell, counts[cell], larger[cell]);
      }
      return std::max(0.0, total);
    } else {
      return sum(fit, counts);
    }
  }

  double tolerance(const Means& fit, double observed) const override {
    return term_.tolerance(fit, observed);
  }

 private:
  Term term_;
};

template <class OfRanks>
MeasureKind kind_of() {
  const auto make = [](const std::vector<double>& detail,
                       std::size_t cells) -> std::unique_ptr<Measure> {
    return std::make_unique<OfRanks>(detail, cells);
  };
  return {OfRanks::kName, false, false, make};
}

}  // namespace

const std::vector<MeasureKind>& measure_kinds() {
  static const std::vector<MeasureKind> kinds{SumOf<Pearson>::kind(),     SumOf<Deviance>::kind(),
                                              SumOf<Probability>::kind(), SumOf<Weighted>::kind(),
                                              SumOf<Count>::kind(),       kind_of<Concordance>(),
                                              kind_of<BetweenGroups>()};
  return kinds;
}

std::unique_ptr<Measure> make_measure(const std::string& name, const std::vector<double>& detail,
                                      std::size_t cells) {
  for (const MeasureKind& kind : measure_kinds()) {
    if (name == kind.name) return kind.make(detail, cells);
  }
  throw InputError("Tables have no statistic named " + name + ".");
}

Means::Means(std::vector<double> fitted)
    : mean(std::move(fitted)), log_mean(mean.size()), inverse(mean.size()) {
  for (std::size_t cell = 0; cell < mean.size(); ++cell) {
    log_mean[cell] = std::log(mean[cell]);
    inverse[cell] = 1 / mean[cell];
  }
}

}  // namespace exactmarkov::fiber
