// Runs core work on behalf of R. Only src/bindings/ includes R's headers.
#pragma once

#include <Rcpp/Lightest>
#include <chrono>
#include <cstddef>
#include <future>

#include "support/parallel.h"

namespace exactmarkov {

// Returns job(workers), computed on another thread while this one watches for Ctrl-C and reports
// progress. `job` must not touch R: copy its input to plain C++ first. `session` comes from
// run_core() in R. However this function is left, the job has stopped and its threads are joined.
template <class Job>
auto run_watched(const Rcpp::List& session, Job job) {
  const Rcpp::Function report = session["report"];
  Monitor monitor;
  const Workers workers{Rcpp::as<std::size_t>(session["threads"]), monitor};
  auto result = std::async(std::launch::async, [&] { return job(workers); });
  try {
    while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      Rcpp::checkUserInterrupt();
      report(monitor.stage(), monitor.fraction());
    }
  } catch (...) {
    monitor.cancel();
    result.wait();
    throw;
  }
  return result.get();
}

}  // namespace exactmarkov
