# What every benchmark shares. Each other file here defines `bench_<topic>(paths)`, which returns
# rows made by `figure()`; `paths` is the named list of bench/run.R's `--name=path` arguments.

# The median elapsed seconds of `times` evaluations of `code`.
seconds <- function(code, times = 1) {
  code <- substitute(code)
  envir <- parent.frame()
  stats::median(replicate(times, {
    start <- Sys.time()
    eval(code, envir)
    as.numeric(Sys.time() - start, units = "secs")
  }))
}

# The value of `work(...)` in a fresh R process, with its seconds and the process's peak bytes.
in_fresh_process <- function(work, ...) {
  environment(work) <- globalenv()
  callr::r(function(work, arguments) {
    library(exactmarkov)
    elapsed <- system.time(value <- do.call(work, arguments))[["elapsed"]]
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(value = value, seconds = elapsed, bytes = 1024 * as.numeric(gsub("\\D", "", peak)))
  }, list(work, list(...)))
}

# One row of the report. `value` is judged against `at_least` or `at_most`, when there is one;
# `detail` gives the raw measurements behind it.
figure <- function(work, value, unit, detail = "", at_least = NA, at_most = NA) {
  data.frame(work, value, unit, detail, at_least, at_most)
}

read_dag_csv <- function(paths, name) {
  utils::read.csv(file.path(paths$data, "dags", paste0(name, ".csv")), colClasses = "character")
}
