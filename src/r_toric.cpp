#include <Rcpp/Lightest>
#include <climits>
#include <vector>

#include "r_session.h"
#include "toric/kernel.h"

namespace toric = exactmarkov::toric;

namespace {

toric::Matrix rows_of(const Rcpp::IntegerMatrix& matrix) {
  toric::Matrix result{{}, static_cast<std::size_t>(matrix.ncol())};
  for (int i = 0; i < matrix.nrow(); ++i) {
    toric::Vector& row = result.rows.emplace_back(result.columns);
    for (int j = 0; j < matrix.ncol(); ++j) row[j] = matrix(i, j);
  }
  return result;
}

Rcpp::IntegerMatrix as_columns(const toric::Vectors& vectors, int length) {
  Rcpp::IntegerMatrix result(length, static_cast<int>(vectors.size()));
  int* next = result.begin();
  for (const toric::Vector& vector : vectors) {
    if (toric::largest_entry(vector) > INT_MAX) toric::throw_overflow();
    for (const std::int64_t entry : vector) *next++ = static_cast<int>(entry);
  }
  return result;
}

toric::Limits limits_of(const Rcpp::List& limits) {
  return {limits["seconds"], limits["bytes"], limits["work"]};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_toric_kernel(const Rcpp::IntegerMatrix& a, const std::vector<double>& scale,
                                     const Rcpp::List& limits, const Rcpp::List& session) {
  const toric::Matrix matrix = rows_of(a);
  const toric::Limits allowed = limits_of(limits);
  const auto job = [&](const exactmarkov::Workers& workers) {
    toric::Budget budget(allowed, workers.monitor);
    return toric::kernel_basis(matrix, scale, budget);
  };
  return as_columns(exactmarkov::run_watched(session, job), a.ncol());
}
