// A form of regression, and its columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "forms/basis.h"
#include "forms/likelihood.h"
#include "forms/sums.h"
#include "support/parent_sets.h"

namespace exactmarkov::forms {

enum class Shape : std::uint8_t { line, curve, product, spread_by_parent, spread_by_mean, noise };

// `first` and `second` are the parents that the shape has, and are equal if it has one. A curve and
// a spread by the mean take their first `width` columns, and other shapes all that they have.
struct Term {
  Shape shape;
  Node first;
  Node second;
  std::size_t width;

  bool has(Node parent) const {
    return shape < Shape::spread_by_mean && (first == parent || second == parent);
  }
  bool is_in_slopes() const { return shape <= Shape::product; }
  bool is_nested() const { return shape == Shape::curve || shape == Shape::spread_by_mean; }
  bool is_like(const Term& other) const {
    return shape == other.shape && first == other.first && second == other.second;
  }
};

using Form = std::vector<Term>;

// The columns of some nodes' bases, in some rows.
class Covariates {
 public:
  Covariates(const std::vector<Basis>& bases, std::size_t rows) : bases_(bases), ones_(rows, 1) {}

  // Makes room for a node's first `count` columns. Different threads may then fill different nodes.
  void reserve(Node node, std::size_t count) { columns_[node].resize(count * rows()); }
  void fill(Node node, const double* values);

  std::size_t rows() const { return ones_.size(); }
  const Basis& basis(Node node) const { return bases_[node]; }
  const double* ones() const { return ones_.data(); }
  const double* column(Node node, std::size_t j) const { return &columns_.at(node)[j * rows()]; }

  // A line held within three standard deviations, for the spread. One far row could otherwise be
  // fitted exactly, and given no spread at all.
  std::vector<double> bounded_line(Node node, std::size_t j) const;

  Term line(Node parent) const { return {Shape::line, parent, parent, basis(parent).lines()}; }
  Term product(Node a, Node b) const;

 private:
  const std::vector<Basis>& bases_;
  std::vector<double> ones_;
  std::map<Node, std::vector<double>> columns_;
};

// The columns that a form reads, at the values of `nodes`, which has a pointer for each node.
Covariates covariates_of(const Form& form, const std::vector<Basis>& bases,
                         const std::vector<const double*>& nodes, std::size_t rows);

// One coefficient. Its `term` is a place in the form, or kAlways.
struct Slot {
  static constexpr std::size_t kAlways = SIZE_MAX;

  std::size_t predictor;
  std::size_t term;
  std::size_t column;
};

// The coefficients come predictor by predictor, each one's intercept first.
class Design {
 public:
  // Borrows `covariates`.
  Design(const Covariates& covariates, const Layout& layout, const Form& form);

  // It points into itself.
  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;

  const Layout& layout() const { return layout_; }
  const std::vector<Slot>& slots() const { return slots_; }
  std::size_t rows() const { return rows_; }

  // None for a constant that the form leaves at 0.
  const ColumnList& columns(std::size_t predictor) const { return lists_[list_of_[predictor]]; }
  std::size_t first_slot(std::size_t predictor) const { return first_slots_[predictor]; }

  void predict(const std::vector<double>& coefficients, Predictors& result) const;

 private:
  void append(const Covariates& covariates, const Term& term, ColumnList& list);

  Layout layout_;
  std::size_t rows_;
  std::vector<std::vector<double>> products_;
  std::vector<ColumnList> lists_;
  std::vector<std::size_t> list_of_;
  std::vector<std::size_t> first_slots_;
  std::vector<Slot> slots_;
};

}  // namespace exactmarkov::forms
