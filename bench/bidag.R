# How far BiDAG's partitionMCMC() is from the exact posterior after 100 times our time, and how
# far our own sampler is after as long, on one thread. All use the same score, the uniform prior
# over DAGs, and no limit on parents.

bench_bidag <- function(paths) {
  sachs <- as.data.frame(scale(log(read_dag_csv(paths, "sachs_observational", "numeric"))))
  child <- read_dag_csv(paths, "child_1000")[1:16]
  codes <- as.data.frame(lapply(child, function(x) as.integer(factor(x)) - 1L))
  if_present(paths, "BiDAG", rbind(
    beside_bidag("Sachs", sachs, BiDAG::scoreparameters("bge", sachs)),
    beside_bidag(
      "16 columns of child", child,
      BiDAG::scoreparameters("bdecat", codes, bdecatpar = list(chi = 1, edgepf = 1))
    )
  ))
}

beside_bidag <- function(name, data, parameters) {
  posterior <- function(...) {
    exactmarkov::dag_posterior(data, textbook_score(data),
      prior = exactmarkov::prior_uniform(), max_parents = ncol(data) - 1, ...
    )
  }
  exact <- function() posterior(threads = 2)
  fit <- exact()
  ours <- seconds(exact(), times = 3)
  check_same_score(fit, parameters)

  set.seed(1)
  run <- bidag_run(parameters, 100 * ours)
  errors <- BiDAG::edgep(run$chain) - fit$edges
  detail <- sprintf(
    "ours %.3f s; BiDAG %.1f s (%.0f times) for %.0f steps, after %.1f s of set-up",
    ours, run$seconds, run$seconds / ours, run$steps, run$setup
  )
  sampled <- suppressWarnings(posterior(
    method = "sample", precision = 0.002, time_limit = run$seconds, threads = 1
  ))
  figure(
    c(
      paste0("BiDAG's largest error in 100 times our time: ", name, c(", edges", ", adjacencies")),
      paste0("Our sampler's largest error in the same time: ", name, ", edges")
    ),
    c(max(abs(errors)), max(abs(errors + t(errors))), max(abs(sampled$edges - fit$edges))),
    "probability", detail
  )
}

# An error would mean nothing if the two programs had different posteriors.
check_same_score <- function(fit, parameters) {
  best <- exactmarkov::dag_best(fit)
  ours <- log(best$probability) + fit$log_normalizer
  stopifnot(abs(BiDAG::DAGscore(parameters, unname(as.matrix(best))) - ours) < 1e-6)
}

# A chain that samples for at least `budget` seconds. It is not charged for the search for its
# space, nor for the fixed cost of a call, which is taken to be that of 1,000 steps.
bidag_run <- function(parameters, budget) {
  search <- seconds(found <- BiDAG::iterativeMCMC(parameters, scoreout = TRUE, verbose = FALSE))
  space <- BiDAG::getSpace(found)
  stopifnot(inherits(space, "scorespace"))
  sample <- function(steps) BiDAG::partitionMCMC(parameters, iterations = steps, scoretable = space)
  fixed <- seconds(sample(1000))
  steps <- 20000
  repeat {
    elapsed <- seconds(chain <- sample(steps)) - fixed
    if (elapsed >= budget) {
      return(list(chain = chain, steps = steps, seconds = elapsed, setup = search + fixed))
    }
    steps <- 1000 * ceiling(1.3 * budget / max(elapsed, budget / 20) * steps / 1000)
  }
}
