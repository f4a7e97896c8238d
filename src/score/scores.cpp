#include "score/scores.h"

#include <algorithm>

namespace exactmarkov::score {

SharedScore auto_score(const Parameters&);
SharedScore bdeu_score(const Parameters&);
SharedScore bge_score(const Parameters&);
SharedScore bic_score(const Parameters&);
SharedScore kang_score(const Parameters&);
SharedScore mixed_score(const Parameters&);

namespace {

template <class Value>
const Value& entry(const std::map<std::string, Value>& entries, const std::string& name) {
  const auto found = entries.find(name);
  if (found == entries.end()) throw InputError("The score is damaged: " + name + " is unknown.");
  return found->second;
}

}  // namespace

const std::vector<double>& Parameters::vector(const std::string& name) const {
  return entry(vectors, name);
}

double Parameters::number(const std::string& name) const {
  const std::vector<double>& values = vector(name);
  if (values.size() != 1) throw InputError("The score is damaged: " + name + " is not one number.");
  return values[0];
}

const std::string& Parameters::text(const std::string& name) const { return entry(texts, name); }

SharedScore score_named(const std::string& name, const Parameters& parameters) {
  const std::map<std::string, SharedScore (*)(const Parameters&)> scores{
      {"auto", auto_score}, {"bdeu", bdeu_score}, {"bge", bge_score},
      {"bic", bic_score},   {"kang", kang_score}, {"mixed", mixed_score},
  };
  return entry(scores, name)(parameters);
}

Rows rows_of(const Data& data, std::size_t node) {
  Rows kept;
  kept.reserve(data.rows.size() - data.left_out[node].size());
  auto from = data.rows.begin();
  for (const int place : data.left_out[node]) {
    kept.insert(kept.end(), from, data.rows.begin() + place);
    from = data.rows.begin() + place + 1;
  }
  kept.insert(kept.end(), from, data.rows.end());
  return kept;
}

void score_nodes(const Score& score, const Data& data, const std::vector<Families>& nodes,
                 const Workers& workers) {
  std::map<std::vector<int>, std::vector<Families>> batches;
  std::size_t families = 0;
  for (const Families& node : nodes) {
    batches[data.left_out[node.node()]].push_back(node);
    families += node.size();
  }
  workers.monitor.begin("Scoring parent sets", families);
  for (const auto& [places, members] : batches) {
    const Rows kept = rows_of(data, members[0].node());
    if (kept.empty()) {
      for (const Families& node : members) std::fill_n(node.scores(), node.size(), 0.0);
    } else {
      score.fill({data.columns, kept, members}, workers);
    }
  }
}

}  // namespace exactmarkov::score
