// What the machine has to offer.
#pragma once

#include <string>

namespace exactmarkov {

// The bytes of physical memory, or the limit of the process's control group if that is less.
// Infinite if unknown. Linux's files are read from under `root`, which is empty but in tests.
double machine_memory(const std::string& root);

}  // namespace exactmarkov
