#include "dag/sum/published.h"

#include <cmath>

#include "support/big.h"

namespace exactmarkov::dag {
namespace {

// A value for every set of nodes.
using Table = std::vector<Big>;

// A(U): the total weight of the families within U that hold all of `with` and none of `without`.
Table sum_within(const std::vector<Family>& families, std::size_t n, NodeSet with = 0,
                 NodeSet without = 0) {
  Table sums(singleton(n));
  for (const Family& family : families) {
    if (is_within(with, family.parents) && (family.parents & without) == 0) {
      sums[family.parents] = Big::exp(family.log_weight);
    }
  }
  for (std::size_t node = 0; node < n; ++node) {
    for (NodeSet set = 0; set < sums.size(); ++set) {
      if (contains(set, node)) sums[set] += sums[set ^ singleton(node)];
    }
  }
  return sums;
}

// The tables A of all nodes.
using SubsetTables = std::vector<const Table*>;

// M(U, T) = (-1)^(|T| + 1) times the product of A_j(U) over j in T.
Big layer_weight(const SubsetTables& a, NodeSet before, NodeSet layer) {
  Big product(size_of(layer) % 2 == 1 ? 1.0 : -1.0);
  for (const std::size_t node : Members(layer)) product *= (*a[node])[before];
  return product;
}

// H(S): the weight of the DAGs on S, by inclusion and exclusion over their sinks.
Table sum_heads(const SubsetTables& a, const Monitor& monitor) {
  Table heads(singleton(a.size()));
  heads[0] = Big(1);
  for (NodeSet set = 1; set < heads.size(); ++set) {
    monitor.check();
    for (NodeSet sinks = set; sinks != 0; sinks = (sinks - 1) & set) {
      heads[set] += heads[set ^ sinks] * layer_weight(a, set ^ sinks, sinks);
    }
  }
  return heads;
}

// The sum of M(U, T) R(U + T) over the sets T outside U that hold `with`.
Big sum_layers(const SubsetTables& a, const Table& tails, NodeSet before, NodeSet with) {
  const NodeSet rest = first_nodes(a.size()) & ~before;
  Big sum;
  for (NodeSet layer = rest; layer != 0; layer = (layer - 1) & rest) {
    if (is_within(with, layer)) sum += layer_weight(a, before, layer) * tails[before | layer];
  }
  return sum;
}

// R(U), the paper's RR(V - U): the weight of the ways to give parents to the nodes outside U.
Table sum_tails(const SubsetTables& a, const Monitor& monitor) {
  Table tails(singleton(a.size()));
  tails.back() = Big(1);
  for (NodeSet set = tails.size() - 1; set-- > 0;) {
    monitor.check();
    tails[set] = sum_layers(a, tails, set, 0);
  }
  return tails;
}

// K_v(U): the weight of the ways to make every other node outside U a descendant of v.
Table sum_descendants(const SubsetTables& a, const Table& tails, std::size_t v,
                      const Monitor& monitor) {
  Table k(tails.size());
  for (NodeSet set = 0; set < k.size(); ++set) {
    monitor.check();
    if (!contains(set, v)) k[set] = sum_layers(a, tails, set, singleton(v)) / (*a[v])[set];
  }
  return k;
}

// The weight of the DAGs in which v's family is one that `a_v` sums: that of A_v H K_v over U.
Big feature_weight(const Table& a_v, const Table& heads, const Table& k_v) {
  Big sum;
  for (NodeSet set = 0; set < heads.size(); ++set) sum += a_v[set] * heads[set] * k_v[set];
  return sum;
}

std::vector<double> family_probabilities(const std::vector<Family>& families, const Table& heads,
                                         Table k_v, std::size_t n) {
  for (NodeSet set = 0; set < heads.size(); ++set) k_v[set] *= heads[set] / heads.back();
  for (std::size_t node = 0; node < n; ++node) {
    for (NodeSet set = 0; set < heads.size(); ++set) {
      if (contains(set, node)) k_v[set ^ singleton(node)] += k_v[set];
    }
  }
  std::vector<double> probabilities;
  probabilities.reserve(families.size());
  for (const Family& family : families) {
    probabilities.push_back((Big::exp(family.log_weight) * k_v[family.parents]).value());
  }
  return probabilities;
}

// H(S) and R(S) are sums of 2^|S| and 2^(n - |S|) terms, none of which, nor any partial sum,
// exceeds the total. A term costs at most n + 1 roundings, and a feature draws on four such tables.
double rounding_error(const Table& heads, const Table& tails, std::size_t n) {
  double terms = 0;
  for (NodeSet set = 0; set < heads.size(); ++set) {
    const double closed = std::abs((heads[set] * tails[set] / heads.back()).value());
    terms += closed * static_cast<double>(singleton(size_of(set)) + singleton(n - size_of(set)));
  }
  return 4 * static_cast<double>(n + 1) * unit_roundoff * terms;
}

}  // namespace

Posterior published_posterior(const Weights& weights, Wanted wanted, const Workers& workers) {
  check_feasible(weights);
  const std::size_t n = weights.size();
  Monitor& monitor = workers.monitor;
  monitor.begin("Summing over DAGs", n + (wanted.v_structures ? n * n : 0));
  std::vector<Table> tables(n);
  parallel_for(n, workers,
               [&](std::size_t j, std::size_t) { tables[j] = sum_within(weights[j], n); });
  SubsetTables a;
  for (const Table& table : tables) a.push_back(&table);
  const Table heads = sum_heads(a, monitor);
  const Table tails = sum_tails(a, monitor);
  const Big total = heads.back();

  Posterior result;
  result.log_normalizer = total.log();
  result.rounding_error = rounding_error(heads, tails, n);
  result.families.resize(n);
  if (wanted.ancestors) result.ancestors.resize(n * n);
  std::vector<Table> k(n);
  parallel_for(n, workers, [&](std::size_t v, std::size_t) {
    k[v] = sum_descendants(a, tails, v, monitor);
    result.families[v] = family_probabilities(weights[v], heads, k[v], n);
    for (NodeSet set = 0; wanted.ancestors && set < heads.size(); ++set) {
      const double share = (tables[v][set] * heads[set] * k[v][set] / total).value();
      for (const std::size_t below : Members(first_nodes(n) & ~set & ~singleton(v))) {
        result.ancestors[v + n * below] += share;
      }
    }
    monitor.advance();
  });
  result.rounding_error += rounding_of_weights(weights, result.families);
  if (!wanted.v_structures) return result;

  // H is summed again for each pair of parents, with the edge between them forbidden. What that
  // takes from the weight of a -> v <- b is its shielded part; each direction is given half.
  result.shielded.resize(n * n * n);
  parallel_for(n * n, workers, [&](std::size_t pair, std::size_t) {
    const std::size_t first = pair % n;
    const std::size_t second = pair / n;
    monitor.advance();
    if (first >= second) return;
    const Table first_apart = sum_within(weights[first], n, 0, singleton(second));
    const Table second_apart = sum_within(weights[second], n, 0, singleton(first));
    SubsetTables apart = a;
    apart[first] = &first_apart;
    apart[second] = &second_apart;
    const Table heads_apart = sum_heads(apart, monitor);
    const NodeSet parents = singleton(first) | singleton(second);
    for (const std::size_t v : Members(first_nodes(n) & ~parents)) {
      monitor.check();
      const Table both = sum_within(weights[v], n, parents);
      const Big shielded =
          feature_weight(both, heads, k[v]) + -feature_weight(both, heads_apart, k[v]);
      const double half = (shielded / total).value() / 2;
      result.shielded[first + n * (second + n * v)] = half;
      result.shielded[second + n * (first + n * v)] = half;
    }
  });
  return result;
}

}  // namespace exactmarkov::dag
