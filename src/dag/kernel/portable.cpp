// The kernel on vectors of two doubles, which every 64-bit processor has.
#include "dag/kernel/prelude.h"

#define EXACTMARKOV_KERNEL portable

namespace exactmarkov::dag::portable {
constexpr std::size_t width = 2;
using Vector = double __attribute__((vector_size(16)));
inline bool any_above(Vector x, double limit) { return std::max(x[0], x[1]) > limit; }
}  // namespace exactmarkov::dag::portable

#include "dag/kernel/passes.h"

const exactmarkov::dag::Kernel& exactmarkov::dag::portable_kernel() { return portable::passes; }
