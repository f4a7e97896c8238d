# Time and memory against the number of variables, with at most 4 parents and the uniform prior, and
# what tiers save. `--alarm=26,28` adds those numbers of alarm's columns: minutes, and 14 GB.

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
estimate_figure <- function(name, data, ...) {
  refusal <- tryCatch(
    exactmarkov::dag_posterior(data,
      prior = exactmarkov::prior_uniform(), max_parents = 4, memory = 1.5e8, ...
    ),
    exactmarkov_error_limit = conditionMessage
  )
  size <- regmatches(refusal, regexec("about\\s([0-9.]+)\\s([MG])B", refusal))[[1]]
  quoted <- as.numeric(size[2]) * c(M = 1e6, G = 1e9)[[size[3]]]
  used <- fresh_fit(data, ...)$bytes - fresh_fit(data[, 1:3])$bytes
  figure(
    sprintf("%s, %d variables: memory quoted over memory used", name, ncol(data)),
    quoted / used, "times", sprintf("%.2f GB used", used / 1e9),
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
  dense <- function(n) growth_figure("noise, no pruning", noise[, 1:n], tolerance = 0)
  edges_of <- function(n) growth_figure("alarm, edges alone", alarm[1:n], v_structures = FALSE)
  do.call(rbind, c(
    lapply(c(14, 16, 18, 20), dense),
    lapply(c(20, 22, 24, 27), function(n) growth_figure("insurance", insurance[1:n])),
    lapply(c(20, 22, 24), function(n) growth_figure("alarm", alarm[1:n])),
    lapply(c(24, more), edges_of),
    list(
      tier_figure(alarm, read_dag_csv(paths, "alarm_edges")),
      estimate_figure("noise, no pruning, edges alone", noise, tolerance = 0, v_structures = FALSE),
      estimate_figure("alarm, edges alone", alarm[1:24], v_structures = FALSE),
      estimate_figure("alarm", alarm[1:21])
    )
  ))
}
