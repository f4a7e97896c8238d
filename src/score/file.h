// Local scores in GOBNILP's text format: the number of variables, then for each a line
// "name count" followed by that many lines "score size parent...".
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/monitor.h"
#include "support/node_set.h"

namespace exactmarkov::score {

struct ScoredSet {
  NodeSet parents;
  double score;
};

struct FileSection {
  std::string name;
  // Ordered by size and then by mask; never empty.
  std::vector<ScoredSet> sets;
};

// What is wrong with a file, as words that follow "Line 7". Lines count from 1.
struct DamagedLine : std::runtime_error {
  DamagedLine(std::size_t number, const std::string& problem)
      : std::runtime_error(problem), line(number) {}
  std::size_t line;
};

// Reads UTF-8 lines, of which blank ones are skipped. Throws DamagedLine.
std::vector<FileSection> parse_scores(const std::vector<const char*>& lines, std::size_t max_nodes,
                                      Monitor& monitor);

// Whether some set scores less than a set with one parent fewer. Pruning leaves no such set.
bool has_dominated_set(const FileSection& section, const Monitor& monitor);

// The lines of the sets, with newlines between them.
std::string format_sets(const std::vector<ScoredSet>& sets, const std::vector<std::string>& names);

}  // namespace exactmarkov::score
