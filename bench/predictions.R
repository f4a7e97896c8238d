# Predictions, queries and the choice of experiments, under the default score. Peer: bnlearn.
# The data come from ggplot2, survival, mlbench, psych and bnlearn.

bench_predictions <- function(paths) {
  set.seed(1)
  rbind(
    if_present(paths, c("bnlearn", "mlbench", "psych"), held_out_figures()),
    simulated_coverage(),
    if_present(paths, "bnlearn", rare_query()),
    many_rows(),
    experiments_needed()
  )
}

quiet_fit <- function(...) suppressWarnings(suppressMessages(dag_posterior(...)))

packaged <- function(name, package) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  as.data.frame(found[[name]])
}

# Numbers are spread evenly over the step to which they were rounded. Otherwise a model of tied
# values would give probabilities where bnlearn gives densities, and the two could not be compared.
untied <- function(data) {
  list2DF(lapply(stats::na.omit(data), function(x) {
    if (is.factor(x)) {
      return(factor(x, ordered = FALSE))
    }
    x + min(diff(sort(unique(x)))) * stats::runif(length(x), -0.5, 0.5)
  }))
}

real_data <- function() {
  serum <- survival::flchain[c("age", "sex", "kappa", "lambda", "creatinine", "death")]
  lapply(FUN = untied, list(
    satellite = packaged("Satellite", "mlbench")[13:20],
    letters = packaged("LetterRecognition", "mlbench")[2:9],
    dna = packaged("DNA", "mlbench")[c(85:95, 181)],
    bfi = list2DF(lapply(packaged("bfi", "psych")[1:10], factor)),
    diamonds = as.data.frame(ggplot2::diamonds)[1:7],
    flchain = replace(serum, "death", list(factor(serum$death)))
  ))
}

# Rows with a level that the training rows lack are left out, as are those to which bnlearn's
# maximum likelihood gives no density.
held_out <- function(data, rows) {
  chosen <- sample(nrow(data), rows + 1000)
  train <- droplevels(data[chosen[seq_len(rows)], ])
  test <- stats::na.omit(list2DF(Map(function(x, seen) {
    if (is.factor(x)) factor(x, levels(seen)) else x
  }, data[chosen[-seq_len(rows)], ], train)))
  numbers <- names(Filter(is.numeric, data))
  method <- if (length(numbers) == 0) "bayes"
  network <- bnlearn::bn.fit(bnlearn::tabu(train), train, method = method)
  theirs <- suppressWarnings(stats::logLik(network, test, by.sample = TRUE))
  fit <- quiet_fit(train)
  gains <- (predict(fit, test, type = "log_density")[[1]] - theirs)[is.finite(theirs)]
  c(gain = mean(gains), coverage = interval_coverage(fit, test[1:150, ], numbers))
}

interval_coverage <- function(fit, test, nodes) {
  mean(vapply(nodes, function(node) {
    rows <- predict(fit, test, node, level = 0.9)
    mean((rows$.pred_lower <= test[[node]] & test[[node]] <= rows$.pred_upper) %in% TRUE)
  }, 0))
}

coverage_figure <- function(work, shares) {
  figure(work, 100 * mean(shares), "%", at_least = 87, at_most = 93,
    detail = toString(sprintf("%s %.1f", names(shares), 100 * shares))
  )
}

held_out_figures <- function() {
  sets <- real_data()
  do.call(rbind, lapply(c(100, 1000), function(rows) {
    found <- vapply(sets, held_out, numeric(2), rows)
    rbind(
      figure(
        sprintf("Data sets of 6 with a better held-out density than bnlearn's, %d rows", rows),
        sum(found[1, ] > 0), "", at_least = 5,
        detail = paste("nats a row:", toString(sprintf("%s %+.2f", names(sets), found[1, ])))
      ),
      coverage_figure(
        sprintf("90%% prediction intervals, real data, %d rows", rows), stats::na.omit(found[2, ])
      )
    )
  }))
}

simulated_coverage <- function() {
  children <- list(
    linear = function(x) x + stats::rnorm(length(x)),
    curved = function(x) sin(1.5 * x) + stats::rnorm(length(x), sd = 0.4),
    spread = function(x) x + stats::rnorm(length(x), sd = exp(0.6 * tanh(x)))
  )
  coverage_figure("90% prediction intervals, simulated chains", vapply(children, function(child) {
    columns <- Reduce(function(x, step) child(x), 1:3, stats::rnorm(1400), accumulate = TRUE)
    data <- list2DF(stats::setNames(columns, letters[1:4]))
    interval_coverage(quiet_fit(data[1:1000, ]), data[-(1:1000), ], names(data))
  }, 0))
}

