// The zeta transform from one sparse list of blocks to another.
#pragma once

#include "dag/kernel/lanes.h"

namespace exactmarkov::dag::EXACTMARKOV_KERNEL {

// Values at distinct sets of high nodes, in increasing order of the sets.
struct Sparse {
  std::vector<High> sets;
  std::vector<Scaled> values;
};

// The weights of the choices that hold the parents `with`, already summed over the low nodes.
inline Sparse group_choices(const std::vector<Choice>& choices, NodeSet with = 0) {
  Sparse groups;
  for (const Choice& choice : choices) {
    if (!is_within(with, choice.parents)) continue;
    const Scaled weight = scaled(choice.weight, holding(lane_of(choice.inner)));
    if (!groups.sets.empty() && groups.sets.back() == high_of(choice.inner)) {
      groups.values.back() = groups.values.back() + weight;
    } else {
      groups.sets.push_back(high_of(choice.inner));
      groups.values.push_back(weight);
    }
  }
  return groups;
}

// Splits the queries on one node after another. Those that hold the node no longer tell the
// sources apart by it, so these merge: a list of small sets soon shrinks to a few entries.
class SubsetSums {
 public:
  // sums[i] = the sum of the sources whose sets lie within queries[i]. Queries must increase.
  void operator()(const Sparse& sources, const std::vector<High>& queries,
                  std::vector<Scaled>& sums) {
    if (sums.size() < queries.size()) sums.resize(queries.size());
    High reach = 0;
    for (const High query : queries) reach |= query;
    std::size_t bits = 0;
    while ((reach >> bits) != 0) ++bits;
    all_.clear();
    for (std::size_t i = 0; i < sources.sets.size(); ++i) {
      if (is_within(sources.sets[i], reach)) all_.push_back({sources.sets[i], &sources.values[i]});
    }
    descend(all_.data(), all_.size(), queries.data(), queries.size(), sums.data(), bits);
  }

 private:
  struct Term {
    High set;
    const Scaled* value;
  };

  // Only the lowest `bits` nodes still matter.
  void descend(const Term* terms, std::size_t count, const High* queries, std::size_t asked,
               Scaled* sums, std::size_t bits) {
    if (count <= 2 || asked <= 1) return add_directly(terms, count, queries, asked, sums, bits);
    const auto top = static_cast<High>(singleton(bits - 1));
    const Term* with = std::partition_point(terms, terms + count,
                                            [top](const Term& t) { return (t.set & top) == 0; });
    const auto without = static_cast<std::size_t>(with - terms);
    const auto lacking_top = static_cast<std::size_t>(
        std::partition_point(queries, queries + asked, [top](High q) { return (q & top) == 0; }) -
        queries);
    if (lacking_top > 0) descend(terms, without, queries, lacking_top, sums, bits - 1);
    if (lacking_top == asked) return;
    if (without > 0 && without < count) {
      count = merge(terms, with, terms + count, bits - 1);
      terms = merged_[bits - 1].data();
    }
    descend(terms, count, queries + lacking_top, asked - lacking_top, sums + lacking_top, bits - 1);
  }

  static void add_directly(const Term* terms, std::size_t count, const High* queries,
                           std::size_t asked, Scaled* sums, std::size_t bits) {
    for (std::size_t q = 0; q < asked; ++q) {
      const NodeSet outside = first_nodes(bits) & ~NodeSet{queries[q]};
      std::size_t i = 0;
      while (i < count && (terms[i].set & outside) != 0) ++i;
      Scaled sum = i < count ? *terms[i].value : scaled_zero();
      for (++i; i < count; ++i) {
        if ((terms[i].set & outside) == 0) sum = sum + *terms[i].value;
      }
      sums[q] = sum;
    }
  }

  std::size_t merge(const Term* a, const Term* middle, const Term* end, std::size_t bits) {
    std::vector<Term>& terms = merged_[bits];
    std::vector<Scaled>& values = values_[bits];
    const auto most = static_cast<std::size_t>(std::min(middle - a, end - middle));
    if (terms.size() < static_cast<std::size_t>(end - a)) terms.resize(end - a);
    if (values.size() < most) values.resize(most);
    Term* out = terms.data();
    Scaled* value = values.data();
    const Term* b = middle;
    while (a != middle && b != end) {
      const NodeSet first = a->set & first_nodes(bits);
      const NodeSet second = b->set & first_nodes(bits);
      if (first == second) {
        *value = *a->value + *(b++)->value;
        *out++ = {(a++)->set, value++};
      } else {
        *out++ = first < second ? *a++ : *b++;
      }
    }
    while (a != middle) *out++ = *a++;
    while (b != end) *out++ = *b++;
    return static_cast<std::size_t>(out - terms.data());
  }

  std::vector<Term> all_;
  std::array<std::vector<Term>, max_part_size> merged_;
  std::array<std::vector<Scaled>, max_part_size> values_;
};

}  // namespace exactmarkov::dag::EXACTMARKOV_KERNEL
