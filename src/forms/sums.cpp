#include "forms/sums.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "support/simd.h"

namespace exactmarkov::forms {
namespace {

// Rows at a time, so that the columns of a tile stay in the nearest cache.
constexpr std::size_t kChunkRows = 512;

template <std::size_t kWidth>
struct LanesOf;
template <>
struct LanesOf<2> {
  using Type [[gnu::vector_size(16)]] = double;
};
template <>
struct LanesOf<4> {
  using Type [[gnu::vector_size(32)]] = double;
};

// Every member is inlined into a caller that is compiled for one instruction set.
template <std::size_t kWidth>
struct Kernel {
  using Lanes = typename LanesOf<kWidth>::Type;

  // This may be read at any address that holds doubles.
  struct [[gnu::packed, gnu::may_alias]] Unaligned {
    Lanes lanes;
  };

  [[gnu::always_inline]] static const Unaligned& at(const double* x) {
    return *reinterpret_cast<const Unaligned*>(x);
  }

  [[gnu::always_inline]] static double total(const Lanes& lanes) {
    std::array<double, kWidth> each{};
    std::memcpy(each.data(), &lanes, sizeof(each));
    double sum = 0;
    for (const double lane : each) sum += lane;
    return sum;
  }

  // Two columns by four.
  [[gnu::always_inline]] static void tile(const std::array<const double*, 2>& a,
                                          const std::array<const double*, 4>& b,
                                          const double* weights, std::size_t begin, std::size_t end,
                                          std::array<double, 8>& result) {
    Lanes sums[8] = {};
    for (; begin + kWidth <= end; begin += kWidth) {
      const Lanes first = at(a[0] + begin).lanes * at(weights + begin).lanes;
      const Lanes second = at(a[1] + begin).lanes * at(weights + begin).lanes;
#pragma GCC unroll 4
      for (std::size_t j = 0; j < 4; ++j) {
        sums[j] += first * at(b[j] + begin).lanes;
        sums[4 + j] += second * at(b[j] + begin).lanes;
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 8; ++k) result[k] = total(sums[k]);
    for (; begin < end; ++begin) {
      for (std::size_t k = 0; k < 8; ++k) {
        result[k] += weights[begin] * a[k / 4][begin] * b[k % 4][begin];
      }
    }
  }

  [[gnu::always_inline]] static void cross(const ColumnList& a, const ColumnList& b,
                                           const double* weights, std::size_t begin,
                                           std::size_t end, double* result, std::size_t stride) {
    const auto column = [](const ColumnList& list, std::size_t i) {
      return list[std::min(i, list.size() - 1)];
    };
    std::array<double, 8> sums{};
    for (std::size_t i = 0; i < a.size(); i += 2) {
      const std::size_t last = &a == &b ? std::min(i + 2, b.size()) : b.size();
      for (std::size_t j = 0; j < last; j += 4) {
        tile({a[i], column(a, i + 1)}, {b[j], column(b, j + 1), column(b, j + 2), column(b, j + 3)},
             weights, begin, end, sums);
        for (std::size_t k = 0; k < 8; ++k) {
          if (i + k / 4 < a.size() && j + k % 4 < b.size()) {
            result[(i + k / 4) * stride + j + k % 4] += sums[k];
          }
        }
      }
    }
  }

  [[gnu::always_inline]] static double dot(const double* a, const double* b, std::size_t rows) {
    Lanes sums[4] = {};
    std::size_t i = 0;
    for (; i + 4 * kWidth <= rows; i += 4 * kWidth) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < 4; ++k)
        sums[k] += at(a + i + k * kWidth).lanes * at(b + i + k * kWidth).lanes;
    }
    double sum = total(sums[0] + sums[1] + sums[2] + sums[3]);
    for (; i < rows; ++i) sum += a[i] * b[i];
    return sum;
  }

  [[gnu::always_inline]] static void combine(const ColumnList& columns, const double* coefficients,
                                             std::size_t rows, double* result) {
    std::size_t i = 0;
    for (; i + 4 * kWidth <= rows; i += 4 * kWidth) {
      Lanes sums[4] = {};
      for (std::size_t j = 0; j < columns.size(); ++j) {
#pragma GCC unroll 4
        for (std::size_t k = 0; k < 4; ++k) {
          sums[k] += coefficients[j] * at(columns[j] + i + k * kWidth).lanes;
        }
      }
      std::memcpy(result + i, sums, sizeof(sums));
    }
    for (; i < rows; ++i) {
      result[i] = 0;
      for (std::size_t j = 0; j < columns.size(); ++j) result[i] += coefficients[j] * columns[j][i];
    }
  }

  [[gnu::always_inline]] static ThreeSums three(const double* x, const double* first,
                                                const double* second, const double* third,
                                                std::size_t rows) {
    Lanes lanes[3] = {};
    std::size_t i = 0;
    for (; i + kWidth <= rows; i += kWidth) {
      lanes[0] += at(first + i).lanes * at(x + i).lanes;
      lanes[1] += at(second + i).lanes * at(x + i).lanes;
      lanes[2] += at(third + i).lanes * at(x + i).lanes * at(x + i).lanes;
    }
    ThreeSums sums{total(lanes[0]), total(lanes[1]), total(lanes[2])};
    for (; i < rows; ++i) {
      sums.first += first[i] * x[i];
      sums.second += second[i] * x[i];
      sums.third += third[i] * x[i] * x[i];
    }
    return sums;
  }
};

#ifdef EXACTMARKOV_X86
template <auto kWork, class... Arguments>
EXACTMARKOV_AVX2 auto with_avx2(const Arguments&... arguments) {
  return kWork(arguments...);
}
#endif

template <auto kPortable, auto kWide, class... Arguments>
auto in_widest(const Arguments&... arguments) {
#ifdef EXACTMARKOV_X86
  static const bool has_avx2 = available_simd().size() > 1;
  if (has_avx2) return with_avx2<kWide>(arguments...);
#endif
  return kPortable(arguments...);
}

}  // namespace

void cross_products(const ColumnList& a, const ColumnList& b, const double* weights,
                    std::size_t rows, double* result, std::size_t stride) {
  for (std::size_t i = 0; i < a.size(); ++i) std::fill_n(result + i * stride, b.size(), 0.0);
  for (std::size_t begin = 0; begin < rows; begin += kChunkRows) {
    in_widest<Kernel<2>::cross, Kernel<4>::cross>(
        a, b, weights, begin, std::min(rows, begin + kChunkRows), result, stride);
  }
}

double dot(const double* a, const double* b, std::size_t rows) {
  return in_widest<Kernel<2>::dot, Kernel<4>::dot>(a, b, rows);
}

void combine(const ColumnList& columns, const double* coefficients, std::size_t rows,
             double* result) {
  in_widest<Kernel<2>::combine, Kernel<4>::combine>(columns, coefficients, rows, result);
}

ThreeSums three_sums(const double* x, const double* first, const double* second,
                     const double* third, std::size_t rows) {
  return in_widest<Kernel<2>::three, Kernel<4>::three>(x, first, second, third, rows);
}

}  // namespace exactmarkov::forms
