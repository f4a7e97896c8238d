#include "r_fiber.h"

namespace exactmarkov::fiber {
namespace {

std::vector<Tie> read_ties(const Rcpp::List& plan) {
  const Rcpp::NumericVector low = plan["low"];
  const Rcpp::NumericVector high = plan["high"];
  std::vector<Tie> ties;
  for (R_xlen_t i = 0; i < low.size(); ++i) ties.push_back({low[i], high[i]});
  return ties;
}

std::uint64_t read_whole(const Rcpp::List& list, const char* name) {
  return static_cast<std::uint64_t>(Rcpp::as<double>(list[name]));
}

// R gets the transpose of the core's tables: a row per statistic.
Rcpp::NumericMatrix wrap_table(const std::vector<double>& values, std::size_t width,
                               std::size_t length) {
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

}  // namespace

std::vector<std::string> read_statistics(const Rcpp::List& plan) {
  return Rcpp::as<std::vector<std::string>>(plan["statistics"]);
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
  round.thin = read_whole(plan, "thin");
  round.keep_points = Rcpp::as<bool>(plan["keep_points"]);
  return round;
}

CensusPlan read_census_plan(const Rcpp::List& plan) {
  return {read_ties(plan), Rcpp::as<bool>(plan["keep_points"]), Rcpp::as<double>(plan["max_size"]),
          Rcpp::as<double>(plan["max_work"])};
}

Rcpp::List wrap_round(const std::vector<LegResult>& legs, std::size_t width) {
  Rcpp::List wrapped;
  for (const LegResult& leg : legs) {
    wrapped.push_back(Rcpp::List::create(
        Rcpp::Named("end") = leg.end, Rcpp::Named("moved") = static_cast<double>(leg.moved),
        Rcpp::Named("batches") = wrap_batches(leg.batches, width),
        Rcpp::Named("points") = leg.points,
        Rcpp::Named("values") = wrap_table(leg.values, width, leg.points.size())));
  }
  return wrapped;
}

Rcpp::List wrap_census(const CensusResult& census) {
  if (!census.complete) return Rcpp::List::create(Rcpp::Named("complete") = false);
  return Rcpp::List::create(
      Rcpp::Named("complete") = true, Rcpp::Named("size") = census.size,
      Rcpp::Named("greater") = census.greater, Rcpp::Named("less") = census.less,
      Rcpp::Named("sample") =
          wrap_table(census.sample, census.greater.size(), census.sample_weight.size()),
      Rcpp::Named("sample_weight") = census.sample_weight, Rcpp::Named("points") = census.points,
      Rcpp::Named("values") =
          wrap_table(census.values, census.greater.size(), census.points.size()),
      Rcpp::Named("probability") = census.probability);
}

}  // namespace exactmarkov::fiber

// The batches of statistics that R computed: `values` has a column per draw.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fiber_batches(const Rcpp::NumericMatrix& values, const Rcpp::List& plan) {
  namespace fiber = exactmarkov::fiber;
  const auto draws = static_cast<std::size_t>(values.ncol());
  fiber::BatchTally tally(fiber::read_ties(plan), draws);
  tally.add(values.begin(), draws);
  return fiber::wrap_batches(tally.finish(), static_cast<std::size_t>(values.nrow()));
}
