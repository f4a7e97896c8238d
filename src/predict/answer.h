// One network's answer to a question.
#pragma once

#include "predict/margins.h"
#include "predict/part.h"

namespace exactmarkov::predict {

// A Solution for the whole network, with the target on the scale of the data.
struct Answer : Solution {
  // For each of the question's outcomes, its log probability in each row given the evidence.
  std::vector<double> log_chances;
};

// The scene's evidence is on the scale of the network.
Answer answer(const Scene& scene, const Margins& margins);

}  // namespace exactmarkov::predict
