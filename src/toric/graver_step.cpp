#include "toric/graver_step.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <utility>

#include "toric/gather.h"
#include "toric/rules.h"

namespace exactmarkov::toric {
namespace {

constexpr std::size_t kMovesPerTask = 32;
constexpr std::size_t kSumsPerTask = 1024;

// A move in sight is a monomial with two variables for each cell, one for each sign. One move fits
// inside another just when its monomial divides. Rules 2 k and 2 k + 1 are move k and its negative.
class Step {
 public:
  Step(Moves& basis, const std::vector<bool>& seen, std::uint32_t cell, const Move& pivot,
       Budget& budget, std::size_t threads)
      : basis_(basis),
        seen_(seen),
        cell_(cell),
        pivot_(pivot),
        budget_(budget),
        workers_{threads, budget.monitor()},
        rules_(2 * seen.size()) {}

  void run() {
    for (Move& move : std::exchange(basis_, {})) add(std::move(move));
    for (std::size_t paired = 0;;) {
      queue_sums(std::exchange(paired, basis_.size()));
      if (queue_.empty()) return;
      const std::vector<Sum> sums = std::move(queue_.extract(queue_.begin()).mapped());
      for (Move& move : minimal_among(sums)) {
        if (!is_covered(move)) add(std::move(move));
      }
      held_ -= static_cast<std::int64_t>(2 * sizeof(Sum) * sums.size());
    }
  }

 private:
  using Sum = std::pair<Rules::Id, Rules::Id>;

  Monomial in_sight(const Move& move, int sign) const {
    Monomial terms;
    for (const auto [cell, count] : move) {
      if (!seen_[cell] && cell != cell_) continue;
      terms.push_back({2 * cell + (sign * count < 0 ? 1 : 0), std::abs(count)});
    }
    return terms;
  }

  bool is_covered(const Move& move) {
    point_.assign(in_sight(move, 1));
    std::uint64_t work = 0;
    const bool covered = rules_.fits(point_, work);
    budget_.spend(work);
    return covered;
  }

  void hold(double bytes) {
    budget_.require(rule_bytes_ + static_cast<double>(held_ += static_cast<std::int64_t>(bytes)));
  }

  // Adds a move, and with a pivot its twin, whose entry in the new cell has the other sign.
  void add(Move move) {
    const std::int32_t entry = entry_at(move, cell_);
    Move twin;
    if (entry != 0 && !pivot_.empty()) twin = add_moves(move, entry > 0 ? -1 : 1, pivot_);
    store(std::move(move));
    if (!twin.empty() && !is_covered(twin)) store(std::move(twin));
  }

  void store(Move move) {
    std::int64_t norm = 0;
    for (const auto [cell, count] : move) norm += seen_[cell] ? std::abs(count) : 0;
    norms_.push_back(norm);
    for (const int sign : {1, -1}) rules_.add(in_sight(move, sign));
    rule_bytes_ = rules_.bytes();
    hold(bytes_of(move));
    budget_.spend(600);
    basis_.push_back(std::move(move));
  }

  // Whether a known move fits inside the sum. The two have opposite signs in the new cell alone.
  bool is_covered(Sum sum, Point& point, Meter& meter) const {
    point.assign(rules_.lead(sum.first));
    point.add(rules_.lead(sum.second), 1);
    const std::array<Term, 2> both{{{2 * cell_, 1}, {2 * cell_ + 1, 1}}};
    point.subtract(both, std::min(point[2 * cell_], point[2 * cell_ + 1]));
    meter.work += 60;
    meter.poll();
    return rules_.fits(point, meter.work);
  }

  // The rules of a block whose signs oppose those of `rule` in the new cell, and in no other.
  Block partners(Rules::Id rule, std::size_t block) const {
    Block found;
    Block clashing;
    for (const Term term : rules_.lead(rule)) {
      const Block& opposed = rules_.slices().at_least({term.cell ^ 1U, 1})[block];
      (term.cell / 2 == cell_ ? found : clashing).add(opposed);
    }
    found.remove(clashing);
    return found;
  }

  // Queues, by norm, the sums of each move from `start` on with the earlier ones.
  void queue_sums(std::size_t start) {
    const auto body = [&](std::size_t first, std::size_t last, std::vector<Sum>& open) {
      Meter meter(budget_);
      Point point(rules_.cells());
      for (std::size_t k = start + first; k < start + last; ++k) {
        if (entry_at(basis_[k], cell_) == 0) continue;
        const auto rule = static_cast<Rules::Id>(2 * k);
        const std::size_t known = open.size();
        for (std::size_t block = 0; block * Block::kSize < rule; ++block) {
          partners(rule, block).each(block, [&](Rules::Id other) {
            if (other < rule && !is_covered({rule, other}, point, meter)) {
              open.emplace_back(rule, other);
            }
          });
          meter.work += 4 * basis_[k].size();
        }
        hold(static_cast<double>(2 * sizeof(Sum) * (open.size() - known)));
        meter.settle();
      }
    };
    for (const Sum& sum : gather<Sum>(basis_.size() - start, kMovesPerTask, workers_, body)) {
      queue_[norms_[sum.first / 2] + norms_[sum.second / 2]].push_back(sum);
    }
  }

  // The sums, all of one norm, that no known move fits inside. Some may repeat.
  Moves minimal_among(const std::vector<Sum>& sums) {
    const auto body = [&](std::size_t first, std::size_t last, Moves& found) {
      Meter meter(budget_);
      Point point(rules_.cells());
      for (std::size_t k = first; k < last; ++k) {
        const auto [rule, other] = sums[k];
        if (is_covered(sums[k], point, meter)) continue;
        found.push_back(add_moves(basis_[rule / 2], other % 2 == 0 ? 1 : -1, basis_[other / 2]));
      }
      meter.settle();
    };
    return gather<Move>(sums.size(), kSumsPerTask, workers_, body);
  }

  Moves& basis_;
  const std::vector<bool>& seen_;
  std::uint32_t cell_;
  const Move& pivot_;
  Budget& budget_;
  Workers workers_;
  Rules rules_;
  Point point_{rules_.cells()};
  IntVector norms_;  // by move: the sum of its entries' sizes in the cells seen
  std::map<std::int64_t, std::vector<Sum>> queue_;
  double rule_bytes_ = 0;
  std::atomic<std::int64_t> held_{0};  // other bytes
};

}  // namespace

void lift_graver(Moves& basis, const std::vector<bool>& seen, std::uint32_t cell, const Move& pivot,
                 Budget& budget, std::size_t threads) {
  const std::int32_t step = entry_at(pivot, cell);
  bool changes = false;
  for (Move& move : basis) {
    const std::int32_t times = step == 0 ? 0 : entry_at(move, cell) / step;
    if (times != 0) move = add_moves(move, -times, pivot);
    changes = changes || entry_at(move, cell) != 0;
    budget.spend(4 * move.size());
  }
  if (changes) Step(basis, seen, cell, pivot, budget, threads).run();
  if (step != 0) basis.push_back(pivot);
}

}  // namespace exactmarkov::toric
