// Random inputs for simulating a network.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "score/data.h"
#include "support/random.h"

namespace exactmarkov::mixture {

// Conditional::quantile() takes neither 0 nor 1.
inline double inside_unit_interval(double probability) {
  return std::clamp(probability, 0x1p-53, 1 - 0x1p-53);
}

// A probability from each of `count` equal parts of the unit interval, in random order, `offset` of
// the way through its part. Such columns make a Latin hypercube (McKay and others 1979).
inline std::vector<double> stratified_uniforms(std::size_t count, double offset, Random& random) {
  std::vector<double> uniforms(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t other = random.below(static_cast<std::uint32_t>(i + 1));
    uniforms[i] = uniforms[other];
    uniforms[other] =
        inside_unit_interval((static_cast<double>(i) + offset) / static_cast<double>(count));
  }
  return uniforms;
}

// Places in `rows`, drawn from one Bayesian bootstrap of them (Rubin 1981) by Polya's urn.
inline std::vector<std::size_t> resample(const score::Rows& rows, std::size_t count,
                                         Random& random) {
  std::vector<double> ends;
  ends.reserve(rows.size());
  for (const score::Row& row : rows) ends.push_back((ends.empty() ? 0 : ends.back()) + row.count);
  std::vector<std::size_t> places;
  places.reserve(count);
  while (places.size() < count) {
    const double ball = random.uniform() * (ends.back() + static_cast<double>(places.size()));
    const auto place = std::upper_bound(ends.begin(), ends.end(), ball);
    places.push_back(place != ends.end() ? static_cast<std::size_t>(place - ends.begin())
                                         : places[static_cast<std::size_t>(ball - ends.back())]);
  }
  return places;
}

}  // namespace exactmarkov::mixture
