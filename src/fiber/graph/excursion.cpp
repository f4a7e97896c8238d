#include "fiber/graph/excursion.h"

#include <algorithm>
#include <cstdlib>

namespace exactmarkov::fiber::graph {
namespace {

constexpr std::uint32_t kMeanLength = 50;
constexpr std::uint32_t kReversalOdds = 8;
constexpr double kLowestRatio = 0.2;
constexpr double kHighestRatio = 0.8;

}  // namespace

Excursion::Excursion(const Model& model, Wiring& wiring)
    : model_(model),
      wiring_(wiring),
      excess_(std::max<std::size_t>(model.nodes, model.blocks * model.blocks)),
      is_touched_(wiring.size()) {}

bool Excursion::run(Random& random) {
  ratio_ = kLowestRatio + (kHighestRatio - kLowestRatio) * random.uniform();
  log_.clear();
  swapped_ranks_.clear();
  do {
    step(random);
    if (distance_ == 0) return finish();
  } while (random.below(kMeanLength) != 0);
  undo_to(0);
  for (auto ranks = swapped_ranks_.rbegin(); ranks != swapped_ranks_.rend(); ++ranks) {
    wiring_.swap_ranks(ranks->first, ranks->second);
  }
  return false;
}

void Excursion::step(Random& random) {
  const Slot first = random.below(wiring_.size());
  if (model_.directed && random.below(kReversalOdds) == 0) {
    attempt(propose_reversal(wiring_, first, random), random);
    return;
  }
  const Slot second = random.below(wiring_.size());
  if (model_.directed) {
    attempt(propose_switch(wiring_, first, second), random);
  } else if (attempt(propose_pair_switch(wiring_, first, second), random)) {
    wiring_.swap_ranks(first ^ 1U, second ^ 1U);
    swapped_ranks_.emplace_back(first ^ 1U, second ^ 1U);
  }
}

template <std::size_t Size>
bool Excursion::attempt(const std::optional<Move<Size>>& move, Random& random) {
  if (!move) return false;
  const int before = distance_;
  const std::size_t length = log_.size();
  for (std::size_t i = 0; i < Size; ++i) {
    log_.push_back({move->slots[i], wiring_.arc(move->slots[i]).head});
    redirect(move->slots[i], move->heads[i]);
  }
  const int unit = model_.directed ? 1 : 2;  // Both arcs of an undirected edge are counted.
  double chance = 1;
  for (int distance = before; distance < distance_; distance += unit) chance *= ratio_;
  if (random.uniform() < chance) return true;
  undo_to(length);
  return false;
}

void Excursion::redirect(Slot slot, Node head) {
  const Arc old = wiring_.arc(slot);
  account(old.tail, old.head, -1);
  wiring_.redirect(slot, head);
  account(old.tail, head, 1);
}

// A switch puts four block counts wrong at once, so they weigh half as much as other faults.
void Excursion::account(Node tail, Node head, int sign) {
  if (model_.forbids(tail, head)) distance_ += 2 * sign;
  if (model_.blocks > 0) shift(model_.block[tail] * model_.blocks + model_.block[head], sign, 1);
  if (model_.reciprocation == Reciprocation::kZero || !wiring_.ties().has(head, tail)) return;
  if (model_.reciprocation == Reciprocation::kConstant) {
    shift(0, sign, 2);
  } else {
    shift(tail, sign, 2);
    shift(head, sign, 2);
  }
}

void Excursion::shift(std::size_t term, int by, int weight) {
  distance_ += weight * (std::abs(excess_[term] + by) - std::abs(excess_[term]));
  excess_[term] += by;
}

void Excursion::undo_to(std::size_t length) {
  for (; log_.size() > length; log_.pop_back()) redirect(log_.back().slot, log_.back().old_head);
}

bool Excursion::finish() {
  bool changed = false;
  touched_.clear();
  for (const auto [slot, old_head] : log_) {
    if (is_touched_[slot]) continue;
    is_touched_[slot] = true;
    touched_.push_back(slot);
    changed = changed || !wiring_.ties().has(wiring_.arc(slot).tail, old_head);
  }
  for (const Slot slot : touched_) is_touched_[slot] = false;
  if (model_.reciprocation != Reciprocation::kZero && !touched_.empty()) wiring_.rerank(touched_);
  return changed;
}

}  // namespace exactmarkov::fiber::graph
