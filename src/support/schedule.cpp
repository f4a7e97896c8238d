#include "support/schedule.h"

#include <future>

#include "support/node_set.h"

namespace exactmarkov {

std::vector<std::vector<std::uint32_t>> by_level(
    std::size_t count, const std::function<std::size_t(std::size_t)>& level_of) {
  std::vector<std::vector<std::uint32_t>> levels;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::size_t level = level_of(i);
    if (level >= levels.size()) levels.resize(level + 1);
    levels[level].push_back(i);
  }
  return levels;
}

void for_subsets_first(
    std::size_t tasks, const Workers& workers,
    const std::function<void(std::size_t task, std::size_t worker, const Await& await)>& body) {
  std::vector<std::uint32_t> order;
  for (const auto& level : by_level(tasks, [](std::size_t task) { return size_of(task); })) {
    order.insert(order.end(), level.begin(), level.end());
  }
  std::vector<std::promise<void>> promises(tasks);
  std::vector<std::shared_future<void>> finished;
  finished.reserve(tasks);
  for (std::promise<void>& promise : promises) finished.push_back(promise.get_future().share());

  // A task that fails hands its exception to those that await it. One that was cancelled before
  // it began hands them nothing, so they look at the monitor as they wait.
  const Await await = [&](std::size_t task) {
    const std::shared_future<void> future = finished[task];
    while (future.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      workers.monitor.check();
    }
    future.get();
  };
  parallel_for(tasks, workers, [&](std::size_t position, std::size_t worker) {
    const std::size_t task = order[position];
    try {
      body(task, worker, await);
      promises[task].set_value();
    } catch (...) {
      promises[task].set_exception(std::current_exception());
      throw;
    }
  });
}

}  // namespace exactmarkov
