# Missing values and ranks: the errors, the accuracy and the time of latent data.
# Uses --data, the tests' oracles, and the packages bnlearn, mice, psych and survival.

bench_incomplete <- function(paths) {
  rbind(
    completion_coverage(), mixed_approximation(),
    if_present(paths, c("bnlearn", "mice"), rbind(
      gap_accuracy("20 Gaussian columns, 500 rows", 3, function() gaussian_case(20, 500)),
      gap_accuracy("child, 1,000 rows", 6, function() child_case(paths))
    )),
    item_accuracy(), if_present(paths, "survival", cirrhosis_time()),
    if_present(paths, "psych", rbind(
      sweep_growth(), questionnaire_time(10), questionnaire_time(15), questionnaire_time(25)
    ))
  )
}

quiet_fit <- function(...) {
  suppressWarnings(suppressMessages(dag_posterior(..., threads = 2)))
}

internals <- function() {
  helpers <- new.env(parent = asNamespace("exactmarkov"))
  for (file in Sys.glob("tests/testthat/helper-dags*.R")) sys.source(file, helpers)
  helpers
}

completion_coverage <- function(seeds = 40) {
  x <- data.frame(lapply(datasets::mtcars[1:20, c("vs", "am", "gear", "cyl")], factor))
  x[cbind(c(1, 3, 5, 8, 8, 12, 18), c(2, 2, 1, 2, 3, 2, 1))] <- NA
  truth <- internals()$edges_over_completions(x)
  dimnames(truth) <- list(names(x), names(x))
  covered <- unlist(lapply(seq_len(seeds), function(seed) {
    set.seed(seed)
    rows <- dag_edges(quiet_fit(x, na = "impute"))
    p <- truth[cbind(rows$from, rows$to)]
    (abs(rows$probability - p) <= 1.96 * rows$std.error)[p > 0.05 & p < 0.95]
  }))
  figure("Coverage of 95% intervals against all completions", 100 * mean(covered), "%",
    sprintf("%d edges over %d seeds", length(covered), seeds),
    at_least = 92
  )
}

# On categories the mixed score can be set beside a multinomial model, which fills gaps exactly.
mixed_approximation <- function() {
  set.seed(1)
  x <- as.data.frame(datasets::Titanic)
  x <- x[sample(rep(seq_len(nrow(x)), x$Freq), 600), 1:4]
  gaps <- matrix(stats::runif(2400) < 0.2, 600)
  inside <- internals()
  log_loss <- function(score) {
    fit <- quiet_fit(replace(x, gaps, NA), score, na = "impute", precision = 0.05)
    filled <- eval(quote(engine_completed(fit, 1000, engine_run(fit, NULL, 2, FALSE))$data),
      list(fit = fit), inside
    )
    hits <- Reduce(`+`, lapply(filled, function(columns) mapply(`==`, columns, x)[gaps]))
    -mean(log((hits + 0.5) / (length(filled) + 1)))
  }
  losses <- c(log_loss(score_mixed()), log_loss(score_bdeu()))
  figure(
    "Titanic, 20% missing: log loss of the filled categories, mixed score over BDeu",
    losses[1] / losses[2], "times", sprintf("%.3f and %.3f", losses[1], losses[2])
  )
}

gaussian_case <- function(nodes, rows) {
  dag <- dag_random(nodes, density = 3 / nodes)
  list(data = as.data.frame(dag_simulate(dag, rows)), truth = as.matrix(dag))
}

child_case <- function(paths) {
  data <- read_dag_csv(paths, "child_1000", "factor")
  edges <- read_dag_csv(paths, "child_edges")
  truth <- table(factor(edges$from, names(data)), factor(edges$to, names(data)))
  list(data = data, truth = unclass(truth))
}

# A fifth of all values go, three times as often in rows where the first column is high.
with_gaps <- function(data) {
  is_high <- rank(xtfrm(data[[1]]), ties.method = "min") > nrow(data) / 2
  weight <- 1 + 2 * is_high
  chance <- 0.2 * weight / mean(weight) * ncol(data) / (ncol(data) - 1)
  data[-1] <- lapply(data[-1], function(x) replace(x, stats::runif(nrow(data)) < chance, NA))
  data
}

brier <- function(edges, truth) {
  edges <- edges[rownames(truth), colnames(truth)]
  mean((pmin(edges + t(edges), 1) - truth - t(truth))[upper.tri(truth)]^2)
}

rough_edges <- function(data, ...) {
  as.matrix(quiet_fit(data, ..., method = "sample", precision = 0.05, max_parents = 4, chains = 2))
}

