#include "bindings/fiber/fiber.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fiber/step_down.h"

namespace exactmarkov::fiber {
namespace {

bool has(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) && Rf_isNull(list[name]) == FALSE;
}

Tilt read_tilt(const Rcpp::List& given) {
  Tilt tilt;
  tilt.sign = Rcpp::as<double>(given["sign"]);
  tilt.heights = Rcpp::as<std::vector<double>>(given["heights"]);
  tilt.log_weights = Rcpp::as<std::vector<double>>(given["log_weights"]);
  tilt.bottom = Rcpp::as<double>(given["bottom"]);
  tilt.top = Rcpp::as<double>(given["top"]);
  tilt.stride = read_whole(given, "stride", 1);
  const std::vector<double>& heights = tilt.heights;
  require(!heights.empty() && heights.size() == tilt.log_weights.size() &&
              std::is_sorted(heights.begin(), heights.end()),
          "tilt");
  if (has(given, "statistic")) {
    const Rcpp::Function statistic = given["statistic"];
    tilt.statistic = [statistic](const Point& point) { return Rcpp::as<double>(statistic(point)); };
  }
  return tilt;
}

RoundPlan read_round_plan(const Rcpp::List& plan) {
  RoundPlan round;
  const Rcpp::List legs = plan["legs"];
  for (const Rcpp::List leg : legs) {
    round.legs.push_back(
        {Rcpp::as<Point>(leg["start"]), read_whole(leg, "stream"), read_whole(leg, "draws")});
  }
  round.ties = read_ties(plan);
  round.seed = read_whole(plan, "seed");
  round.thin = read_whole(plan, "thin", 1);
  round.traced = read_whole(plan, "traced", 1);
  round.keep_points = Rcpp::as<bool>(plan["keep_points"]);
  if (has(plan, "watch")) {
    const Rcpp::List watch = plan["watch"];
    round.watch = Watch{Rcpp::as<Point>(watch["point"]), Rcpp::as<bool>(watch["is_set"])};
  }
  const std::size_t width = read_statistics(plan).size();
  if (has(plan, "tilt")) {
    round.tilt = read_tilt(plan["tilt"]);
    require(round.ties.size() == 3 && width == (round.tilt->statistic ? 0 : 1), "tilt");
  } else {
    require(round.ties.size() == width, "ties");
  }
  return round;
}

// R gets the transpose of the core's tables: a row per statistic.
Rcpp::NumericMatrix wrap_table(const std::vector<double>& values, std::size_t width,
                               std::size_t length) {
  require(values.size() == width * length, "table of values");
  return {static_cast<int>(width), static_cast<int>(length), values.begin()};
}

Rcpp::List wrap_batches(const Batches& batches, std::size_t width) {
  const auto table = [&](const std::vector<double>& values) {
    return wrap_table(values, width, batches.size.size());
  };
  return Rcpp::List::create(
      Rcpp::Named("size") = batches.size, Rcpp::Named("greater") = table(batches.greater),
      Rcpp::Named("less") = table(batches.less), Rcpp::Named("mean") = table(batches.mean),
      Rcpp::Named("squares") = table(batches.squares), Rcpp::Named("trace_at") = batches.trace_at,
      Rcpp::Named("trace") = wrap_table(batches.trace, width, batches.trace_at.size()));
}

Rcpp::List wrap_leg(const LegResult& leg, std::size_t width) {
  const Variation& seen = leg.variation;
  return Rcpp::List::create(
      Rcpp::Named("end") = leg.end, Rcpp::Named("moved") = static_cast<double>(leg.moved),
      Rcpp::Named("batches") = wrap_batches(leg.batches, width), Rcpp::Named("points") = leg.points,
      Rcpp::Named("values") = wrap_table(leg.values, width, leg.points.size()),
      Rcpp::Named("variation") =
          Rcpp::List::create(Rcpp::Named("looks") = seen.looks, Rcpp::Named("sum") = seen.sum,
                             Rcpp::Named("squares") = seen.squares));
}

// The ties of `values`, which has a row per statistic and a column per point.
std::vector<Tie> ties_of(const Rcpp::NumericMatrix& values, const Rcpp::List& plan) {
  std::vector<Tie> ties = read_ties(plan);
  require(ties.size() == static_cast<std::size_t>(values.nrow()), "ties");
  return ties;
}

}  // namespace

