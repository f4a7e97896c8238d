#include "fiber/glm/likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace exactmarkov::glm {
namespace {

// The exact sum costs trials times events. Maximising biases coefficients by about one part in
// the number of trials, nearly all of which the saddlepoint's adjustment removes past this size.
constexpr double max_summed_trials = 30;

// Enough to bisect any range of log odds down to rounding.
constexpr int max_intercept_steps = 200;

using Reals = std::vector<double>;

struct Row {
  Reals x;
  double predictor;
  double events;
  double trials;
};

// The log of the total weight of some outcomes, and the mean and covariance of their sums of x.
struct Moments {
  explicit Moments(std::size_t width) : mean(width), covariance(width * width) {}

  double log_weight = -HUGE_VAL;
  Reals mean;
  Reals covariance;
};

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double log_one_plus_exp(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

void add_square(Reals& matrix, const Reals& x, double weight) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < x.size(); ++j) matrix[i * x.size() + j] += weight * x[i] * x[j];
  }
}

// The moments of independent responses with these means and variances, given their total.
Moments normal_moments(const std::vector<Row>& rows, const Reals& means, const Reals& variances) {
  const std::size_t width = rows[0].x.size();
  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  Moments moments(width);
  Reals centre(width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < width; ++k) {
      moments.mean[k] += means[i] * rows[i].x[k];
      centre[k] += variances[i] / total * rows[i].x[k];
    }
  }
  Reals deviation(width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < width; ++k) deviation[k] = rows[i].x[k] - centre[k];
    add_square(moments.covariance, deviation, variances[i]);
  }
  return moments;
}

// Poisson counts are multinomial given their total.
Moments multinomial_moments(const std::vector<Row>& rows, double events) {
  double top = -HUGE_VAL;
  for (const Row& row : rows) top = std::max(top, row.predictor);
  Reals means;
  for (const Row& row : rows) means.push_back(std::exp(row.predictor - top));
  const double total = std::accumulate(means.begin(), means.end(), 0.0);
  for (double& mean : means) mean *= events / total;
  Moments moments = normal_moments(rows, means, means);
  moments.log_weight = events * (top + std::log(total));
  return moments;
}

// Adds to `outcomes` those of `fewer`, each with one more event at `row`.
void add_outcomes(Moments& outcomes, const Moments& fewer, const Row& row, Reals& shift) {
  const double log_weight = fewer.log_weight + row.predictor;
  const double share = logistic(log_weight - outcomes.log_weight);
  outcomes.log_weight = log_weight + log_one_plus_exp(outcomes.log_weight - log_weight);
  for (std::size_t k = 0; k < shift.size(); ++k) {
    shift[k] = fewer.mean[k] + row.x[k] - outcomes.mean[k];
    outcomes.mean[k] += share * shift[k];
  }
  for (std::size_t k = 0; k < outcomes.covariance.size(); ++k) {
    outcomes.covariance[k] += share * (fewer.covariance[k] - outcomes.covariance[k]);
  }
  add_square(outcomes.covariance, shift, share * (1 - share));
}

// Sums over every choice of which trials are the events (Gail, Lubin and Rubinstein 1981).
Moments summed_moments(const std::vector<Row>& rows, std::size_t events) {
  Reals shift(rows[0].x.size());
  std::vector<Moments> by_events(events + 1, Moments(shift.size()));
  by_events[0].log_weight = 0;
  std::size_t seen = 0;
  for (const Row& row : rows) {
    for (auto left = static_cast<std::size_t>(row.trials); left > 0; --left) {
      for (std::size_t k = std::min(++seen, events); k > 0; --k) {
        add_outcomes(by_events[k], by_events[k - 1], row, shift);
      }
    }
  }
  return by_events[events];
}

// The intercept at which `events` are expected: Newton's method, kept within a bracket.
double fit_intercept(const std::vector<Row>& rows, double events, double trials) {
  const double log_odds = std::log(events / (trials - events));
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Row& row : rows) {
    low = std::min(low, log_odds - row.predictor);
    high = std::max(high, log_odds - row.predictor);
  }
  double intercept = (low + high) / 2;
  for (int step = 0; step < max_intercept_steps; ++step) {
    double excess = -events;
    double variance = 0;
    for (const Row& row : rows) {
      const double chance = logistic(intercept + row.predictor);
      excess += row.trials * chance;
      variance += row.trials * chance * (1 - chance);
    }
    const double next = intercept - excess / variance;
    if (std::abs(next - intercept) < 1e-10) return next;
    (excess < 0 ? low : high) = intercept;
    intercept = next > low && next < high ? next : (low + high) / 2;
  }
  return intercept;
}

Moments maximised_moments(const std::vector<Row>& rows, double events, double trials,
                          double& log_information) {
  const double intercept = fit_intercept(rows, events, trials);
  double log_weight = -intercept * events;
  Reals means;
  Reals variances;
  for (const Row& row : rows) {
    const double log_odds = intercept + row.predictor;
    log_weight += row.trials * log_one_plus_exp(log_odds);
    means.push_back(row.trials * logistic(log_odds));
    variances.push_back(means.back() * logistic(-log_odds));
  }
  log_information += std::log(std::accumulate(variances.begin(), variances.end(), 0.0));
  Moments moments = normal_moments(rows, means, variances);
  moments.log_weight = log_weight;
  return moments;
}

void add_stratum(const std::vector<Row>& rows, Likelihood& sum) {
  double events = 0;
  double trials = 0;
  for (const Row& row : rows) {
    events += row.events;
    trials += row.trials;
  }
  if (events == 0 || events == trials) return;
  const Moments moments = [&] {
    if (std::isinf(trials)) return multinomial_moments(rows, events);
    if (trials <= max_summed_trials) return summed_moments(rows, static_cast<std::size_t>(events));
    return maximised_moments(rows, events, trials, sum.log_intercept_information);
  }();
  sum.value -= moments.log_weight;
  for (const Row& row : rows) {
    sum.value += row.events * row.predictor;
    for (std::size_t k = 0; k < row.x.size(); ++k) sum.score[k] += row.events * row.x[k];
  }
  for (std::size_t k = 0; k < sum.score.size(); ++k) sum.score[k] -= moments.mean[k];
  for (std::size_t k = 0; k < sum.information.size(); ++k) {
    sum.information[k] += moments.covariance[k];
  }
}

}  // namespace

Likelihood likelihood(const Patterns& patterns, const std::vector<double>& coefficients) {
  const std::size_t width = coefficients.size();
  Likelihood sum{0, Reals(width), Reals(width * width), 0};
  const std::vector<std::size_t> starts = stratum_starts(patterns);
  for (std::size_t stratum = 0; stratum + 1 < starts.size(); ++stratum) {
    std::vector<Row> rows;
    for (std::size_t i = starts[stratum]; i < starts[stratum + 1]; ++i) {
      const Pattern& pattern = patterns[i];
      Reals x(pattern.nuisance.begin(), pattern.nuisance.end());
      x.insert(x.end(), pattern.targets.begin(), pattern.targets.end());
      const double predictor =
          std::inner_product(x.begin(), x.end(), coefficients.begin(), pattern.offset);
      rows.push_back(
          {std::move(x), predictor, static_cast<double>(pattern.observed), pattern.trials});
    }
    add_stratum(rows, sum);
  }
  return sum;
}

}  // namespace exactmarkov::glm
