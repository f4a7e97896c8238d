#include "dag/layout/layout.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "support/random.h"

namespace exactmarkov::dag {

namespace {

constexpr double kCellWidth = 2;
constexpr Point kLabelReach{0.85, 0.38};  // half a label's size, with a margin

// Costs, in units of an edge one row long.
constexpr double kUnderLabel = 25;
constexpr double kCrossing = 4;
constexpr double kNotDownward = 1e6;  // arrows start downward, and no move is worth turning one
constexpr double kCramped = 4;  // an edge between touching cells has no room for its own label

double turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool cross(Point a, Point b, Point c, Point d) {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

bool passes_under(Point a, Point b, Point label) {
  const double dx = std::abs(b.x - a.x);
  const double dy = std::abs(b.y - a.y);
  return std::abs(turn(a, b, label)) < dx * kLabelReach.y + dy * kLabelReach.x &&
         std::abs(2 * label.x - a.x - b.x) < dx + 2 * kLabelReach.x &&
         std::abs(2 * label.y - a.y - b.y) < dy + 2 * kLabelReach.y;
}

// `places_` holds the nodes' cells and then the free ones, so every move is a swap.
class Drawing {
 public:
  Drawing(const std::vector<std::size_t>& tiers, const std::vector<LayoutEdge>& edges)
      : nodes_(tiers.size()),
        tiers_(tiers),
        edges_(edges),
        places_(nodes_),
        cells_(1 + *std::max_element(tiers.begin(), tiers.end())) {
    for (std::size_t node = 0; node < nodes_; ++node) cells_[tiers[node]].push_back(node);
    const double side = std::sqrt(static_cast<double>(nodes_));
    const auto across = static_cast<std::size_t>(std::ceil(1.1 * side));
    const std::size_t columns = (across < 2 ? 2 : across) + (cells_.size() > 1 ? 1 : 0);
    double top = 0;
    for (std::size_t tier = 0; tier < cells_.size(); ++tier) {
      const Layers layers = layers_of(tier, columns - 1);
      const std::size_t roomy = cells_.size() > 1 ? rows_for(tier, columns)
                                                  : static_cast<std::size_t>(std::ceil(1.9 * side));
      const std::size_t rows = std::max(roomy, layers.size());
      add_cells(cells_[tier], layers, rows, columns, top);
      top += static_cast<double>(rows) + 1;
    }
    centre_ = {kCellWidth * static_cast<double>(columns - 1) / 2, top / 2 - 1};
  }

  void try_move(Random& random, double temperature) {
    const std::size_t a = random.below(static_cast<std::uint32_t>(nodes_));
    const std::vector<std::size_t>& cells = cells_[tiers_[a]];
    const std::size_t b = cells[random.below(static_cast<std::uint32_t>(cells.size()))];
    const double before = cost_around(a, b);
    std::swap(places_[a], places_[b]);
    const double change = cost_around(a, b) - before;
    if (random.uniform() >= std::exp(-change / temperature)) std::swap(places_[a], places_[b]);
  }

  std::vector<Point> points() const {
    return {places_.begin(), places_.begin() + static_cast<std::ptrdiff_t>(nodes_)};
  }

 private:
  using Layers = std::vector<std::vector<std::size_t>>;

  // One row if it will do. Edges within the tier need room to pass.
  std::size_t rows_for(std::size_t tier, std::size_t columns) const {
    const auto is_within = [&](const LayoutEdge& edge) {
      return tiers_[edge.from] == tier && tiers_[edge.to] == tier;
    };
    const std::size_t size = cells_[tier].size();
    const bool is_linked = size > 2 && std::any_of(edges_.begin(), edges_.end(), is_within);
    if (!is_linked && size <= columns) return 1;
    return ((is_linked ? 2 : 1) * size + columns - 2) / (columns - 1);
  }

  // The tier's nodes, at most `width` to a layer, each below those that have an arrow to it. The
  // nodes of a cycle come when nothing else can.
  Layers layers_of(std::size_t tier, std::size_t width) const {
    std::vector<std::size_t> left = cells_[tier];
    const auto is_ready = [&](std::size_t node) {
      return std::none_of(edges_.begin(), edges_.end(), [&](const LayoutEdge& edge) {
        return edge.downward && edge.to == node &&
               std::binary_search(left.begin(), left.end(), edge.from);
      });
    };
    Layers layers;
    while (!left.empty()) {
      std::vector<std::size_t>& layer = layers.emplace_back();
      std::copy_if(left.begin(), left.end(), std::back_inserter(layer), is_ready);
      if (layer.empty()) layer.push_back(left.front());
      layer.resize(std::min(layer.size(), width));
      for (const std::size_t node : layer) left.erase(std::find(left.begin(), left.end(), node));
    }
    return layers;
  }

  // Spreads the `layers` over the rows. The cells that they leave free join the tier's `cells`.
  void add_cells(std::vector<std::size_t>& cells, const Layers& layers, std::size_t rows,
                 std::size_t columns, double top) {
    Layers by_row(rows);
    for (std::size_t i = 0; i < layers.size(); ++i) by_row[i * rows / layers.size()] = layers[i];
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column + row % 2 < columns; ++column) {
        const Point place{kCellWidth * static_cast<double>(2 * column + row % 2) / 2,
                          top + static_cast<double>(row)};
        if (column < by_row[row].size()) {
          places_[by_row[row][column]] = place;
        } else {
          cells.push_back(places_.size());
          places_.push_back(place);
        }
      }
    }
  }

