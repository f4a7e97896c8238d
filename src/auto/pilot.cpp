#include "auto/pilot.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "auto/latent.h"
#include "auto/row_search.h"
#include "auto/scales.h"
#include "auto/straightness.h"
#include "auto/weights.h"

namespace exactmarkov::automatic {
namespace {

// Past this many columns of lines, categorical data get tables alone.
constexpr std::size_t kMostLines = 4000;

// The latent reading of ratings must win by this much if they are few, and may lose by as much if
// they are most of the columns.
constexpr double kLatentMargin = 5;

// It is dropped if the variables count as less than this share of the observations, or if curves
// and the like gain more than this share of what the lines do.
constexpr double kLeastLatentShare = 0.1;
constexpr double kMostLatentStructure = 0.3;

class PilotRun {
 public:
  PilotRun(const Variables& variables, const score::Choices& choices, Settings settings,
           bool is_plain, const Budget& budget, const Workers& workers)
      : variables_(variables),
        choices_(choices),
        workers_(workers),
        is_plain_(is_plain),
        budget_(budget),
        context_(variables, std::move(settings), workers),
        // About as many terms are screened as there are pairs of nodes.
        threshold_(2 * std::log(static_cast<double>(variables.size()))) {}

  // Searches under the plainest scores. The result is whether the numbers pass their checks.
  bool begin() {
    const std::size_t n = variables_.size();
    std::size_t lines = 0;
    for (const Variable& own : variables_.all) {
      lines += own.kind == Kind::categorical ? own.tally->size() - 1 : 1;
    }
    if (discrete_ == n) choose_tables();
    if (discrete_ == n && lines > kMostLines && !needs_rows_) return true;
    const search::Found tabled = found_;
    context_.make_covariates(true, workers_);
    context_.make_lines(workers_);
    if (discrete_ < n || ratings_ > 0) {
      const std::vector<double> iss = context_.settings.iss;
      context_.set_tables({}, workers_);
      found_ = search_plainly(context_);
      if (ratings_ > 0 && !needs_rows_) latent_ = better_latent_reading();
      context_.set_tables(iss, workers_);
    }
    if (discrete_ == n && !latent_) found_ = tabled;
    rows_.emplace(context_, found_, choices_, budget_, workers_);
    if (latent_ && !suits_latent_reading()) latent_.reset();
    has_structure_ = !latent_ && greatest_departure(context_, found_dag(), rows_->candidates(),
                                                    workers_) > threshold_;
    return !has_structure_;
  }

  Pilot end() {
    const std::size_t n = variables_.size();
    if (latent_) return finish(*latent_);
    if (is_plain_ || !context_.lines) return finish(context_);
    if (discrete_ == n && ratings_ == 0 && !needs_rows_) {
      rows_->fit_rows(rows_->regressions_that_win(threshold_));
      return finish(context_);
    }
    if (discrete_ > 0) {
      const double iss =
          discrete_ == n ? context_.settings.iss[0] : best_iss(variables_, found_, workers_);
      const double larger = larger_iss(variables_, iss);
      context_.set_tables(larger > 0 ? std::vector{iss, larger} : std::vector{iss}, workers_);
      rows_->forget_fits();
    }
    std::vector<bool> is_fitted(n, has_structure_);
    // In wide data a node is fitted only if it shows a need.
    if (has_structure_ && n > kMostNarrow) {
      const std::vector<Evidence> evidence = rows_->gather_evidence();
      for (std::size_t node = 0; node < n; ++node) {
        is_fitted[node] = std::max(evidence[node].shape, evidence[node].structure) > 0;
      }
    }
    for (std::size_t node = 0; node < n; ++node) {
      if (variables_[node].is_discrete() || variables_[node].needs_rows()) is_fitted[node] = true;
    }
    rows_->fit_rows(is_fitted);
    return finish(context_);
  }

 private:
  template <class Test>
  std::size_t count(const Test& test) const {
    return static_cast<std::size_t>(
        std::count_if(variables_.all.begin(), variables_.all.end(), test));
  }

  bool suits_latent_reading() {
    double excess = 0;
    for (const Evidence& own : rows_->gather_evidence()) {
      excess += own.structure - kMostLatentStructure * std::max(own.lines, 0.0);
    }
    return excess < threshold_;
  }

  Dag found_dag() const {
    Dag dag(variables_.size());
    for (std::size_t node = 0; node < dag.size(); ++node) {
      dag[node] = found_.parents(found_.orders[0], node);
    }
    return dag;
  }

