#include "support/machine.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace exactmarkov {
namespace {

double physical_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) != 0 ? static_cast<double>(status.ullTotalPhys) : HUGE_VAL;
#else
  const auto pages = static_cast<double>(sysconf(_SC_PHYS_PAGES));
  return pages > 0 ? pages * static_cast<double>(sysconf(_SC_PAGESIZE)) : HUGE_VAL;
#endif
}

// The least number in `file` of a group and of those above it: Slurm limits a job, and runs the
// process in a group within it. A group with no limit has the word "max", or no file.
double least_limit(const std::string& mount, std::string group, const char* file) {
  double least = HUGE_VAL;
  for (;; group.erase(group.rfind('/'))) {
    double limit = 0;
    if (std::ifstream(mount + group + file) >> limit && limit > 0) least = std::min(least, limit);
    if (group.find('/') == std::string::npos) return least;
  }
}

// The process's group in the hierarchy with these controllers. Each line of the file has a number,
// a list of controllers and a path, with colons between them.
std::string own_group(const std::string& root, const std::string& controller) {
  std::ifstream file(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, path)) {
    if (("," + controllers + ",").find("," + controller + ",") != std::string::npos) return path;
  }
  return "";
}

}  // namespace

// Version 2 of Linux's control groups has one hierarchy, which lists no controller.
double machine_memory(const std::string& root) {
  const std::string mount = root + "/sys/fs/cgroup";
  return std::min(
      {physical_memory(), least_limit(mount, own_group(root, ""), "/memory.max"),
       least_limit(mount + "/memory", own_group(root, "memory"), "/memory.limit_in_bytes")});
}

}  // namespace exactmarkov