cpu_seconds <- function(code) sum(system.time(code)[1:2])

# The evidence is part of a held-out row, with a chance as near to 1e-4 as can be found. The node is
# the one that it leaves most in doubt. Errors fall with the root of the work, which scales both
# times to an error of 0.005; ours is never scaled down.
rare_query <- function() {
  data <- packaged("alarm", "bnlearn")
  fit <- quiet_fit(data[1:5000, ], precision = 0.05, time_limit = 30)
  rows <- data[5001:5500, c("BP", "HRBP", "SAO2", "ECO2", "PRSS", "CVP", "HIST")]
  chances <- predict(fit, rows, type = "log_density", n = 20)[[1]]
  best <- which.min(abs(chances - log(1e-4)))
  given <- lapply(rows[best, ], as.character)
  doubts <- vapply(c("HYP", "LVF", "INT", "KINK", "DISC", "TPR", "CO"), function(node) {
    max(predict(fit, rows[best, ], node, type = "prob", n = 20))
  }, 0)
  node <- names(which.min(doubts))
  ours <- cpu_seconds(answer <- dag_query(fit, node, given = given))
  ours <- ours * max(1, (max(answer$std.error) / 0.005)^2)
  network <- bnlearn::bn.fit(bnlearn::tabu(data[1:5000, ]), data[1:5000, ], method = "bayes")
  event <- call("==", as.name(node), answer$level[which.max(answer$estimate)])
  ask <- function() do.call(bnlearn::cpquery, list(network, event, given, method = "lw", n = 5e4))
  theirs <- cpu_seconds(found <- replicate(20, ask())) / 20 * (stats::sd(found) / 0.005)^2
  figure("A query on alarm to an error of 0.005, over cpquery()'s time on one DAG", ours / theirs,
    "times", at_most = 1,
    detail = sprintf(
      "chance %.1e; %.2f s with an error of %.1e, against %.2f s by likelihood weighting",
      exp(chances[best]), ours, max(answer$std.error), theirs
    )
  )
}

many_rows <- function() {
  data <- dag_simulate(dag_random(20), 101000)
  fit <- quiet_fit(data[1:1000, ], max_parents = 4)
  times <- vapply(c(1e4, 1e5), function(rows) {
    cpu_seconds(predict(fit, data[1000 + seq_len(rows), ], "x1"))
  }, 0)
  figure("Predicting 100,000 rows of 20 columns", times[2], "CPU s",
    detail = sprintf("%.2f s for 10,000", times[1])
  )
}

# Rows of a linear model with unit noise, in which an experiment may set `target`.
experiment_rows <- function(slopes, target = NA) {
  slopes[, colnames(slopes) %in% target] <- 0
  values <- matrix(stats::rnorm(500 * ncol(slopes)), 500) %*% solve(diag(ncol(slopes)) - slopes)
  colnames(values) <- colnames(slopes)
  data.frame(values, target = as.character(target))
}

# Until every true edge has its direction with a probability of 0.9, given that it is there.
count_experiments <- function(slopes, data, choose) {
  for (done in 0:ncol(slopes)) {
    fit <- quiet_fit(data, score_bge(), interventions = "target", v_structures = FALSE)
    edges <- as.matrix(fit)
    if (all((edges >= 0.9 * (edges + t(edges)))[slopes != 0]) || done == ncol(slopes)) {
      return(done)
    }
    data <- rbind(data, experiment_rows(slopes, setdiff(choose(fit, edges), data$target)[1]))
  }
}

experiments_needed <- function(graphs = 30) {
  choices <- list(
    ours = function(fit, edges) dag_experiments(fit, n = 200)$node,
    random = function(fit, edges) sample(fit$nodes),
    degree = function(fit, edges) fit$nodes[order(-rowSums(edges + t(edges)))]
  )
  counts <- replicate(graphs, {
    slopes <- as.matrix(dag_random(10)) * stats::runif(100, 0.5, 1) * sample(c(-1, 1), 100, TRUE)
    vapply(choices, count_experiments, 0, slopes = slopes, data = experiment_rows(slopes))
  })
  means <- rowMeans(counts)
  figure("Experiments to direct a graph of 10 nodes, under BGe", means[[1]], "",
    at_most = min(means[-1]),
    detail = sprintf("at random %.2f, by degree %.2f; %d graphs", means[2], means[3], graphs)
  )
}
