// The geometrically weighted count of edgewise shared partners (Hunter 2007). A tie from i to j has
// the partner k when there are ties from i to k and from k to j. A valued tie counts as one.
#include <cmath>

#include "fiber/graph/statistics.h"

namespace exactmarkov::fiber::graph {
namespace {

class SharedPartners {
 public:
  SharedPartners(const Model& model, double decay)
      : directed_(model.directed),
        ratio_(-std::expm1(-decay)),
        heads_(model.nodes),
        tails_(model.nodes) {}

  double operator()(View& view, const Monitor&) {
    tally(view.simple());
    // Summing in this order gives equal tallies exactly the same value.
    double total = 0;
    double weight = 0;
    for (const double ties : ties_with_) {
      total += ties * weight;
      weight = 1 + ratio_ * weight;
    }
    return total;
  }

 private:
  void tally(const Graph& graph) {
    for (Node node = 0; node < graph.nodes; ++node) {
      heads_[node].clear();
      tails_[node].clear();
    }
    for (const Arc arc : graph.arcs) {
      heads_[arc.tail].push_back(arc.head);
      tails_[arc.head].push_back(arc.tail);
    }
    ties_with_.clear();
    for (const Arc arc : graph.arcs) {
      if (!directed_ && arc.tail > arc.head) continue;
      const std::size_t count = partners(graph.ties, arc);
      if (count >= ties_with_.size()) ties_with_.resize(count + 1);
      ++ties_with_[count];
    }
  }

  // Searches from the end with fewer ties, so that hubs cost little.
  std::size_t partners(const ArcSet& ties, Arc arc) const {
    std::size_t count = 0;
    if (heads_[arc.tail].size() <= tails_[arc.head].size()) {
      for (const Node k : heads_[arc.tail]) count += k != arc.head && ties.has(k, arc.head) ? 1 : 0;
    } else {
      for (const Node k : tails_[arc.head]) count += k != arc.tail && ties.has(arc.tail, k) ? 1 : 0;
    }
    return count;
  }

  bool directed_;
  double ratio_;  // of what each further partner adds to what the last did
  std::vector<std::vector<Node>> heads_;
  std::vector<std::vector<Node>> tails_;
  std::vector<double> ties_with_;  // by number of partners
};

Measure shared_partners(const Setting& setting, const Detail& detail) {
  if (detail.size() != 1 || !(detail[0] >= 0)) throw InputError("The decay must be at least 0.");
  return SharedPartners(setting.model, detail[0]);
}

double shared_partners_cost(const Setting& setting) {
  const auto arcs = static_cast<double>(setting.observed.arcs.size());
  return one_pass(setting) * (4 + arcs / setting.model.nodes);
}

}  // namespace

const Recipe kSharedPartners{"shared_partners", Recipe::kOneMode, Recipe::kPerDecay,
                             Recipe::kRounded,  shared_partners,  shared_partners_cost};

}  // namespace exactmarkov::fiber::graph
