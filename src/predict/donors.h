// The networks say nothing of how exogenous variables go together. So those that are not known take
// their values from observed rows, the donors, which resemble the evidence in those that are.
#pragma once

#include <vector>

#include "predict/question.h"

namespace exactmarkov::predict {

struct Donors {
  score::Rows rows;
  std::vector<double> weights;  // in observations
};

// The donors of each row of the evidence, or one list for all of them. Empty if none are needed.
// They are sorted by the target's values if it is exogenous, and otherwise by another open node's.
std::vector<Donors> find_donors(const Mixture& mixture, const Evidence& evidence,
                                std::optional<Node> target);

}  // namespace exactmarkov::predict
