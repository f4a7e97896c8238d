// Inference in one network. The evidence cuts it into parts whose open nodes are independent, and
// each part is solved in the best way that it allows.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "predict/donors.h"
#include "predict/question.h"

namespace exactmarkov::predict {

struct Scene {
  Network& network;
  const Evidence& evidence;
  const Question& question;
  const std::vector<Donors>& donors;
  Effort effort;
  bool needs_points;
  // Whether to average out the parameters of tables, and the weights of donors, which is exact.
  bool averages_out;
  const Monitor& monitor;

  const model::Conditional& operator[](Node node) const {
    const bool is_category = network.mixture().levels(node) > 0;
    return averages_out && is_category ? network.averaged(node) : network.drawn(node);
  }

  // The values that a node can take, if they are few.
  std::vector<double> support(Node node) const;

  // Of the known and set values.
  model::Frame frame() const;

  // For a node's simulation.
  Random stream(Node node) const { return network.stream(node, 2 + question.repeat); }

  // A probability for each particle. The target's are spread evenly over the networks too.
  std::vector<double> uniforms(Node node, Random& random) const;
};

// Both lists have parents before their children.
struct Part {
  std::vector<Node> open;
  std::vector<Node> factors;  // the open nodes and their known children
  // An open node whose distribution is wanted. It is a number with no atoms.
  std::optional<Node> target;
};

// Each vector has a value for each row; the last two have that for each of some points.
struct Solution {
  std::vector<double> log_mass;  // the probability or density of the part's evidence
  std::vector<double> noise;     // the variance of its simulation, relative to its square; or empty
  std::vector<double> mean;      // of the target
  std::vector<double> points;    // values of the target
  std::vector<double> shares;    // their probabilities; empty if those are equal
};

// Variable elimination, if the open nodes have few values and the sums are short.
std::optional<Solution> eliminate(const Scene& scene, const Part& part);

// Least squares, if the factors are linear and Gaussian and no node is bounded.
std::optional<Solution> solve_gaussian(const Scene& scene, const Part& part);

Solution simulate(const Scene& scene, const Part& part);

// Adds up exponentials without overflow.
class LogSum {
 public:
  void add(double log_term) {
    if (log_term == -HUGE_VAL) return;
    if (log_term <= largest_) {
      sum_ += std::exp(log_term - largest_);
    } else {
      sum_ = sum_ * std::exp(largest_ - log_term) + 1;
      largest_ = log_term;
    }
  }
  double value() const { return largest_ + std::log(sum_); }

 private:
  double largest_ = -HUGE_VAL;
  double sum_ = 0;
};

}  // namespace exactmarkov::predict
