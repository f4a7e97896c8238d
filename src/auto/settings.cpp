#include "auto/settings.h"

#include <algorithm>

namespace exactmarkov::automatic {
namespace {

// The nodes' settings travel as one vector, in which each list follows its length.
class Reader {
 public:
  explicit Reader(const std::vector<double>& numbers) : numbers_(numbers) {}

  double number() {
    require(at_ < numbers_.size());
    return numbers_[at_++];
  }

  template <class Whole>
  Whole below(double limit) {
    const double value = number();
    require(value >= 0 && value < limit);
    return static_cast<Whole>(value);
  }

  std::size_t length() { return below<std::size_t>(static_cast<double>(numbers_.size())); }

  std::vector<Node> nodes(std::size_t count) {
    std::vector<Node> list(length());
    for (Node& node : list) node = below<Node>(static_cast<double>(count));
    return list;
  }

  static void require(bool holds) {
    if (!holds) throw InputError("The score is damaged: its parts do not fit each other.");
  }

 private:
  const std::vector<double>& numbers_;
  std::size_t at_ = 0;
};

template <class List>
void write_list(const List& list, std::vector<double>& numbers) {
  numbers.push_back(static_cast<double>(list.size()));
  numbers.insert(numbers.end(), list.begin(), list.end());
}

}  // namespace

Settings::Settings(const score::Parameters& parameters)
    : is_transformed(parameters.vector("is_transformed")),
      iss(parameters.vector("iss")),
      latent_share(parameters.number("latent_share")),
      nodes(parameters.variables) {
  Reader reader(parameters.vector("anchors"));
  Reader::require(is_transformed.size() == nodes.size());
  for (NodeSettings& node : nodes) {
    node.required = reader.nodes(nodes.size());
    node.candidates = reader.nodes(nodes.size());
    Reader::require(node.candidates.size() <= search::kMostCandidates);
    node.anchors.resize(reader.length());
    for (Anchor& anchor : node.anchors) {
      anchor.set = reader.below<NodeSet>(0x1p53);
      anchor.score = reader.number();
      anchor.structure = reader.number();
      anchor.slopes = reader.length();
      anchor.is_least_squares = reader.number() != 0;
      anchor.description.family = static_cast<forms::Family>(reader.below<std::uint8_t>(16));
      anchor.description.features = reader.below<unsigned>(256);
      anchor.statistics.resize(reader.length());
      for (double& statistic : anchor.statistics) statistic = reader.number();
    }
  }
}

std::map<std::string, std::vector<double>> Settings::as_vectors() const {
  std::vector<double> numbers;
  for (const NodeSettings& node : nodes) {
    write_list(node.required, numbers);
    write_list(node.candidates, numbers);
    numbers.push_back(static_cast<double>(node.anchors.size()));
    for (const Anchor& anchor : node.anchors) {
      numbers.insert(numbers.end(),
                     {static_cast<double>(anchor.set), anchor.score, anchor.structure,
                      static_cast<double>(anchor.slopes), anchor.is_least_squares ? 1.0 : 0.0,
                      static_cast<double>(anchor.description.family),
                      static_cast<double>(anchor.description.features)});
      write_list(anchor.statistics, numbers);
    }
  }
  return {{"is_transformed", is_transformed},
          {"iss", iss},
          {"latent_share", {latent_share}},
          {"anchors", numbers},
          {"is_equivalent", {is_equivalent() ? 1.0 : 0.0}}};
}

bool Settings::is_equivalent() const {
  return iss.size() <= 1 && std::all_of(nodes.begin(), nodes.end(), [](const NodeSettings& node) {
           return node.anchors.empty();
         });
}

}  // namespace exactmarkov::automatic
