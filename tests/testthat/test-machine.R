# A folder that stands for the root of a Linux machine, with the given files.
fake_root <- function(..., envir = parent.frame()) {
  root <- withr::local_tempdir(.local_envir = envir)
  files <- list(...)
  for (name in names(files)) {
    dir.create(dirname(file.path(root, name)), showWarnings = FALSE, recursive = TRUE)
    writeLines(files[[name]], file.path(root, name))
  }
  root
}

test_that("the memory is the least limit of the process's control group and those above it", {
  slurm <- fake_root(
    "proc/self/cgroup" = "0::/slurm/job_7/step_0",
    "sys/fs/cgroup/slurm/memory.max" = "9000000",
    "sys/fs/cgroup/slurm/job_7/memory.max" = "2000000",
    "sys/fs/cgroup/slurm/job_7/step_0/memory.max" = "max",
    "sys/fs/cgroup/slurm/job_8/memory.max" = "1000"
  )
  expect_identical(cpp_machine_memory(slurm), 2e6)
  version_1 <- fake_root(
    "proc/self/cgroup" = c("5:cpu,cpuacct:/other", "4:blkio,memory:/system/unit.scope", "0::/"),
    "sys/fs/cgroup/memory/memory.limit_in_bytes" = "9223372036854771712",
    "sys/fs/cgroup/memory/other/memory.limit_in_bytes" = "1000",
    "sys/fs/cgroup/memory/system/unit.scope/memory.limit_in_bytes" = "3000000"
  )
  expect_identical(cpp_machine_memory(version_1), 3e6)
  container <- fake_root("proc/self/cgroup" = "0::/unseen", "sys/fs/cgroup/memory.max" = "4000000")
  expect_identical(cpp_machine_memory(container), 4e6)
  expect_gte(cpp_machine_memory(fake_root()), cpp_machine_memory())
})
