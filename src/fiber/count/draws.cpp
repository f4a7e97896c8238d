#include "fiber/count/draws.h"

#include <memory>
#include <utility>

#include "fiber/count/cell_tree.h"
#include "fiber/count/margin_draws.h"
#include "fiber/count/parts.h"

namespace exactmarkov::fiber::count {
namespace {

std::optional<Draw> cell_draws(const Fiber& given, Budget& budget) {
  const auto fiber = std::make_shared<const Fiber>(given);
  const auto equations =
      solve_for_cells(fiber->design, [&](double work) { return budget.try_spend(work); });
  if (!equations) return std::nullopt;
  CellTree tree(*fiber, *equations);
  Naturals numbers;
  const auto routes = std::make_shared<Routes>();
  if (!count_leaves(tree, numbers, routes.get(), budget)) return std::nullopt;
  // The tree refers to the fiber.
  return [fiber, routes, tree, choices = std::vector<std::int32_t>()](Random& random,
                                                                      Point& table) mutable {
    routes->draw(random, choices);
    table = tree.follow(choices, random);
  };
}

}  // namespace

std::optional<Draw> uniform_draws(const Fiber& fiber, Budget& budget) {
  struct Piece {
    Draw draw;
    std::vector<int> cells;
    Point table;
  };
  std::vector<Piece> pieces;
  for (Part& part : split(fiber)) {
    const auto margins = part.cells.size() > 4 ? find_margins(part.fiber) : std::nullopt;
    std::optional<Draw> draw =
        margins ? margin_draws(part.fiber, *margins, budget) : cell_draws(part.fiber, budget);
    if (!draw) return std::nullopt;
    pieces.push_back({std::move(*draw), std::move(part.cells), std::move(part.fiber.observed)});
  }
  return [pieces = std::move(pieces)](Random& random, Point& table) mutable {
    for (Piece& piece : pieces) {
      piece.draw(random, piece.table);
      for (std::size_t k = 0; k < piece.cells.size(); ++k) table[piece.cells[k]] = piece.table[k];
    }
  };
}

}  // namespace exactmarkov::fiber::count
