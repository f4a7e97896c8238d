// What the pilot chooses and fits. It is frozen before any graph is summed or drawn, and with the
// data it defines the score of every family.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "forms/likelihood.h"
#include "score/scores.h"
#include "search/parents.h"

namespace exactmarkov::automatic {

// The features that dag_models() reports, as bits.
constexpr unsigned kTransformed = 1;
constexpr unsigned kCurved = 2;
constexpr unsigned kInteractions = 4;
constexpr unsigned kUnevenSpread = 8;
constexpr unsigned kShapedNoise = 16;
constexpr unsigned kTied = 32;
constexpr unsigned kLatent = 64;

struct Description {
  forms::Family family;
  unsigned features;
};

// A set of parents that was fitted to the rows. A larger set that was not takes this one's form,
// with a line for each further parent, and its likelihood from the score test of those lines.
struct Anchor {
  NodeSet set;
  double score;  // but for the price of its lines, and the allowance
  // What its curves, products and spread gain. The allowance for their misfit grows with it.
  double structure;
  std::size_t slopes;
  bool is_least_squares;
  Description description;
  // For each slope, the score of each column of the node's candidates, scaled so that
  // LineSolver::explained() gives the test's statistic.
  std::vector<double> statistics;
};

struct NodeSettings {
  std::vector<Node> required;
  std::vector<Node> candidates;
  std::vector<Anchor> anchors;  // best first; none where the node is plain or a table
};

struct Settings {
  Settings() = default;
  explicit Settings(const score::Parameters& parameters);

  std::map<std::string, std::vector<double>> as_vectors() const;

  bool is_latent() const { return latent_share > 0; }

  // Whether equivalent DAGs have the same score.
  bool is_equivalent() const;

  std::vector<double> is_transformed;
  // The Dirichlet weights of the tables, the usual one first; none if there are no tables.
  std::vector<double> iss;
  // The share of the observations that latent variables count as; 0 if ratings are read as they
  // are.
  double latent_share = 0;
  std::vector<NodeSettings> nodes;
};

}  // namespace exactmarkov::automatic
