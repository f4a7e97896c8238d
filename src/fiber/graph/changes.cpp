#include "fiber/graph/changes.h"

#include <cmath>
#include <map>

namespace exactmarkov::fiber::graph {
namespace {

// Each chain holds two bits for every pair of nodes, which is 6 MB at this size.
constexpr Node kMaxTrackedNodes = 5000;

// Calls visit(node) for each node that is in both rows.
template <class Visit>
void for_common_nodes(const Bits* first, const Bits* second, std::size_t words, Visit visit) {
  for (std::size_t word = 0; word < words; ++word) {
    for (Bits left = first[word] & second[word]; left != 0; left &= left - 1) {
      visit(static_cast<Node>(word * kWordBits + count_bits(~left & (left - 1))));
    }
  }
}

}  // namespace

std::optional<Changes> Changes::make(const Model& model, const Request& request,
                                     const std::vector<Arc>& arcs) {
  static const std::map<std::string, Kind> kinds = {{kMutualDyads.name, Kind::kMutual},
                                                    {kSame.name, Kind::kSame},
                                                    {kTriangles.name, Kind::kTriangles},
                                                    {kSharedPartners.name, Kind::kSharedPartners}};
  const auto found = kinds.find(request.name);
  if (found == kinds.end() || model.nodes > kMaxTrackedNodes) return std::nullopt;
  Changes changes(found->second, model, request.detail);
  for (const Arc arc : arcs) changes.toggle(arc);
  return changes;
}

Changes::Changes(Kind kind, const Model& model, const Detail& detail)
    : kind_(kind),
      detail_(detail),
      share_(model.directed ? 1 : 0.5),
      words_(model.nodes / kWordBits + 1),
      heads_(model.nodes * words_),
      tails_(model.nodes * words_) {
  if (kind != Kind::kSharedPartners) return;
  const double ratio = -std::expm1(-detail[0]);
  while (weights_.size() < model.nodes) {
    weights_.push_back(weights_.back() + rises_.back());
    rises_.push_back(rises_.back() * ratio);
  }
}

bool Changes::has(Node tail, Node head) const {
  return ((heads(tail)[head / kWordBits] >> (head % kWordBits)) & 1U) != 0;
}

void Changes::toggle(Arc arc) {
  heads_[arc.tail * words_ + arc.head / kWordBits] ^= Bits{1} << (arc.head % kWordBits);
  tails_[arc.head * words_ + arc.tail / kWordBits] ^= Bits{1} << (arc.tail % kWordBits);
}

double Changes::measure_toggle(Arc arc) {
  const double added = has(arc.tail, arc.head) ? 0 : gain(arc);
  toggle(arc);
  return has(arc.tail, arc.head) ? added : -gain(arc);
}

double Changes::gain(Arc arc) const {
  switch (kind_) {
    case Kind::kMutual:
      return has(arc.head, arc.tail) ? 1 : 0;
    case Kind::kSame:
      return detail_[1 + arc.tail] == detail_[1 + arc.head] ? share_ : 0;
    case Kind::kTriangles:
      return triangle_gain(arc);
    default:
      return share_ * partner_gain(arc);
  }
}

// A triangle needs a tie in either direction on each side.
double Changes::triangle_gain(Arc arc) const {
  if (has(arc.head, arc.tail)) return 0;
  unsigned count = 0;
  for (std::size_t word = 0; word < words_; ++word) {
    count += count_bits((heads(arc.tail)[word] | tails(arc.tail)[word]) &
                        (heads(arc.head)[word] | tails(arc.head)[word]));
  }
  return count;
}

unsigned Changes::partners(Node tail, Node head) const {
  unsigned count = 0;
  for (std::size_t word = 0; word < words_; ++word) {
    count += count_bits(heads(tail)[word] & tails(head)[word]);
  }
  return count;
}

// The arc has its own weight, and gives one more partner to each tie whose two-path it completes.
double Changes::partner_gain(Arc arc) const {
  double gain = weights_[partners(arc.tail, arc.head)];
  for_common_nodes(heads(arc.tail), heads(arc.head), words_,
                   [&](Node head) { gain += rises_[partners(arc.tail, head)]; });
  for_common_nodes(tails(arc.tail), tails(arc.head), words_,
                   [&](Node tail) { gain += rises_[partners(tail, arc.head)]; });
  return gain;
}

}  // namespace exactmarkov::fiber::graph
