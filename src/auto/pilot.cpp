#include "auto/pilot.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "auto/explorer.h"
#include "auto/latent.h"

#include "auto/scales.h"
#include "auto/straightness.h"
#include "auto/weights.h"

namespace exactmarkov::automatic {
namespace {

// Past this many columns of lines, categorical data get tables alone.
constexpr std::size_t kMostLines = 4000;

// In data up to this wide, every node is a candidate of every other, and all are fitted to the rows
// if any is. In wider data a node has so many candidates, and is fitted only if it shows a need.
constexpr std::size_t kMostNarrow = 32;
constexpr std::size_t kWideCandidates = 24;

// While the orders roam, a node's fits may take about this many nanoseconds for each row, with at
// least this many rows counted. Past this many nodes they share what those would take.
constexpr double kWorkPerRow = 5e5;
constexpr double kLeastRowsCounted = 1200;
constexpr double kMostNodesCounted = 50;

// The sets of graphs whose scores are so near the best are fitted, at most so many times over.
constexpr int kMostPasses = 12;
constexpr double kNearBest = 20;

// The latent reading of ratings must win by this much if they are few, and may lose by as much if
// they are most of the columns.
constexpr double kLatentMargin = 5;

// It is dropped if the variables count as less than this share of the observations, or if curves
// and the like gain more than this share of what the lines do.
constexpr double kLeastLatentShare = 0.1;
constexpr double kMostLatentStructure = 0.3;

using Clock = std::chrono::steady_clock;

class PilotRun {
 public:
  PilotRun(const Variables& variables, const score::Choices& choices, Settings settings,
           bool is_plain, Clock::time_point start, double seconds, const Workers& workers)
      : variables_(variables),
        choices_(choices),
        workers_(workers),
        is_plain_(is_plain),
        start_(start),
        seconds_(seconds),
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
    choose_candidates();
    if (latent_ && !suits_latent_reading()) latent_.reset();
    has_structure_ =
        !latent_ && greatest_departure(context_, found_dag(), candidates_, workers_) > threshold_;
    return !has_structure_;
  }

  Pilot end() {
    const std::size_t n = variables_.size();
    if (latent_) return finish(*latent_);
    if (is_plain_ || !context_.lines) return finish(context_);
    if (discrete_ == n && ratings_ == 0 && !needs_rows_) return with_regressions_for_tables();
    if (discrete_ > 0) {
      const double iss =
          discrete_ == n ? context_.settings.iss[0] : best_iss(variables_, found_, workers_);
      const double larger = larger_iss(variables_, iss);
      context_.set_tables(larger > 0 ? std::vector{iss, larger} : std::vector{iss}, workers_);
      for (std::unique_ptr<RowExplorer>& own : explorers_) own.reset();
    }
    std::vector<bool> is_fitted(n, has_structure_);
    if (has_structure_ && n > kMostNarrow) {
      const std::vector<Evidence> evidence = gather_evidence();
      for (std::size_t node = 0; node < n; ++node) {
        is_fitted[node] = std::max(evidence[node].shape, evidence[node].structure) > 0;
      }
    }
    for (std::size_t node = 0; node < n; ++node) {
      if (variables_[node].is_discrete() || variables_[node].needs_rows()) is_fitted[node] = true;
    }
    if (std::count(is_fitted.begin(), is_fitted.end(), true) > 0) fit_rows(is_fitted);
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
    for (const Evidence& own : gather_evidence()) {
      excess += own.structure - kMostLatentStructure * std::max(own.lines, 0.0);
    }
    return excess < threshold_;
  }

  Dag found_dag() const {
    Dag dag(variables_.size());
    for (std::size_t node = 0; node < dag.size(); ++node)
      dag[node] = found_.parents(found_.orders[0], node);
    return dag;
  }

