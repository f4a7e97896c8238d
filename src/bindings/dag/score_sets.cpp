// What R can ask of a list of sets. R/sets.R describes each.
#include <Rcpp/Lightest>
#include <map>
#include <vector>

#include "bindings/dag/sets.h"

using exactmarkov::max_nodes;
using exactmarkov::Node;
using exactmarkov::ParentSets;
using exactmarkov::require_intact;
using exactmarkov::SetReader;

// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_new_sets(const std::vector<int>& members, const std::vector<int>& sizes) {
  ParentSets sets;
  std::vector<Node> set;
  auto next = members.begin();
  for (const int size : sizes) {
    require_intact(size >= 0 && size <= members.end() - next);
    set.clear();
    for (int k = 0, last = 0; k < size; ++k, last = *next++) {
      require_intact(*next > last && static_cast<std::size_t>(*next) <= max_nodes);
      set.push_back(static_cast<Node>(*next - 1));
    }
    sets.push_back(set);
  }
  require_intact(next == members.end());
  return exactmarkov::wrap_sets(sets);
}

// [[Rcpp::export(rng = false)]]
double cpp_count_sets(SEXP sets) { return static_cast<double>(SetReader(sets, max_nodes).size()); }

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_set_sizes(SEXP sets) {
  SetReader reader(sets, max_nodes);
  Rcpp::IntegerVector sizes = exactmarkov::allocate(INTSXP, reader.size());
  for (std::size_t i = 0; i < reader.size(); ++i) {
    sizes.begin()[i] = static_cast<int>(reader[i].size());
  }
  return sizes;
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_set_members(SEXP sets) {
  SetReader reader(sets, max_nodes);
  std::vector<int> members;
  for (std::size_t i = 0; i < reader.size(); ++i) {
    for (const Node node : reader[i]) members.push_back(node + 1);
  }
  return members;
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_set_names(SEXP sets, const Rcpp::CharacterVector& nodes) {
  const ParentSets all = exactmarkov::as_parent_sets(sets, static_cast<std::size_t>(nodes.size()));
  return Rcpp::unwindProtect([&] {
    SEXP result = PROTECT(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(all.size())));
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i % 65536 == 0) R_CheckUserInterrupt();
      SEXP names = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(all[i].size()));
      SET_VECTOR_ELT(result, static_cast<R_xlen_t>(i), names);
      R_xlen_t at = 0;
      for (const Node node : all[i]) SET_STRING_ELT(names, at++, STRING_ELT(nodes, node));
    }
    UNPROTECT(1);
    return result;
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_sets_at(SEXP sets, const Rcpp::IntegerVector& positions) {
  SetReader reader(sets, max_nodes);
  ParentSets kept;
  for (const int position : positions) {
    require_intact(position >= 1 && static_cast<std::size_t>(position) <= reader.size());
    kept.push_back(reader[static_cast<std::size_t>(position) - 1]);
  }
  return exactmarkov::wrap_sets(kept);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_join_sets(const Rcpp::List& lists) {
  ParentSets all;
  for (SEXP sets : lists) {
    SetReader reader(sets, max_nodes);
    for (std::size_t i = 0; i < reader.size(); ++i) all.push_back(reader[i]);
  }
  return exactmarkov::wrap_sets(all);
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_match_sets(SEXP sets) {
  const ParentSets all = exactmarkov::as_parent_sets(sets, max_nodes);
  std::map<exactmarkov::Parents, int> first;
  std::vector<int> positions(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    positions[i] = first.try_emplace(all[i], static_cast<int>(i) + 1).first->second;
  }
  return positions;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_over_members(SEXP sets, const std::vector<double>& values) {
  SetReader reader(sets, values.size());
  Rcpp::NumericVector sums = exactmarkov::allocate(REALSXP, reader.size());
  for (std::size_t i = 0; i < reader.size(); ++i) {
    double sum = 0;
    for (const Node node : reader[i]) sum += values[node];
    sums.begin()[i] = sum;
  }
  return sums;
}
