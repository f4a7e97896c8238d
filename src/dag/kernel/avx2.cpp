// The kernel on vectors of four doubles.
#include "dag/kernel/prelude.h"

#ifdef EXACTMARKOV_X86
#define EXACTMARKOV_KERNEL avx2
EXACTMARKOV_BEGIN_TARGET(EXACTMARKOV_AVX2_FEATURES)

namespace exactmarkov::dag::avx2 {
constexpr std::size_t width = 4;
using Vector = double __attribute__((vector_size(32)));
inline bool any_above(Vector x, double limit) {
  return _mm256_movemask_pd(_mm256_cmp_pd(x, _mm256_set1_pd(limit), _CMP_GT_OQ)) != 0;
}
}  // namespace exactmarkov::dag::avx2

#include "dag/kernel/passes.h"

EXACTMARKOV_END_TARGET

const exactmarkov::dag::Kernel& exactmarkov::dag::avx2_kernel() { return avx2::passes; }
#endif
