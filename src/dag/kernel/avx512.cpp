// The kernel on vectors of eight doubles.
#include "dag/kernel/prelude.h"

#ifdef EXACTMARKOV_X86
#define EXACTMARKOV_KERNEL avx512
EXACTMARKOV_BEGIN_TARGET(EXACTMARKOV_AVX512_FEATURES)

namespace exactmarkov::dag::avx512 {
constexpr std::size_t width = 8;
using Vector = double __attribute__((vector_size(64)));
inline bool any_above(Vector x, double limit) {
  return _mm512_cmp_pd_mask(x, _mm512_set1_pd(limit), _CMP_GT_OQ) != 0;
}
}  // namespace exactmarkov::dag::avx512

#include "dag/kernel/passes.h"

EXACTMARKOV_END_TARGET

const exactmarkov::dag::Kernel& exactmarkov::dag::avx512_kernel() { return avx512::passes; }
#endif