void require(bool holds, const char* what) {
  if (!holds) throw InputError(std::string("The core was given an invalid ") + what + ".");
}

std::uint64_t read_whole(const Rcpp::List& list, const char* name, double least, double most) {
  const auto value = Rcpp::as<double>(list[name]);
  require(value >= least && value <= most && value == std::floor(value), name);
  return static_cast<std::uint64_t>(value);
}

std::vector<int> read_places(const Rcpp::List& list, const char* name, std::size_t count) {
  const Rcpp::IntegerVector given = list[name];
  std::vector<int> places(given.begin(), given.end());
  for (int& place : places) {
    require(place >= 1 && static_cast<std::size_t>(place) <= count, name);
    --place;
  }
  return places;
}

std::vector<std::string> read_statistics(const Rcpp::List& plan) {
  return Rcpp::as<std::vector<std::string>>(plan["statistics"]);
}

std::vector<Tie> read_ties(const Rcpp::List& plan) {
  const Rcpp::NumericVector low = plan["low"];
  const Rcpp::NumericVector high = plan["high"];
  require(low.size() == high.size(), "ties");
  std::vector<Tie> ties;
  for (R_xlen_t i = 0; i < low.size(); ++i) ties.push_back({low[i], high[i]});
  return ties;
}

CensusPlan read_census_plan(const Rcpp::List& plan) {
  CensusPlan census{read_ties(plan), Rcpp::as<bool>(plan["keep_points"]),
                    Rcpp::as<double>(plan["max_size"]), Rcpp::as<double>(plan["max_work"]),
                    Rcpp::as<bool>(plan["keep_values"])};
  require(census.ties.size() == read_statistics(plan).size(), "ties");
  return census;
}

Rcpp::List wrap_tails(const std::vector<Tails>& tails) {
  const auto column = [&](auto read) {
    std::vector<double> values;
    values.reserve(tails.size());
    for (const Tails& one : tails) values.push_back(std::invoke(read, one));
    return values;
  };
  return Rcpp::List::create(
      Rcpp::Named("greater") = column(&Tails::greater), Rcpp::Named("less") = column(&Tails::less),
      Rcpp::Named("tied") = column(&Tails::tied), Rcpp::Named("mean") = column(&Tails::mean),
      Rcpp::Named("sd") = column(&Tails::sd));
}

Rcpp::List wrap_census(const CensusResult& census) {
  if (!census.complete) return Rcpp::List::create(Rcpp::Named("complete") = false);
  std::vector<int> row;
  std::vector<double> value;
  std::vector<double> probability;
  for (std::size_t k = 0; k < census.laws.size(); ++k) {
    for (const Atom atom : census.laws[k]) {
      row.push_back(static_cast<int>(k + 1));
      value.push_back(atom.value);
      probability.push_back(atom.probability);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("complete") = true, Rcpp::Named("size") = census.size,
      Rcpp::Named("pruned") = census.pruned, Rcpp::Named("tails") = wrap_tails(census.tails),
      Rcpp::Named("law") =
          Rcpp::List::create(Rcpp::Named("row") = row, Rcpp::Named("value") = value,
                             Rcpp::Named("probability") = probability),
      Rcpp::Named("points") = census.points,
      Rcpp::Named("values") =
          wrap_table(census.values, census.tails.size(), census.probability.size()),
      Rcpp::Named("probability") = census.probability);
}

Rcpp::List advance_chains(const ChainFactory& make_chain, const Rcpp::List& plan,
                          const Rcpp::List& session) {
  return advance_chains([&](const Point& start, const Monitor&) { return make_chain(start); }, plan,
                        session);
}

Rcpp::List advance_chains(const WatchedFactory& make_chain, const Rcpp::List& plan,
                          const Rcpp::List& session) {
  const RoundPlan round = read_round_plan(plan);
  const auto job = [&](const Workers& workers) {
    const auto make = [&](const Point& start) { return make_chain(start, workers.monitor); };
    return run_round(make, round, workers);
  };
  // The user's statistic must run on R's own thread, and R watches for Ctrl-C while it does.
  Monitor unwatched;
  const bool calls_r = round.tilt && round.tilt->statistic;
  Rcpp::List wrapped;
  for (const LegResult& leg : calls_r ? job({1, unwatched}) : run_watched(session, job)) {
    wrapped.push_back(wrap_leg(leg, round.ties.size()));
  }
  return wrapped;
}

}  // namespace exactmarkov::fiber

