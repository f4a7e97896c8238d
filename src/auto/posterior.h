// The parameters of a node under the default score, given its parents.
#pragma once

#include <memory>

#include "auto/scorer.h"
#include "model/conditional.h"

namespace exactmarkov::automatic {

// The best form for these parents, with the normal approximation to its posterior; or a table, if
// that scores better. `context` has its curves, and the result borrows it.
std::shared_ptr<const model::FamilyPosterior> family_posterior(const Context& context, Node node,
                                                               Parents parents);

}  // namespace exactmarkov::automatic
