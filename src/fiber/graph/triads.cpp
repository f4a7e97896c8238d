#include "fiber/graph/triads.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace exactmarkov::fiber::graph {
namespace {

constexpr std::size_t kCodes = 64;

// A labelled triad, from the states of the dyads (0, 1), (0, 2) and (1, 2).
constexpr std::size_t code_of(State first, State second, State third) {
  return first + kStates * (second + kStates * std::size_t{third});
}

std::string name_of(std::size_t code) {
  constexpr std::array<Arc, 3> kDyads = {{{0, 1}, {0, 2}, {1, 2}}};
  std::array<int, 3> sent{};
  std::array<int, 3> received{};
  std::array<bool, 3> in_mutual{};
  std::string name = "000";
  for (const auto [a, b] : kDyads) {
    const State state = code % kStates;
    code /= kStates;
    ++name[state == kMutual ? 0 : state == kNone ? 2 : 1];
    if (state == kMutual) in_mutual[a] = in_mutual[b] = true;
    if (state == kForward || state == kBackward) {
      ++sent[state == kForward ? a : b];
      ++received[state == kForward ? b : a];
    }
  }
  const auto sender = std::max_element(sent.begin(), sent.end());
  const bool fans_in = *std::max_element(received.begin(), received.end()) == 2;
  if (name == "111") return name + (in_mutual[sender - sent.begin()] ? "U" : "D");
  if (name == "030") return name + (fans_in ? "T" : "C");
  if (name[1] == '2') return name + (*sender == 2 ? "D" : fans_in ? "U" : "C");
  return name;
}

std::array<std::size_t, kCodes> classify_codes() {
  std::array<std::size_t, kCodes> types{};
  for (std::size_t code = 0; code < kCodes; ++code) {
    types[code] =
        std::find(kTriadNames.begin(), kTriadNames.end(), name_of(code)) - kTriadNames.begin();
  }
  return types;
}

}  // namespace

Triads TriadCounter::operator()(const Graph& graph) {
  static const std::array<std::size_t, kCodes> type_of = classify_codes();
  degrees_.assign(graph.nodes, {});
  higher_.resize(graph.nodes);
  double mutual = 0;
  double one_way = 0;
  graph.each_dyad([&](Node a, Node b, State state) {
    ++degrees_[a][state];
    ++degrees_[b][reversed(state)];
    ++(state == kMutual ? mutual : one_way);
  });
  const auto rank = [&](Node node) {
    return std::pair(std::accumulate(degrees_[node].begin(), degrees_[node].end(), 0.0), node);
  };
  graph.each_dyad([&](Node a, Node b, State state) {
    if (rank(a) < rank(b)) {
      higher_[a].push_back({b, state});
    } else {
      higher_[b].push_back({a, reversed(state)});
    }
  });

  Triads triads;
  const auto count = [&](State first, State second, State third) -> double& {
    return triads.census[type_of[code_of(first, second, third)]];
  };
  for (Node node = 0; node < graph.nodes; ++node) {
    // Every two dyads at a node count as an open triad, until a triangle takes its three back.
    const std::array<double, kStates>& degree = degrees_[node];
    for (State s = kForward; s < kStates; ++s) {
      count(s, s, kNone) += degree[s] * (degree[s] - 1) / 2;
      for (State t = s + 1; t < kStates; ++t) count(s, t, kNone) += degree[s] * degree[t];
    }
    std::vector<Neighbour>& around = higher_[node];
    for (auto a = around.begin(); a != around.end(); ++a) {
      for (auto b = a + 1; b != around.end(); ++b) {
        if (!graph.ties.has_either(a->node, b->node)) continue;
        const State closing = graph.ties.state(a->node, b->node);
        ++triads.triangles;
        ++count(a->state, b->state, closing);
        --count(kNone, b->state, closing);
        --count(a->state, kNone, closing);
        --count(a->state, b->state, kNone);
      }
    }
    around.clear();
  }

  // Each dyad lies in n - 2 triads. Those not yet counted have no other arc.
  const double n = graph.nodes;
  auto& census = triads.census;
  census[1] = one_way * (n - 2);
  census[2] = mutual * (n - 2);
  for (std::size_t type = 3; type < census.size(); ++type) {
    census[1] -= census[type] * (kTriadNames[type][1] - '0');
    census[2] -= census[type] * (kTriadNames[type][0] - '0');
  }
  census[0] = n * (n - 1) * (n - 2) / 6 - std::accumulate(census.begin(), census.end(), 0.0);
  return triads;
}

}  // namespace exactmarkov::fiber::graph
