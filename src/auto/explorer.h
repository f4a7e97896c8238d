// Fits the sets of one node that a search asks for, keeps each as an anchor, and foresees the
// scores of the sets next to it.
#pragma once

#include <map>
#include <vector>

#include "auto/node_fitter.h"

namespace exactmarkov::automatic {

// What a set's fit gains in score, each beyond its price.
struct Evidence {
  double lines;  // the plain form over having no optional parent
  double shape;  // the best form over the plain one
  // The part of that which changes what depends on what, as noise and scale do not; or the most
  // that a further parent promises beyond its line.
  double structure;
};

class RowExplorer {
 public:
  RowExplorer(const Context& context, Node node, search::Candidates candidates,
              const Monitor& monitor);

  const search::Exploration& explore(NodeSet set, NodeSet source);

  // Explores a set from the best of its subsets, and returns its score.
  double anchor(NodeSet set);

  bool has_explored(NodeSet set) const { return explored_.count(set) > 0; }
  double work() const { return fitter_.work(); }

  Evidence evidence(NodeSet set);

  NodeSettings settings() const;

 private:
  struct Explored {
    NodeFit fit;
    Anchor anchor;
    search::Exploration exploration;
    double structure;
  };

  // Keeps the fit unless the set has a better one.
  void refit(NodeSet set, NodeSet source);
  void rename(NodeFit& fit, Node from, Node to) const;
  void foresee_swaps(Explored& explored);
  std::vector<double> statistics(const forms::Regression& regression,
                                 const forms::Residuals& residuals, bool is_exact) const;
  void foresee_larger(const forms::Screen& screen, Explored& explored);
  void foresee_pairs(const forms::Screen& screen, Explored& explored);
  void foresee_smaller(Explored& explored);
  double charged(const Anchor& anchor, const std::vector<Node>& parents);
  double with_lines(const Anchor& anchor, NodeSet set);

  const Context& context_;
  Node node_;
  search::Candidates candidates_;
  NodeFitter fitter_;
  FamilyScorer scorer_;
  LineSolver solver_;
  std::vector<std::size_t> places_;
  std::vector<double> scratch_;
  std::map<NodeSet, Explored> explored_;
};

// For each of `others`, how much it promises alone beyond its line.
std::vector<double> promise_beyond_lines(const Context& context, Node node,
                                         const std::vector<Node>& others, const Monitor& monitor);

}  // namespace exactmarkov::automatic
