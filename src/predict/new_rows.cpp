// Simulates whole rows, a network at a time.
#include <algorithm>

#include "mixture/sampling.h"
#include "predict/predict.h"

namespace exactmarkov::predict {
namespace {

// Writes the network's rows to its stretch of each column.
void simulate_network(Network& network, const Margins& margins, const std::vector<double>& settings,
                      const score::Rows& observed, model::Frame frame,
                      std::vector<std::vector<double>>& columns, const Monitor& monitor) {
  const Mixture& mixture = network.mixture();
  const std::size_t completion = network.completion();
  const auto stretch = [&](Node node) {
    return columns[node].data() + network.index() * frame.rows;
  };
  Random urn = network.stream(0, 1);
  const std::vector<std::size_t> donors =
      observed.empty() ? std::vector<std::size_t>() : mixture::resample(observed, frame.rows, urn);
  std::vector<double> uniforms(frame.rows);
  for (const Node node : network.order()) {
    monitor.check();
    double* values = stretch(node);
    frame.columns[node] = values;
    if (!std::isnan(settings[node])) {
      std::fill_n(values, frame.rows, margins.to_latent(completion, node, settings[node]));
    } else if (mixture.is_exogenous(node)) {
      for (std::size_t i = 0; i < frame.rows; ++i) {
        values[i] = mixture.value(completion, node, observed[donors[i]]);
      }
    } else {
      Random random = network.stream(node, 0);
      for (double& uniform : uniforms) uniform = mixture::inside_unit_interval(random.uniform());
      network.drawn(node).quantile_apart(frame, uniforms.data(), random, values);
    }
    if (!std::all_of(values, values + frame.rows, [](double x) { return std::isfinite(x); })) {
      throw InputError(
          "The rows of the fit do not determine every parameter, so new rows cannot be simulated. "
          "A Bayesian score has priors that can.");
    }
  }
  for (const Node node : network.order()) {
    std::transform(stretch(node), stretch(node) + frame.rows, stretch(node),
                   [&](double value) { return margins.to_observed(completion, node, value); });
  }
}

}  // namespace

std::vector<std::vector<double>> simulate_rows(const Mixture& mixture, const Margins& margins,
                                               const std::vector<double>& settings,
                                               std::size_t rows, const Workers& workers) {
  std::vector<Node> exogenous;
  for (Node node = 0; node < static_cast<Node>(mixture.nodes()); ++node) {
    if (mixture.is_exogenous(node) && std::isnan(settings[node])) exogenous.push_back(node);
  }
  const score::Rows observed = exogenous.empty() ? score::Rows() : mixture.natural_rows(exogenous);
  std::vector<std::vector<double>> columns(mixture.nodes(),
                                           std::vector<double>(rows * mixture.size()));
  const model::Frame frame{rows, std::vector<const double*>(mixture.nodes())};
  workers.monitor.begin("Simulating rows", mixture.size());
  parallel_for(mixture.size(), workers, [&](std::size_t index, std::size_t) {
    Network network(mixture, index);
    simulate_network(network, margins, settings, observed, frame, columns, workers.monitor);
    workers.monitor.advance();
  });
  return columns;
}

}  // namespace exactmarkov::predict
