// A mixture of networks, from R to the core. R/dag-mixture.R makes the arguments.
#pragma once

#include <Rcpp/Lightest>
#include <vector>

#include "bindings/dag/draws.h"
#include "bindings/dag/score.h"
#include "mixture/mixture.h"

namespace exactmarkov {

// Positions that count from 1 and are at most `limit`, counted from 0.
template <class Index>
std::vector<Index> as_indices(const Rcpp::IntegerVector& positions, std::size_t limit) {
  std::vector<Index> indices;
  for (const int position : positions) {
    require_intact(position >= 1 && static_cast<std::size_t>(position) <= limit);
    indices.push_back(static_cast<Index>(position - 1));
  }
  return indices;
}

// Borrows the columns of `source`. `completion` gives each draw's place among its scorings.
class MixtureParts {
 public:
  MixtureParts(const Rcpp::List& source, const Rcpp::List& parents,
               const Rcpp::IntegerVector& completion, double seed)
      : is_exogenous_(Rcpp::as<std::vector<bool>>(source["is_exogenous"])) {
    for (SEXP each : Rcpp::List(source["scorings"])) {
      Scoring scoring = as_scoring(each);
      score_ = scoring.score;
      completions_.push_back(std::move(scoring.data));
      require_intact(completions_.back().columns.size() == nodes());
      for (std::size_t node = 0; node < nodes(); ++node) {
        require_intact(completions_.back().columns[node].levels == levels(node) &&
                       levels(node) != 1);
      }
    }
    draws_ = {as_drawn_parents(parents), as_indices<std::size_t>(completion, completions_.size()),
              static_cast<std::uint64_t>(seed)};
    require_intact(draws_.parents.size() == nodes() && draws_.parents[0].size() == size());
  }

  std::size_t size() const { return draws_.completion_of.size(); }
  std::size_t nodes() const { return is_exogenous_.size(); }
  std::size_t rows() const { return completions_[0].rows.size(); }
  std::size_t levels(std::size_t node) const { return completions_[0].columns[node].levels; }

  // Touches nothing of R's.
  mixture::Mixture make(const Workers& workers) const {
    return {*score_, completions_, draws_, is_exogenous_, workers};
  }

 private:
  std::vector<bool> is_exogenous_;
  score::SharedScore score_;
  std::vector<score::Data> completions_;
  mixture::Draws draws_;
};

}  // namespace exactmarkov
