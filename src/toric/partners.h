// Which earlier rules a rule must be checked against (Gebauer and Moeller 1988).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/budget.h"
#include "toric/rules.h"

namespace exactmarkov::toric {

// Another rule's excess is what its lead has beyond the lead of the rule in hand. Each excess that
// is found strikes out its multiples, a block of rules at a time. Scratch space for one thread.
class Partners {
 public:
  Partners(const Rules& rules, const IntVector& degree, Meter& meter)
      : rules_(rules),
        degree_(degree),
        meter_(meter),
        lead_(rules.cells()),
        beyond_(rules.cells()),
        powers_(rules.cells()) {}

  // Of the earlier rules whose lead shares a cell with that of `rule`, one for each excess that no
  // other divides. Those whose tail shares a cell of positive degree with its own need no check,
  // and most are left out. Valid until the next call.
  const std::vector<Rules::Id>& of(Rules::Id rule);

 private:
  // An excess in one cell.
  struct Power {
    std::int64_t count = INT64_MAX;  // in the other rule's lead
    Rules::Id rule = 0;
    const Block* multiples = nullptr;
  };

  // An excess in several cells.
  struct Product {
    Word cells;  // modulo 64
    Rules::Id rule;
    std::uint32_t first;  // its range in `factors_` and `factor_slices_`
    std::uint32_t last;
  };

  Block candidates(std::size_t block, bool any_tail);
  void keep_powers(Block& alive, std::size_t block);
  bool admit(Rules::Id other, std::size_t block, Block& alive);
  Block multiples(const Product& product, std::size_t block) const;
  bool divides(const Product& a, const Product& b) const;

  const Rules& rules_;
  const IntVector& degree_;
  Meter& meter_;
  Point lead_;
  std::vector<const Block*> own_;     // for each cell of the lead, the rules that have it too
  std::vector<const Block*> tails_;   // the same for the tail's cells of positive degree
  std::vector<const Block*> beyond_;  // for every cell, rules with an excess there
  std::vector<Power> powers_;         // by cell
  std::vector<std::uint32_t> power_cells_;
  std::vector<Product> products_;
  std::vector<Term> factors_;
  std::vector<const Block*> factor_slices_;
  bool exact_ = true;  // whether the slices strike out every multiple of `products_`
  std::vector<Rules::Id> partners_;
};

}  // namespace exactmarkov::toric
