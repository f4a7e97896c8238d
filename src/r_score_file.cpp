#include <Rcpp/Lightest>
#include <algorithm>
#include <string>
#include <vector>

#include "r_session.h"
#include "score/file.h"

namespace {

using exactmarkov::NodeSet;
namespace score = exactmarkov::score;

Rcpp::CharacterVector utf8(const std::string& text) {
  return Rcpp::CharacterVector::create(Rcpp::String(text, CE_UTF8));
}

Rcpp::List as_list(const score::FileSection& section) {
  Rcpp::NumericVector sets(section.sets.size());
  Rcpp::NumericVector log_scores(section.sets.size());
  NodeSet in_any = 0;
  NodeSet in_all = ~NodeSet{0};
  R_xlen_t at = 0;
  for (const score::ScoredSet& set : section.sets) {
    sets[at] = static_cast<double>(set.parents);
    log_scores[at++] = set.score;
    in_any |= set.parents;
    in_all &= set.parents;
  }
  const auto largest = static_cast<int>(exactmarkov::size_of(section.sets.back().parents));
  return Rcpp::List::create(
      Rcpp::Named("name") = utf8(section.name), Rcpp::Named("sets") = sets,
      Rcpp::Named("log_scores") = log_scores, Rcpp::Named("in_any") = static_cast<double>(in_any),
      Rcpp::Named("in_all") = static_cast<double>(in_all), Rcpp::Named("largest") = largest);
}

}  // namespace

// Gives `sections` and `has_dominated_set`, or else `line` and `problem`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_scores(const Rcpp::CharacterVector& lines, int max_nodes,
                            const Rcpp::List& session) {
  std::vector<const char*> text;
  text.reserve(static_cast<std::size_t>(lines.size()));
  for (R_xlen_t i = 0; i < lines.size(); ++i) text.push_back(CHAR(STRING_ELT(lines, i)));
  std::vector<score::FileSection> sections;
  bool is_dominated = false;
  try {
    exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
      sections = score::parse_scores(text, static_cast<std::size_t>(max_nodes), workers.monitor);
      is_dominated = std::any_of(sections.begin(), sections.end(), [&](const auto& section) {
        return score::has_dominated_set(section, workers.monitor);
      });
    });
  } catch (const score::DamagedLine& damage) {
    return Rcpp::List::create(Rcpp::Named("line") = static_cast<int>(damage.line),
                              Rcpp::Named("problem") = utf8(damage.what()));
  }
  Rcpp::List found(sections.size());
  R_xlen_t at = 0;
  for (const score::FileSection& section : sections) found[at++] = as_list(section);
  return Rcpp::List::create(Rcpp::Named("sections") = found,
                            Rcpp::Named("has_dominated_set") = is_dominated);
}

// The sets' lines, many to a string.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_format_sets(const Rcpp::NumericVector& sets,
                                         const Rcpp::NumericVector& log_scores,
                                         const std::vector<std::string>& names) {
  std::vector<std::string> blocks;
  std::vector<score::ScoredSet> block;
  for (R_xlen_t i = 0; i < sets.size(); ++i) {
    block.push_back({static_cast<NodeSet>(sets[i]), log_scores[i]});
    if (block.size() == 4096 || i + 1 == sets.size()) {
      Rcpp::checkUserInterrupt();
      blocks.push_back(score::format_sets(block, names));
      block.clear();
    }
  }
  return blocks;
}
