// Small symmetric matrices, such as a fit's information.
#pragma once

#include <cstddef>
#include <vector>

namespace exactmarkov::forms {

struct Symmetric {
  explicit Symmetric(std::size_t rows = 0) : size(rows), entries(rows * rows) {}

  double& operator()(std::size_t i, std::size_t j) { return entries[i * size + j]; }
  double operator()(std::size_t i, std::size_t j) const { return entries[i * size + j]; }

  // Copies the lower triangle to the upper.
  void mirror();

  Symmetric only(const std::vector<std::size_t>& kept) const;

  std::size_t size;
  std::vector<double> entries;
};

// The factor L of A = L L'. A row that the earlier ones determine is passed over, and gets 0 in
// every result.
class Factor {
 public:
  explicit Factor(const Symmetric& matrix);

  bool has_full_rank() const { return has_full_rank_; }
  double log_determinant() const { return log_determinant_; }

  // The solutions of L x = b, of L' x = b, and of A x = b.
  std::vector<double> forward(std::vector<double> b) const;
  std::vector<double> backward(std::vector<double> b) const;
  std::vector<double> solve(const std::vector<double>& b) const { return backward(forward(b)); }

  Symmetric inverse() const;

 private:
  std::size_t size_;
  std::vector<double> factor_;
  bool has_full_rank_ = true;
  double log_determinant_ = 0;
};

}  // namespace exactmarkov::forms
