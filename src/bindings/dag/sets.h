// Lists of parent sets, between R and the core. No other file knows how R holds them.
//
// Sets of the first 53 variables are a double vector, in which bit i stands for variable i. Any
// others are an integer matrix with a column per set: its members, counted from 1, and then zeros.
#pragma once

#include <Rcpp/Lightest>
#include <algorithm>
#include <new>
#include <vector>

#include "support/errors.h"
#include "support/node_set.h"
#include "support/parent_sets.h"

namespace exactmarkov {

constexpr std::size_t max_word_nodes = 53;

// Guards what R hands to a binding. Only an object that was edited or damaged can fail.
inline void require_intact(bool is_intact) {
  if (!is_intact) throw InputError("The object is damaged: its parts do not fit each other.");
}

// R jumps out of a failed allocation, which would skip the destructors. For a large vector, where
// that is to be expected and the cost of a handler does not count, this throws std::bad_alloc.
inline SEXP allocate(SEXPTYPE type, std::size_t size) {
  auto make = [&] { return Rf_allocVector(type, static_cast<R_xlen_t>(size)); };
  if (size < 100000) return Rcpp::unwindProtect(make);
  const auto body = [](void* data) { return (*static_cast<decltype(make)*>(data))(); };
  const auto fail = [](SEXP, void*) { return R_NilValue; };
  SEXP result = Rcpp::unwindProtect([&] { return R_tryCatchError(body, &make, fail, nullptr); });
  if (result == R_NilValue) throw std::bad_alloc();
  return result;
}

// Reads sets of `nodes` variables in place, and checks each one that it reads.
class SetReader {
 public:
  SetReader(SEXP sets, std::size_t nodes) : nodes_(nodes) {
    require_intact(nodes <= max_nodes);
    if (TYPEOF(sets) == REALSXP) {
      words_ = REAL(sets);
      size_ = static_cast<std::size_t>(Rf_xlength(sets));
    } else {
      require_intact(TYPEOF(sets) == INTSXP && Rf_isMatrix(sets) != 0);
      is_matrix_ = true;
      columns_ = INTEGER(sets);
      height_ = static_cast<std::size_t>(Rf_nrows(sets));
      size_ = static_cast<std::size_t>(Rf_ncols(sets));
    }
  }

  std::size_t size() const { return size_; }

  // Valid until the next set is read.
  Parents operator[](std::size_t i) {
    members_.clear();
    if (!is_matrix_) {
      for (const std::size_t node : Members(word(i))) members_.push_back(static_cast<Node>(node));
      return Parents(members_);
    }
    int last = 0;
    for (std::size_t k = i * height_; k < (i + 1) * height_ && columns_[k] != 0; ++k) {
      require_intact(columns_[k] > last && static_cast<std::size_t>(columns_[k]) <= nodes_);
      last = columns_[k];
      members_.push_back(static_cast<Node>(last - 1));
    }
    return Parents(members_);
  }

  // For the exact sums.
  NodeSet word(std::size_t i) const {
    const auto limit = static_cast<double>(singleton(std::min(nodes_, max_word_nodes)));
    require_intact(!is_matrix_ && words_[i] >= 0 && words_[i] < limit);
    return static_cast<NodeSet>(words_[i]);
  }

 private:
  std::size_t nodes_;
  std::size_t size_ = 0;
  bool is_matrix_ = false;
  const double* words_ = nullptr;
  const int* columns_ = nullptr;
  std::size_t height_ = 0;
  std::vector<Node> members_;
};

inline ParentSets as_parent_sets(SEXP sets, std::size_t nodes) {
  SetReader reader(sets, nodes);
  ParentSets result;
  for (std::size_t i = 0; i < reader.size(); ++i) result.push_back(reader[i]);
  return result;
}

// Room for `count` sets of at most max_word_nodes variables, each to be written as its NodeSet.
inline Rcpp::NumericVector allocate_word_sets(std::size_t count) {
  return allocate(REALSXP, count);
}

inline Rcpp::RObject wrap_sets(const ParentSets& sets) {
  std::size_t height = 0;
  bool fits_words = true;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const Parents set = sets[i];
    height = std::max(height, set.size());
    fits_words = fits_words && (set.empty() || set[set.size() - 1] < max_word_nodes);
  }
  if (fits_words) {
    Rcpp::NumericVector words = allocate_word_sets(sets.size());
    for (std::size_t i = 0; i < sets.size(); ++i) {
      NodeSet word = 0;
      for (const Node node : sets[i]) word |= singleton(node);
      words.begin()[i] = static_cast<double>(word);
    }
    return Rcpp::RObject(words);
  }
  Rcpp::IntegerVector columns = allocate(INTSXP, height * sets.size());
  std::fill(columns.begin(), columns.end(), 0);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    int* at = columns.begin() + i * height;
    for (const Node node : sets[i]) *at++ = node + 1;
  }
  columns.attr("dim") = Rcpp::Dimension(height, sets.size());
  return Rcpp::RObject(columns);
}

// Each node's parents in a from-by-to matrix on `nodes` variables, for the exact sums.
inline std::vector<NodeSet> column_words(const Rcpp::LogicalMatrix& edges, std::size_t nodes) {
  require_intact(nodes <= max_word_nodes && static_cast<std::size_t>(edges.nrow()) == nodes &&
                 edges.ncol() == edges.nrow());
  std::vector<NodeSet> sets(nodes);
  for (std::size_t to = 0; to < nodes; ++to) {
    for (std::size_t from = 0; from < nodes; ++from) {
      if (edges(from, to) != 0) sets[to] |= singleton(from);
    }
  }
  return sets;
}

}  // namespace exactmarkov
