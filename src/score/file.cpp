#include "score/file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace exactmarkov::score {
namespace {

bool comes_before(const ScoredSet& a, const ScoredSet& b) {
  return std::pair(size_of(a.parents), a.parents) < std::pair(size_of(b.parents), b.parents);
}

// Text for a message, cut short between two characters.
std::string quoted(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return '"' + std::string(text.substr(0, size)) + (size < text.size() ? "...\"" : "\"");
}

std::optional<std::size_t> as_count(std::string_view word) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return count;
}

// The lines that are not blank, word by word.
class Cursor {
 public:
  Cursor(const std::vector<const char*>& lines, Monitor& monitor)
      : lines_(lines), monitor_(monitor) {}

  bool next_line() {
    while (number_ < lines_.size()) {
      if (number_ % 4096 == 4095) monitor_.advance(4096);
      rest_ = lines_[number_++];
      skip_spaces();
      if (!at_end()) return true;
    }
    return false;
  }

  // Empty at the end of the line.
  std::string_view word() {
    const char* const start = rest_;
    while (!at_end() && !at_space()) ++rest_;
    const std::string_view found(start, static_cast<std::size_t>(rest_ - start));
    skip_spaces();
    return found;
  }

  bool at_end() const { return *rest_ == '\0'; }
  std::size_t number() const { return number_; }

  [[noreturn]] void fail(const std::string& problem) const {
    throw DamagedLine(std::max<std::size_t>(number_, 1), problem);
  }

  [[noreturn]] void expected(const std::string& wanted) const {
    fail("should hold " + wanted + ", not " + quoted(lines_[number_ - 1]));
  }

 private:
  bool at_space() const { return *rest_ == ' ' || (*rest_ >= '\t' && *rest_ <= '\r'); }
  void skip_spaces() {
    while (at_space()) ++rest_;
  }

  const std::vector<const char*>& lines_;
  Monitor& monitor_;
  std::size_t number_ = 0;
  const char* rest_ = "";
};

// Reads the file twice, since a parent may be named before its own section.
class Parser {
 public:
  Parser(const std::vector<const char*>& lines, std::size_t max_nodes)
      : lines_(lines), max_nodes_(max_nodes) {}

  std::vector<FileSection> parse(Monitor& monitor) {
    monitor.begin("Reading scores", 2 * lines_.size());
    find_sections(Cursor(lines_, monitor));
    Cursor cursor(lines_, monitor);
    cursor.next_line();
    std::vector<FileSection> sections;
    for (std::size_t node = 0; node < counts_.size(); ++node) {
      cursor.next_line();
      sections.push_back({std::string(cursor.word()), read_sets(cursor, node)});
    }
    return sections;
  }

 private:
  void find_sections(Cursor cursor) {
    if (!cursor.next_line()) cursor.fail("ends the file, which is empty");
    const std::size_t n = as_count(cursor.word()).value_or(0);
    if (n == 0 || !cursor.at_end()) cursor.expected("the number of variables");
    const std::string total = std::to_string(n);
    if (n > max_nodes_) {
      cursor.fail("gives " + total + " variables, and the limit is " + std::to_string(max_nodes_));
    }
    while (cursor.next_line()) {
      if (counts_.size() == n) cursor.fail("comes after the last parent set that is announced");
      skip_section(cursor);
    }
    if (counts_.size() < n) {
      cursor.fail("ends the file after " + std::to_string(counts_.size()) + " of its " + total +
                  " variables");
    }
  }

  void skip_section(Cursor& cursor) {
    const std::string_view name = cursor.word();
    const std::size_t count = as_count(cursor.word()).value_or(0);
    if (count == 0 || !cursor.at_end()) {
      cursor.expected("a variable's name and its number of parent sets, from 1 up");
    }
    if (!nodes_.emplace(name, counts_.size()).second) cursor.fail("repeats " + quoted(name));
    counts_.push_back(count);
    const std::string place =
        " of the " + std::to_string(count) + " parent sets of " + quoted(name);
    for (std::size_t done = 0; done < count; ++done) {
      if (!cursor.next_line()) cursor.fail("ends the file after " + std::to_string(done) + place);
      const bool has_score = as_score(cursor.word()).has_value();
      const std::optional<std::size_t> size = as_count(cursor.word());
      std::size_t words = 0;
      while (!cursor.word().empty()) ++words;
      if (!has_score || size != words) {
        cursor.expected("number " + std::to_string(done + 1) + place +
                        " (a log score, a count and that many parents)");
      }
    }
  }

