// The walk for binary ties with both degrees fixed.
//
// A step is one of seven kinds of move, chosen with chances that are the same on the whole fiber.
// Each kind satisfies detailed balance for the uniform distribution on its own. Excursions give
// irreducibility; the others stay on the fiber and do most of the mixing.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "fiber/graph/changes.h"
#include "fiber/graph/detour.h"
#include "fiber/graph/excursion.h"
#include "fiber/graph/redraw.h"
#include "fiber/graph/walk.h"

namespace exactmarkov::fiber::graph {
namespace {

enum MoveKind : std::size_t {
  kSwitch,
  kPairSwitch,
  kTransfer,
  kReversal,
  kExcursion,
  kRedraw,
  kDetour,
  kKinds
};

// The cumulative chances of the kinds of move.
std::array<double, kKinds> plan_moves(const Model& model, const Wiring& wiring, double nodes,
                                      double detours) {
  const Fixed fixed = model.fixed();
  const double arcs = wiring.size();
  const double mutual = wiring.paired() / 2.0;
  const double one_way = arcs - wiring.paired();
  std::array<double, kKinds> chances{};
  if (arcs == 0) return chances;
  chances[kSwitch] = one_way;
  chances[kPairSwitch] = mutual;
  chances[kReversal] = one_way * std::clamp(4 / arcs, 1.0 / 64, 0.25);
  if (fixed.mutual && !fixed.node_mutual && one_way > 0) {
    chances[kTransfer] = mutual > 0 ? std::min(4 * mutual + one_way / 8, arcs) : 0;
  }
  // These two cost many steps, and on a large graph seldom achieve anything.
  if (model.zeros || fixed.blocks || fixed.mutual) {
    chances[kExcursion] = (mutual + one_way) * std::clamp(100 / (arcs * arcs), 1.0 / 256, 1.0);
    chances[kRedraw] = (mutual + one_way) * std::clamp(std::pow(2 / nodes, 4), 1e-5, 1.0 / 256);
  }
  chances[kDetour] = detours;
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  const double total = chances.back();
  for (double& chance : chances) chance /= total;
  return chances;
}

class Switcher {
 public:
  Switcher(const Context& context, const Point& start)
      : model_(context.setting.model),
        asked_(context.measures.asked),
        has_blocks_(model_.fixed().blocks),
        wiring_(model_, start),
        excursion_(model_, wiring_),
        redraw_(model_, wiring_),
        detour_(context.setting, wiring_),
        score_(context.measures, context.monitor),
        chances_(plan_moves(model_, wiring_, redraw_.candidates(), detour_.rate())) {}

  [[gnu::always_inline]] bool step(Random& random) {
    const double choice = random.uniform();
    if (choice < chances_[kSwitch]) return switch_arcs(random);
    if (choice < chances_[kPairSwitch]) return switch_pairs(random);
    if (choice < chances_[kTransfer]) return transfer(random);
    if (choice < chances_[kReversal]) return reverse_triangle(random);
    if (choice < chances_[kExcursion]) return excursion_.run(random);
    if (choice < chances_[kRedraw]) return redraw_.run(random);
    return choice < chances_[kDetour] && detour_.run(random);
  }

  void statistics(double* values) { score_(wiring_.graph(), values); }

  Point point() const { return wiring_.graph().point(); }

  double propose(Random& random, std::uint64_t steps) {
    wiring_.save();
    is_measured_ = false;
    return propose_steps(*this, random, steps);
  }

  void undo() {
    if (is_measured_) for_changed_arcs([this](Arc arc) { changes_->toggle(arc); });
    wiring_.restore();
  }

  bool track() {
    if (asked_.size() == 1) changes_ = Changes::make(model_, asked_[0], wiring_.graph().arcs);
    return changes_.has_value();
  }

  double change() {
    double sum = 0;
    for_changed_arcs([&](Arc arc) { sum += changes_->measure_toggle(arc); });
    is_measured_ = true;
    return sum;
  }

 private:
  template <class Visit>
  void for_changed_arcs(Visit visit) const {
    for (const Wiring::Redirection& done : wiring_.redirections()) {
      visit(done.before);
      visit({done.before.tail, done.head});
    }
  }

  Slot random_one_way(Random& random) const {
    return wiring_.at_rank(wiring_.paired() + random.below(wiring_.size() - wiring_.paired()));
  }

