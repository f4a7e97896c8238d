#include "fiber/glm/moves.h"

#include <algorithm>
#include <map>

#include "support/lattice.h"

namespace exactmarkov::glm {
namespace {

constexpr std::size_t max_shifts = 500000;
constexpr std::size_t max_triple_tries = 2000000;
constexpr std::size_t triples_per_class = 30;
constexpr std::size_t max_basis_classes = 150;

std::size_t below(Random& random, std::size_t bound) {
  return random.below(static_cast<std::uint32_t>(bound));
}

// Any of `count` numbers from `first` on, but not `other`.
std::size_t any_but(Random& random, std::size_t first, std::size_t count, std::size_t other) {
  const std::size_t drawn = first + below(random, count - 1);
  return drawn < other ? drawn : drawn + 1;
}

void add_change(Move& move, std::size_t at, std::int64_t by) {
  for (Change& change : move) {
    if (change.at != at) continue;
    change.by += by;
    return;
  }
  move.push_back({at, by});
}

}  // namespace

Moves::Moves(const Patterns& patterns, Monitor& monitor) {
  monitor.begin("Finding moves", 0);
  Random random(0, 0);
  std::vector<std::uint64_t> multipliers(patterns[0].nuisance.size());
  for (std::uint64_t& multiplier : multipliers) multiplier = random.bits() | 1U;
  const std::vector<std::size_t> starts = stratum_starts(patterns);
  for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
    std::map<Integers, std::vector<std::size_t>> rows;
    for (std::size_t i = starts[s]; i < starts[s + 1]; ++i) rows[patterns[i].nuisance].push_back(i);
    const std::size_t first = classes_.size();
    for (const auto& [nuisance, members] : rows) {
      std::uint64_t hash = 0;
      for (std::size_t k = 0; k < nuisance.size(); ++k) {
        hash += multipliers[k] * static_cast<std::uint64_t>(nuisance[k]);
      }
      for (std::size_t i = 0; i < members.size() && members.size() > 1; ++i) {
        shared_.emplace_back(classes_.size(), i);
      }
      classes_.push_back({members, hash, first, first + rows.size()});
    }
  }
  list_shifts(random);
  match_shifts(patterns);
  find_triples(patterns, random, monitor);
  if (!shifts_.empty() && classes_.size() <= max_basis_classes) find_basis(patterns, monitor);

  // The shorter moves are taken more often, so they are tried more often.
  if (!shared_.empty()) kinds_.insert(kinds_.end(), 3, Kind::within);
  if (!matches_.empty()) kinds_.insert(kinds_.end(), 4, Kind::two_shifts);
  if (!triples_.empty()) kinds_.insert(kinds_.end(), 2, Kind::three_shifts);
  if (!basis_.empty()) kinds_.push_back(Kind::lattice);
}

Moves::Shift Moves::shift(std::size_t from, std::size_t to) const {
  const std::uint64_t hash = classes_[to].hash - classes_[from].hash;
  return hash < 0 - hash ? Shift{hash, from, to} : Shift{0 - hash, to, from};
}

std::size_t Moves::partner(std::size_t of, Random& random) const {
  return any_but(random, classes_[of].first, classes_[of].end - classes_[of].first, of);
}

bool Moves::cancels(const Patterns& patterns, const Move& move) const {
  for (std::size_t k = 0; k < patterns[0].nuisance.size(); ++k) {
    std::int64_t sum = 0;
    for (const Change& c : move) sum += c.by * patterns[classes_[c.at].rows[0]].nuisance[k];
    if (sum != 0) return false;
  }
  return true;
}

// All of them, or else each class's with its neighbours and with as many others.
void Moves::list_shifts(Random& random) {
  const std::size_t each = max_shifts / classes_.size() / 2 + 1;
  for (std::size_t from = 0; from < classes_.size(); ++from) {
    const Class& own = classes_[from];
    const bool is_large = own.end - own.first > 4 * each;
    const std::size_t end = is_large ? std::min(own.end, from + 1 + each) : own.end;
    for (std::size_t to = from + 1; to < end; ++to) shifts_.push_back(shift(from, to));
    for (std::size_t i = 0; i < each && is_large; ++i) {
      shifts_.push_back(shift(from, partner(from, random)));
    }
  }
  std::stable_sort(shifts_.begin(), shifts_.end(),
                   [](const Shift& a, const Shift& b) { return a.hash < b.hash; });
}

