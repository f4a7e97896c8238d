# The errors of sampled posteriors against exact sums, beside Gibby, with at most 4 parents.
# Needs psych, and `--gibby=FILE` (github.com/Sums-of-Products/gibby). `--seeds` is 8, and
# `--cases=a,b` picks some data sets.

bench_chains <- function(paths) {
  # Gibby runs 3,000 iterations, or for the given seconds.
  cases <- list(
    child = list(function() read_dag_csv(paths, "child_1000"), NA, 1),
    insurance = list(function() read_dag_csv(paths, "insurance_1000"), NA, 0.1),
    bfi = list(function() stats::na.omit(psych::bfi[1:25]), 40, 0.1)
  )
  wanted <- if (is.null(paths$cases)) names(cases) else strsplit(paths$cases, ",")[[1]]
  seeds <- seq_len(as.integer(c(paths$seeds, 8)[1]))
  if_present(paths, c("--gibby", "psych"), do.call(rbind, lapply(wanted, function(name) {
    case <- cases[[name]]
    beside_gibby(name, case[[1]](), case[[2]], case[[3]], seeds, paths$gibby)
  })))
}

quiet_posterior <- function(data, ...) {
  score <- textbook_score(data)
  suppressWarnings(suppressMessages(exactmarkov::dag_posterior(data, score, max_parents = 4, ...)))
}

exact_edges <- function(data) {
  quiet_posterior(data, method = "exact", tolerance = 1e-4, v_structures = FALSE)$edges
}

# From the data frame, on one thread. The time limit leaves room for the last estimates.
our_error <- function(seed, data, truth, budget) {
  set.seed(seed)
  time <- seconds(fit <- quiet_posterior(data,
    method = "sample", precision = 0.002, time_limit = 0.9 * budget, threads = 1
  ))
  c(error = max(abs(fit$edges - truth)), seconds = time)
}

# Gibby is handed the scores, and is not charged for them.
beside_gibby <- function(name, data, budget, at_most, seeds, program) {
  program <- normalizePath(program)
  truth <- exact_edges(data)
  withr::local_dir(withr::local_tempdir())
  scores <- suppressWarnings(textbook_local_scores(data))
  prior <- exactmarkov::prior_fair()
  exactmarkov::write_local_scores(scores, "s.jkl", numbered = TRUE, prior = prior)
  gibby <- function(seed, iterations) {
    unlink("results", recursive = TRUE)
    arguments <- c("s.jkl", "-d 4 -P 1 -M 2 -iter", iterations, "-R", seed)
    time <- seconds(system2(program, arguments, stdout = FALSE, stderr = FALSE))
    edges <- as.matrix(utils::read.table(Sys.glob("results/*_gibby_p_*")))
    c(error = max(abs(edges - truth)), seconds = time)
  }
  iterations <- if (is.na(budget)) 3000 else round(3000 * budget / gibby(1, 3000)[["seconds"]])
  theirs <- vapply(seeds, gibby, numeric(2), iterations)
  ours <- vapply(seeds, our_error, numeric(2), data, truth, mean(theirs["seconds", ]))
  error_ratio(paste("Mean largest edge error over Gibby's:", name), ours, theirs, at_most)
}

error_ratio <- function(work, ours, theirs, at_most) {
  describe <- function(runs) {
    errors <- runs["error", ]
    sprintf(
      "%.3f (%.3f to %.3f) in %.1f s", mean(errors), min(errors), max(errors),
      mean(runs["seconds", ])
    )
  }
  figure(work, mean(ours["error", ]) / mean(theirs["error", ]), "times",
    sprintf("ours %s; theirs %s; %d seeds", describe(ours), describe(theirs), ncol(ours)),
    at_most = at_most
  )
}
