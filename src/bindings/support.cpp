#include <Rcpp/Lightest>
#include <string>
#include <vector>

#include "support/machine.h"
#include "support/simd.h"

// [[Rcpp::export(rng = false)]]
double cpp_machine_memory(const std::string& root = "") {
  return exactmarkov::machine_memory(root);
}

// The kernels that this processor can run, fastest first.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_kernels() {
  std::vector<std::string> names;
  for (const exactmarkov::Simd simd : exactmarkov::available_simd()) {
    names.emplace_back(exactmarkov::simd_name(simd));
  }
  return names;
}
