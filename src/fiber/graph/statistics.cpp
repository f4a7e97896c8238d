#include "fiber/graph/statistics.h"

#include <utility>

namespace exactmarkov::fiber::graph {
namespace {

bool suits(Recipe::Needs needs, const Setting& setting) {
  const Model& model = setting.model;
  switch (needs) {
    case Recipe::kDirected:
      return model.directed && !model.is_two_mode();
    case Recipe::kOneMode:
      return !model.is_two_mode();
    case Recipe::kTwoMode:
      return model.is_two_mode();
    case Recipe::kValued:
      return model.valued;
    case Recipe::kValuedOrNested:
      return model.valued || setting.larger;
    default:
      return true;
  }
}

const Recipe& find_recipe(const std::string& name, const Setting& setting) {
  for (const Recipe* const recipe : recipes()) {
    if (name == recipe->name && suits(recipe->needs, setting)) return *recipe;
  }
  throw InputError("This graph has no statistic named " + name + ".");
}

}  // namespace

const std::vector<const Recipe*>& recipes() {
  static const std::vector<const Recipe*> list = {
      &kPearson,       &kDegreePearson, &kDeviance,       &kProbability, &kMutualDyads,
      &kTriangles,     &kTriadCensus,   &kCScore,         &kNodf,        &kCooccurrence,
      &kAssortativity, &kSame,          &kSharedPartners, &kSpectral};
  return list;
}

double cost_of(const Setting& setting, const std::vector<Request>& requests) {
  double cost = 0;
  bool has_census = false;
  for (const Request& request : requests) {
    const Recipe& recipe = find_recipe(request.name, setting);
    if (recipe.parts == Recipe::kPerTriad && std::exchange(has_census, true)) continue;
    cost += recipe.cost(setting);
  }
  return cost;
}

Measures::Measures(const Setting& setting, const std::vector<Request>& requests)
    : model(setting.model), asked(requests), cost(cost_of(setting, requests)) {
  for (const Request& request : requests) {
    list.push_back(find_recipe(request.name, setting).make(setting, request.detail));
  }
}

double one_pass(const Setting& setting) {
  return static_cast<double>(setting.observed.arcs.size()) / 8;
}

std::size_t read_position(const Detail& detail, std::size_t at, std::size_t size) {
  if (at >= detail.size() || !(detail[at] >= 0 && detail[at] < static_cast<double>(size))) {
    throw InputError("A statistic was asked for a part that it does not have.");
  }
  return static_cast<std::size_t>(detail[at]);
}

}  // namespace exactmarkov::fiber::graph