  Pilot finish(const Context& context) {
    std::vector<std::size_t> limits = parent_limits(context.on_demand(), found_, workers_);
    return {context.settings, std::move(found_), std::move(limits), has_structure_,
            budget_.is_late()};
  }

  // A second weight breaks equivalence, so it must find a clearly better graph.
  void choose_tables() {
    const auto search_with = [&](const std::vector<double>& iss) {
      context_.set_tables(iss, workers_);
      return search_plainly(context_);
    };
    found_ = search_with({first_iss(variables_)});
    const double iss = best_iss(variables_, found_, workers_);
    if (iss != context_.settings.iss[0]) found_ = search_with({iss});
    const double larger = larger_iss(variables_, iss);
    if (larger == 0 || is_plain_) return;
    search::Found other = search_with({iss, larger});
    if (other.orders[0].score > found_.orders[0].score + threshold_ &&
        edges(other) > edges(found_)) {
      found_ = std::move(other);
    } else {
      context_.set_tables({iss}, workers_);
    }
  }

  static std::size_t edges(const search::Found& found) {
    std::size_t sum = 0;
    for (const NodeSet set : found.orders[0].sets) sum += size_of(set);
    return sum;
  }

  // How far the best graph's score falls short of the likelihood of a complete graph.
  static double shortfall(const Context& context, const search::Found& found) {
    const Lines& lines = *context.lines;
    double complete =
        -(lines.observations(0) - 1) / 2 * forms::Factor(lines.covariances(0)).log_determinant();
    for (std::size_t node = 0; node < context.variables.size(); ++node) {
      complete += lines.constant(static_cast<Node>(node));
    }
    return complete - found.orders[0].score;
  }

  // Each reading fits its own correlations fully with a complete graph. The better one is that
  // which a sparse graph fits as well.
  std::unique_ptr<Context> better_latent_reading() {
    const std::size_t n = variables_.size();
    const auto& left_out = variables_.coded.left_out;
    if (std::any_of(left_out.begin(), left_out.end(), [](auto& rows) { return !rows.empty(); })) {
      return nullptr;
    }
    auto latent = std::make_unique<Context>(variables_, context_.settings, workers_);
    latent->lines = context_.lines;
    if (!latent->lines->read_as_latent(variables_, 1)) return nullptr;

    const Lines& lines = *latent->lines;
    const double share =
        effective_share(variables_, lines.firsts(), lines.covariances(0), found_dag());
    if (!(share > kLeastLatentShare)) return nullptr;
    latent->settings.latent_share = share;
    latent->lines = context_.lines;
    latent->lines->read_as_latent(variables_, share);
    const search::Found found = search_plainly(*latent);
    const double margin = ratings_ >= 3 && 2 * ratings_ > n ? -kLatentMargin : kLatentMargin;
    if (shortfall(*latent, found) + margin > shortfall(context_, found_)) return nullptr;
    return latent;
  }

  search::Found search_plainly(const Context& context) const {
    return search::search_briefly(context.on_demand(), choices_, workers_,
                                  budget_.seconds_left() / 3);
  }

  const Variables& variables_;
  const score::Choices& choices_;
  const Workers& workers_;
  bool is_plain_;
  std::size_t discrete_ = count([](const Variable& own) { return own.is_discrete(); });
  std::size_t ratings_ = count([](const Variable& own) { return own.is_rating(); });
  bool needs_rows_ = count([](const Variable& own) { return own.needs_rows(); }) > 0;
  const Budget& budget_;
  Context context_;
  double threshold_;
  search::Found found_;
  std::optional<RowSearch> rows_;
  std::unique_ptr<Context> latent_;
  bool has_structure_ = false;
};

}  // namespace

Pilot run_pilot(const Variables& variables, const score::Choices& choices, bool is_plain,
                double seconds, const Workers& workers) {
  const Budget budget({seconds}, workers.monitor);
  Settings settings;
  settings.is_transformed = choose_scales(variables, workers);
  settings.nodes.resize(variables.size());
  PilotRun run(variables, choices, settings, is_plain, budget, workers);
  const std::vector<double> none(variables.size());
  if (run.begin() || settings.is_transformed == none) return run.end();
  // Skewed noise can pass for a skewed scale.
  settings.is_transformed = none;
  PilotRun untransformed(variables, choices, settings, is_plain, budget, workers);
  return untransformed.begin() ? untransformed.end() : run.end();
}

}  // namespace exactmarkov::automatic
