// A quantity in two versions at once: at drawn parameters, and at their posterior means.
//
// The nodes' parameters are independent. So where an effect is linear in one node's, their means
// can stand in for them, which keeps the effect's posterior mean and removes noise. For any other
// node both versions use the drawn parameters.
#pragma once

namespace exactmarkov::effects {

struct Twin {
  double drawn = 0;
  double mean = 0;

  Twin& operator+=(Twin other) {
    drawn += other.drawn;
    mean += other.mean;
    return *this;
  }
};

constexpr Twin both(double value) { return {value, value}; }

inline Twin operator*(Twin a, Twin b) { return {a.drawn * b.drawn, a.mean * b.mean}; }

inline Twin operator-(Twin a, Twin b) { return {a.drawn - b.drawn, a.mean - b.mean}; }

}  // namespace exactmarkov::effects
