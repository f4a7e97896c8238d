#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace exactmarkov {

void parallel_for(std::size_t tasks, const Workers& workers,
                  const std::function<void(std::size_t task, std::size_t worker)>& body) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto record_failure = [&] {
    if (!failed.exchange(true)) failure = std::current_exception();
  };
  const auto work = [&](std::size_t worker) {
    try {
      // A task that is taken is always begun, unless all is cancelled: others may await it.
      while (!failed) {
        const std::size_t task = next++;
        if (task >= tasks) break;
        workers.monitor.check();
        body(task, worker);
      }
    } catch (...) {
      record_failure();
    }
  };

  std::vector<std::thread> helpers;
  try {
    for (std::size_t worker = 1; worker < std::min(workers.threads, tasks); ++worker) {
      helpers.emplace_back(work, worker);
    }
  } catch (...) {
    record_failure();
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace exactmarkov
