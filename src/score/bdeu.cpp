// The BDeu score of Heckerman, Geiger and Chickering (1995), for categorical data.
#include <cmath>
#include <unordered_map>

#include "score/differences.h"
#include "support/gamma.h"

namespace exactmarkov::score {
namespace {

struct DirichletTerm {
  double prior;
  double operator()(double count) const {
    return std::log(prior) + log_rising(prior + 1, count - 1);
  }
};

class BdeuOfSet {
 public:
  BdeuOfSet(double iss, double observations) : iss_(iss), observations_(observations) {}

  double operator()(Cells cells, double possible_cells) {
    if (sums_.size() > 1024) sums_.clear();
    const DirichletTerm term{iss_ / possible_cells};
    return sums_.try_emplace(possible_cells, term, observations_).first->second(cells);
  }

 private:
  double iss_;
  double observations_;
  std::unordered_map<double, CellSum<DirichletTerm>> sums_;
};

}  // namespace

Score bdeu_score(const Parameters& parameters) {
  const double iss = parameters.number("iss");
  return {[=](const Batch& batch, const Workers& workers) {
            score_differences(BdeuOfSet(iss, observations(batch.rows)), batch, workers);
          },
          [=](const Data& data, const Workers& workers) {
            return difference_scorers(BdeuOfSet(iss, observations(data.rows)), data,
                                      workers.monitor);
          }};
}

}  // namespace exactmarkov::score
