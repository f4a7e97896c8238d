// Fits one node to the rows, choosing among its likelihoods and their forms.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "auto/scorer.h"
#include "forms/select.h"

namespace exactmarkov::automatic {

struct NodeFit {
  std::vector<forms::Fit> fits;  // one for each of the node's alternatives
  std::size_t best = 0;
  double score = 0;  // but for the price of the best fit's lines

  const forms::Fit& fit() const { return fits[best]; }
};

// For one thread. The node is not only tabled, and `context` has its curves.
class NodeFitter {
 public:
  NodeFitter(const Context& context, Node node, const Monitor& monitor);

  const forms::Prices& prices() const { return prices_; }
  const std::vector<Alternative>& alternatives() const { return alternatives_; }
  forms::Regression& regression(std::size_t alternative) { return regressions_[alternative]; }

  // `near` is the fit of a similar set, or null. The best regression ends at its fit.
  NodeFit fit(const std::vector<Node>& parents, const NodeFit* near);

  // The score of the node's plainest likelihood with lines alone, but for their price.
  double plain_score(const std::vector<Node>& parents);

  double work() const;
  std::size_t slopes(const NodeFit& fit) const;
  double price_of_lines(const std::vector<Node>& parents, std::size_t slopes) const;
  Description describe(const NodeFit& fit) const;

 private:
  double score_of(const forms::Fit& fit, std::size_t alternative) const;

  const Context& context_;
  Node node_;
  double observations_;
  forms::Prices prices_;
  LinePrices line_prices_;
  std::vector<Alternative> alternatives_;
  std::deque<forms::Regression> regressions_;
  // Gives a discrete node with no parents the score of its table.
  double shift_ = 0;
};

}  // namespace exactmarkov::automatic
