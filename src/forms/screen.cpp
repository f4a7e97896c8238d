#include "forms/screen.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::forms {
namespace {

// A term is added only if the fit keeps this many observations for each coefficient.
constexpr double kObservationsPerCoefficient = 8;

// Past this, one fit takes longer than all the others of its node.
constexpr double kMostCoefficients = 200;

// Half the score statistic of a column, centred by the weights.
double half_statistic(const ThreeSums& sums, double total_weight) {
  const double variance = sums.third - sums.second * sums.second / total_weight;
  return variance > 1e-9 * sums.third ? sums.first * sums.first / variance / 2 : 0;
}

}  // namespace

Prices bic_prices(double observations) {
  const double most = std::min(observations / kObservationsPerCoefficient, kMostCoefficients);
  return {std::log(observations) / 2, kPricePerTerm, static_cast<std::size_t>(most)};
}

double price_of(const Term& term, const Layout& layout, const Prices& prices) {
  if (term.width == 0) return 0;
  const std::size_t coefficients = term.width * (term.is_in_slopes() ? layout.slopes : 1);
  return prices.per_term + prices.per_coefficient * static_cast<double>(coefficients);
}

Screen::Screen(Regression& regression, const Fit& fit, const Prices& prices, double optimism)
    : regression_(regression),
      covariates_(regression.covariates()),
      form_(fit.form),
      layout_(regression.likelihood().layout()),
      prices_(prices),
      optimism_(optimism),
      residuals_(regression.residuals()) {
  for (const std::vector<double>& weights : residuals_.weights) {
    total_weights_.push_back(dot(weights.data(), covariates_.ones(), weights.size()));
  }
}

void Screen::allow_for_kurtosis(const std::vector<double>& weights) {
  double squares = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) squares += std::pow(residuals_.scores[kSpread][i], 2) / weights[i];
  }
  spread_inflation_ = squares / total_weights_[kSpread];
}

double Screen::gain(const double* column, std::size_t predictor) const {
  const double* const weights = residuals_.weights[predictor].data();
  return half_statistic(
      three_sums(column, residuals_.scores[predictor].data(), weights, weights, covariates_.rows()),
      total_weights_[predictor]);
}

double Screen::gain_in_slopes(const double* column) const {
  double sum = 0;
  for (std::size_t k = 0; k < layout_.slopes; ++k) sum += gain(column, k);
  return sum;
}

std::size_t Screen::width_in_fit(const Term& term) const {
  const auto found =
      std::find_if(form_.begin(), form_.end(), [&](const Term& own) { return own.is_like(term); });
  return found == form_.end() ? 0 : found->width;
}

void Screen::offer(const Term& term, double gain, std::vector<Offer>& offers) const {
  const double profit = optimism_ * gain - price_of(term, layout_, prices_);
  if (profit > 0 && width_in_fit(term) == 0) offers.push_back({term, profit});
}

// `gains` are those of the columns that the fit lacks.
void Screen::offer_widest(Term term, const std::vector<double>& gains,
                          std::vector<Offer>& offers) const {
  term.width = width_in_fit(term);
  Offer best{term, 0};
  double total = price_of(term, layout_, prices_);
  for (const double gain : gains) {
    ++term.width;
    total += optimism_ * gain;
    const double profit = total - price_of(term, layout_, prices_);
    if (profit > best.profit) best = {term, profit};
  }
  if (best.profit > 0) offers.push_back(best);
}

void Screen::offer_for(Node parent, const std::vector<Node>& partners,
                       std::vector<Offer>& offers) const {
  const Basis& basis = covariates_.basis(parent);
  const Term curve{Shape::curve, parent, parent, 0};
  std::vector<double> gains;
  for (std::size_t j = basis.lines() + width_in_fit(curve); j < basis.size(); ++j) {
    gains.push_back(gain_in_slopes(covariates_.column(parent, j)));
  }
  offer_widest(curve, gains, offers);
  offer_products(parent, partners, offers);
  if (!layout_.has_spread) return;
  double sum = 0;
  for (std::size_t j = 0; j < basis.lines(); ++j)
    sum += gain(covariates_.bounded_line(parent, j).data(), kSpread);
  offer({Shape::spread_by_parent, parent, parent, basis.lines()}, sum / spread_inflation_, offers);
}

void Screen::offer_products(Node parent, const std::vector<Node>& partners,
                            std::vector<Offer>& offers) const {
  const std::size_t rows = covariates_.rows();
  std::vector<Node> open;
  for (const Node partner : partners) {
    const Term term = covariates_.product(parent, partner);
    const bool fits = term.width * layout_.slopes <= prices_.most_coefficients;
    if (partner != parent && fits && width_in_fit(term) == 0) open.push_back(partner);
  }
  if (open.empty()) return;
  std::vector<double> gains(open.size());
  std::vector<double> scores(rows);
  std::vector<double> weights(rows);
  std::vector<double> squares(rows);
  for (std::size_t j = 0; j < covariates_.basis(parent).lines(); ++j) {
    const double* const own = covariates_.column(parent, j);
    for (std::size_t k = 0; k < layout_.slopes; ++k) {
      for (std::size_t i = 0; i < rows; ++i) {
        scores[i] = residuals_.scores[k][i] * own[i];
        weights[i] = residuals_.weights[k][i] * own[i];
        squares[i] = weights[i] * own[i];
      }
      for (std::size_t p = 0; p < open.size(); ++p) {
        for (std::size_t l = 0; l < covariates_.basis(open[p]).lines(); ++l) {
          gains[p] += half_statistic(three_sums(covariates_.column(open[p], l), scores.data(),
                                                weights.data(), squares.data(), rows),
                                     total_weights_[k]);
        }
      }
    }
  }
  for (std::size_t p = 0; p < open.size(); ++p) {
    offer(covariates_.product(parent, open[p]), gains[p], offers);
  }
}

void Screen::offer_others(std::vector<Offer>& offers) const {
  if (!layout_.has_spread) return;
  Evaluator& evaluator = regression_.evaluator();
  const Term noise{Shape::noise, 0, 0, kNoiseWidth};
  if (width_in_fit(noise) == 0) offer(noise, evaluator.evidence_of_noise(), offers);
  const auto is_line = [](const Term& term) { return term.shape == Shape::line; };
  if (std::none_of(form_.begin(), form_.end(), is_line)) return;
  const Term by_mean{Shape::spread_by_mean, 0, 0, 0};
  std::vector<double> gains;
  std::vector<double> rows(covariates_.rows());
  const auto total = [&] { return dot(rows.data(), covariates_.ones(), rows.size()); };
  // Each power of the mean, given the lower ones and the constant.
  const auto predictor = [](std::size_t j) { return j == 0 ? kSpread : kSpreadByMean + j - 1; };
  Symmetric information(1 + kSpreadByMeanWidth);
  std::vector<double> slopes;
  if (width_in_fit(by_mean) == kSpreadByMeanWidth) return;
  for (std::size_t j = 0; j < information.size; ++j) {
    evaluator.score(predictor(j), rows.data());
    slopes.push_back(total());
    for (std::size_t l = 0; l <= j; ++l) {
      if (evaluator.information(predictor(j), predictor(l), rows.data()))
        information(j, l) = total();
    }
  }
  const std::vector<double> whitened = Factor(information).forward(slopes);
  for (std::size_t j = 1 + width_in_fit(by_mean); j < whitened.size(); ++j) {
    gains.push_back(whitened[j] * whitened[j] / 2 / spread_inflation_);
  }
  offer_widest(by_mean, gains, offers);
}

}  // namespace exactmarkov::forms