  bool same_block(Node a, Node b) const { return model_.block[a] == model_.block[b]; }

  // Whether exchanging the heads of two arcs keeps the counts between blocks.
  bool keeps_blocks(Slot first, Slot second) const {
    const Arc x = wiring_.arc(first);
    const Arc y = wiring_.arc(second);
    return !has_blocks_ || same_block(x.tail, y.tail) || same_block(x.head, y.head);
  }

  // Makes the move, unless it would put an arc on a structural zero.
  template <std::size_t Size>
  bool make(const Move<Size>& move) {
    for (std::size_t i = 0; model_.zeros && i < Size; ++i) {
      if (model_.forbids(wiring_.arc(move.slots[i]).tail, move.heads[i])) return false;
    }
    for (std::size_t i = 0; i < Size; ++i) wiring_.redirect(move.slots[i], move.heads[i]);
    return true;
  }

  [[gnu::always_inline]] bool switch_arcs(Random& random) {
    const Slot first = random_one_way(random);
    const Slot second = random_one_way(random);
    const auto move = propose_switch(wiring_, first, second);
    if (!move || !keeps_blocks(first, second)) return false;
    if (wiring_.is_paired()) {
      const auto [a, b] = wiring_.arc(first);
      const auto [c, d] = wiring_.arc(second);
      if (wiring_.ties().has(d, a) || wiring_.ties().has(b, c)) return false;
    }
    return make(*move);
  }

  [[gnu::always_inline]] bool switch_pairs(Random& random) {
    const Slot first = random.below(wiring_.paired());
    const Slot second = random.below(wiring_.paired());
    const auto move = propose_pair_switch(wiring_, first, second);
    if (!move || !keeps_blocks(move->slots[0], move->slots[1]) || !make(*move)) return false;
    wiring_.swap_ranks(first ^ 1U, second ^ 1U);
    return true;
  }

  bool reverse_triangle(Random& random) {
    const auto move = propose_reversal(wiring_, random_one_way(random), random);
    if (!move) return false;
    const auto [c, a, b] = move->heads;
    return (same_block(a, b) || same_block(b, c) || same_block(c, a)) && make(*move);
  }

  // Passes one end of a mutual dyad from a to b: x - a and u -> b -> v become x - b and
  // u -> a -> v. The last arc is drawn from those out of b, and in the reverse move from those out
  // of a, which gives the Hastings ratio.
  bool transfer(Random& random) {
    const Slot rank = random.below(wiring_.paired());
    const auto [x, a] = wiring_.arc(wiring_.at_rank(rank));
    const Slot entering = random_one_way(random);
    const auto [u, b] = wiring_.arc(entering);
    if (b == a || b == x || u == a || wiring_.out_degree(b) == 0) return false;
    const Slot leaving = wiring_.random_slot(b, random);
    const Node v = wiring_.arc(leaving).head;
    if (wiring_.rank_of(leaving) < wiring_.paired() || v == a) return false;
    if (has_blocks_ && !same_block(a, b) && !(same_block(u, x) && same_block(v, x))) return false;
    const ArcSet& ties = wiring_.ties();
    const bool is_blocked = (u != x && ties.has_either(u, a)) ||
                            (v != x && ties.has_either(a, v)) ||
                            (u != x && v != x && ties.has_either(x, b));
    if (is_blocked || random.below(wiring_.out_degree(a)) >= wiring_.out_degree(b)) return false;
    const Move<4> move{{wiring_.at_rank(rank), wiring_.at_rank(rank ^ 1U), entering, leaving},
                       {b, v, a, x}};
    if (!make(move)) return false;
    wiring_.swap_ranks(rank ^ 1U, wiring_.rank_of(leaving));
    return true;
  }

  const Model& model_;
  const std::vector<Request>& asked_;
  bool has_blocks_;
  Wiring wiring_;
  Excursion excursion_;
  Redraw redraw_;
  Detour detour_;
  Scorer score_;
  std::array<double, kKinds> chances_;
  std::optional<Changes> changes_;
  bool is_measured_ = false;  // whether `changes_` has seen the last proposal
};

}  // namespace

std::unique_ptr<Chain> make_switching_chain(const Context& context, const Point& start) {
  return std::make_unique<ChainOf<Switcher>>(context, start);
}

}  // namespace exactmarkov::fiber::graph
