// The built-in statistics of tables.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "fiber/chain.h"

namespace exactmarkov::fiber {

// The fitted values, which are positive.
struct Means {
  explicit Means(std::vector<double> fitted);

  std::vector<double> mean;
  std::vector<double> log_mean;
  std::vector<double> inverse;
};

class CellSum;

class Measure {
 public:
  virtual ~Measure() = default;

  virtual double sum(const Means& fit, const Point& counts) const = 0;
  // The statistic of a nested test, where `larger` is the larger model's fit of `counts`.
  virtual double contrast(const Means& fit, const Point& counts,
                          const std::vector<double>& /*larger*/) const {
    return sum(fit, counts);
  }
  // How far rounding can part equal values near `observed`.
  virtual double tolerance(const Means& fit, double observed) const = 0;

  // Null unless it is one.
  virtual const CellSum* as_cell_sum() const { return nullptr; }
};

// A statistic that is a sum of one term for each cell.
class CellSum : public Measure {
 public:
  enum class Shape {
    kLinear,
    kConvex,      // a term is never negative, and depends on its cell only through the fit
    kLikelihood,  // and any other point of the model in place of the fit adds only a constant
  };

  virtual Shape shape() const = 0;
  bool is_convex() const { return shape() != Shape::kLinear; }

  virtual double sum_over(const Means& fit, const Point& counts,
                          const std::vector<int>& cells) const = 0;
  // Adds to each of `size` values a cell's term at the counts `count`, `count + 1`, ...
  virtual void add_line(const Means& fit, std::size_t cell, int count, std::size_t size,
                        double* values) const = 0;

  const CellSum* as_cell_sum() const final { return this; }
};

struct MeasureKind {
  const char* name;
  bool of_fit;       // any lack of fit makes it large; otherwise it needs a `detail`
  bool chi_squared;  // it has a chi-squared limit, and a form for nested tests
  std::unique_ptr<Measure> (*make)(const std::vector<double>& detail, std::size_t cells);
};

const std::vector<MeasureKind>& measure_kinds();

// Throws InputError for an unknown name, or a `detail` that does not suit `cells` cells.
std::unique_ptr<Measure> make_measure(const std::string& name, const std::vector<double>& detail,
                                      std::size_t cells);

}  // namespace exactmarkov::fiber