  Pilot finish(const Context& context) {
    std::vector<std::size_t> limits = parent_limits(context.on_demand(), found_, workers_);
    return {context.settings, std::move(found_), std::move(limits), has_structure_,
            seconds_left() <= 0};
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

  // In wide data the candidates are those that stand out by their lines or beyond them.
  void choose_candidates() {
    const std::size_t n = variables_.size();
    if (n > kMostNarrow) {
      search::Ranks ranks = search::rank_parents(context_.on_demand(), choices_, workers_);
      parallel_for(n, workers_, [&](std::size_t node, std::size_t) {
        for (const Node parent : found_.parents(found_.orders[0], node)) ranks[node][parent] = 0;
        if (variables_[node].is_only_tabled() || !context_.tables.empty()) return;
        const std::vector<Node>& others = choices_.optional[node];
        const std::vector<double> promise =
            promise_beyond_lines(context_, static_cast<Node>(node), others, workers_.monitor);
        for (std::size_t i = 0; i < others.size(); ++i) {
          if (promise[i] > 0)
            ranks[node][others[i]] = std::min<std::size_t>(ranks[node][others[i]], 1);
        }
      });
      candidates_ = search::best_ranked(ranks, choices_, kWideCandidates);
    } else {
      candidates_ = search::best_ranked({}, choices_, n);
    }
    explorers_.resize(n);
  }

  // Made by the one task that works on the node.
  RowExplorer& explorer(std::size_t node) {
    if (!explorers_[node]) {
      explorers_[node] = std::make_unique<RowExplorer>(context_, static_cast<Node>(node),
                                                       candidates_[node], workers_.monitor);
    }
    return *explorers_[node];
  }

  // Some nodes as a set of one node's candidates.
  NodeSet as_set(std::size_t node, const std::vector<Node>& members) const {
    const std::vector<Node>& optional = candidates_[node].optional;
    NodeSet set = 0;
    for (std::size_t place = 0; place < optional.size(); ++place) {
      const bool is_member = std::count(members.begin(), members.end(), optional[place]) > 0;
      if (is_member) set |= singleton(place);
    }
    return set;
  }

  NodeSet found_set(std::size_t node) const {
    return as_set(node, found_.parents(found_.orders[0], node));
  }

  std::vector<Evidence> gather_evidence() {
    std::vector<Evidence> evidence(variables_.size());
    parallel_for(evidence.size(), workers_, [&](std::size_t node, std::size_t) {
      if (variables_[node].is_only_tabled()) return;
      const double alone = explorer(node).evidence(0).shape;
      evidence[node] = explorer(node).evidence(found_set(node));
      evidence[node].shape = std::max(evidence[node].shape, alone);
    });
    return evidence;
  }

  // A table of many parents has too few rows in each cell. A node gets regressions too if they find
  // it clearly better parents among the nodes before it.
  Pilot with_regressions_for_tables() {
    const std::size_t n = variables_.size();
    const std::vector<Node>& order = found_.orders[0].nodes;
    const std::vector<double> prior = search::fair_prior(n);
    std::vector<char> wins(n);
    parallel_for(n, workers_, [&](std::size_t node, std::size_t) {
      const std::vector<Node> parents = found_.parents(found_.orders[0], node);
      if (parents.size() < 2 || variables_[node].is_only_tabled()) return;
      const double tabled = context_.tables[0].make()(static_cast<Node>(node), parents);
      const NodeSet earlier =
          as_set(node, {order.begin(), std::find(order.begin(), order.end(), node)});
      NodeSet set = found_set(node);
      search::ScoredSet best{set, explorer(node).explore(set, set).score + prior[parents.size()]};
      do {
        set = best.set;
        for (const search::ScoredSet& next : explorer(node).explore(set, set).neighbours) {
          if (size_of(next.set) <= size_of(set) || !is_within(next.set, earlier)) continue;
          const double score = next.score + prior[candidates_[node].parents(next.set).size()];
          if (score > best.score) best = {next.set, score};
        }
      } while (best.set != set);
      const std::size_t size = candidates_[node].parents(set).size();
      const double gain =
          explorer(node).explore(set, set).score + prior[size] - tabled - prior[parents.size()];
      wins[node] = static_cast<char>(size > parents.size() && gain > threshold_);
    });
    if (std::count(wins.begin(), wins.end(), 1) > 0) fit_rows({wins.begin(), wins.end()});
    return finish(context_);
  }

  // The orders roam until each node has used its share of work. Then the sets that the last orders
  // give their nodes are fitted, whatever that takes.
  void fit_rows(std::vector<bool> is_fitted) {
    for (std::size_t node = 0; node < is_fitted.size(); ++node) {
      is_fitted[node] = is_fitted[node] && !variables_[node].is_only_tabled();
    }
    const auto fitted = static_cast<double>(std::count(is_fitted.begin(), is_fitted.end(), true));
    const double work = kWorkPerRow *
                        std::max(static_cast<double>(variables_.rows()), kLeastRowsCounted) *
                        std::min(1.0, kMostNodesCounted / fitted);
    if (search_by_rows(is_fitted, work, {{}, 1, 10, SIZE_MAX, 0, seconds_left()})) {
      search_by_rows(is_fitted, HUGE_VAL, {{}, 0, 2, 0, 0, seconds_left()});
    }
    for (std::size_t node = 0; node < is_fitted.size(); ++node) {
      if (is_fitted[node]) context_.settings.nodes[node] = explorer(node).settings();
    }
    for (int pass = 0; pass < kMostPasses && seconds_left() > 0 && anchor_best_graphs(is_fitted);)
      ++pass;
  }

  // The sum would seek out any set whose score test overrates it. So does a search under the scores
  // as they stand, and the sets that it finds are fitted. True if that clearly changed a score.
  bool anchor_best_graphs(const std::vector<bool>& is_fitted) {
    search::OrderOptions options{{}, 2, 6, SIZE_MAX, 0, seconds_left()};
    for (const search::Order& order : found_.orders) options.starts.push_back(order.nodes);
    options.starts.resize(std::min<std::size_t>(options.starts.size(), 2));
    found_ = search::search_dags(context_.on_demand(), candidates_, options, workers_);
    std::vector<NodeSettings> nodes = context_.settings.nodes;
    std::atomic<bool> has_changed{false};
    parallel_for(nodes.size(), workers_, [&](std::size_t node, std::size_t) {
      if (!is_fitted[node]) return;
      FamilyScorer scorer(context_);
      for (const search::Order& order : found_.orders) {
        if (order.score < found_.orders[0].score - kNearBest) break;
        if (explorer(node).has_explored(order.sets[node])) continue;
        const double foreseen =
            scorer.best(static_cast<Node>(node), found_.parents(order, node)).score;
        if (std::abs(explorer(node).anchor(order.sets[node]) - foreseen) > 1) has_changed = true;
      }
      nodes[node] = explorer(node).settings();
    });
    context_.settings.nodes = std::move(nodes);
    return has_changed;
  }

  // Goes on from the orders found. True if some node was refused a fit for want of `work`.
  bool search_by_rows(const std::vector<bool>& is_fitted, double work,
                      search::OrderOptions options) {
    const std::vector<double> prior = search::fair_prior(variables_.size());
    std::vector<search::ParentSearch> searches;
    std::atomic<bool> was_refused{false};
    for (std::size_t node = 0; node < variables_.size(); ++node) {
      search::Explorer explore = [&, node](NodeSet set, NodeSet source) {
        RowExplorer& own = explorer(node);
        if (set == 0 || own.has_explored(set) || own.work() < work) return own.explore(set, source);
        was_refused = true;
        return search::Exploration{-HUGE_VAL, {}};
      };
      if (!is_fitted[node]) {
        explore = scoring_explorer(context_.on_demand().make(), static_cast<Node>(node),
                                   candidates_[node]);
      }
      searches.emplace_back(candidates_[node], explore, prior);
    }
    for (const search::Order& order : found_.orders) options.starts.push_back(order.nodes);
    found_ = {candidates_, search_orders(searches, options, workers_)};
    return was_refused;
  }

  search::Found search_plainly(const Context& context) const {
    return search::search_briefly(context.on_demand(), choices_, workers_, seconds_left() / 3);
  }

  double seconds_left() const {
    return seconds_ - std::chrono::duration<double>(Clock::now() - start_).count();
  }

  const Variables& variables_;
  const score::Choices& choices_;
  const Workers& workers_;
  bool is_plain_;
  std::size_t discrete_ = count([](const Variable& own) { return own.is_discrete(); });
  std::size_t ratings_ = count([](const Variable& own) { return own.is_rating(); });
  bool needs_rows_ = count([](const Variable& own) { return own.needs_rows(); }) > 0;
  Clock::time_point start_;
  double seconds_;
  Context context_;
  double threshold_;
  search::Found found_;
  std::vector<search::Candidates> candidates_;
  std::vector<std::unique_ptr<RowExplorer>> explorers_;
  std::unique_ptr<Context> latent_;
  bool has_structure_ = false;
};

}  // namespace

Pilot run_pilot(const Variables& variables, const score::Choices& choices, bool is_plain,
                double seconds, const Workers& workers) {
  const Clock::time_point start = Clock::now();
  Settings settings;
  settings.is_transformed = choose_scales(variables, workers);
  settings.nodes.resize(variables.size());
  PilotRun run(variables, choices, settings, is_plain, start, seconds, workers);
  const std::vector<double> none(variables.size());
  if (run.begin() || settings.is_transformed == none) return run.end();
  // Skewed noise can pass for a skewed scale.
  settings.is_transformed = none;
  PilotRun untransformed(variables, choices, settings, is_plain, start, seconds, workers);
  return untransformed.begin() ? untransformed.end() : run.end();
}

}  // namespace exactmarkov::automatic
