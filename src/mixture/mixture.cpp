#include "mixture/mixture.h"

#include <cmath>

#include "score/least_squares.h"
#include "support/errors.h"
#include "support/node_set.h"

namespace exactmarkov::mixture {

Mixture::Mixture(const score::Score& score, const std::vector<score::Data>& completions,
                 const Draws& draws, const std::vector<bool>& is_exogenous, const Workers& workers)
    : completions_(completions),
      draws_(draws),
      is_exogenous_(is_exogenous),
      spreads_(is_exogenous.size()),
      fitters_(completions.size()) {
  const Workers each{completions.size() == 1 ? workers.threads : 1, workers.monitor};
  parallel_for(completions.size(), workers, [&](std::size_t i, std::size_t) {
    workers.monitor.check();
    fitters_[i] = score.fitter(completions[i], each);
  });
  for (std::size_t node = 0; node < nodes(); ++node) {
    const score::Term term{&completions[0].columns[node], 0, 0};
    if (term.column->levels > 0) continue;
    const score::Moments moments = score::moments_of(completions[0].rows, term, term);
    spreads_[node] = std::exp(term.column->log_scale) * std::sqrt(moments.product / moments.count);
  }
}

score::Rows Mixture::natural_rows(const std::vector<Node>& nodes) const {
  const score::Data& data = completions_[0];
  std::vector<bool> is_set(data.rows.size());
  for (const Node node : nodes) {
    for (const int place : data.left_out[node]) is_set[static_cast<std::size_t>(place)] = true;
  }
  score::Rows rows;
  for (std::size_t place = 0; place < is_set.size(); ++place) {
    if (!is_set[place]) rows.push_back(data.rows[place]);
  }
  return rows.empty() ? data.rows : rows;
}

Network::Network(const Mixture& mixture, std::size_t index)
    : mixture_(mixture),
      index_(index),
      words_((mixture.nodes() + 63) / 64),
      place_(mixture.nodes(), max_nodes),
      ancestors_(words_ * mixture.nodes()),
      families_(mixture.nodes()) {
  order_.reserve(place_.size());
  for (std::size_t node = 0; node < place_.size(); ++node) place(static_cast<Node>(node), 0);
}

void Network::place(Node node, std::size_t depth) {
  if (place_[node] != max_nodes) return;
  if (depth == place_.size()) throw InputError("The object is damaged: a draw has a cycle.");
  std::uint64_t* own = &ancestors_[node * words_];
  for (const Node parent : parents(node)) {
    place(parent, depth + 1);
    for (std::size_t word = 0; word < words_; ++word)
      own[word] |= ancestors_[parent * words_ + word];
    own[place_[parent] / 64] |= singleton(place_[parent] % 64);
  }
  place_[node] = order_.size();
  order_.push_back(node);
}

std::vector<Node> Network::ancestors(Node node) const {
  std::vector<Node> found;
  found.reserve(place_[node]);
  for (std::size_t word = 0; word < words_; ++word) {
    for (const std::size_t bit : Members(ancestors_[node * words_ + word])) {
      found.push_back(order_[64 * word + bit]);
    }
  }
  return found;
}

Network::Family& Network::family(Node node) {
  Family& own = families_[node];
  if (own.posterior == nullptr) {
    Key key{static_cast<char32_t>(completion()), node};
    key.append(parents(node).begin(), parents(node).end());
    const auto fit = [&] { return mixture_.fitters_[completion()](node, parents(node)); };
    own.posterior = mixture_.families_.get(key, fit).get();
    own.at_mean = own.posterior->at_mean();
  }
  return own;
}

const model::Conditional& Network::drawn(Node node) {
  Family& own = family(node);
  if (!own.drawn) {
    Random random = parameter_stream(node);
    own.drawn = own.posterior->draw(random);
  }
  return *own.drawn;
}

const model::Conditional& Network::at_mean(Node node) {
  const Family& own = family(node);
  return own.at_mean ? *own.at_mean : drawn(node);
}

}  // namespace exactmarkov::mixture