  // A word ends at a space or at the end of its line, and strtod() stops at either.
  static std::optional<double> as_score(std::string_view word) {
    char* end = nullptr;
    const double score = std::strtod(word.data(), &end);
    if (end != word.data() + word.size() || !(score < HUGE_VAL)) return std::nullopt;
    return score;
  }

  std::vector<ScoredSet> read_sets(Cursor& cursor, std::size_t node) const {
    std::vector<std::pair<ScoredSet, std::size_t>> found(counts_[node]);
    for (auto& [set, line] : found) {
      cursor.next_line();
      line = cursor.number();
      set.score = std::strtod(cursor.word().data(), nullptr);
      cursor.word();
      set.parents = read_parents(cursor, node);
    }
    const auto by_set = [](const auto& a, const auto& b) { return comes_before(a.first, b.first); };
    if (!std::is_sorted(found.begin(), found.end(), by_set)) {
      std::stable_sort(found.begin(), found.end(), by_set);
    }
    std::vector<ScoredSet> sets;
    sets.reserve(found.size());
    for (const auto& [set, line] : found) {
      if (!sets.empty() && sets.back().parents == set.parents) {
        const std::size_t earlier = found[sets.size() - 1].second;
        throw DamagedLine(line, "repeats the parent set of line " + std::to_string(earlier));
      }
      sets.push_back(set);
    }
    return sets;
  }

  NodeSet read_parents(Cursor& cursor, std::size_t node) const {
    NodeSet parents = 0;
    while (!cursor.at_end()) {
      const std::string_view name = cursor.word();
      const auto parent = nodes_.find(name);
      if (parent == nodes_.end()) cursor.fail("names " + quoted(name) + ", which is no variable");
      if (parent->second == node) cursor.fail("makes " + quoted(name) + " its own parent");
      if (contains(parents, parent->second)) cursor.fail("names " + quoted(name) + " twice");
      parents |= singleton(parent->second);
    }
    return parents;
  }

  const std::vector<const char*>& lines_;
  std::size_t max_nodes_;
  std::unordered_map<std::string_view, std::size_t> nodes_;
  std::vector<std::size_t> counts_;
};

}  // namespace

std::vector<FileSection> parse_scores(const std::vector<const char*>& lines, std::size_t max_nodes,
                                      Monitor& monitor) {
  return Parser(lines, max_nodes).parse(monitor);
}

bool has_dominated_set(const FileSection& section, const Monitor& monitor) {
  const std::vector<ScoredSet>& sets = section.sets;
  for (const ScoredSet& set : sets) {
    monitor.check();
    for (const std::size_t parent : Members(set.parents)) {
      const ScoredSet smaller{set.parents & ~singleton(parent), 0};
      // `set` itself comes later, so the search ends on some set.
      const ScoredSet& found = *std::lower_bound(sets.begin(), sets.end(), smaller, comes_before);
      if (found.parents == smaller.parents && found.score > set.score) return true;
    }
  }
  return false;
}

std::string format_sets(const std::vector<ScoredSet>& sets, const std::vector<std::string>& names) {
  std::string text;
  std::array<char, 64> start{};
  for (const ScoredSet& set : sets) {
    if (!text.empty()) text += '\n';
    std::snprintf(start.data(), start.size(), "%.17g %d", set.score,
                  static_cast<int>(size_of(set.parents)));
    text += start.data();
    for (const std::size_t parent : Members(set.parents)) text.append(" ").append(names[parent]);
  }
  return text;
}

}  // namespace exactmarkov::score