  // The terms of the cost that involve place a or place b, each counted once.
  double cost_around(std::size_t a, std::size_t b) const {
    const auto moves = [&](const LayoutEdge& edge) {
      return edge.from == a || edge.to == a || edge.from == b || edge.to == b;
    };
    double cost = node_cost(a) + node_cost(b);
    for (const LayoutEdge& edge : edges_) {
      if (!moves(edge)) {
        cost += label_cost(edge, a) + label_cost(edge, b);
        continue;
      }
      cost += edge_cost(edge);
      for (std::size_t node = 0; node < nodes_; ++node) cost += label_cost(edge, node);
      for (const LayoutEdge& other : edges_) {
        if (cross(places_[edge.from], places_[edge.to], places_[other.from], places_[other.to])) {
          cost += moves(other) ? kCrossing / 2 : kCrossing;
        }
      }
    }
    return cost;
  }

  // A slight pull keeps the parts of a graph together.
  double node_cost(std::size_t node) const {
    if (node >= nodes_) return 0;
    return 0.05 * (std::abs(places_[node].x - centre_.x) + std::abs(places_[node].y - centre_.y));
  }

  double label_cost(const LayoutEdge& edge, std::size_t node) const {
    const bool is_other = node < nodes_ && node != edge.from && node != edge.to;
    return is_other && passes_under(places_[edge.from], places_[edge.to], places_[node])
               ? kUnderLabel
               : 0;
  }

  // Edges look best about two rows long.
  double edge_cost(const LayoutEdge& edge) const {
    const double dx = places_[edge.to].x - places_[edge.from].x;
    const double dy = places_[edge.to].y - places_[edge.from].y;
    return std::abs(std::sqrt(dx * dx + dy * dy) - 2) +
           (edge.downward && dy <= 0 ? kNotDownward : 0) +
           (std::abs(dy) <= 1 && std::abs(dx) <= kCellWidth ? kCramped : 0);
  }

  std::size_t nodes_;
  const std::vector<std::size_t>& tiers_;
  const std::vector<LayoutEdge>& edges_;
  std::vector<Point> places_;
  std::vector<std::vector<std::size_t>> cells_;  // each tier's places
  Point centre_{};
};

}  // namespace

std::vector<Point> layout_graph(const std::vector<std::size_t>& tiers,
                                const std::vector<LayoutEdge>& edges, const Monitor& monitor) {
  const auto size = static_cast<double>(tiers.size());
  const auto links = static_cast<double>(edges.size());
  // Large or dense graphs get fewer moves, so that no graph takes more than a few seconds.
  const double work_per_move = (1 + 4 * links / size) * (size + links);
  const auto moves = static_cast<std::size_t>(std::min(400 * size * size, 2e8 / work_per_move));
  Drawing drawing(tiers, edges);
  Random random(0, 0);
  for (std::size_t move = 0; move < moves; ++move) {
    monitor.check();
    const double done = static_cast<double>(move) / static_cast<double>(moves);
    drawing.try_move(random, 8 * std::pow(0.02, done));
  }
  return drawing.points();
}

}  // namespace exactmarkov::dag
