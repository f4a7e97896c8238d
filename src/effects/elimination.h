// Variable elimination over the ancestors of a node, which are all categorical, and its
// derivatives.
//
// The mean of an outcome of `to` is linear in each ancestor's table, and do(v = a) puts 1 in that
// table for level a and 0 elsewhere. So the mean under the intervention is the sum of the
// derivatives by the entries for a (Darwiche 2003), and one pass back gives it for every v and a.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "effects/query.h"

namespace exactmarkov::effects {

class Elimination {
 public:
  // Empty if the sum has too many terms. `table` gives an ancestor's.
  static std::optional<Elimination> plan(
      const Query& query, const std::function<const std::vector<Twin>&(Node)>& table);

  // Finds the derivatives of the sum over the configurations of `to`'s parents of their chances
  // times `values[stride * configuration]`.
  void differentiate(const Twin* values, std::size_t stride);

  // By the entries of an ancestor's table. For `to`, by the values: the configurations' chances.
  const Twin* derivatives(Node node) const { return &derivatives_[factors_[place_[node]].start]; }

 private:
  struct Factor {
    std::vector<Node> scope;  // the first changes fastest
    std::size_t start;
    std::size_t size;
  };

  // Sums the product of some factors over one variable.
  struct Step {
    std::size_t inputs;
    std::vector<std::uint32_t> entries;  // for each term, where each input's entry is
    std::size_t levels;
    std::size_t output;
  };

  void add_factor(std::vector<Node> scope);
  void add_step(Node node, std::vector<std::size_t>& open);

  std::vector<std::size_t> levels_;
  std::vector<std::size_t> place_;  // each node's factor; `to` has the first
  std::vector<Factor> factors_;
  std::vector<Step> steps_;
  std::vector<Twin> values_;
  std::vector<Twin> derivatives_;
};

}  // namespace exactmarkov::effects
