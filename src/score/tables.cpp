#include "score/tables.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "score/configurations.h"
#include "score/scores.h"
#include "support/variates.h"

namespace exactmarkov::score {

void Categorical::log_density(const model::Frame& frame, double* result) const {
  for (std::size_t i = 0; i < frame.rows; ++i) {
    result[i] = chances(frame, i)[levels_ + static_cast<std::size_t>(frame.columns[node_][i]) - 1];
  }
}

void Categorical::quantile(const model::Frame& frame, const double* probabilities,
                           double* result) const {
  for (std::size_t i = 0; i < frame.rows; ++i) {
    const double* chance = chances(frame, i);
    double left = probabilities[i];
    double level = 1;
    for (std::size_t k = 0; k + 1 < levels_; ++k) level += (left -= chance[k]) > 0 ? 1 : 0;
    result[i] = std::isnan(left) ? left : level;
  }
}

void Categorical::expect(const model::Frame& frame, double* result) const {
  for (std::size_t i = 0; i < frame.rows; ++i) {
    const double* chance = chances(frame, i);
    for (std::size_t k = 0; k < levels_; ++k) result[k * frame.rows + i] = chance[k];
  }
}

void Categorical::normalize(std::vector<double>& log_weights) {
  const std::size_t levels = log_weights.size();
  const double largest = *std::max_element(log_weights.begin(), log_weights.end());
  log_weights.resize(2 * levels);
  double total = 0;
  for (std::size_t k = 0; k < levels; ++k) {
    log_weights[levels + k] = log_weights[k] - largest;
    total += log_weights[k] = std::exp(log_weights[k] - largest);
  }
  const double log_total = std::log(total);
  for (std::size_t k = 0; k < levels; ++k) {
    log_weights[k] /= total;
    log_weights[levels + k] -= log_total;
  }
}

namespace {

// With a tiny shape the variate itself would underflow.
double draw_log_gamma(double shape, Random& random) {
  if (shape >= 1) return std::log(draw_gamma(shape, random));
  const double larger = draw_gamma(shape + 1, random);
  return std::log(larger) + std::log1p(-random.uniform()) / shape;
}

class TablePosterior final : public model::FamilyPosterior {
 public:
  TablePosterior(const Data& data, Node node, Parents parents, double iss)
      : node_(node),
        configurations_(data.columns, parents),
        prior_(data.columns[node].levels,
               iss / configurations_.count() / static_cast<double>(data.columns[node].levels)) {
    for (const Row& row : rows_of(data, node)) {
      const auto level = static_cast<std::size_t>(data.columns[node].codes[row.index] - 1);
      shapes_.get(configurations_.of(row), [&] { return prior_; })[level] += row.count;
    }
  }

  std::unique_ptr<model::Conditional> draw(Random& random) const override {
    return std::make_unique<Table>(*this, random.bits());
  }
  std::unique_ptr<model::Conditional> at_mean() const override {
    return std::make_unique<Table>(*this, std::nullopt);
  }

 private:
  // Each row has its own stream of the seed. Without a seed the rows are their means.
  class Table final : public Categorical {
   public:
    Table(const TablePosterior& posterior, std::optional<std::uint64_t> seed)
        : Categorical(posterior.node_, posterior.prior_.size()), from_(posterior), seed_(seed) {}

    bool is_affine() const override { return true; }

   private:
    const double* chances(const model::Frame& frame, std::size_t row) const override {
      const std::uint64_t code = from_.configurations_.of(frame, row);
      return rows_.get(code, [&] { return make_row(code); }).data();
    }

    std::vector<double> make_row(std::uint64_t code) const {
      const std::vector<double>* seen = from_.shapes_.find(code);
      Random random(seed_.value_or(0), code);
      std::vector<double> row;
      row.reserve(2 * from_.prior_.size());
      for (const double shape : seen != nullptr ? *seen : from_.prior_) {
        row.push_back(seed_ ? draw_log_gamma(shape, random) : std::log(shape));
      }
      normalize(row);
      return row;
    }

    const TablePosterior& from_;
    std::optional<std::uint64_t> seed_;
    mutable ByConfiguration<std::vector<double>> rows_;
  };

  Node node_;
  Configurations configurations_;
  std::vector<double> prior_;
  ByConfiguration<std::vector<double>> shapes_;
};

}  // namespace

std::shared_ptr<const model::FamilyPosterior> table_posterior(const Data& data, Node node,
                                                              Parents parents, double iss) {
  return std::make_shared<TablePosterior>(data, node, parents, iss);
}

}  // namespace exactmarkov::score
