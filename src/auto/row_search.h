// The search over orders in which sets of parents are fitted to the rows, and become anchors.
#pragma once

#include <memory>
#include <vector>

#include "auto/explorer.h"
#include "search/scored.h"

namespace exactmarkov::automatic {

// In data up to this wide, every node is a candidate of every other.
constexpr std::size_t kMostNarrow = 32;

class RowSearch {
 public:
  // Borrows its arguments. `context` has its curves and lines, and `found` the graphs to start
  // from.
  RowSearch(Context& context, search::Found& found, const score::Choices& choices,
            const Budget& budget, const Workers& workers);

  const std::vector<search::Candidates>& candidates() const { return candidates_; }

  // Of each node's family in the best graph.
  std::vector<Evidence> gather_evidence();

  // The nodes whose regression beats their table by `margin`, with more parents.
  std::vector<bool> regressions_that_win(double margin);

  // For when the context's tables change.
  void forget_fits();

  // Gives these nodes their anchors in the context, and updates the graphs found.
  void fit_rows(std::vector<bool> is_fitted);

 private:
  void choose_candidates(const score::Choices& choices);
  RowExplorer& explorer(std::size_t node);
  NodeSet as_set(std::size_t node, const std::vector<Node>& members) const;
  NodeSet found_set(std::size_t node) const;
  bool anchor_best_graphs(const std::vector<bool>& is_fitted);
  bool search_by_rows(const std::vector<bool>& is_fitted, double work,
                      search::OrderOptions options);

  Context& context_;
  const Variables& variables_;
  search::Found& found_;
  const Budget& budget_;
  const Workers& workers_;
  std::vector<search::Candidates> candidates_;
  std::vector<std::unique_ptr<RowExplorer>> explorers_;
};

}  // namespace exactmarkov::automatic
