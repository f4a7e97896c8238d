// The local scores. Each has a file here and a line in score_named(), and is defined on the help
// page `?scores`.
//
// Where a likelihood has no maximum, a score is -infinity for a family with too few rows, and
// +infinity for any other that fits exactly.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/conditional.h"
#include "score/data.h"
#include "score/families.h"
#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::score {

// Nodes that are scored on the same rows, of which there is at least one.
struct Batch {
  const Columns& columns;
  const Rows& rows;
  std::vector<Families> nodes;
};

// A quick way to score one family, for one thread.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // `parents` are in any order, and cost less if only the last has changed since the last call.
  // A family that this way cannot score accurately has no value.
  virtual std::optional<double> operator()(Node node, const std::vector<Node>& parents) = 0;
};

struct Scorers {
  std::function<std::unique_ptr<Scorer>()> make;
  // A rough and fixed guess of what one family costs, by which work is rationed.
  double seconds;
};

// A node's model: how well each set of parents accounts for the node, and the posterior of its
// parameters given one set. Any thread may call it.
class Score {
 public:
  virtual ~Score() = default;

  // Fills in the scores of a batch's nodes, and reports one unit of progress for each.
  virtual void fill(const Batch& batch, const Workers& workers) const = 0;

  // These two results borrow the data.
  virtual Scorers scorers(const Data& data, const Workers& workers) const = 0;
  virtual model::FamilyFitter fitter(const Data& data, const Workers& workers) const = 0;
};

using SharedScore = std::shared_ptr<const Score>;

// What the score's R constructor declares. A logical is a number.
struct Parameters {
  std::size_t variables;
  std::map<std::string, std::vector<double>> vectors;
  std::map<std::string, std::string> texts;

  const std::vector<double>& vector(const std::string& name) const;
  double number(const std::string& name) const;  // a vector of length 1
  const std::string& text(const std::string& name) const;
};

SharedScore score_named(const std::string& name, const Parameters& parameters);

// The rows on which a node is scored.
Rows rows_of(const Data& data, std::size_t node);

// Fills in the scores of data with at most 64 columns. A node with no rows scores 0.
void score_nodes(const Score& score, const Data& data, const std::vector<Families>& nodes,
                 const Workers& workers);

}  // namespace exactmarkov::score
