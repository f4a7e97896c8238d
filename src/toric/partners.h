// Which earlier rules a rule must be checked against (Gebauer and Moeller 1988).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "toric/rules.h"

namespace exactmarkov::toric {

// Scratch space for one thread.
class Partners {
 public:
  explicit Partners(const Rules& rules)
      : rules_(rules), lead_(rules.cells()), single_(words_for(rules.cells())) {}

  // Of the earlier rules whose lead shares a cell with that of `rule`, one for each least common
  // multiple of the two leads that no other such multiple divides. Valid until the next call.
  const std::vector<Rules::Id>& of(Rules::Id rule, std::uint64_t& work);

 private:
  // What another rule's lead has in excess of this one's.
  struct Excess {
    Word cells;  // modulo 64
    Rules::Id rule;
  };

  void scan(Rules::Id rule);
  void keep_minimal(std::uint64_t& work);
  bool exceeds_by_one(Rules::Id other) const;
  bool divides(const Excess& a, const Excess& b) const;

  const Rules& rules_;
  Point lead_;
  std::vector<Word> single_;  // new cells of which one count is a whole excess
  std::vector<Rules::Id> candidates_;
  std::vector<Excess> minimal_;
  std::vector<Rules::Id> partners_;
};

}  // namespace exactmarkov::toric
