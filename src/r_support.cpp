#include <Rcpp/Lightest>
#include <string>
#include <vector>

#include "support/simd.h"

// The kernels that this processor can run, fastest first.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_kernels() {
  std::vector<std::string> names;
  for (const exactmarkov::Simd simd : exactmarkov::available_simd()) {
    names.emplace_back(exactmarkov::simd_name(simd));
  }
  return names;
}
