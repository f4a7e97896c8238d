// Vectors of node sets. R's own bit operations stop at 31 bits.
#include <Rcpp/Lightest>

#include "support/node_set.h"

using exactmarkov::NodeSet;

// [[Rcpp::export(rng = false)]]
SEXP cpp_set_names(const Rcpp::NumericVector& sets, const Rcpp::CharacterVector& nodes) {
  return Rcpp::unwindProtect([&] {
    SEXP result = PROTECT(Rf_allocVector(VECSXP, sets.size()));
    for (R_xlen_t i = 0; i < sets.size(); ++i) {
      if (i % 65536 == 0) R_CheckUserInterrupt();
      const auto set = static_cast<NodeSet>(sets[i]);
      SEXP names = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(exactmarkov::size_of(set)));
      SET_VECTOR_ELT(result, i, names);
      R_xlen_t at = 0;
      for (const std::size_t node : exactmarkov::Members(set)) {
        SET_STRING_ELT(names, at++, STRING_ELT(nodes, static_cast<R_xlen_t>(node)));
      }
    }
    UNPROTECT(1);
    return result;
  });
}

// Which sets hold all of `required`, lie within `allowed`, and have at most `max_size` members.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_sets_between(const Rcpp::NumericVector& sets, double required,
                                     double allowed, int max_size) {
  Rcpp::LogicalVector result(sets.size());
  for (R_xlen_t i = 0; i < sets.size(); ++i) {
    const auto set = static_cast<NodeSet>(sets[i]);
    result[i] = static_cast<int>(exactmarkov::is_within(static_cast<NodeSet>(required), set) &&
                                 exactmarkov::is_within(set, static_cast<NodeSet>(allowed)) &&
                                 static_cast<int>(exactmarkov::size_of(set)) <= max_size);
  }
  return result;
}
