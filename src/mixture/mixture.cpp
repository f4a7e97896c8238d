#include "mixture/mixture.h"

#include <cmath>

#include "score/least_squares.h"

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
    : Ancestry(mixture.nodes(), [&](Node node) { return mixture.draws_.parents[node][index]; }),
      mixture_(mixture),
      index_(index),
      families_(mixture.nodes()) {}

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
