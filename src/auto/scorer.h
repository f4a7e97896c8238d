// The score of one family: the best of the plain form, the tables and the anchors that apply to it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "auto/lines.h"
#include "auto/settings.h"
#include "score/on_demand.h"

namespace exactmarkov::automatic {

// What the scorers of all threads read. It borrows the variables.
struct Context {
  Context(const Variables& read, Settings chosen, const Workers& workers);

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void set_tables(std::vector<double> iss, const Workers& workers);

  // Tables need neither of these, and the plain form needs only the lines.
  void make_covariates(bool has_curves, const Workers& workers);
  void make_lines(const Workers& workers);

  // The result borrows this object, and follows changes to `settings.nodes` made before make().
  score::OnDemand on_demand() const;

  // What the lines of these parents save in price, for each slope. A parent that is constant within
  // clusters is paid for by the number of clusters, and not of rows.
  double refund(Node node, const std::vector<Node>& parents) const;

  const Variables& variables;
  Settings settings;
  std::vector<forms::Basis> bases;
  forms::Covariates covariates;
  std::optional<Lines> lines;
  std::vector<score::OnDemand> tables;
  std::vector<bool> is_beyond_least_squares;
};

// The likelihood that further lines add to an anchor's. `solver` is at the larger family, and
// `places` gives each of all the lines its place among the anchor's statistics, or SIZE_MAX.
double gain_of_lines(const Anchor& anchor, const LineSolver& solver,
                     const std::vector<std::size_t>& places, double observations,
                     std::vector<double>& scratch);

// A form only approximates a relation that is far from linear, and a parent that the others predict
// can take up its error. So each parent pays for that, as far as it is predicted. `solver` is at
// the family.
double allowance_for_misfit(const Anchor& anchor, LineSolver& solver);

std::vector<std::size_t> places_of_lines(const Lines& lines, const std::vector<Node>& candidates);

// For one thread.
class FamilyScorer {
 public:
  explicit FamilyScorer(const Context& context);

  struct Best {
    double score;
    Description description;
    std::size_t table;  // its place among the weights, if it is one
  };

  Best best(Node node, const std::vector<Node>& parents);

  // Minus infinity if the family can have no table.
  Best best_table(Node node, const std::vector<Node>& parents);

 private:
  void try_anchors(Node node, const std::vector<Node>& parents, Best& best);

  const Context& context_;
  std::optional<LineSolver> solver_;
  std::vector<score::FamilyScore> tables_;
  // For each node that has been asked for: each node's bit among its candidates, and the places.
  std::vector<std::vector<NodeSet>> bits_;
  std::vector<std::vector<std::size_t>> places_;
  std::vector<double> scratch_;
};

}  // namespace exactmarkov::automatic
