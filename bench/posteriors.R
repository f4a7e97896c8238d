# Exact posteriors beside APS, with at most 4 parents and the uniform prior. `paths$aps` is APS's
# program. Its time does not depend on the data, so its 20-variable time is a fixed multiple of
# its 16-variable time; `--aps20=run` measures it instead.

# The lower of the ratios measured on a Zen 3 and a Zen 5 EPYC.
aps_20_over_16 <- 105

aps_seconds <- function(program, scores, times = 1) {
  if (is.null(program)) {
    return(NA_real_)
  }
  input <- tempfile()
  scores$nodes <- as.character(seq_along(scores$nodes) - 1)
  exactmarkov::write_local_scores(scores, input)
  seconds(stopifnot(system2(program, c("modular", input, tempfile())) == 0), times)
}

uniform_fit <- function(data, ..., threads = 2) {
  suppressWarnings(
    exactmarkov::dag_posterior(data, prior = exactmarkov::prior_uniform(), ..., threads = threads),
    classes = "exactmarkov_warning_max_parents"
  )
}

aps_figure <- function(work, ours, theirs, target) {
  if (is.na(theirs)) {
    return(figure(work, ours, "s", "APS is absent"))
  }
  detail <- sprintf("%.2f s against %.0f s", ours, theirs)
  figure(work, theirs / ours, "times APS", detail, at_least = target)
}

bench_posteriors <- function(paths) {
  child <- read_dag_csv(paths, "child_1000")
  scores <- textbook_local_scores(child)
  aps_16 <- aps_seconds(paths[["aps"]], textbook_local_scores(child[1:16]), 3)
  aps_20 <- aps_20_over_16 * aps_16
  if (!is.null(paths$aps20)) {
    aps_20 <- aps_seconds(paths[["aps"]], scores)
  }
  rbind(
    if_present(paths, "--aps", {
      figure("APS, 20 variables over 16", aps_20 / aps_16, "times", sprintf("%.2f s at 16", aps_16))
    }),
    child_figures(scores, aps_20),
    dense_figures(paths[["aps"]]),
    insurance_figures(read_dag_csv(paths, "insurance_5000"), aps_20)
  )
}

child_figures <- function(scores, aps) {
  edges <- seconds(uniform_fit(scores, v_structures = FALSE), 5)
  all <- seconds(fit <- uniform_fit(scores), 5)
  fresh <- in_fresh_process(function(scores) {
    nrow(dag_edges(dag_posterior(scores, prior = prior_uniform(), threads = 2)))
  }, scores)
  set.seed(1)
  drawing <- seconds(draws <- exactmarkov::dag_sample(fit, 1e4, threads = 2), 3)
  counts <- rowSums(as.array(draws), dims = 2)
  pairs <- upper.tri(counts)
  p <- pmin(fit$edges + t(fit$edges), 1)[pairs]
  counts <- (counts + t(counts))[pairs]
  tails <- 2 * pmin(stats::pbinom(counts, 1e4, p), stats::pbinom(1e4 - counts, 1e4, 1 - p))
  rbind(
    aps_figure("child, 20 variables: edges", edges, aps, 1500),
    aps_figure("child: with v-structures", all, aps, 600),
    figure("child: peak memory", fresh$bytes / 1e9, "GB", at_most = 2),
    figure("child: 10,000 draws", drawing / all, "times the posterior", sprintf("%.2f s", drawing),
      at_most = 5
    ),
    figure(
      "child: the draws' adjacencies against the exact ones", min(1, length(p) * min(tails)),
      "Bonferroni p", sprintf("largest gap %.4f", max(abs(counts / 1e4 - p))),
      at_least = 0.01
    )
  )
}

dense_figures <- function(program) {
  set.seed(1)
  scores <- textbook_local_scores(matrix(stats::rnorm(1800), 100))
  aps <- aps_seconds(program, scores)
  dense <- function(times, kernel = getOption("exactmarkov.kernel"), ...) {
    old <- options(exactmarkov.kernel = kernel)
    on.exit(options(old))
    fit <- function() uniform_fit(scores, tolerance = 0, ...)
    seconds(fit(), times)
  }
  all <- dense(3)
  alone <- dense(3, threads = 1)
  kernel <- exactmarkov::glance(uniform_fit(datasets::swiss))$kernel
  rbind(
    aps_figure("18 columns of noise, no pruning: edges", dense(5, v_structures = FALSE), aps, 200),
    aps_figure("noise: with v-structures", all, aps, 30),
    figure("noise: 2 threads against 1", alone / all, "times", sprintf("%.2f s on one", alone),
      at_least = 1.7
    ),
    if (kernel == "avx512") {
      figure("noise: AVX2 against AVX-512", dense(3, "avx2") / all, "times the time", at_most = 2)
    }
  )
}

insurance_figures <- function(data, aps) {
  run <- in_fresh_process(function(data) {
    dag_posterior(data, score_bdeu(), prior_uniform(), max_parents = 4, threads = 2)$error_bound
  }, data)
  rbind(
    aps_figure("insurance, 27 variables, from the data, beside APS on child", run$seconds, aps, 1),
    figure("insurance: all features", run$value, "error bound"),
    figure("insurance: peak memory", run$bytes / 1e9, "GB", at_most = 16)
  )
}
