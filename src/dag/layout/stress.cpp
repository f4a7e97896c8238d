#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "dag/layout/layout.h"
#include "support/random.h"

namespace exactmarkov::dag {

namespace {

constexpr int kPasses = 30;

struct Spring {
  std::uint32_t a;
  std::uint32_t b;
  float length;  // 0 while the ends are not known to be connected
};

// A spring for each pair, as long as the shortest path between them.
std::vector<Spring> springs_of(std::size_t nodes, const std::vector<LayoutEdge>& edges) {
  std::vector<std::vector<std::size_t>> neighbours(nodes);
  for (const LayoutEdge& edge : edges) {
    neighbours[edge.from].push_back(edge.to);
    neighbours[edge.to].push_back(edge.from);
  }
  std::vector<Spring> springs;
  for (std::uint32_t a = 0; a < nodes; ++a) {
    std::vector<float> distance(nodes);
    std::vector<std::size_t> reached{a};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const std::size_t next : neighbours[reached[i]]) {
        if (next == a || distance[next] > 0) continue;
        distance[next] = distance[reached[i]] + 1;
        reached.push_back(next);
      }
    }
    for (std::uint32_t b = 0; b < a; ++b) springs.push_back({a, b, distance[b]});
  }
  return springs;
}

}  // namespace

std::vector<Point> layout_large_graph(const std::vector<std::size_t>& tiers,
                                      const std::vector<LayoutEdge>& edges,
                                      const Monitor& monitor) {
  std::vector<Spring> springs = springs_of(tiers.size(), edges);
  const double side = std::sqrt(static_cast<double>(tiers.size()));
  const std::size_t last_tier = *std::max_element(tiers.begin(), tiers.end());
  const double band = side / static_cast<double>(last_tier + 1);
  Random random(0, 0);
  std::vector<Point> points(tiers.size());
  for (Point& point : points) point = {side * random.uniform(), side * random.uniform()};
  for (int pass = 0; pass < kPasses; ++pass) {
    monitor.check();
    const double step = side * side * std::pow(0.1 / (side * side), pass / (kPasses - 1.0));
    for (auto left = static_cast<std::uint32_t>(springs.size()); left > 0; --left) {
      std::swap(springs[left - 1], springs[random.below(left)]);
      const auto [a, b, path] = springs[left - 1];
      const double dx = points[a].x - points[b].x;
      const double dy = points[a].y - points[b].y;
      const double apart = std::sqrt(dx * dx + dy * dy) + 1e-9;
      // Separate parts keep clear of each other, and are otherwise only drawn in loosely.
      const bool is_close = path == 0 && apart < 2;
      const double length = path > 0 ? path : is_close ? 2 : side / 2;
      const double stiffness = (path > 0 || is_close ? 1 : 0.05) / (length * length);
      const double pull = std::min(1.0, step * stiffness) * (apart - length) / (2 * apart);
      points[a] = {points[a].x - pull * dx, points[a].y - pull * dy};
      points[b] = {points[b].x + pull * dx, points[b].y + pull * dy};
    }
    for (std::size_t node = 0; last_tier > 0 && node < points.size(); ++node) {
      const double top = band * static_cast<double>(tiers[node]);
      points[node].y = std::clamp(points[node].y, top, top + 0.7 * band);
    }
  }
  return points;
}

}  // namespace exactmarkov::dag
