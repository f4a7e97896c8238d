// The one parallel runner.
#pragma once

#include <cstddef>
#include <functional>

#include "support/monitor.h"

namespace exactmarkov {

// How a piece of work may use the machine.
struct Workers {
  std::size_t threads;
  Monitor& monitor;
};

// Calls body(task, worker) for every task below `tasks`, handing tasks out in increasing order.
// `worker` is below `workers.threads` and no two calls share it at once, so it may index scratch
// space; results must depend on `task` alone. All threads are joined before the return. After a
// task throws no other starts, and the first exception is rethrown.
void parallel_for(std::size_t tasks, const Workers& workers,
                  const std::function<void(std::size_t task, std::size_t worker)>& body);

}  // namespace exactmarkov
