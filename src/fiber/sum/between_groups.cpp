// The trellis of the Kruskal-Wallis statistic, whose nodes carry sums of scores as well as what is
// left of the margins.
#include <cmath>
#include <numeric>

#include "fiber/sum/networks.h"

namespace exactmarkov::fiber::sum {
namespace {

// Deals out the cases with one score after another. A node has each group's vacancies and its sum
// of scores, and only the last edge has a value.
class ScoreByScore {
 public:
  ScoreByScore(const BetweenGroups& measure, const std::vector<TwoWay>& strata, const Point& counts)
      : measure_(measure), groups_(measure.centre.size()), sums_(groups_) {
    // By group: its size in each stratum. Groups of the same sizes can be exchanged.
    std::vector<std::vector<int>> sizes(groups_, std::vector<int>(strata.size()));
    for (std::size_t s = 0; s < strata.size(); ++s) {
      for (const int cell : strata[s].cells) sizes[measure.group[cell]][s] += counts[cell];
      const Totals<double> scores = totals_by(measure.score, strata[s].cells, counts);
      for (std::size_t k = 0; k < scores.keys.size(); ++k) {
        deals_.push_back({static_cast<int>(scores.keys[k]), scores.totals[k], s, k == 0});
      }
    }
    order_ = order_of(sizes);
    for (const std::size_t group : order_) sizes_.push_back(sizes[group]);
    for (std::size_t k = 0; k < groups_; ++k)
      is_like_last_.push_back(k > 0 && sizes_[k] == sizes_[k - 1]);
  }

  std::size_t size() const { return deals_.size() * (groups_ - 1); }

  // The vacancies, the sums, and the cases of this score that are still to be dealt.
  State start() const {
    State state(2 * groups_ + 1);
    begin_deal(state, 0);
    return state;
  }

  void branch(std::size_t level, const int* state, double negligible, Builder& builder) {
    const std::size_t deal = level / (groups_ - 1);
    const std::size_t group = level % (groups_ - 1);
    const int wanted = state[2 * groups_];
    const int vacant = std::accumulate(state + group, state + groups_, 0);
    int count = hypergeometric_law(state[group], wanted, vacant, negligible, law_);
    for (const double probability : law_) {
      next_.assign(state, state + 2 * groups_ + 1);
      give(group, count++, deal);
      if (group + 2 == groups_) give(group + 1, next_.back(), deal);
      builder.offer(probability, level + 1 == size() ? statistic() : 0, 0, [&](State& next) {
        next = next_;
        if (group + 2 < groups_) return;
        sort_groups(next);
        begin_deal(next, deal + 1);
      });
    }
  }

 private:
  struct Deal {
    int score;
    int cases;
    std::size_t stratum;
    bool opens_stratum;
  };

  void begin_deal(State& state, std::size_t deal) const {
    state.back() = deals_[deal].cases;
    for (std::size_t k = 0; k < groups_ && deals_[deal].opens_stratum; ++k) {
      state[k] = sizes_[k][deals_[deal].stratum];
    }
  }

  void give(std::size_t group, int count, std::size_t deal) {
    next_[group] -= count;
    next_[groups_ + group] += count * deals_[deal].score;
    next_.back() -= count;
  }

  void sort_groups(State& state) const {
    const auto key = [&](std::size_t k) { return std::pair(state[k], state[groups_ + k]); };
    for (std::size_t end = 1; end < groups_; ++end) {
      for (std::size_t k = end; is_like_last_[k] && key(k - 1) > key(k); --k) {
        std::swap(state[k - 1], state[k]);
        std::swap(state[groups_ + k - 1], state[groups_ + k]);
      }
    }
  }

  double statistic() {
    for (std::size_t k = 0; k < groups_; ++k) sums_[order_[k]] = next_[groups_ + k];
    return measure_.of_sums(sums_);
  }

  const BetweenGroups& measure_;
  std::size_t groups_;
  std::vector<double> sums_;
  std::vector<Deal> deals_;
  std::vector<std::size_t> order_;       // the group at each place of a state
  std::vector<std::vector<int>> sizes_;  // by place and stratum
  std::vector<bool> is_like_last_;       // by place
  State next_;
  std::vector<double> law_;
};

// Fills one group after another, in one stratum, where each group adds a term of its own. A node
// has the cases that are left at each score, the group's vacancies and its sum of scores.
class GroupByGroup {
 public:
  GroupByGroup(const BetweenGroups& measure, Totals<double> scores, Totals<int> groups)
      : measure_(measure),
        scores_(std::move(scores)),
        groups_(std::move(groups)),
        height_(scores_.keys.size()) {}

  std::size_t size() const { return (height_ - 1) * (groups_.keys.size() - 1); }

  State start() const {
    State state = scores_.totals;
    state.insert(state.end(), {groups_.totals[0], 0});
    return state;
  }

  void branch(std::size_t level, const int* state, double negligible, Builder& builder) {
    const std::size_t group = level / (height_ - 1);
    const std::size_t row = level % (height_ - 1);
    const int cases = std::accumulate(state + row, state + height_, 0);
    int count = hypergeometric_law(state[row], state[height_], cases, negligible, law_);
    for (const double probability : law_) {
      next_.assign(state, state + height_ + 2);
      take(row, count++);
      double value = row + 2 == height_ ? finish(group, row + 1) : 0;
      if (level + 1 == size()) {
        for (std::size_t k = 0; k + 1 < height_; ++k) take(k, next_[k]);
        value += finish(group + 1, height_ - 1);
      }
      builder.offer(probability, value, 0, [&](State& next) { next = next_; });
    }
  }

 private:
  void take(std::size_t row, int count) {
    next_[row] -= count;
    next_[height_] -= count;
    next_.back() += count * static_cast<int>(scores_.keys[row]);
  }

  // Fills the group's vacancies from the last row, opens the next group, and returns the term.
  double finish(std::size_t group, std::size_t row) {
    take(row, next_[height_]);
    if (group + 1 < groups_.keys.size()) next_[height_] = groups_.totals[group + 1];
    return measure_.term(groups_.keys[group], std::exchange(next_.back(), 0));
  }

  const BetweenGroups& measure_;
  Totals<double> scores_;
  Totals<int> groups_;
  std::size_t height_;
  State next_;
  std::vector<double> law_;
};

void require_whole_scores(const BetweenGroups& measure, const Point& counts) {
  const double cases = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (const double score : measure.score) {
    if (score != std::floor(score) || std::abs(score) * cases > INT32_MAX) {
      throw LimitError("The recursion needs scores with few digits.");
    }
  }
}

}  // namespace

Network between_groups_network(const BetweenGroups& measure, const std::vector<TwoWay>& strata,
                               Data data, double negligible, Budget& budget) {
  require_whole_scores(measure, data.counts);
  const double observed = measure.sum(data.fit, data.counts);
  Totals<double> scores = totals_by(measure.score, strata[0].cells, data.counts);
  Totals<int> groups = totals_by(measure.group, strata[0].cells, data.counts);
  // The one whose nodes have fewer free entries.
  const std::size_t height = scores.keys.size();
  if (strata.size() == 1 && measure.is_diagonal() && height > 1 && groups.keys.size() > 1 &&
      height < 2 * groups.keys.size()) {
    GroupByGroup steps(measure, std::move(scores), std::move(groups));
    return {Builder({negligible}, budget).build(steps), observed};
  }
  ScoreByScore steps(measure, strata, data.counts);
  return {Builder({negligible}, budget).build(steps), observed};
}

}  // namespace exactmarkov::fiber::sum
