# Independent jobs, on the workers of the user's future plan when there is one.

# The number of the plan's workers, or 0 when work stays in this process.
remote_workers <- function() {
  if (!isNamespaceLoaded("future") || inherits(future::plan(), "sequential")) {
    return(0)
  }
  future::nbrOfWorkers()
}

# lapply(jobs, work, ...). `work` is a function of this package, and takes its seed as data.
map_jobs <- function(jobs, work, ..., call = caller_env()) {
  if (remote_workers() == 0) {
    return(lapply(jobs, work, ...))
  }
  shared <- list(...)
  old <- options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  on.exit(options(old))
  launch <- function(job) {
    future::future(
      quote(do.call(work, arguments, quote = TRUE)),
      substitute = FALSE, seed = NULL, packages = "exactmarkov",
      globals = list(work = work, arguments = c(list(job), shared))
    )
  }
  tryCatch(
    lapply(lapply(jobs, launch), future::value),
    FutureError = function(error) {
      raise_error("worker", c(
        "A worker of the {.pkg future} plan stopped before it finished its job.",
        x = "{conditionMessage(error)}",
        i = "Restart them with {.fn future::plan}, or use {.code future::plan('sequential')}."
      ), call)
    }
  )
}