gap_accuracy <- function(name, repeats, make_case) {
  scores <- rowMeans(vapply(seq_len(repeats), function(seed) {
    set.seed(seed)
    case <- make_case()
    data <- with_gaps(case$data)
    # Columns that are constant in the complete rows get no edge.
    complete <- Filter(function(x) length(unique(x)) > 1, stats::na.omit(data))
    dropped <- 0 * case$truth
    dropped[names(complete), names(complete)] <- rough_edges(complete)
    em <- bnlearn::structural.em(data, maximize.args = list(maxp = 4))
    imputed <- mice::mice(data, m = 5, printFlag = FALSE)
    exact <- quiet_fit(imputed, max_parents = 4, v_structures = FALSE, tolerance = 1e-4)
    found <- list(rough_edges(data, na = "impute"), dropped, bnlearn::amat(em), as.matrix(exact))
    vapply(found, brier, numeric(1), case$truth)
  }, numeric(4)))
  figure(
    paste0(name, ", 20% missing: Brier score over that of ", c("dropping", "EM", "mice")),
    scores[1] / scores[-1], "times", sprintf("%.4f and %.4f", scores[1], scores[-1]),
    at_most = 1
  )
}

# Each item cuts a normal variable at four points of its own.
item_accuracy <- function(repeats = 3) {
  scores <- rowMeans(vapply(seq_len(repeats), function(seed) {
    set.seed(seed)
    case <- gaussian_case(10, 1000)
    items <- data.frame(lapply(case$data, function(x) {
      findInterval(scale(x), sort(stats::runif(4, -1.5, 1.5)))
    }))
    vapply(list(score_copula(), score_bge(), score_bdeu()), function(score) {
      brier(rough_edges(items, score), case$truth)
    }, numeric(1))
  }, numeric(3)))
  figure(
    paste("10 five-point items, 1,000 rows: the copula's Brier score over", c("BGe's", "BDeu's")),
    scores[1] / scores[-1], "times", sprintf("%.4f and %.4f", scores[1], scores[-1]),
    at_most = 1
  )
}

time_to_converge <- function(work, at_most, ...) {
  set.seed(1)
  elapsed <- seconds(fit <- quiet_fit(..., na = "impute"))
  facts <- glance(fit)
  figure(work, if (facts$converged) elapsed else Inf, "s",
    sprintf("error %.3f, R-hat %.3f after %.0f s", facts$max_std_error, facts$rhat, elapsed),
    at_most = at_most
  )
}

# 418 patients, of whom 142 lack some of these measurements.
cirrhosis_time <- function() {
  measured <- c("age", "bili", "chol", "albumin", "copper", "ast", "trig", "platelet", "sex")
  time_to_converge("nine columns of survival::pbc, two threads", 10, survival::pbc[measured])
}

questionnaire_time <- function(items) {
  time_to_converge(paste(items, "items of bfi under the copula, precision 0.03, two threads"), 600,
    psych::bfi[seq_len(items)], score_copula(),
    precision = 0.03
  )
}

# The seconds of one update of every latent cell and one sweep of the graph, apart from setting up.
sweep_seconds <- function(data, score, sweeps) {
  inside <- asNamespace("exactmarkov")
  plan <- suppressMessages(inside$plan_scores(data, score, max_parents = 3, na = "impute"))
  run <- list(memory = 4e9, threads = 1L, progress = FALSE, call = NULL, deadline = Inf)
  sampler <- inside$grow_lists(inside$new_latent_sampler(plan, prior_fair(), 1, run, pilots = 0))
  sampler$target$latent$rate <- 1
  time <- function(sweeps) seconds(inside$advance_chains(sampler, 1, sweeps))
  (time(2 * sweeps) - time(sweeps)) / sweeps
}

sweep_growth <- function() {
  set.seed(1)
  complete <- stats::na.omit(psych::bfi[1:10])
  shuffled <- function(rows) data.frame(lapply(complete, sample, rows, replace = TRUE))
  gappy <- replace(shuffled(2000), matrix(stats::runif(20000) < 0.1, 2000), NA)
  growth <- function(work, small, large, score, sweeps, at_most) {
    times <- c(sweep_seconds(small, score, sweeps), sweep_seconds(large, score, sweeps))
    figure(work, times[2] / times[1], "times", toString(sprintf("%.2f ms", 1000 * times)),
      at_most = at_most
    )
  }
  longer <- rbind(gappy, shuffled(18000))
  work <- "A sweep with ten times the rows and the same gaps,"
  rbind(
    growth(paste(work, "BGe"), gappy, longer, score_bge(), 1000, 2),
    growth(paste(work, "BDeu"), gappy, longer, score_bdeu(), 200, 2),
    growth("A sweep of the copula with ten times the rows", gappy, longer, score_copula(), 40, 15)
  )
}
