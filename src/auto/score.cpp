#include "auto/score.h"

#include <algorithm>
#include <utility>

#include "auto/posterior.h"
#include "auto/weights.h"

namespace exactmarkov::automatic {
namespace {

// Keeps alive what its scorer borrows.
class OwningScorer final : public score::Scorer {
 public:
  explicit OwningScorer(std::shared_ptr<const Reading> reading)
      : reading_(std::move(reading)), scorer_(reading_->context) {}

  std::optional<double> operator()(Node node, const std::vector<Node>& parents) override {
    return scorer_.best(node, parents).score;
  }

 private:
  std::shared_ptr<const Reading> reading_;
  FamilyScorer scorer_;
};

class AutoScore final : public score::Score {
 public:
  explicit AutoScore(score::Parameters parameters) : parameters_(std::move(parameters)) {}

  void fill(const score::Batch& /*batch*/, const Workers& /*workers*/) const override {
    throw InputError("This score needs all the columns, and so scores one family at a time.");
  }

  score::Scorers scorers(const score::Data& data, const Workers& workers) const override {
    const std::shared_ptr<const Reading> reading = read_for_scores(data, parameters_, workers);
    return {[reading] { return std::make_unique<OwningScorer>(reading); },
            reading->context.on_demand().seconds};
  }

  model::FamilyFitter fitter(const score::Data& data, const Workers& workers) const override {
    return [reading = read_for_fits(data, parameters_, workers)](Node node, Parents parents) {
      return family_posterior(reading->context, node, parents);
    };
  }

 private:
  score::Parameters parameters_;
};

}  // namespace

std::shared_ptr<const Reading> read_for_scores(const score::Data& data,
                                               const score::Parameters& parameters,
                                               const Workers& workers) {
  auto reading = std::make_shared<Reading>(data, parameters, workers);
  const Settings& settings = reading->context.settings;
  const std::vector<Variable>& all = reading->variables.all;
  const auto is_discrete = [](const Variable& own) { return own.is_discrete(); };
  const auto has_anchors = [](const NodeSettings& own) { return !own.anchors.empty(); };
  if (settings.iss.empty() || !std::all_of(all.begin(), all.end(), is_discrete) ||
      std::any_of(settings.nodes.begin(), settings.nodes.end(), has_anchors)) {
    reading->context.make_covariates(false, workers);
    reading->context.make_lines(workers);
  }
  return reading;
}

std::shared_ptr<const Reading> read_for_fits(const score::Data& data,
                                             const score::Parameters& parameters,
                                             const Workers& workers) {
  auto reading = std::make_shared<Reading>(data, parameters, workers);
  const Settings& settings = reading->context.settings;
  if (settings.iss.empty()) reading->context.set_tables({first_iss(reading->variables)}, workers);
  reading->context.make_covariates(true, workers);
  return reading;
}

}  // namespace exactmarkov::automatic

namespace exactmarkov::score {

SharedScore auto_score(const Parameters& parameters) {
  return std::make_shared<automatic::AutoScore>(parameters);
}

}  // namespace exactmarkov::score
