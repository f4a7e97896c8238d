#include "effects/solver.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace exactmarkov::effects {
namespace {

// The effects on a category's levels add up to 0. A chance next to 1 has lost the digits of its
// effect, so the likeliest level's comes from the others.
void add_contrasts(const Responses& responses, std::size_t width, Effects& effects) {
  const auto by_chance = [](Twin a, Twin b) { return a.drawn < b.drawn; };
  const Twin* base = responses.data();
  const auto likeliest =
      static_cast<std::size_t>(std::max_element(base, base + width, by_chance) - base);
  for (std::size_t at = width; at < responses.size(); at += width) {
    Twin others;
    for (std::size_t k = 0; k < width; ++k) {
      effects.push_back(responses[at + k] - base[k]);
      if (k != likeliest) others += effects.back();
    }
    if (width > 1) effects[effects.size() - width + likeliest] = Twin{} - others;
  }
}

}  // namespace

bool Solver::add_effects(const Query& query, const std::vector<Node>& sources, Effects& effects) {
  paths_.trace(query);
  const auto is_linear = [&](Node source) { return paths_.effects(source) != nullptr; };
  std::vector<Responses> sums;
  if (!std::all_of(sources.begin(), sources.end(), is_linear)) sums = eliminate(query, sources);
  std::optional<Cases> cases;
  const std::size_t width = mixture_.outcomes(query.to);
  const auto append = [&](const Effects& own) {
    effects.insert(effects.end(), own.begin(), own.end());
  };
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const Effects* linear = paths_.effects(sources[i])) {
      append(*linear);
    } else if (!sums.empty()) {
      add_contrasts(sums[i], width, effects);
    } else {
      if (!cases) cases.emplace(query, patterns_);
      if (mixture_.levels(sources[i]) == 0) {
        append(cases->mean_slopes(sources[i]));
      } else {
        add_contrasts(cases->responses(sources[i]), width, effects);
      }
    }
  }
  return cases && cases->is_sample();
}

// Empty unless the ancestors are all tables, and their sum is short.
std::vector<Responses> Solver::eliminate(const Query& query, const std::vector<Node>& sources) {
  for (const Node node : query.ancestors) {
    if (mixture_.levels(node) == 0 || mixture_.is_exogenous(node)) return {};
  }
  std::optional<Elimination> sums = Elimination::plan(
      query, [&](Node node) -> const std::vector<Twin>& { return table(query.network, node); });
  if (!sums) return {};
  if (!query.is_direct) return total_sums(query, sources, *sums);
  sums->differentiate(table(query.network, query.to).data(), mixture_.outcomes(query.to));
  std::vector<Responses> found;
  found.reserve(sources.size());
  for (const Node source : sources) found.push_back(direct_sums(query, source, *sums));
  return found;
}

std::vector<Responses> Solver::total_sums(const Query& query, const std::vector<Node>& sources,
                                          Elimination& sums) {
  const std::size_t width = mixture_.outcomes(query.to);
  std::vector<Responses> found(sources.size());
  for (std::size_t outcome = 0; outcome < width; ++outcome) {
    sums.differentiate(&table(query.network, query.to)[outcome], width);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const std::size_t levels = mixture_.levels(sources[i]);
      const std::size_t entries = table(query.network, sources[i]).size();
      found[i].resize(levels * width);
      for (std::size_t entry = 0; entry < entries; ++entry) {
        found[i][entry % levels * width + outcome] += sums.derivatives(sources[i])[entry];
      }
    }
  }
  return found;
}

Responses Solver::direct_sums(const Query& query, Node source, const Elimination& sums) {
  const std::size_t width = mixture_.outcomes(query.to);
  const std::size_t levels = mixture_.levels(source);
  const std::vector<Twin>& outcomes = table(query.network, query.to);
  std::size_t stride = 1;
  for (const Node parent : query.network.parents(query.to)) {
    if (parent < source) stride *= mixture_.levels(parent);
  }
  Responses found(levels * width);
  for (std::size_t code = 0; code < outcomes.size() / width; ++code) {
    const std::size_t at_first = code - code / stride % levels * stride;
    for (std::size_t k = 0; k < found.size(); ++k) {
      found[k] += sums.derivatives(query.to)[code] *
                  outcomes[(at_first + k / width * stride) * width + k % width];
    }
  }
  return found;
}

// A node's outcomes in each configuration of its parents, of which the first changes fastest.
const std::vector<Twin>& Solver::table(Network& network, Node node) {
  Table& own = tables_[node];
  if (std::exchange(own.network, network.index()) == network.index()) return own.entries;
  const Parents parents = network.parents(node);
  model::Frame frame{1, std::vector<const double*>(mixture_.nodes())};
  for (const Node parent : parents) frame.rows *= mixture_.levels(parent);
  std::vector<double> levels(frame.rows * parents.size());
  for (std::size_t j = 0, stride = 1; j < parents.size(); stride *= mixture_.levels(parents[j++])) {
    frame.columns[parents[j]] = &levels[j * frame.rows];
    for (std::size_t i = 0; i < frame.rows; ++i) {
      levels[j * frame.rows + i] =
          static_cast<double>(1 + i / stride % mixture_.levels(parents[j]));
    }
  }
  const std::size_t width = mixture_.outcomes(node);
  std::vector<double> drawn(frame.rows * width);
  std::vector<double> mean(drawn.size());
  network.drawn(node).expect(frame, drawn.data());
  network.averaged(node).expect(frame, mean.data());
  own.entries.resize(drawn.size());
  for (std::size_t at = 0; at < drawn.size(); ++at) {
    own.entries[at % frame.rows * width + at / frame.rows] = {drawn[at], mean[at]};
  }
  return own.entries;
}

}  // namespace exactmarkov::effects
