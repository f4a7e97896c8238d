#include "bindings/dag/score.h"

#include <algorithm>
#include <string>
#include <vector>

#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "score/on_demand.h"
#include "score/residuals.h"
#include "score/standardize.h"

namespace exactmarkov {
namespace {

// `columns` is a list of factors and double vectors, which the result borrows.
score::Columns as_columns(const Rcpp::List& columns, const Rcpp::NumericVector& log_scales,
                          const Rcpp::NumericVector& centres, R_xlen_t rows) {
  require_intact(log_scales.size() == columns.size() && centres.size() == columns.size() &&
                 static_cast<std::size_t>(columns.size()) <= max_nodes);
  score::Columns result;
  for (R_xlen_t i = 0; i < columns.size(); ++i) {
    SEXP column = columns[i];
    require_intact(Rf_xlength(column) == rows);
    if (Rf_isFactor(column) != 0) {
      const int levels = Rf_nlevels(column);
      const int* const codes = INTEGER(column);
      require_intact(std::all_of(codes, codes + rows, [&](int x) { return x > 0 && x <= levels; }));
      result.push_back({nullptr, codes, static_cast<std::size_t>(levels), 0});
    } else {
      require_intact(TYPEOF(column) == REALSXP);
      result.push_back({REAL(column), nullptr, 0, log_scales[i], centres[i]});
    }
  }
  return result;
}

score::Rows as_rows(const Rcpp::IntegerVector& counts) {
  require_intact(counts.size() > 0);
  score::Rows rows;
  rows.reserve(static_cast<std::size_t>(counts.size()));
  for (const int count : counts) {
    require_intact(count > 0);
    rows.push_back({static_cast<std::uint32_t>(rows.size()), static_cast<score::Count>(count)});
  }
  return rows;
}

Rcpp::List listed(const Rcpp::List& sets, const Rcpp::List& log_scores) {
  return Rcpp::List::create(Rcpp::Named("sets") = sets, Rcpp::Named("log_scores") = log_scores);
}

Rcpp::List score_in_batches(const Scoring& scoring, const std::vector<NodeSet>& required,
                            const std::vector<NodeSet>& optional,
                            const std::vector<std::size_t>& room, const Rcpp::List& session) {
  Rcpp::List sets(room.size());
  Rcpp::List log_scores(room.size());
  std::vector<score::Families> nodes;
  std::vector<double*> masks;
  for (R_xlen_t i = 0; i < sets.size(); ++i) {
    const std::size_t node = nodes.size();
    const score::SetRange range{required[node], optional[node], room[node]};
    sets[i] = allocate_word_sets(score::count_sets(range));
    log_scores[i] = allocate(REALSXP, score::count_sets(range));
    masks.push_back(REAL(sets[i]));
    nodes.emplace_back(node, range, REAL(log_scores[i]));
  }
  run_watched(session, [&](const Workers& workers) {
    parallel_for(nodes.size(), workers, [&](std::size_t node, std::size_t) {
      score::list_sets(nodes[node].range(), masks[node]);
    });
    score::score_nodes(*scoring.score, scoring.data, nodes, workers);
  });
  return listed(sets, log_scores);
}

Rcpp::List score_one_by_one(const Scoring& scoring, const score::Choices& choices,
                            const Rcpp::List& session) {
  std::vector<score::ScoredSets> nodes = run_watched(session, [&](const Workers& workers) {
    return score::score_choices(score::on_demand(scoring.score, scoring.data, workers), choices,
                                workers);
  });
  Rcpp::List sets(nodes.size());
  Rcpp::List log_scores(nodes.size());
  for (R_xlen_t i = 0; i < sets.size(); ++i) {
    const score::ScoredSets node = std::move(nodes[static_cast<std::size_t>(i)]);
    sets[i] = wrap_sets(node.sets);
    log_scores[i] = allocate(REALSXP, node.scores.size());
    std::copy(node.scores.begin(), node.scores.end(), REAL(log_scores[i]));
  }
  return listed(sets, log_scores);
}

}  // namespace

score::Data as_data(const Rcpp::List& scoring) {
  const Rcpp::IntegerVector counts = scoring["counts"];
  score::Data data{
      as_columns(scoring["columns"], scoring["log_scales"], scoring["centres"], counts.size()),
      as_rows(counts), Rcpp::as<std::vector<std::vector<int>>>(scoring["left_out"])};
  require_intact(data.left_out.size() == data.columns.size());
  for (const std::vector<int>& places : data.left_out) {
    int last = -1;
    for (const int place : places) {
      require_intact(place > last && place < counts.size());
      last = place;
    }
  }
  return data;
}

score::Parameters as_parameters(const Rcpp::List& scoring) {
  const Rcpp::List values = scoring["parameters"];
  score::Parameters parameters{static_cast<std::size_t>(Rf_xlength(scoring["columns"])), {}, {}};
  if (values.size() == 0) return parameters;
  for (const std::string& name : Rcpp::as<std::vector<std::string>>(values.names())) {
    SEXP value = values[name];
    if (TYPEOF(value) == STRSXP) {
      parameters.texts[name] = Rcpp::as<std::string>(value);
    } else if (Rf_isNull(value) == FALSE) {
      parameters.vectors[name] = Rcpp::as<std::vector<double>>(value);
    }
  }
  return parameters;
}

Scoring as_scoring(const Rcpp::List& scoring) {
  score::Data data = as_data(scoring);
  return {score::score_named(Rcpp::as<std::string>(scoring["name"]), as_parameters(scoring)),
          std::move(data)};
}

score::Choices as_choices(const Rcpp::List& constraints, std::size_t nodes) {
  score::Choices choices{column_members(constraints["required"], nodes),
                         column_members(constraints["optional"], nodes),
                         {}};
  const Rcpp::IntegerVector limits = constraints["limits"];
  require_intact(static_cast<std::size_t>(limits.size()) == nodes);
  for (const int limit : limits) {
    const std::size_t required = choices.required[choices.room.size()].size();
    require_intact(static_cast<int>(required) <= limit);
    choices.room.push_back(static_cast<std::size_t>(limit) - required);
  }
  return choices;
}

std::vector<std::vector<Node>> column_members(const Rcpp::LogicalMatrix& edges, std::size_t nodes) {
  require_intact(nodes <= max_nodes && static_cast<std::size_t>(edges.nrow()) == nodes &&
                 edges.ncol() == edges.nrow());
  std::vector<std::vector<Node>> members(nodes);
  for (std::size_t to = 0; to < nodes; ++to) {
    require_intact(edges(to, to) == 0);
    for (std::size_t from = 0; from < nodes; ++from) {
      if (edges(from, to) != 0) members[to].push_back(static_cast<Node>(from));
    }
  }
  return members;
}

}  // namespace exactmarkov

