#include <Rcpp/Lightest>
#include <algorithm>
#include <string>
#include <vector>

#include "bindings/dag/sets.h"
#include "bindings/session.h"
#include "score/file.h"

namespace {

namespace score = exactmarkov::score;

Rcpp::CharacterVector utf8(const std::string& text) {
  return Rcpp::CharacterVector::create(Rcpp::String(text, CE_UTF8));
}

Rcpp::List as_list(const score::FileSection& section) {
  return Rcpp::List::create(Rcpp::Named("name") = utf8(section.name),
                            Rcpp::Named("sets") = exactmarkov::wrap_sets(section.sets),
                            Rcpp::Named("log_scores") = section.scores);
}

}  // namespace

// Gives `sections` and `has_dominated_set`, or else `line` and `problem`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_scores(const Rcpp::CharacterVector& lines, const Rcpp::List& session) {
  std::vector<const char*> text;
  text.reserve(static_cast<std::size_t>(lines.size()));
  for (R_xlen_t i = 0; i < lines.size(); ++i) text.push_back(CHAR(STRING_ELT(lines, i)));
  std::vector<score::FileSection> sections;
  bool is_dominated = false;
  try {
    exactmarkov::run_watched(session, [&](const exactmarkov::Workers& workers) {
      sections = score::parse_scores(text, workers.monitor);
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
std::vector<std::string> cpp_format_sets(SEXP sets, const std::vector<double>& log_scores,
                                         const std::vector<std::string>& names) {
  exactmarkov::SetReader reader(sets, names.size());
  exactmarkov::require_intact(reader.size() == log_scores.size());
  std::vector<std::string> blocks;
  for (std::size_t i = 0; i < reader.size(); ++i) {
    if (i % 4096 == 0) {
      Rcpp::checkUserInterrupt();
      blocks.emplace_back();
    } else {
      blocks.back() += '\n';
    }
    score::format_set(reader[i], log_scores[i], names, blocks.back());
  }
  return blocks;
}
