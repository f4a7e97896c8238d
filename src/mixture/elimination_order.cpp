#include "mixture/elimination_order.h"

namespace exactmarkov::mixture {

std::optional<Scope> elimination_order(Scope variables, const std::vector<Scope>& scopes,
                                       const std::vector<std::size_t>& sizes, double max_terms) {
  std::vector<Scope> linked(sizes.size());
  for (const Scope& scope : scopes) {
    for (const Node member : scope) join(linked[member], scope);
  }
  std::vector<double> terms(linked.size());
  const auto measure = [&](Node node) {
    terms[node] = 1;
    for (const Node other : linked[node]) terms[node] *= static_cast<double>(sizes[other]);
  };
  std::for_each(variables.begin(), variables.end(), measure);
  double total = 0;
  for (auto next = variables.begin(); next != variables.end(); ++next) {
    std::iter_swap(next, std::min_element(next, variables.end(),
                                          [&](Node a, Node b) { return terms[a] < terms[b]; }));
    total += terms[*next];
    if (total > max_terms) return std::nullopt;
    for (const Node other : linked[*next]) {
      if (other == *next) continue;
      join(linked[other], linked[*next]);
      linked[other].erase(std::find(linked[other].begin(), linked[other].end(), *next));
      measure(other);
    }
  }
  return variables;
}

}  // namespace exactmarkov::mixture
