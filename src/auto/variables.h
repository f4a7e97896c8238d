// The columns as the default score reads them: by their values, whatever their storage type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "forms/basis.h"
#include "forms/intercepts.h"
#include "forms/likelihood.h"
#include "score/on_demand.h"
#include "support/parallel.h"
#include "support/parent_sets.h"

namespace exactmarkov::automatic {

// A number with few values is ordered, and so is any column with two.
enum class Kind : std::uint8_t { continuous, ordered, categorical, survival };

struct Variable {
  Kind kind = Kind::continuous;
  std::size_t factor_levels = 0;  // 0 for a number
  std::vector<double> values;
  std::shared_ptr<const forms::Tally> tally;
  std::vector<double> events;  // of a survival time: 1, or 0 where it is censored
  bool varies_in_clusters = false;

  // In the rows that do not target it, and 0 in the others.
  std::shared_ptr<const std::vector<double>> weights;
  std::shared_ptr<const forms::Tally> own_tally;
  std::optional<forms::Scale> normalising;

  // In a table a value has the level after the last cut below it. A continuous one has quartiles.
  std::vector<double> cuts;
  std::vector<int> codes;

  bool is_discrete() const { return kind == Kind::ordered || kind == Kind::categorical; }
  bool is_rating() const { return kind == Kind::ordered && tally->size() > 2; }
  double observations() const { return own_tally->total; }
  int code_of(double value) const;

  // Whether its own distribution is only ever a table: it has one value, or too many to regress.
  bool is_only_tabled() const;

  // Whether neither a table nor least squares can score it.
  bool needs_rows() const {
    return kind == Kind::survival || (varies_in_clusters && !is_only_tabled());
  }
};

// What R says of the columns beside their values.
struct Declared {
  explicit Declared(const score::Parameters& parameters);

  std::vector<double> is_ordered;
  std::vector<double> is_censored;
  std::vector<double> events;    // for each censored column in turn, for each row
  std::vector<double> clusters;  // each row's, from 1; or none
};

struct Variables {
  // `data` holds numbers in their own units.
  Variables(const score::Data& data, const Declared& declared, const Workers& workers);

  // `coded` points into this object.
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;

  std::size_t size() const { return all.size(); }
  std::size_t rows() const { return counts->size(); }
  const Variable& operator[](std::size_t node) const { return all[node]; }

  std::shared_ptr<const std::vector<double>> counts;
  std::vector<Variable> all;
  score::Data coded;
  forms::Clusters clusters;  // with a count of 0 if there are none
};

std::vector<forms::Basis> bases_of(const Variables& variables,
                                   const std::vector<double>& is_transformed,
                                   const Workers& workers);

// BDeu on the variables' codes. The result borrows them.
score::OnDemand table_scores(const Variables& variables, double iss, const Workers& workers);

// A likelihood that a node might have, and its price beside the node's others.
struct Alternative {
  forms::SharedLikelihood likelihood;
  double price;
};

// The plainest comes first. They borrow the variable.
std::vector<Alternative> alternatives_for(const Variable& variable, const forms::Basis& basis);

// What a transformation costs a node, as one coefficient in a term of its own.
double price_of_scale(const forms::Scale& scale, double observations);

}  // namespace exactmarkov::automatic
