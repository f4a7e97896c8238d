#include "effects/elimination.h"

#include <algorithm>
#include <utility>

#include "mixture/elimination_order.h"

namespace exactmarkov::effects {

using mixture::holds;
using mixture::join;

std::optional<Elimination> Elimination::plan(
    const Query& query, const std::function<const std::vector<Twin>&(Node)>& table) {
  const Mixture& mixture = query.network.mixture();
  Elimination sums;
  sums.levels_.resize(mixture.nodes());
  sums.place_.resize(mixture.nodes());
  const Parents last = query.network.parents(query.to);
  std::vector<mixture::Scope> scopes{{last.begin(), last.end()}};
  for (const Node node : query.ancestors) {
    sums.levels_[node] = mixture.levels(node);
    sums.place_[node] = scopes.size();
    join(scopes.emplace_back(1, node), query.network.parents(node));
  }
  const auto order = mixture::elimination_order(query.ancestors, scopes, sums.levels_,
                                                static_cast<double>(query.max_terms));
  if (!order) return std::nullopt;
  std::vector<std::size_t> open;
  for (mixture::Scope& scope : scopes) {
    open.push_back(sums.factors_.size());
    sums.add_factor(std::move(scope));
  }
  for (const Node node : query.ancestors) {
    const std::vector<Twin>& entries = table(node);
    std::copy(entries.begin(), entries.end(),
              &sums.values_[sums.factors_[sums.place_[node]].start]);
  }
  for (const Node node : *order) sums.add_step(node, open);
  return sums;
}

void Elimination::add_factor(std::vector<Node> scope) {
  std::size_t size = 1;
  for (const Node node : scope) size *= levels_[node];
  factors_.push_back({std::move(scope), values_.size(), size});
  values_.resize(values_.size() + size);
}

void Elimination::add_step(Node node, std::vector<std::size_t>& open) {
  const auto lacks_node = [&](std::size_t factor) { return !holds(factors_[factor].scope, node); };
  const auto first_input = std::stable_partition(open.begin(), open.end(), lacks_node);
  const std::vector<std::size_t> inputs(first_input, open.end());
  open.erase(first_input, open.end());
  std::vector<Node> scope{node};
  Step step{inputs.size(), {}, levels_[node], values_.size()};
  for (const std::size_t input : inputs) {
    join(scope, factors_[input].scope);
    step.entries.push_back(static_cast<std::uint32_t>(factors_[input].start));
  }
  // Each variable repeats the entries so far, once for each further level.
  for (const Node variable : scope) {
    const std::size_t block = step.entries.size();
    step.entries.resize(block * levels_[variable]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::vector<Node>& own = factors_[inputs[i]].scope;
      std::size_t stride = holds(own, variable) ? 1 : 0;
      for (std::size_t k = 0; k < own.size() && own[k] != variable; ++k) stride *= levels_[own[k]];
      for (std::size_t at = block + i; at < step.entries.size(); at += inputs.size()) {
        step.entries[at] = step.entries[at - block] + static_cast<std::uint32_t>(stride);
      }
    }
  }
  steps_.push_back(std::move(step));
  open.push_back(factors_.size());
  add_factor({scope.begin() + 1, scope.end()});
}

// The ancestors are all linked to the parents of `to`, so the last step gives the whole sum.
void Elimination::differentiate(const Twin* values, std::size_t stride) {
  for (std::size_t i = 0; i < factors_[0].size; ++i) values_[i] = values[i * stride];
  for (const Step& step : steps_) {
    Twin* sum = &values_[step.output];
    for (std::size_t at = 0; at < step.entries.size(); ++sum) {
      *sum = {};
      for (std::size_t level = 0; level < step.levels; ++level) {
        Twin product = both(1);
        for (std::size_t i = 0; i < step.inputs; ++i)
          product = product * values_[step.entries[at++]];
        *sum += product;
      }
    }
  }
  derivatives_.assign(values_.size(), Twin{});
  derivatives_.back() = both(1);
  std::vector<Twin> before(factors_.size());
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    const Twin* above = &derivatives_[step->output];
    for (std::size_t at = 0; at < step->entries.size(); ++above) {
      for (std::size_t level = 0; level < step->levels; ++level, at += step->inputs) {
        const std::uint32_t* entry = &step->entries[at];
        before[0] = *above;
        for (std::size_t i = 1; i < step->inputs; ++i)
          before[i] = before[i - 1] * values_[entry[i - 1]];
        Twin after = both(1);
        for (std::size_t i = step->inputs; i-- > 0;) {
          derivatives_[entry[i]] += before[i] * after;
          after = after * values_[entry[i]];
        }
      }
    }
  }
}

}  // namespace exactmarkov::effects
