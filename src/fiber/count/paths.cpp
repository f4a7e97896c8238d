#include "fiber/count/paths.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/hash_table.h"

namespace exactmarkov::fiber::count {
namespace {

constexpr double kWorkPerLookup = 100;
constexpr double kWorkPerNode = 300;
constexpr double kWorkPerEdge = 100;
constexpr double kBytesPerNode = 64;

class Counter {
 public:
  Counter(Tree& tree, Naturals& numbers, Routes* routes, Budget& budget)
      : tree_(tree), numbers_(numbers), routes_(routes), budget_(budget) {}

  std::optional<Naturals::Id> run() {
    visit();
    while (budget_.try_spend(std::exchange(work_, 0)) && bytes() <= budget_.bytes()) {
      Frame& frame = path_.back();
      if (frame.range.size() > 0) {
        try_choice(frame.range.next++);
        continue;
      }
      const std::uint32_t node = frame.node;
      if (routes_ != nullptr) {
        const double total = numbers_.log(counts_[node]);
        for (std::size_t k = frame.first_edge; k < edges_.size(); ++k) edges_[k].below -= total;
        routes_->set(node, edges_, frame.first_edge);
      }
      path_.pop_back();
      if (path_.empty()) return counts_[node];
      credit(node, counts_[node]);
    }
    return std::nullopt;
  }

 private:
  struct Frame {
    std::uint32_t node;
    Search::Range range;
    std::size_t first_edge;
    Tree::Ways ways;  // of the last choice
  };

  double bytes() const {
    return keys_.bytes() + kBytesPerNode * static_cast<double>(counts_.size()) +
           (routes_ != nullptr ? routes_->bytes() : 0);
  }

  void try_choice(std::int64_t choice) {
    work_ += tree_.cost();
    path_.back().ways = tree_.ways(choice);
    if (!tree_.descend(choice)) return;
    const std::optional<std::uint64_t> leaves = tree_.leaves();
    if (!leaves) return visit();
    numbers_.set(scratch_, *leaves);
    credit(Routes::kEnd, scratch_);
  }

  // Opens the node at the cursor, or credits its parent with what is known of it.
  void visit() {
    key_.clear();
    tree_.describe(key_);
    const auto [node, is_new] = keys_.insert(key_);
    work_ += kWorkPerLookup;
    if (!is_new) return credit(node, counts_[node]);
    work_ += kWorkPerNode + 4 * static_cast<double>(key_.size());
    counts_.push_back(numbers_.make(0));
    path_.push_back({node, tree_.choices(), edges_.size(), {}});
  }

  // Adds the leaves below the cursor to its parent, and goes up to that.
  void credit(std::uint32_t node, Naturals::Id leaves) {
    tree_.ascend();
    const Frame& parent = path_.back();
    const Naturals::Id ways = numbers_.binomial(parent.ways.n, parent.ways.k);
    work_ += 2 * static_cast<double>(numbers_.add_product(counts_[parent.node], leaves, ways));
    if (routes_ == nullptr) return;
    const double weight = numbers_.log(leaves) + numbers_.log(ways);
    if (std::isfinite(weight)) {
      edges_.push_back({weight, static_cast<std::int32_t>(parent.range.next - 1), node});
    }
    work_ += kWorkPerEdge;
  }

  Tree& tree_;
  Naturals& numbers_;
  Routes* routes_;
  Budget& budget_;
  Naturals::Id scratch_ = numbers_.make(0);
  Numbering<char> keys_;
  std::vector<Naturals::Id> counts_;  // by node
  std::vector<Frame> path_;
  std::vector<Routes::Edge> edges_;  // of the nodes on the path
  std::string key_;
  double work_ = 0;  // not yet spent
};

}  // namespace

void Routes::set(std::uint32_t node, std::vector<Edge>& edges, std::size_t first) {
  if (spans_.size() <= node) spans_.resize(node + 1);
  spans_[node] = {edges_.size(), edges_.size() + edges.size() - first};
  double below = 0;
  for (std::size_t k = first; k < edges.size(); ++k) {
    edges_.push_back({below += std::exp(edges[k].below), edges[k].choice, edges[k].node});
  }
  edges.resize(first);
}

void Routes::draw(Random& random, std::vector<std::int32_t>& choices) const {
  choices.clear();
  for (std::uint32_t node = spans_.empty() ? kEnd : 0; node != kEnd;) {
    const Edge* const first = edges_.data() + spans_[node].first;
    const Edge* const last = edges_.data() + spans_[node].second - 1;
    const auto is_before = [](double u, const Edge& edge) { return u < edge.below; };
    const Edge* const edge = std::upper_bound(first, last, random.uniform(), is_before);
    choices.push_back(edge->choice);
    node = edge->node;
  }
}

std::optional<Naturals::Id> count_leaves(Tree& tree, Naturals& numbers, Routes* routes,
                                         Budget& budget) {
  if (const std::optional<std::uint64_t> leaves = tree.leaves()) return numbers.make(*leaves);
  return Counter(tree, numbers, routes, budget).run();
}

}  // namespace exactmarkov::fiber::count
