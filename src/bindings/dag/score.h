// Scores and their data, from R to the core.
#pragma once

#include <Rcpp/Lightest>

#include "score/scores.h"

namespace exactmarkov {

struct Scoring {
  score::SharedScore score;
  score::Data data;
};

// `scoring` comes from scoring_data() in R. The result borrows its columns.
Scoring as_scoring(const Rcpp::List& scoring);

// Each node's parents in a from-by-to matrix.
std::vector<std::vector<Node>> column_members(const Rcpp::LogicalMatrix& edges, std::size_t nodes);

}  // namespace exactmarkov
