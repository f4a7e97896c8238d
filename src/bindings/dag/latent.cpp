#include "bindings/dag/latent.h"

#include <algorithm>

#include "bindings/dag/sets.h"
#include "bindings/session.h"

namespace exactmarkov {
namespace {

template <class Value>
Value latent_field(const Rcpp::List& target, const char* name) {
  const Rcpp::List latent = target["latent"];
  return Rcpp::as<Value>(latent[name]);
}

using IntegerLists = std::vector<std::vector<int>>;

}  // namespace

LatentData::LatentData(const Rcpp::List& target, const Rcpp::List& starts, std::size_t rungs)
    : scoring_(as_scoring(target["scoring"])),
      gaps_(scoring_.data, latent_field<IntegerLists>(target, "rows"),
            latent_field<IntegerLists>(target, "ranks")),
      anchor_(as_parent_sets(latent_field<Rcpp::RObject>(target, "anchor"), gaps_.nodes())),
      form_(latent_field<std::vector<double>>(target, "form")),
      rate_(latent_field<double>(target, "rate")),
      rungs_(rungs) {
  const score::Columns& columns = scoring_.data.columns;
  const auto is_factor = [](const score::Column& column) { return column.levels > 0; };
  require_intact(anchor_.size() == gaps_.nodes() && rate_ > 0 && rate_ < 100);
  require_intact(form_.size() == 4 ||
                 (form_.size() == 1 && std::all_of(columns.begin(), columns.end(), is_factor)));
  for (const Rcpp::List start : starts) {
    const Rcpp::List values = start["values"];
    require_intact(static_cast<std::size_t>(values.size()) == rungs);
    for (SEXP rung : values) gaps_.check(values_.emplace_back(Rcpp::as<latent::Values>(rung)));
  }
}

std::vector<std::vector<chain::Latent*>> LatentData::make(const Workers& workers) {
  const latent::Model model =
      form_.size() == 1 ? latent::count_model(gaps_, form_[0])
                        : latent::regression_model(gaps_, {form_[0], form_[1], form_[2], form_[3]},
                                                   workers.monitor);
  replicas_.resize(values_.size());
  parallel_for(values_.size(), workers, [&](std::size_t i, std::size_t) {
    workers.monitor.check();
    replicas_[i] = std::make_unique<latent::Replica>(gaps_, model(values_[i]), anchor_, rate_);
  });
  std::vector<std::vector<chain::Latent*>> by_start(values_.size() / rungs_);
  for (std::size_t i = 0; i < replicas_.size(); ++i) {
    by_start[i / rungs_].push_back(replicas_[i].get());
  }
  return by_start;
}

std::vector<latent::Values> LatentData::values(const std::vector<chain::Latent*>& replicas) {
  std::vector<latent::Values> result;
  result.reserve(replicas.size());
  for (const chain::Latent* replica : replicas) {
    result.push_back(dynamic_cast<const latent::Replica&>(*replica).values());
  }
  return result;
}

}  // namespace exactmarkov

// For each start, the latent values after `updates` updates under each of its `graphs` in turn.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_complete_data(const Rcpp::List& starts, const Rcpp::List& target, int updates,
                             double seed, const Rcpp::List& session) {
  using namespace exactmarkov;
  LatentData data(target, starts, 1);
  const std::size_t n = data.nodes();
  std::vector<ParentSets> graphs;
  for (const Rcpp::List start : starts) {
    graphs.push_back(as_parent_sets(start["graphs"], n));
    require_intact(graphs.back().size() % n == 0 && seed >= 0 && seed < 0x1p53);
  }
  std::vector<std::vector<latent::Values>> completions(graphs.size());
  run_watched(session, [&](const Workers& workers) {
    const auto replicas = data.make(workers);
    workers.monitor.begin("Filling in the data", graphs.size() * graphs.at(0).size() / n);
    parallel_for(graphs.size(), workers, [&](std::size_t i, std::size_t) {
      Random random(static_cast<std::uint64_t>(seed), i);
      for (std::size_t first = 0; first < graphs[i].size(); first += n) {
        const auto set_of = [&](std::size_t node) { return graphs[i][first + node]; };
        const auto graph = chain::Graph::unweighted(n, set_of);
        for (int k = 0; k < updates; ++k) {
          workers.monitor.check();
          replicas[i][0]->update(graph, 1, random);
        }
        completions[i].push_back(LatentData::values(replicas[i])[0]);
        workers.monitor.advance();
      }
    });
  });
  return Rcpp::wrap(completions);
}