void Moves::match_shifts(const Patterns& patterns) {
  const auto is_same = [&](const Shift& a, const Shift& b) {
    return a.hash == b.hash &&
           cancels(patterns, {{a.from, -1}, {a.to, 1}, {b.from, 1}, {b.to, -1}});
  };
  for (std::size_t first = 0, end = 0; first < shifts_.size(); first = end) {
    while (end < shifts_.size() && is_same(shifts_[first], shifts_[end])) ++end;
    for (std::size_t i = first; i < end && end - first > 1; ++i) {
      matches_.push_back({i, first, end - first});
    }
  }
}

// Each class looks for its own, so that one with unusual covariates is not left out.
void Moves::find_triples(const Patterns& patterns, Random& random, const Monitor& monitor) {
  const std::size_t tries = std::min(max_triple_tries / classes_.size(), 40 * shifts_.size());
  for (std::size_t from = 0; from < classes_.size(); ++from) {
    monitor.check();
    if (classes_[from].end - classes_[from].first == 1) continue;
    const std::size_t enough = triples_.size() + triples_per_class;
    for (std::size_t i = 0; i < tries && triples_.size() < enough; ++i) {
      const std::size_t to = partner(from, random);
      Shift second = shifts_[below(random, shifts_.size())];
      if (random.below(2) == 0) second = {0 - second.hash, second.to, second.from};
      const std::uint64_t left = classes_[from].hash - classes_[to].hash - second.hash;
      const auto [first, end] =
          std::equal_range(shifts_.begin(), shifts_.end(), Shift{std::min(left, 0 - left), 0, 0},
                           [](const Shift& a, const Shift& b) { return a.hash < b.hash; });
      if (first == end) continue;
      const Shift third = first[random.below(static_cast<std::uint32_t>(end - first))];
      const std::int64_t sign = third.hash == left ? 1 : -1;
      const Move move{{from, -1},          {to, 1},         {second.from, -1}, {second.to, 1},
                      {third.from, -sign}, {third.to, sign}};
      if (cancels(patterns, move)) triples_.push_back(move);
    }
  }
}

// Sums of these reach every member of the fiber. Covariates on a very fine grid have no basis in
// 64-bit integers, nor a fiber that it could cross; the other moves then stand alone.
void Moves::find_basis(const Patterns& patterns, Monitor& monitor) {
  IntMatrix equations{{}, classes_.size()};
  for (std::size_t c = 0; c < classes_.size(); ++c) {
    if (c == classes_[c].first) equations.rows.emplace_back(classes_.size());
    equations.rows.back()[c] = 1;
  }
  for (std::size_t k = 0; k < patterns[0].nuisance.size(); ++k) {
    Integers& row = equations.rows.emplace_back();
    for (const Class& each : classes_) row.push_back(patterns[each.rows[0]].nuisance[k]);
  }
  Budget budget({}, monitor);
  IntVectors basis;
  try {
    basis = kernel_basis(equations, std::vector<double>(classes_.size(), 1), budget);
  } catch (const LimitError&) {
    return;
  }
  for (const Integers& vector : basis) {
    if (largest_entry(vector) > INT32_MAX) continue;
    Move& move = basis_.emplace_back();
    for (std::size_t c = 0; c < vector.size(); ++c) {
      if (vector[c] != 0) move.push_back({c, vector[c]});
    }
  }
}

void Moves::add_one(Random& random, Move& move) const {
  const Kind kind = kinds_[below(random, kinds_.size())];
  const auto add = [&](std::size_t at, std::int64_t by) {
    const std::vector<std::size_t>& rows = classes_[at].rows;
    add_change(move, rows[rows.size() == 1 ? 0 : below(random, rows.size())], by);
  };
  if (kind == Kind::within) {
    const auto [at, place] = shared_[below(random, shared_.size())];
    const std::vector<std::size_t>& rows = classes_[at].rows;
    add_change(move, rows[place], 1);
    add_change(move, rows[any_but(random, 0, rows.size(), place)], -1);
  } else if (kind == Kind::two_shifts) {
    const Match& match = matches_[below(random, matches_.size())];
    const Shift& forth = shifts_[match.shift];
    const Shift& back = shifts_[any_but(random, match.first, match.count, match.shift)];
    add(forth.from, -1);
    add(forth.to, 1);
    add(back.from, 1);
    add(back.to, -1);
  } else {
    const std::vector<Move>& moves = kind == Kind::lattice ? basis_ : triples_;
    const std::int64_t sign = random.below(2) == 0 ? 1 : -1;
    for (const Change& change : moves[below(random, moves.size())]) {
      add(change.at, sign * change.by);
    }
  }
}

// A sum of any number of moves has some chance, so a step can cross where single moves cannot.
void Moves::draw(Random& random, Move& move) const {
  move.clear();
  do {
    add_one(random, move);
  } while (random.below(8) == 0);
}

}  // namespace exactmarkov::glm
