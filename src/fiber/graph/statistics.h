// The built-in statistics of a graph. Each is a Recipe in a file of statistic/, listed in
// statistics.cpp; R learns all that it knows of them from that list. They are computed afresh for
// each recorded draw, so a step does no work for them and rounding never builds up.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fiber/graph/fit_table.h"
#include "fiber/graph/view.h"

namespace exactmarkov::fiber::graph {

// One number of a graph. Each thread has its own copy, so it may keep scratch space.
using Measure = std::function<double(View&, const Monitor&)>;

// Says which number, where a recipe has several: see Parts.
using Detail = std::vector<double>;

struct Recipe {
  enum Needs { kAnyGraph, kDirected, kOneMode, kTwoMode, kValued, kValuedOrNested };

  enum Parts {
    kOne,
    kPerTriad,      // the detail is a position in kTriadNames
    kPerPair,       // two rows, from 0
    kPerAttribute,  // whether it is categorical, then each node's value or category from 0
    kPerDecay,      // the decay of geometric weights
  };

  enum Values {
    kExact,    // they tie only when equal
    kRounded,  // they tie within rounding
    kSigned,   // the same, and both tails count
    kMisfit,   // they tie within the error of a fit, and lack of fit in any direction makes them
               // large
  };

  const char* name;
  Needs needs;
  Parts parts;
  Values values;
  // The result may refer to the setting. Throws InputError when the detail does not suit.
  Measure (*make)(const Setting&, const Detail&);
  // The rough time that one number takes, or all the triads, in switches of two ties.
  double (*cost)(const Setting&);
};

const std::vector<const Recipe*>& recipes();

struct Request {
  std::string name;
  Detail detail;
};

// The rough time of all the requests, whose details are not read.
double cost_of(const Setting& setting, const std::vector<Request>& requests);

// What to compute. Threads share one.
struct Measures {
  // `setting` must outlive the object. Throws InputError for a request that cannot be met.
  Measures(const Setting& setting, const std::vector<Request>& requests);

  const Model& model;
  std::vector<Request> asked;
  std::vector<Measure> list;
  double cost;
};

// Computes the measures on one thread.
class Scorer {
 public:
  Scorer(const Measures& measures, const Monitor& monitor)
      : list_(measures.list), view_(measures.model), monitor_(monitor) {}

  // `graph` is a Graph or BitRows.
  template <class Form>
  void operator()(const Form& graph, double* values) {
    view_.show(graph);
    for (const Measure& measure : list_) *values++ = measure(view_, monitor_);
  }

 private:
  std::vector<Measure> list_;
  View view_;
  const Monitor& monitor_;
};

// The cost of a statistic that passes over the arcs once.
double one_pass(const Setting& setting);

// `detail[at]` as a position below `size`.
std::size_t read_position(const Detail& detail, std::size_t at, std::size_t size);

extern const Recipe kPearson, kDegreePearson, kDeviance, kProbability, kMutualDyads, kTriangles,
    kTriadCensus, kCScore, kNodf, kCooccurrence, kAssortativity, kSame, kSharedPartners, kSpectral;

}  // namespace exactmarkov::fiber::graph
