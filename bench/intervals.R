# How often a sampled probability's 95% interval holds the exact one, for the edges, adjacencies and
# v-structures between 0.05 and 0.95. Needs psych. `--seeds` is 50; `--cases=a,b` picks
# some data sets. No time is measured.

bench_intervals <- function(paths) {
  cases <- list(
    mtcars = function() mtcars,
    sachs = function() log(read_dag_csv(paths, "sachs_observational", "numeric")),
    child = function() read_dag_csv(paths, "child_1000"),
    boston = function() MASS::Boston,
    bfi = function() stats::na.omit(psych::bfi[1:15])
  )
  wanted <- if (is.null(paths$cases)) names(cases) else strsplit(paths$cases, ",")[[1]]
  seeds <- seq_len(as.integer(c(paths$seeds, 50)[1]))
  if_present(paths, "psych", do.call(rbind, lapply(wanted, function(name) {
    interval_coverage(name, cases[[name]](), seeds)
  })))
}

feature_rows <- function(data, ...) {
  fit <- suppressWarnings(suppressMessages(
    exactmarkov::dag_posterior(data, textbook_score(data), max_parents = 4, ...)
  ))
  edges <- exactmarkov::dag_edges(fit)
  rows <- exactmarkov::tidy(fit)
  data.frame(
    key = c(paste(edges$from, "->", edges$to), paste(rows$node1, rows$node2, rows$child)),
    p = c(edges$probability, rows$probability), error = c(edges$std.error, rows$std.error)
  )
}

# A loose precision gives the shortest runs, whose errors are the hardest to get right.
interval_coverage <- function(name, data, seeds) {
  truth <- feature_rows(data, method = "exact", tolerance = 1e-5)
  truth <- truth[truth$p > 0.05 & truth$p < 0.95, ]
  runs <- vapply(seeds, function(seed) {
    set.seed(seed)
    found <- feature_rows(data, method = "sample", precision = 0.05)
    found <- found[match(truth$key, found$key), ]
    found[is.na(found$p), c("p", "error")] <- 0
    gaps <- abs(found$p - truth$p)
    c(mean(gaps <= 1.96 * found$error), max(gaps))
  }, numeric(2))
  figure(paste("Coverage of 95% intervals:", name), 100 * mean(runs[1, ]), "%",
    sprintf(
      "%d features, %d seeds; worst seed %.0f%%; largest error %.3f", nrow(truth), length(seeds),
      100 * min(runs[1, ]), max(runs[2, ])
    ),
    at_least = 92
  )
}
