// How much one arc changes a statistic, so that a tilted walk need not recount the graph at each
// step. Statistics are defined here on any directed graph, and agree with those of statistic/ on
// the graphs of a fiber.
#pragma once

#include <optional>
#include <vector>

#include "fiber/graph/bit_rows.h"
#include "fiber/graph/statistics.h"

namespace exactmarkov::fiber::graph {

class Changes {
 public:
  // Empty if the statistic has no such rule, or the graph is too large. `request` must have been
  // checked, as Measures does.
  static std::optional<Changes> make(const Model& model, const Request& request,
                                     const std::vector<Arc>& arcs);

  // Each adds the arc if it is absent, and removes it if not. The first returns the change.
  double measure_toggle(Arc arc);
  void toggle(Arc arc);

 private:
  enum class Kind { kMutual, kSame, kTriangles, kSharedPartners };

  Changes(Kind kind, const Model& model, const Detail& detail);

  const Bits* heads(Node node) const { return &heads_[node * words_]; }
  const Bits* tails(Node node) const { return &tails_[node * words_]; }
  bool has(Node tail, Node head) const;
  unsigned partners(Node tail, Node head) const;

  // What an absent arc would add.
  double gain(Arc arc) const;
  double triangle_gain(Arc arc) const;
  double partner_gain(Arc arc) const;

  Kind kind_;
  Detail detail_;
  double share_;  // of a tie, in one arc
  std::size_t words_;
  std::vector<Bits> heads_;  // a row of bits for each tail
  std::vector<Bits> tails_;
  // By a tie's number of partners: its weight, and what one more partner adds to that.
  std::vector<double> weights_{0};
  std::vector<double> rises_{1};
};

}  // namespace exactmarkov::fiber::graph
