#include "effects/effects.h"

#include <algorithm>
#include <cstdint>

#include "effects/solver.h"

namespace exactmarkov::effects {

namespace {

// What one thread keeps.
struct Worker {
  Solver solver;
  std::vector<std::uint32_t> reversed;
  std::vector<Node> sources;
  std::vector<Twin> effects;
};

// Takes the variables in `to` a batch at a time, since the quantiles need all of a row's draws.
class Estimator {
 public:
  Estimator(const Mixture& mixture, const Request& request, const Workers& workers)
      : mixture_(mixture),
        request_(request),
        workers_(workers),
        is_source_(mixture.nodes()),
        first_contrast_(mixture.nodes()),
        is_simulated_(mixture.size()) {
    std::size_t rows = 0;
    for (std::size_t i = 0; i < request.from.size(); ++i) {
      is_source_[request.from[i]] = true;
      first_contrast_[request.from[i]] = rows;
      rows += contrasts(mixture, request.from[i]);
    }
    for (const Node to : request.to)
      first_row_.push_back(first_row_.back() + rows * mixture.outcomes(to));
  }

  Result run() {
    Result result{std::vector<Summary>(first_row_.back()),
                  std::vector<double>(request_.from.size() * request_.to.size())};
    Patterns patterns;
    const Worker fresh{
        {mixture_, patterns}, std::vector<std::uint32_t>(result.reversed.size()), {}, {}};
    std::vector<Worker> team(std::min(workers_.threads, mixture_.size()), fresh);
    workers_.monitor.begin("Computing effects", mixture_.size() * request_.to.size());
    for (std::size_t first = 0, last = 0; first < request_.to.size(); first = last) {
      const auto fits = [&](std::size_t end) {
        return (first_row_[end] - first_row_[first]) * mixture_.size() <= request_.max_values;
      };
      for (++last; last < request_.to.size() && fits(last + 1);) ++last;
      const std::vector<std::vector<Value>> by_row = draw_batch(team, first, last);
      parallel_for(by_row.size(), workers_, [&](std::size_t row, std::size_t) {
        workers_.monitor.check();
        result.rows[first_row_[first] + row] = summarise(by_row[row], request_.summary);
      });
    }
    for (const Worker& worker : team) {
      for (std::size_t i = 0; i < worker.reversed.size(); ++i)
        result.reversed[i] += worker.reversed[i];
    }
    result.simulated_draws =
        static_cast<std::size_t>(std::count(is_simulated_.begin(), is_simulated_.end(), 1));
    return result;
  }

 private:
  std::vector<std::vector<Value>> draw_batch(std::vector<Worker>& team, std::size_t first,
                                             std::size_t last) {
    std::vector<std::vector<Value>> by_draw(mixture_.size());
    parallel_for(mixture_.size(), {team.size(), workers_.monitor},
                 [&](std::size_t index, std::size_t worker) {
                   Network draw(mixture_, index);
                   const std::vector<bool> is_affected = affected_nodes(draw);
                   for (std::size_t target = first; target < last; ++target) {
                     add_values(draw, is_affected, target, team[worker], by_draw[index]);
                     workers_.monitor.check();
                   }
                   workers_.monitor.advance(last - first);
                 });
    std::vector<std::vector<Value>> by_row(first_row_[last] - first_row_[first]);
    for (std::vector<Value>& values : by_draw) {
      for (const Value& value : values) by_row[value.row - first_row_[first]].push_back(value);
      values = std::vector<Value>();
    }
    return by_row;
  }

  std::vector<bool> affected_nodes(const Network& draw) const {
    std::vector<bool> is_affected(is_source_.size());
    for (const Node node : draw.order()) {
      bool is_reached = is_source_[node];
      for (const Node parent : draw.parents(node)) is_reached = is_reached || is_affected[parent];
      is_affected[node] = is_reached;
    }
    return is_affected;
  }

  bool is_cause(const Network& draw, Node cause, Node effect) const {
    if (!draw.reaches(cause, effect)) return false;
    const Parents parents = draw.parents(effect);
    return !request_.is_direct || std::binary_search(parents.begin(), parents.end(), cause);
  }

  void add_values(Network& draw, const std::vector<bool>& is_affected, std::size_t target,
                  Worker& worker, std::vector<Value>& values) {
    const Node to = request_.to[target];
    worker.sources.clear();
    for (std::size_t i = 0; i < request_.from.size(); ++i) {
      if (is_cause(draw, request_.from[i], to)) worker.sources.push_back(request_.from[i]);
      if (is_cause(draw, to, request_.from[i]))
        ++worker.reversed[target * request_.from.size() + i];
    }
    if (worker.sources.empty()) return;
    worker.effects.clear();
    const std::vector<Node> ancestors = draw.ancestors(to);
    const Query query{draw, to, request_.is_direct, ancestors, is_affected, request_.max_terms};
    if (worker.solver.add_effects(query, worker.sources, worker.effects))
      is_simulated_[draw.index()] = 1;
    const Twin* effect = worker.effects.data();
    for (const Node from : worker.sources) {
      const std::size_t row = first_row_[target] + first_contrast_[from] * mixture_.outcomes(to);
      for (std::size_t k = 0; k < contrasts(mixture_, from) * mixture_.outcomes(to); ++k) {
        values.push_back({static_cast<std::uint32_t>(row + k),
                          static_cast<std::uint32_t>(draw.index()), *effect++});
      }
    }
  }

  const Mixture& mixture_;
  const Request& request_;
  const Workers& workers_;
  std::vector<bool> is_source_;
  std::vector<std::size_t> first_contrast_;
  std::vector<std::size_t> first_row_{0};
  std::vector<std::uint8_t> is_simulated_;
};

}  // namespace

Result estimate_effects(const Mixture& mixture, const Request& request, const Workers& workers) {
  return Estimator(mixture, request, workers).run();
}

}  // namespace exactmarkov::effects
