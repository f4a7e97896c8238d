#include "support/simd.h"

#include "support/errors.h"

namespace exactmarkov {

std::vector<Simd> available_simd() {
  std::vector<Simd> found;
#ifdef EXACTMARKOV_X86
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  if (avx2 && avx512) found.push_back(Simd::avx512);
  if (avx2) found.push_back(Simd::avx2);
#endif
  found.push_back(Simd::portable);
  return found;
}

const char* simd_name(Simd simd) {
  if (simd == Simd::avx512) return "avx512";
  return simd == Simd::avx2 ? "avx2" : "portable";
}

Simd simd_named(const std::string& name) {
  for (const Simd simd : available_simd()) {
    if (name == simd_name(simd)) return simd;
  }
  throw InputError("This processor cannot run the kernel \"" + name + "\".");
}

}  // namespace exactmarkov
