// Scores and their data, from R to the core.
#pragma once

#include <Rcpp/Lightest>

#include "score/on_demand.h"

namespace exactmarkov {

struct Scoring {
  score::SharedScore score;
  score::Data data;
};

// `scoring` comes from scoring_data() in R. The result borrows its columns.
Scoring as_scoring(const Rcpp::List& scoring);
score::Data as_data(const Rcpp::List& scoring);
score::Parameters as_parameters(const Rcpp::List& scoring);

// `constraints` comes from parent_choices() in R.
score::Choices as_choices(const Rcpp::List& constraints, std::size_t nodes);

// Each node's parents in a from-by-to matrix.
std::vector<std::vector<Node>> column_members(const Rcpp::LogicalMatrix& edges, std::size_t nodes);

}  // namespace exactmarkov
