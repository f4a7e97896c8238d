#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "bindings/fiber/fiber.h"
#include "bindings/fiber/network.h"
#include "fiber/graph/counts.h"

namespace exactmarkov::fiber::graph {
namespace {

constexpr std::size_t kMaxNodes = 46000;
constexpr double kMaxBlocks = 1000;

std::vector<Node> read_nodes(const Rcpp::List& list, const char* name, std::size_t count) {
  const std::vector<int> places = read_places(list, name, count);
  return {places.begin(), places.end()};
}

std::vector<Term> read_terms(const Rcpp::List& terms) {
  const std::array<std::string, 4> names = {"graph", "blocks", "tail", "head"};
  const auto scopes = Rcpp::as<std::vector<std::string>>(terms["scope"]);
  const auto mutual = Rcpp::as<std::vector<int>>(terms["mutual"]);
  require(scopes.size() == mutual.size() && scopes.size() <= names.size(), "terms");
  require(std::count(mutual.begin(), mutual.end(), 0) > 0, "terms");
  std::vector<Term> list;
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    const auto* const name = std::find(names.begin(), names.end(), scopes[i]);
    require(name != names.end(), "scope");
    list.push_back({static_cast<Scope>(name - names.begin()), mutual[i] != 0});
  }
  return list;
}

void check_places(const Point& point, Node nodes, bool may_repeat) {
  int last = 0;
  for (const int place : point) {
    require(place >= 1 && (place > last || (may_repeat && place == last)), "order of ties");
    require(static_cast<Node>(place) <= nodes * nodes && (place - 1) % (nodes + 1) != 0, "ties");
    last = place;
  }
}

void check_symmetric(const Point& point, Node nodes) {
  Point turned;
  for (const int place : point) {
    const auto at = static_cast<Node>(place - 1);
    turned.push_back(static_cast<int>(at % nodes * nodes + at / nodes + 1));
  }
  std::sort(turned.begin(), turned.end());
  require(turned == point, "undirected ties");
}

Model read_model(const Rcpp::List& core, const Rcpp::List& terms) {
  Model model;
  model.blocks = read_whole(terms, "blocks", 1, kMaxBlocks);
  model.block = read_nodes(terms, "block", model.blocks);
  require(model.block.size() >= 2 && model.block.size() <= kMaxNodes, "nodes");
  model.nodes = static_cast<Node>(model.block.size());
  model.directed = Rcpp::as<bool>(core["directed"]);
  model.valued = Rcpp::as<bool>(core["valued"]);
  model.terms = read_terms(terms);
  for (const int side : Rcpp::as<std::vector<int>>(terms["side"])) model.side.push_back(side != 0);
  require(model.side.empty() || (model.directed && model.side.size() == model.blocks), "sides");
  require(!model.fixed().mutual || (model.directed && !model.valued && model.side.empty()),
          "terms");
  const auto zeros = Rcpp::as<Point>(core["zeros"]);
  check_places(zeros, model.nodes, false);
  if (!model.directed) check_symmetric(zeros, model.nodes);
  if (!zeros.empty()) model.zeros.emplace(model.nodes, zeros);
  return model;
}

FitTable read_fit(const Rcpp::List& fit, const Model& model) {
  const std::size_t classes = read_whole(fit, "classes", 1, kMaxClasses);
  FitTable table{read_nodes(fit, "class", classes), classes,
                 Rcpp::as<std::vector<double>>(fit["probability"]),
                 Rcpp::as<double>(fit["empty_pearson"]), Rcpp::as<double>(fit["log_likelihood"])};
  const std::size_t layers = model.directed && model.zeros ? 2 : 1;
  require(table.class_of.size() == model.nodes &&
              table.probability.size() == kStates * classes * classes * layers,
          "fit");
  return table;
}

}  // namespace

void check_point(const Model& model, const Point& point) {
  check_places(point, model.nodes, model.valued);
  if (!model.directed) check_symmetric(point, model.nodes);
  for (const int place : point) {
    const auto at = static_cast<Node>(place - 1);
    require(model.allows(at % model.nodes, at / model.nodes), "ties");
  }
}

void check_start(const Setting& setting, const Point& start, bool has_labels) {
  Model model = setting.model;
  const auto split = std::find_if(start.begin(), start.end(), [](int code) { return code < 0; });
  require(split == start.end() || (has_labels && start.end() - split == model.nodes), "labels");
  for (auto code = split; code != start.end(); ++code) {
    require(*code < 0 && *code >= -static_cast<int>(model.blocks), "labels");
    Node& block = model.block[code - split];
    require(model.side.empty() || model.side[block] == model.side[-*code - 1], "labels");
    block = -*code - 1;
  }
  const Point point(start.begin(), split);
  check_point(model, point);
  require(sufficient_statistics(model, model.graph(point)) ==
              sufficient_statistics(model, setting.observed),
          "start");
}

Setting read_unfitted(const Rcpp::List& core) {
  Model model = read_model(core, core["terms"]);
  const auto point = Rcpp::as<Point>(core["point"]);
  check_point(model, point);
  Graph observed = model.graph(point);
  return {std::move(model), std::move(observed), {}, {}};
}

Setting read_setting(const Rcpp::List& core) {
  Setting setting = read_unfitted(core);
  setting.fit = read_fit(core["fit"], setting.model);
  if (Rf_isNull(core["larger"]) == FALSE) {
    Model larger = read_model(core, core["larger"]);
    require(larger.nodes == setting.model.nodes, "larger model");
    setting.larger = std::move(larger);
  }
  return setting;
}

std::vector<Request> read_requests(const Rcpp::List& plan) {
  std::vector<Request> requests;
  for (std::string& name : read_statistics(plan)) requests.push_back({std::move(name), {}});
  if (!plan.containsElementNamed("details")) return requests;
  const Rcpp::List details = plan["details"];
  require(static_cast<std::size_t>(details.size()) == requests.size(), "details");
  for (R_xlen_t i = 0; i < details.size(); ++i) {
    if (Rf_isNull(details[i]) == FALSE) requests[i].detail = Rcpp::as<Detail>(details[i]);
  }
  return requests;
}

}  // namespace exactmarkov::fiber::graph
