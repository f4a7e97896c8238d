// Which vector instructions the processor offers, found at run time.
#pragma once

#include <string>
#include <vector>

// MinGW misaligns the stack slots of wide vectors, so Windows runs the portable kernels.
#if defined(__x86_64__) && !defined(_WIN32)
#define EXACTMARKOV_X86 1
#define EXACTMARKOV_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define EXACTMARKOV_AVX512 \
  __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,avx2,fma,bmi,bmi2,popcnt")))
#endif

namespace exactmarkov {

enum class Simd { portable, avx2, avx512 };

// Fastest first; the last is always Simd::portable.
std::vector<Simd> available_simd();

const char* simd_name(Simd simd);

// Throws InputError unless `name` is that of an available instruction set.
Simd simd_named(const std::string& name);

}  // namespace exactmarkov
