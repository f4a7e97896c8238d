// The local scores. Their definitions are on the help page `?scores`.
#pragma once

#include <functional>
#include <vector>

#include "score/data.h"
#include "score/families.h"
#include "support/parallel.h"

namespace exactmarkov::score {

// Nodes that are scored on the same rows, of which there is at least one.
struct Batch {
  const Columns& columns;
  const Rows& rows;
  std::vector<Families> nodes;
};

// A score fills in the scores of a batch's nodes, and reports one unit of progress for each.
// Where a likelihood has no maximum it gives -infinity to a family with too few rows, and
// +infinity to any other that fits exactly.
using Score = std::function<void(const Batch&, const Workers&)>;

// The maximised log-likelihood, less `weight` times log(N) for each parameter.
struct Penalty {
  double weight;
  // Whether the parameters that a node has without parents are free of charge.
  bool only_added;
};

// For categorical nodes with categorical parents.
void score_bdeu(double iss, const Batch& batch, const Workers& workers);
void score_multinomial(const Penalty& penalty, const Batch& batch, const Workers& workers);

// For numeric nodes with any parents.
void score_regression(const Penalty& penalty, bool unbiased, const Batch& batch,
                      const Workers& workers);

// For numeric data.
void score_bge(double alpha_mu, double alpha_w, const Batch& batch, const Workers& workers);

// For any data; score_bic() needs categorical nodes to have only categorical parents.
void score_mixed(const Batch& batch, const Workers& workers);
void score_bic(const Penalty& penalty, bool unbiased, const Batch& batch, const Workers& workers);

// Scores each node on all `rows` but those at the places `left_out[node]`, which increase.
// A node with no rows left scores 0.
void score_nodes(const Score& score, const Columns& columns, const Rows& rows,
                 const std::vector<std::vector<int>>& left_out, const std::vector<Families>& nodes,
                 const Workers& workers);

}  // namespace exactmarkov::score
