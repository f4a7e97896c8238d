// The built-in statistics of a graph. They are computed afresh for each recorded draw, so a step
// does no work for them and rounding never builds up.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fiber/graph/pearson.h"
#include "fiber/graph/triads.h"

namespace exactmarkov::fiber::graph {

// The larger model of a likelihood-ratio test.
struct Alternative {
  Model model;
  double null_log_likelihood;  // the same for every graph of the fiber
};

// What to compute, and the tables for it. Threads share one.
struct Measures {
  enum class Kind { kDyadPearson, kBlockPearson, kMutual, kTriangles, kTriad, kLikelihoodRatio };

  struct Measure {
    Kind kind;
    std::size_t triad = 0;
  };

  // `model` must outlive the object. Throws InputError for an unknown name.
  Measures(const std::vector<std::string>& names, const Model& model, const Graph& observed,
           const FitTable& fit, std::optional<Alternative> larger);

  // The rough work of computing them, in units of one dyad that a search sets.
  double cost(const Graph& graph) const;

  std::vector<Measure> list;
  std::optional<DyadPearson> dyad_pearson;
  std::optional<BlockPearson> block_pearson;
  std::optional<Alternative> alternative;
};

// Computes the measures, with scratch space for one thread.
class Scorer {
 public:
  explicit Scorer(const Measures& measures) : measures_(measures) {}

  void operator()(const Graph& graph, double* values);

 private:
  double likelihood_ratio(const Alternative& alternative, const Graph& graph);

  const Measures& measures_;
  TriadCounter count_triads_;
  std::vector<int> block_counts_;
  std::map<std::vector<int>, double> ratios_;  // by the larger model's sufficient statistics
};

}  // namespace exactmarkov::fiber::graph
