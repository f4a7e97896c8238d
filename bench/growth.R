# Time and memory against the number of variables, with at most 4 parents and the uniform prior, and
# what tiers save. `--alarm=28,30` adds those numbers of alarm's columns, which take minutes each.

fresh_fit <- function(data, ...) {
  in_fresh_process(function(data, ...) {
    dag_posterior(data, prior = prior_uniform(), max_parents = 4, threads = 2, ...)$error_bound
  }, data, ...)
}

growth_figure <- function(name, data, ...) {
  run <- fresh_fit(data, ...)
  detail <- sprintf("%.2f GB, error bound %.1g", run$bytes / 1e9, run$value)
  figure(sprintf("%s, %d variables", name, ncol(data)), run$seconds, "s", detail)
}

# The memory that a refusal quotes, over what the same call then adds to a fresh R process.
estimate_figure <- function(data) {
  options <- list(data, v_structures = FALSE, tolerance = 0)
  refusal <- tryCatch(
    do.call(exactmarkov::dag_posterior, c(options, max_parents = 4, memory = 1e8)),
    exactmarkov_error_limit = conditionMessage
  )
  quoted <- 1e6 * as.numeric(sub("(?s).*about ([0-9.]+) MB.*", "\\1", refusal, perl = TRUE))
  run <- do.call(fresh_fit, options)
  used <- run$bytes - fresh_fit(data[, 1:3])$bytes
  figure(
    sprintf("noise, no pruning, %d variables: memory quoted over memory used", ncol(data)),
    quoted / used, "times", sprintf("%.2f GB used, %.1f s for edges", used / 1e9, run$seconds),
    at_least = 1 / 1.5, at_most = 1.5
  )
}

# The columns of alarm in an order that its true graph allows, cut in three.
tier_figure <- function(data, edges) {
  order <- character()
  while (length(order) < ncol(data)) {
    order <- union(order, setdiff(names(data), edges$to[!edges$from %in% order]))
  }
  tiers <- split(order, cut(seq_along(order), 3, labels = FALSE))
  scoring <- seconds(scores <- exactmarkov::local_scores(data, max_parents = 4, tiers = tiers))
  largest <- exactmarkov::local_scores(data[tiers[[which.max(lengths(tiers))]]], max_parents = 4)
  sum_up <- function(scores) {
    fit <- function() exactmarkov::dag_posterior(scores, prior = exactmarkov::prior_uniform())
    seconds(suppressWarnings(fit(), classes = "exactmarkov_warning_max_parents"), 3)
  }
  taken <- c(sum_up(scores), sum_up(largest))
  figure("alarm, 37 variables in three tiers", taken[1], "s", sprintf(
    "after %.1f s for its scores; the largest tier's %d variables alone take %.2f s",
    scoring, max(lengths(tiers)), taken[2]
  ))
}

bench_growth <- function(paths) {
  set.seed(1)
  noise <- matrix(stats::rnorm(2100), 100)
  insurance <- read_dag_csv(paths, "insurance_5000")
  alarm <- read_dag_csv(paths, "alarm_5000")
  more <- if (!is.null(paths$alarm)) as.integer(strsplit(paths$alarm, ",")[[1]])
  do.call(rbind, c(
    lapply(c(14, 16), function(n) growth_figure("noise, no pruning", noise[, 1:n], tolerance = 0)),
    list(estimate_figure(noise)),
    lapply(c(16, 20, 22, 24), function(n) growth_figure("insurance", insurance[1:n])),
    lapply(c(20, 24, more), function(n) growth_figure("alarm", alarm[1:n])),
    list(tier_figure(alarm, read_dag_csv(paths, "alarm_edges")))
  ))
}