namespace fiber = exactmarkov::fiber;

// These three summarise statistics that R holds. `values` has a column per point.

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fiber_batches(const Rcpp::NumericMatrix& values, const Rcpp::List& plan,
                             int traced = 2048) {
  const auto draws = static_cast<std::size_t>(values.ncol());
  fiber::require(traced > 0, "length of trace");
  fiber::BatchTally tally(fiber::ties_of(values, plan), draws, traced);
  tally.add(values.begin(), draws);
  return fiber::wrap_batches(tally.finish(), static_cast<std::size_t>(values.nrow()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fiber_tally(const Rcpp::NumericMatrix& values, const std::vector<double>& weights,
                           const Rcpp::List& plan) {
  fiber::require(weights.size() == static_cast<std::size_t>(values.ncol()), "weights");
  fiber::Census census({fiber::ties_of(values, plan)});
  std::vector<double> row(weights.size());
  for (int k = 0; k < values.nrow(); ++k) {
    for (int i = 0; i < values.ncol(); ++i) row[i] = values(k, i);
    census.add_values(k, row.data(), weights.data(), row.size());
  }
  return fiber::wrap_census(census.finish());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fiber_step_down(const Rcpp::NumericMatrix& values,
                               const std::vector<double>& probability, double draws,
                               const Rcpp::List& plan, const Rcpp::List& session) {
  const std::vector<fiber::Tie> ties = fiber::ties_of(values, plan);
  std::vector<fiber::Side> sides;
  for (const auto& side : Rcpp::as<std::vector<std::string>>(plan["alternative"])) {
    const fiber::Side one = side == "less" ? fiber::Side::kLess : fiber::Side::kGreater;
    sides.push_back(side == "two.sided" ? fiber::Side::kBoth : one);
  }
  const double* first = values.begin();
  fiber::require(
      sides.size() == ties.size() &&
          probability.size() == static_cast<std::size_t>(values.ncol()) &&
          std::none_of(values.begin(), values.end(), [](double x) { return std::isnan(x); }),
      "vector statistic");
  const auto job = [&](const exactmarkov::Workers& workers) {
    return fiber::step_down(first, probability, ties, sides, draws, workers.monitor);
  };
  const fiber::Adjusted adjusted = exactmarkov::run_watched(session, job);
  return Rcpp::List::create(Rcpp::Named("p") = adjusted.p, Rcpp::Named("play") = adjusted.play);
}

// A tibble of `size` rows. Its columns are recycled, and lose their names.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fiber_frame(int size, const Rcpp::List& columns) {
  Rcpp::List frame(columns.size());
  for (R_xlen_t k = 0; k < columns.size(); ++k) {
    SEXP column = columns[k];
    fiber::require(
        size >= 0 && Rf_isVector(column) != FALSE && (size == 0 || Rf_xlength(column) > 0),
        "column");
    if (Rf_xlength(column) == size && Rf_getAttrib(column, R_NamesSymbol) == R_NilValue) {
      frame[k] = column;
      continue;
    }
    frame[k] = Rf_allocVector(TYPEOF(column), size);
    if (size > 0) Rf_copyVector(frame[k], column);
    Rf_copyMostAttrib(column, frame[k]);
  }
  frame.attr("names") = columns.attr("names");
  frame.attr("class") = Rcpp::CharacterVector{"tbl_df", "tbl", "data.frame"};
  frame.attr("row.names") =
      size > 0 ? Rcpp::IntegerVector{NA_INTEGER, -size} : Rcpp::IntegerVector();
  return frame;
}
