// The values that an intervention gives the exposure, and what the outcome's model then predicts.
#pragma once

#include <cstddef>
#include <vector>

#include "adjust/variance.h"

namespace exactmarkov::adjust {

// Each setting is compared with the first.
struct Settings {
  // The levels of a factor, or the values `at`. Failing those, a small step down and one up from
  // each row's own value, which stay within the observed range.
  Settings(const automatic::Variable& exposure, const std::vector<double>& at);

  std::size_t size() const { return is_slope() ? 2 : values.size(); }
  bool is_slope() const { return values.empty(); }
  std::vector<double> in_rows(std::size_t setting) const;

  std::vector<double> values;
  std::vector<std::vector<double>> steps;
  std::size_t rows;
  double distance = 1;                  // by which a contrast is divided
  std::vector<double> distance_by_row;  // each row's part in its error, if it is a mean of steps
};

// One for a number or for two levels, and else one for each level.
std::size_t count_outcomes(const automatic::Variable& outcome);

// The g-formula (Robins 1986): the mean of each outcome over the rows, had they all one setting.
class Standardiser {
 public:
  // Borrows its arguments. `horizon` is for a survival time.
  Standardiser(const Sample& sample, const automatic::Variable& outcome, const Model& model,
               const forms::Design& design, double horizon, const Monitor& monitor);

  std::vector<Linearised> means(Node exposure, const std::vector<double>& values) const;

 private:
  void respond(const double* row, std::vector<double>& outcomes) const;
  std::vector<Linearised> average(const forms::ColumnList& columns) const;

  const Sample& sample_;
  const automatic::Variable& outcome_;
  const Model& model_;
  const forms::Design& design_;
  double horizon_;
  const Monitor& monitor_;
};

// For each setting, the share of the rows among whose like it is hardly seen. `model` is the
// exposure's regression on the covariates.
std::vector<double> unsupported_shares(const Sample& sample, const automatic::Variable& exposure,
                                       const Model& model, const std::vector<double>& values);

}  // namespace exactmarkov::adjust
