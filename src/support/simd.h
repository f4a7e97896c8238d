// Which vector instructions the processor offers, found at run time.
#pragma once

#include <string>
#include <vector>

// MinGW misaligns the stack slots of wide vectors, so Windows runs the portable kernels.
#if defined(__x86_64__) && !defined(_WIN32)
#define EXACTMARKOV_X86 1
#define EXACTMARKOV_AVX2_FEATURES "avx2,fma,bmi,bmi2,popcnt"
#define EXACTMARKOV_AVX512_FEATURES "avx512f,avx512dq,avx512vl,avx512bw,avx2,fma,bmi,bmi2,popcnt"

// These compile one function for an instruction set.
#define EXACTMARKOV_AVX2 __attribute__((target(EXACTMARKOV_AVX2_FEATURES)))
#define EXACTMARKOV_AVX512 __attribute__((target(EXACTMARKOV_AVX512_FEATURES)))

// These do so for all the functions that are defined between them.
#define EXACTMARKOV_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define EXACTMARKOV_BEGIN_TARGET(features) \
  EXACTMARKOV_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define EXACTMARKOV_END_TARGET EXACTMARKOV_PRAGMA(clang attribute pop)
#else
#define EXACTMARKOV_BEGIN_TARGET(features) \
  EXACTMARKOV_PRAGMA(GCC push_options) EXACTMARKOV_PRAGMA(GCC target(features))
#define EXACTMARKOV_END_TARGET EXACTMARKOV_PRAGMA(GCC pop_options)
#endif
#endif

namespace exactmarkov {

enum class Simd { portable, avx2, avx512 };

// Fastest first; the last is always Simd::portable.
std::vector<Simd> available_simd();

const char* simd_name(Simd simd);

// Throws InputError unless `name` is that of an available instruction set.
Simd simd_named(const std::string& name);

}  // namespace exactmarkov
