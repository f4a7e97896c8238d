// How alike the two ends of a tie are in an attribute. A valued tie counts as often as its value.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "fiber/graph/statistics.h"

namespace exactmarkov::fiber::graph {
namespace {

Measure of_categories(const std::vector<std::size_t>& category) {
  const std::size_t size = *std::max_element(category.begin(), category.end()) + 1;
  return [=, sent = Detail(), received = Detail()](View& view, const Monitor&) mutable {
    sent.assign(size, 0);
    received.assign(size, 0);
    double within = 0;
    for (const auto [tail, head] : view.graph().arcs) {
      ++sent[category[tail]];
      ++received[category[head]];
      within += category[tail] == category[head] ? 1 : 0;
    }
    const auto arcs = static_cast<double>(view.graph().arcs.size());
    const double chance = std::inner_product(sent.begin(), sent.end(), received.begin(), 0.0);
    return arcs * arcs > chance ? (arcs * within - chance) / (arcs * arcs - chance) : 0;
  };
}

// The correlation over the arcs. Values are measured from the first arc's, so that ends that do not
// vary give exactly 0.
Measure of_numbers(const std::vector<double>& value) {
  return [value](View& view, const Monitor&) {
    const std::vector<Arc>& arcs = view.graph().arcs;
    double x = 0;
    double y = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (const auto [tail, head] : arcs) {
      const double a = value[tail] - value[arcs.front().tail];
      const double b = value[head] - value[arcs.front().head];
      x += a;
      y += b;
      xx += a * a;
      yy += b * b;
      xy += a * b;
    }
    const auto size = static_cast<double>(arcs.size());
    const double spread = (size * xx - x * x) * (size * yy - y * y);
    return spread > 0 ? (size * xy - x * y) / std::sqrt(spread) : 0;
  };
}

std::vector<double> node_values(const Setting& setting, const Detail& detail) {
  if (detail.size() != setting.model.nodes + 1) {
    throw InputError("An attribute needs a value for each node.");
  }
  return {detail.begin() + 1, detail.end()};
}

// Newman (2003). Where the ends do not vary it is undefined, and taken as 0.
Measure assortativity(const Setting& setting, const Detail& detail) {
  const std::vector<double> values = node_values(setting, detail);
  if (detail[0] == 0) return of_numbers(values);
  const std::size_t nodes = values.size();
  std::vector<std::size_t> category(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    category[node] = read_position(detail, node + 1, nodes);
  }
  return of_categories(category);
}

Measure same(const Setting& setting, const Detail& detail) {
  return [value = node_values(setting, detail), share = setting.model.directed ? 1 : 0.5](
             View& view, const Monitor&) {
    const std::vector<Arc>& arcs = view.graph().arcs;
    const auto is_within = [&](Arc arc) { return value[arc.tail] == value[arc.head]; };
    return share * static_cast<double>(std::count_if(arcs.begin(), arcs.end(), is_within));
  };
}

}  // namespace

const Recipe kSame{"same", Recipe::kAnyGraph, Recipe::kPerAttribute, Recipe::kExact,
                   same,   one_pass};

const Recipe kAssortativity{"assortativity", Recipe::kAnyGraph, Recipe::kPerAttribute,
                            Recipe::kSigned, assortativity,     one_pass};

}  // namespace exactmarkov::fiber::graph
