// Summaries, in bounded memory, of the statistics of sampled or enumerated points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "fiber/chain.h"
#include "support/random.h"

namespace exactmarkov::fiber {

// The values of a statistic that tie with the observed one.
struct Tie {
  double low;
  double high;
};

// Consecutive draws of one chain, in batches. The tables have a row per batch (or traced draw)
// and a column per statistic, and are stored row by row.
struct Batches {
  std::vector<double> size;
  std::vector<double> greater;  // draws at least as large as the observed value, ties included
  std::vector<double> less;
  std::vector<double> mean;
  std::vector<double> squares;   // the sum of squared distances from `mean`
  std::vector<double> trace_at;  // the numbers, from 1, of evenly spaced draws
  std::vector<double> trace;     // their statistics
};

// Splits a known number of draws into batches of nearly equal size.
class BatchTally {
 public:
  BatchTally(std::vector<Tie> ties, std::uint64_t draws);

  // `values` has a row per draw and a column per tie.
  void add(const double* values, std::size_t draws);

  // Call once, after every draw has been added.
  Batches finish();

 private:
  void add_to_batch(const double* values, std::size_t draws);

  std::vector<Tie> ties_;
  std::uint64_t draws_;
  std::uint64_t batch_count_;
  std::uint64_t trace_step_;
  std::uint64_t seen_ = 0;
  std::uint64_t batch_end_ = 0;
  std::vector<double> origin_;  // each batch's first values, which its sums are measured from
  Batches batches_;
};

struct CensusPlan {
  std::vector<Tie> ties;
  bool keep_points = false;
  // An enumeration gives up past this many points, or this much work: about one unit for each
  // cell or dyad that its search sets.
  double max_size = std::numeric_limits<double>::infinity();
  double max_work = std::numeric_limits<double>::infinity();
};

struct CensusResult {
  bool complete = true;
  double size = 0;
  std::vector<double> greater;  // per statistic, the probability of the tail with its ties
  std::vector<double> less;
  // A weighted sample for histograms, row by row. It is the whole fiber when that is small.
  std::vector<double> sample;
  std::vector<double> sample_weight;
  // With `keep_points`: every point, its statistics and its probability.
  std::vector<Point> points;
  std::vector<double> values;
  std::vector<double> probability;
};

// The tally of an enumeration.
class Census {
 public:
  explicit Census(CensusPlan plan);

  // Counts a point whose probability is proportional to exp(log_weight). `point()` is called only
  // when points are kept. Returns false when the enumeration must give up.
  template <class MakePoint>
  bool add(double log_weight, const double* values, MakePoint point) {
    if (plan_.keep_points) {
      result_.points.push_back(point());
      result_.values.insert(result_.values.end(), values, values + plan_.ties.size());
      result_.probability.push_back(log_weight);
    }
    return count(log_weight, values);
  }

  // Records work. Returns false when the enumeration must give up.
  bool spend(double work) {
    work_ += work;
    if (work_ > plan_.max_work) result_.complete = false;
    return result_.complete;
  }

  void give_up() { result_.complete = false; }

  const CensusPlan& plan() const { return plan_; }

  // Call once, at the end.
  CensusResult finish();

 private:
  struct Sampled {
    double priority;
    double weight;
    std::vector<double> values;
  };

  bool count(double log_weight, const double* values);
  void rescale(double log_scale);
  void shrink_sample();

  CensusPlan plan_;
  CensusResult result_;
  double work_ = 0;
  double log_scale_ = 0;  // weights are held in units of exp(log_scale_)
  double total_ = 0;
  double threshold_ = 0;  // the largest priority that has been left out of the sample
  std::vector<Sampled> sample_;
  Random random_{0, 0};
};

}  // namespace exactmarkov::fiber
