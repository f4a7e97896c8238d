// Effects in any network, as averages over weighted cases of the ancestors of a node.
//
// Categories take every combination of their levels if there are few. A number is replaced by its
// mean if it acts only through linear means. Whatever else is simulated, with the same random
// numbers under every intervention, so that the difference between two has little noise.
#pragma once

#include <vector>

#include "effects/query.h"
#include "support/memo.h"

namespace exactmarkov::effects {

// The distinct values of some exogenous nodes: a row with each, and how often they occur.
using Patterns = Memo<score::Rows>;

class Cases {
 public:
  Cases(const Query& query, Patterns& patterns);

  // A sample follows the drawn parameters, so both parts of its results are the same.
  bool is_sample() const { return is_sample_; }

  Responses responses(Node category);

  // What a shift of a number does, for each unit of it.
  Effects mean_slopes(Node number);

 private:
  enum class Treatment { observed, enumerated, simulated, averaged };

  // The cases at the drawn parameters, or at their means.
  struct Lane {
    double Twin::*part;
    std::vector<double> weights;  // before those of the enumerated nodes
    std::vector<std::vector<double>> values;
    std::vector<std::vector<double>> chances;  // of the enumerated nodes' values
  };

  void choose_treatments();
  const score::Rows& observed_patterns(Patterns& patterns) const;
  void lay_out(const score::Rows& patterns);
  void observe(const score::Rows& patterns);
  const model::Conditional& conditional(const Lane& lane, Node node) const;
  void evaluate(const Lane& lane, Node node, model::Frame& frame,
                std::vector<double>& result) const;
  void add_outcomes(const Lane& lane, Node source, const std::vector<double>& setting,
                    double factor, Twin* sums) const;

  const Query& query_;
  const Mixture& mixture_;
  std::vector<Treatment> treatments_;
  std::vector<Node> observed_;
  bool is_sample_ = false;
  std::size_t block_ = 1;  // the cases for each combination of the enumerated nodes
  std::size_t size_ = 1;
  std::vector<std::vector<double>> uniforms_;
  std::vector<Lane> lanes_;
};

}  // namespace exactmarkov::effects
