// The readers that the bindings of the network models share. `core` is the value of network_core()
// in R/network-core.R. Every length and index in it is checked.
#pragma once

#include <Rcpp/Lightest>
#include <vector>

#include "fiber/graph/statistics.h"

namespace exactmarkov::fiber::graph {

// Without the fit, which may not have been made yet.
Setting read_unfitted(const Rcpp::List& core);

Setting read_setting(const Rcpp::List& core);

// The statistics of a plan, with their details if it has any.
std::vector<Request> read_requests(const Rcpp::List& plan);

// Throws InputError unless `point` is a graph of the model. Does not touch R.
void check_point(const Model& model, const Point& point);

// The same, for a point from which a chain starts: it must also be on the fiber. With
// `has_labels`, it may end in labels as in fiber/graph/blocks/estimate.h.
void check_start(const Setting& setting, const Point& start, bool has_labels);

}  // namespace exactmarkov::fiber::graph
