// The default score, which gives each node the model that its data support. `?score_auto` defines
// it.
#pragma once

#include <memory>

#include "auto/scorer.h"

namespace exactmarkov::automatic {

// The variables of some data, and a context for them. It borrows the data.
struct Reading {
  Reading(const score::Data& data, const score::Parameters& parameters, const Workers& workers)
      : variables(data, Declared(parameters), workers),
        context(variables, Settings(parameters), workers) {}

  Variables variables;
  Context context;
};

// With all that FamilyScorer needs.
std::shared_ptr<const Reading> read_for_scores(const score::Data& data,
                                               const score::Parameters& parameters,
                                               const Workers& workers);

// With all that NodeFitter needs.
std::shared_ptr<const Reading> read_for_fits(const score::Data& data,
                                             const score::Parameters& parameters,
                                             const Workers& workers);

}  // namespace exactmarkov::automatic
