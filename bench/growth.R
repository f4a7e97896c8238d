# Time and memory against the number of variables, with at most 4 parents and the uniform prior, and
# what tiers save. `--alarm=26,30` adds those numbers of alarm's columns: minutes, and 10 GB.

fresh_fit <- function(data, prior = exactmarkov::prior_uniform(), max_parents = 4, ...) {
  in_fresh_process(function(data, ...) {
    dag_posterior(data, method = "exact", threads = 2, ...)$error_bound
  }, data, score = textbook_score(data), prior = prior, max_parents = max_parents, ...)
}

growth_figure <- function(name, data, ...) {
  run <- fresh_fit(data, ...)
  detail <- sprintf("%.2f GB, error bound %.1g", run$bytes / 1e9, run$value)
  figure(sprintf("%s, %d variables", name, ncol(data)), run$seconds, "s", detail)
}

questionnaire_figures <- function() {
  items <- stats::na.omit(psych::bfi[1:25])
  rbind(
    growth_figure("bfi", items),
    growth_figure("bfi, fair prior and 5 parents", items, exactmarkov::prior_fair(), 5)
  )
}

# The bytes that a refusal quotes.
quoted_bytes <- function(data, memory, ...) {
  refusal <- tryCatch(
    exactmarkov::dag_posterior(data, textbook_score(data),
      prior = exactmarkov::prior_uniform(), max_parents = 4, memory = memory, method = "exact",
      threads = 2, ...
    ),
    exactmarkov_error_limit = conditionMessage
  )
  size <- regmatches(refusal, regexec("about\\s([0-9.]+)\\s([MG])B", refusal))[[1]]
  as.numeric(size[2]) * c(M = 1e6, G = 1e9)[[size[3]]]
}

refusal_figure <- function(data) {
  taken <- seconds(quoted <- quoted_bytes(data, 16e9))
  figure(sprintf("alarm, %d variables: refusal at 16 GB", ncol(data)), taken, "s",
    sprintf("quotes %.0f GB", quoted / 1e9),
    at_most = 5
  )
}

# What a sum adds to a fresh R process: against what a refusal quotes, and against the least
# `memory`, in steps of 5%, at which it runs.
memory_figures <- function(name, data, ...) {
  quoted <- quoted_bytes(data, 1.5e8, ...)
  memory <- quoted / 1.3
  while (is.null(run <- tryCatch(fresh_fit(data, memory = memory, ...), error = skip_refusal))) {
    memory <- 1.05 * memory
  }
  used <- run$bytes - fresh_fit(data[, 1:3])$bytes
  work <- sprintf("%s, %d variables: memory", name, ncol(data))
  detail <- sprintf("%.2f GB used", used / 1e9)
  rbind(
    figure(paste(work, "quoted over memory used"), quoted / used, "times", detail, 1 / 1.5, 1.5),
    figure(paste(work, "used over `memory`"), used / memory, "times", detail, at_most = 1)
  )
}

skip_refusal <- function(error) {
  if (!inherits(error$parent, "exactmarkov_error_limit")) stop(error)
}

# The columns of alarm in an order that its true graph allows, cut in three.
tier_figure <- function(data, edges) {
  order <- character()
  while (length(order) < ncol(data)) {
    order <- union(order, setdiff(names(data), edges$to[!edges$from %in% order]))
  }
  tiers <- split(order, cut(seq_along(order), 3, labels = FALSE))
  scoring <- seconds(scores <- textbook_local_scores(data, tiers = tiers))
  largest <- textbook_local_scores(data[tiers[[which.max(lengths(tiers))]]])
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
  noise <- matrix(stats::rnorm(2000), 100)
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
      if_present(paths, "psych", questionnaire_figures()),
      refusal_figure(alarm[1:29]), refusal_figure(alarm[1:31]),
      memory_figures("alarm, edges alone", alarm[1:23], v_structures = FALSE),
      memory_figures("alarm", alarm[1:21])
    )
  ))
}
