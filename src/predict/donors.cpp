#include "predict/donors.h"

#include <algorithm>
#include <cmath>

namespace exactmarkov::predict {
namespace {

// The square of the distance from each row to what is known in row `i` of the evidence. Numbers are
// in standard deviations, and different levels count as much as the two sides of a wide range.
std::vector<double> distances(const Mixture& mixture, const Evidence& evidence, std::size_t i,
                              const std::vector<Node>& given, const score::Rows& rows) {
  constexpr double kBetweenLevels = 4;
  std::vector<double> squares(rows.size());
  for (const Node node : given) {
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const double value = mixture.value(0, node, rows[k]);
      const double off = value - std::clamp(value, evidence.low[node][i], evidence.high[node][i]);
      if (off == 0) continue;
      squares[k] +=
          mixture.levels(node) > 0 ? kBetweenLevels : std::pow(off / mixture.spread(node), 2);
    }
  }
  return squares;
}

// The nearest rows, as many as the root of the number of observations, which is the usual balance
// of bias and variance. Rows that match exactly leave the others the weight of one observation,
// unless the match is that of a continuous value with its own row.
Donors nearest(const score::Rows& rows, const std::vector<double>& squares, bool is_continuous) {
  std::vector<double> sorted = squares;
  const double share = 1 / std::sqrt(score::observations(rows));
  const auto last =
      sorted.begin() + static_cast<long>(share * static_cast<double>(rows.size() - 1));
  std::nth_element(sorted.begin(), last, sorted.end());
  double matching = 0;
  double others = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (squares[k] <= *last) (squares[k] == 0 ? matching : others) += rows[k].count;
  }
  const double discount = matching > 0 && !is_continuous ? others : 1;
  Donors donors;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (squares[k] > *last) continue;
    donors.rows.push_back(rows[k]);
    donors.weights.push_back(rows[k].count / (squares[k] == 0 ? 1 : discount));
  }
  return donors;
}

}  // namespace

std::vector<Donors> find_donors(const Mixture& mixture, const Evidence& evidence,
                                std::optional<Node> target) {
  std::vector<Node> open;
  std::vector<Node> given;
  bool is_continuous = false;
  for (Node node = 0; node < static_cast<Node>(mixture.nodes()); ++node) {
    const State state = evidence.states[node];
    if (!mixture.is_exogenous(node) || state == State::set) continue;
    if (state != State::known) open.push_back(node);
    if (state != State::unknown) given.push_back(node);
    is_continuous = is_continuous || (state == State::known && mixture.levels(node) == 0);
  }
  if (open.empty()) return {};
  const Node first = target && mixture.is_exogenous(*target) ? *target : open[0];
  score::Rows rows = mixture.natural_rows(open);
  std::stable_sort(rows.begin(), rows.end(), [&](const score::Row& a, const score::Row& b) {
    return mixture.value(0, first, a) < mixture.value(0, first, b);
  });
  std::vector<Donors> donors(given.empty() ? 1 : evidence.rows);
  for (std::size_t i = 0; i < donors.size(); ++i) {
    donors[i] = nearest(rows, distances(mixture, evidence, i, given, rows), is_continuous);
  }
  return donors;
}

}  // namespace exactmarkov::predict
