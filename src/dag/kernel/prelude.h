// Everything that the kernel's headers use from outside. A file that compiles the kernel for an
// instruction set includes this first, so that no shared code is compiled for that set.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "dag/sum/footprint.h"
#include "dag/sum/sums.h"
#include "support/errors.h"
#include "support/schedule.h"

#ifdef EXACTMARKOV_X86
#include <immintrin.h>
#endif