// `one_by_one` scores as a chain does, and serves any width.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_local_scores(const Rcpp::List& scoring, const Rcpp::List& constraints,
                            bool one_by_one, const Rcpp::List& session) {
  using namespace exactmarkov;
  const Scoring given = as_scoring(scoring);
  const std::size_t n = given.data.columns.size();
  const score::Choices choices = as_choices(constraints, n);
  if (one_by_one) return score_one_by_one(given, choices, session);
  return score_in_batches(given, column_words(constraints["required"], n),
                          column_words(constraints["optional"], n), choices.room, session);
}

// The triangular factor of the centred columns, with factors as indicators, and each one's width.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_triangle(const Rcpp::List& columns, const Rcpp::IntegerVector& counts,
                              const Rcpp::List& session) {
  using namespace exactmarkov;
  const Rcpp::NumericVector zeros(columns.size());
  const score::Columns data = as_columns(columns, zeros, zeros, counts.size());
  const score::Rows rows = as_rows(counts);
  std::vector<std::size_t> nodes(data.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = i;
  const score::Triangle triangle = run_watched(session, [&](const Workers& workers) {
    workers.monitor.begin("Checking columns", 0);
    return score::Triangle(data, nodes, rows, 0, workers.monitor);
  });
  std::vector<int> widths(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) widths[i] = static_cast<int>(triangle.width(i));
  return Rcpp::List::create(Rcpp::Named("entries") = triangle.entries,
                            Rcpp::Named("widths") = widths);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_standardize(const Rcpp::NumericVector& values, const Rcpp::IntegerVector& counts) {
  using namespace exactmarkov;
  require_intact(values.size() == counts.size() && values.size() > 0);
  const auto size = static_cast<std::size_t>(values.size());
  Rcpp::NumericVector result(allocate(REALSXP, size));
  const double log_scale = score::standardize(values.begin(), counts.begin(), size, result.begin());
  return Rcpp::List::create(Rcpp::Named("values") = result, Rcpp::Named("log_scale") = log_scale);
}
