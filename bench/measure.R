# What every benchmark shares. Each other file here defines `bench_<topic>(paths)`, which returns
# rows made by `figure()`; `paths` is the named list of bench/run.R's `--name=path` arguments.

`%||%` <- rlang::`%||%`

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

# The score that the peers have for these columns. NULL for scores that are already computed.
textbook_score <- function(x) {
  if (inherits(x, "exactmarkov_local_scores")) {
    return(NULL)
  }
  is_number <- vapply(as.data.frame(x), is.numeric, NA)
  if (all(is_number)) score_bge() else if (any(is_number)) score_mixed() else score_bdeu()
}

textbook_local_scores <- function(x, ...) {
  local_scores(x, textbook_score(x), max_parents = 4, ...)
}

# `program` takes a CSV file and a number of bootstrap resamples, or 0 for the data themselves, and
# prints a from-by-to matrix of the frequencies of BOSS's edges. The result has its `seconds`.
boss_edges <- function(x, program, resamples) {
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(lapply(as.data.frame(x), as.double), path, row.names = FALSE)
  time <- seconds(printed <- system2(program, c(path, resamples), stdout = TRUE))
  edges <- as.matrix(utils::read.table(text = printed))
  structure(edges, dimnames = list(colnames(x), colnames(x)), seconds = time)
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

# `rows`, if all that it `needs` is at hand, and else a row that says what is absent. A need is an
# argument of bench/run.R ("--aps"), a package, or a program on the PATH.
if_present <- function(paths, needs, rows) {
  is_present <- function(need) {
    if (startsWith(need, "--")) {
      return(!is.null(paths[[substring(need, 3)]]))
    }
    nzchar(system.file(package = need)) || nzchar(Sys.which(need))
  }
  absent <- Filter(Negate(is_present), needs)
  if (length(absent) == 0) {
    return(rows)
  }
  figure(paste("Skipped: the rows that need", toString(absent)), NA_real_, "")
}

# A data set from `--data`, or else its stand-in. `classes` is "character", "factor" or "numeric".
read_dag_csv <- function(paths, name, classes = "character") {
  if (!is.null(paths$data)) {
    file <- file.path(paths$data, "dags", paste0(name, ".csv"))
    return(utils::read.csv(file, colClasses = classes))
  }
  list2DF(lapply(stand_ins()$dag_stand_in(name), paste0("as.", classes)))
}

# `part` is "edges" or "nodes".
read_network_csv <- function(paths, name, part) {
  if (is.null(paths$data)) {
    return(stand_ins()$network_stand_in(name, part))
  }
  utils::read.csv(file.path(paths$data, "networks", paste0(name, "_", part, ".csv")))
}

stand_ins <- function() {
  definitions <- new.env()
  sys.source("bench/stand-ins.R", definitions)
  definitions
}
