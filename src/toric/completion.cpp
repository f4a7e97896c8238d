#include "toric/completion.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "toric/descent.h"
#include "toric/gaps.h"
#include "toric/gather.h"
#include "toric/partners.h"

namespace exactmarkov::toric {
namespace {

constexpr std::size_t kPairsPerTask = 512;
constexpr std::size_t kRulesPerTask = 64;

class Completion {
 public:
  Completion(const Weights& weights, Budget& budget, std::size_t threads)
      : weights_(weights),
        graded_(std::count(weights.degree.begin(), weights.degree.end(), 0) == 0),
        budget_(budget),
        workers_{threads, budget.monitor()},
        rules_(weights.degree.size()) {}

  // `moves` must outlive this object. Granted moves are never returned.
  void feed(const Moves& moves, bool granted) {
    for (const Move& move : moves) {
      const Rank rank = std::max(rank_of(side(move, 1)), rank_of(side(move, -1)));
      queue_[rank].moves.emplace_back(&move, granted ? 0 : Gap::kNoBridge);
      budget_.spend(150);
    }
    hold(bytes_of(moves));
  }

  // Completes the degrees that were fed, and all higher ones if `to_the_end`.
  Moves run(bool to_the_end) {
    if (!to_the_end && !queue_.empty()) last_degree_ = queue_.rbegin()->first.first;
    Moves result;
    while (!queue_.empty()) {
      const Rules::Id known = rules_.size();
      const double rule_bytes = rules_.bytes();
      const Batch batch = std::move(queue_.extract(queue_.begin()).mapped());
      const std::int64_t before = held_;
      for (Closure& closure : close_gaps(gaps_of(batch), weights_.cost, budget_)) {
        rules_.add(closure.rule);
        budget_.spend(300);
        if (closure.needed || !graded_) result.push_back(std::move(closure.rule));
      }
      held_ = before - static_cast<std::int64_t>(sizeof(Pair) * batch.pairs.size());
      hold(1.5 * (rules_.bytes() - rule_bytes));  // the result is about half the rules' size
      if (to_the_end || !queue_.empty()) queue_pairs(known);
    }
    return result;
  }

 private:
  // The degree, and among equal degrees the cost if rules can give rise to more of their degree.
  using Rank = std::pair<std::int64_t, std::int64_t>;

  struct Batch {
    std::vector<Pair> pairs;
    std::vector<std::pair<const Move*, std::int64_t>> moves;  // each with its bridge
  };

  Rank rank_of(const Monomial& table) const {
    return {weigh(table, weights_.degree), graded_ ? 0 : weigh(table, weights_.cost)};
  }

  void hold(double bytes) {
    budget_.require(static_cast<double>(held_ += static_cast<std::int64_t>(bytes)));
  }

  std::vector<Gap> gaps_of(const Batch& batch) {
    const auto body = [&](std::size_t first, std::size_t last, std::vector<Gap>& gaps) {
      Meter meter(budget_);
      Descent descent(rules_, weights_.degree, meter);
      for (std::size_t k = first; k < last; ++k) {
        if (k < batch.pairs.size()) {
          if (descent.joins(batch.pairs[k])) continue;
          gaps.push_back(descent.gap(weigh(descent.top(batch.pairs[k]), weights_.cost)));
        } else {
          const auto [move, bridge] = batch.moves[k - batch.pairs.size()];
          if (descent.joins(*move)) continue;
          gaps.push_back(descent.gap(bridge));
        }
        hold(bytes_of(gaps.back().first) + bytes_of(gaps.back().second) + 150);
      }
      meter.settle();
    };
    return gather<Gap>(batch.pairs.size() + batch.moves.size(), kPairsPerTask, workers_, body);
  }

  // Queues the critical pairs of the rules from `start` on, but for those that already join.
  void queue_pairs(Rules::Id start) {
    using Finding = std::pair<Rank, Pair>;
    const auto body = [&](std::size_t first, std::size_t last, std::vector<Finding>& open) {
      Meter meter(budget_);
      Descent descent(rules_, weights_.degree, meter);
      Partners partners(rules_, weights_.degree, meter);
      for (auto rule = static_cast<Rules::Id>(start + first); rule < start + last; ++rule) {
        for (const Rules::Id other : partners.of(rule)) {
          if (descent.joins(Pair{rule, other})) continue;
          const Rank rank = rank_of(descent.top({rule, other}));
          if (rank.first <= last_degree_) open.push_back({rank, {rule, other}});
        }
        meter.settle();
      }
      hold(static_cast<double>(sizeof(Pair) * open.size()));
    };
    for (const auto& [rank, pair] :
         gather<Finding>(rules_.size() - start, kRulesPerTask, workers_, body)) {
      queue_[rank].pairs.push_back(pair);
    }
  }

  const Weights& weights_;
  bool graded_;
  Budget& budget_;
  Workers workers_;
  Rules rules_;
  std::map<Rank, Batch> queue_;
  std::int64_t last_degree_ = INT64_MAX;
  std::atomic<std::int64_t> held_{0};  // bytes
};

}  // namespace

Moves lift_basis(const Moves& basis, const Weights& weights, Budget& budget, std::size_t threads) {
  Completion completion(weights, budget, threads);
  completion.feed(basis, false);
  return completion.run(true);
}

Moves missing_moves(const Moves& given, const Moves& basis, const IntVector& degree, Budget& budget,
                    std::size_t threads) {
  const Weights weights{degree, IntVector(degree.size())};
  Completion completion(weights, budget, threads);
  completion.feed(given, true);
  completion.feed(basis, false);
  return completion.run(false);
}

}  // namespace exactmarkov::toric
