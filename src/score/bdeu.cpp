// The BDeu score of Heckerman, Geiger and Chickering (1995), for categorical data.
#include <cmath>
#include <unordered_map>

#include "score/differences.h"
#include "score/tables.h"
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

class Bdeu final : public Score {
 public:
  explicit Bdeu(double iss) : iss_(iss) {}

  void fill(const Batch& batch, const Workers& workers) const override {
    score_differences(BdeuOfSet(iss_, observations(batch.rows)), batch, workers);
  }
  Scorers scorers(const Data& data, const Workers& workers) const override {
    return difference_scorers(BdeuOfSet(iss_, observations(data.rows)), data, workers.monitor);
  }
  model::FamilyFitter fitter(const Data& data, const Workers& /*workers*/) const override {
    return [&data, iss = iss_](Node node, Parents parents) {
      return table_posterior(data, node, parents, iss);
    };
  }

 private:
  double iss_;
};

}  // namespace

SharedScore bdeu_score(const Parameters& parameters) {
  return std::make_shared<Bdeu>(parameters.number("iss"));
}

}  // namespace exactmarkov::score
