// The exceptions that the core throws. `run_core()` in R/core.R turns each into a classed error.
#pragma once

#include <stdexcept>

namespace exactmarkov {

// The input cannot be used. The message is shown to the user as it is.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The work would pass a limit on time, memory or integer size. The message says what to change.
struct LimitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The work was stopped through its Monitor.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace exactmarkov
