# Each row's total effect in one DAG, from the joint table of the `cells`.
total_by_cells <- function(rows, cells, chances) {
  vapply(seq_len(nrow(rows)), function(i) {
    at <- function(set) {
      truncated_product(cells, chances, rows$from[i], set, rows$to[i], rows$to_level[i])
    }
    at(rows$from_level[i]) - at(rows$from_reference[i])
  }, 0)
}

direct_by_cells <- function(rows, cells, chances) {
  joint <- apply(chances, 1, prod)
  vapply(seq_len(nrow(rows)), function(i) {
    at <- function(set) {
      moved <- cells
      moved[c(rows$from[i], rows$to[i])] <- list(set, rows$to_level[i])
      places <- match(do.call(paste, moved), do.call(paste, cells))
      sum(joint * chances[places, match(rows$to[i], names(cells))])
    }
    at(rows$from_level[i]) - at(rows$from_reference[i])
  }, 0)
}

random_counts <- function(levels) {
  cells <- expand.grid(lapply(levels, function(k) factor(seq_len(k))))
  cbind(cells, n = stats::rpois(nrow(cells), 20 * stats::rexp(nrow(cells))^2) + 1)
}

fit_counts <- function(data, dag, ...) {
  formula_fit(data, ..., counts = "n", required = dag, forbidden = !dag & diag(nrow(dag)) == 0)
}

test_that("in one DAG, the mean effects are those of the joint table", {
  set.seed(1)
  for (round in 1:4) {
    data <- random_counts(stats::setNames(sample(c(2, 2, 2, 3, 3, 2)), letters[1:6]))
    dag <- dag_random(letters[1:6], density = 0.2 * round)$adjacency
    fit <- fit_counts(data, dag, score_bdeu(7))
    chances <- bdeu_chances(data[1:6], data$n, dag, 7)
    rows <- graph_method(fit, n = 2)
    expect_equal(rows$estimate, total_by_cells(rows, data[1:6], chances))
    rows <- graph_method(fit, type = "direct", n = 2)
    expect_equal(rows$estimate, direct_by_cells(rows, data[1:6], chances))
  }
})

test_that("mean effects on categories are sums over all DAGs", {
  set.seed(2)
  data <- as.data.frame(round(HairEyeColor[1:3, 1:2, ] / 3), responseName = "n")
  fit <- formula_fit(data, score_bdeu(20), counts = "n")
  rows <- graph_method(fit, n = 20000)
  expect_equal(nrow(rows), 2 * 2 + 4 + 4)
  wanted <- over_dags(weighted_dags(fit), function(dag) {
    total_by_cells(rows, data[1:3], bdeu_chances(data[1:3], data$n, dag, 20))
  })
  expect_within_errors(rows$estimate, wanted, rows$mc.error)
})

test_that("the deviation and the interval are those of a difference of betas, or 0", {
  set.seed(3)
  counts <- as.table(matrix(c(7, 1, 2, 0), 2, dimnames = list(x = 1:2, y = 1:2)))
  for (iss in c(1, 8)) {
    fit <- formula_fit(counts, score_bdeu(iss))
    beta <- function(x) stats::rbeta(2e5, counts[x, 2] + iss / 4, counts[x, 1] + iss / 4)
    values <- (beta(2) - beta(1)) * (stats::runif(2e5) < as.matrix(fit)["x", "y"])
    row <- graph_method(fit, "x", "y", level = 0.9, n = 50000)
    expect_equal(row$sd, stats::sd(values), tolerance = 0.025)
    expect_within_errors(c(mean(values < row$conf.low), mean(values > row$conf.high)), 0.05, 0.0011)
    expect_within_errors(row$prob_positive, mean(values > 0), 0.002)
  }
})

test_that("simulated cases agree with the exact sums, and the printout says so", {
  set.seed(4)
  data <- random_counts(c(a = 2, b = 3, c = 2, d = 3))
  fits <- list(
    fit_counts(data, text_graph("a->b a->c b->d c->d")),
    fit_of_dag(
      transform(mtcars, am = factor(am), vs = factor(vs)), "am->vs vs->mpg wt->mpg", score_bic()
    )
  )
  for (fit in fits) {
    for (type in c("total", "direct")) {
      effects <- function() withr::with_seed(1, graph_method(fit, type = type, n = 300))
      exact <- effects()
      simulated <- withr::with_options(list(exactmarkov.effect_terms = 1), effects())
      expect_within_errors(simulated$estimate, exact$estimate, simulated$mc.error)
      expect_lt(max(simulated$sd - 1.05 * exact$sd), 0.01)
      expect_output(print(simulated), "simulated")
    }
  }
})

test_that("a table with more rows than memory could hold is drawn only where it is used", {
  set.seed(5)
  data <- list2DF(replicate(12, factor(sample(rep_len(1:9, 90))), simplify = FALSE))
  names(data) <- letters[1:12]
  fit <- fit_of_dag(data, paste0(letters[1:11], "->l", collapse = " "), max_parents = 11)
  rows <- graph_method(fit, "a", "l", n = 5)
  # Nearly every configuration has only the prior, under which each level is as likely.
  expect_lt(max(abs(rows$estimate)), 0.04)
  expect_equal(c(rowsum(rows$estimate, rows$from_level)), numeric(8))
})

test_that("rows that target a variable stay out of its table", {
  data <- data.frame(x = rep(c("a", "b", "a", "b"), 10), y = rep(c("u", "v"), each = 2, times = 10))
  data$y[1:20] <- c("u", "v")
  fit <- fit_of_dag(data, "x->y", interventions = rep(c(NA, "y"), each = 20))
  expect_equal(graph_method(fit, "x", "y", n = 2)$estimate, 10 / 10.5)
})

test_that("exogenous variables keep their joint distribution", {
  set.seed(6)
  data <- data.frame(a = stats::runif(2000) < 0.5, x = stats::runif(2000) < 0.5)
  data$b <- xor(data$a, stats::runif(2000) < 0.1)
  data$y <- stats::runif(2000) < 0.1 + 0.8 * data$x * (data$a == data$b)
  fit <- fit_of_dag(data, "a->y b->y x->y", score_bdeu(), exogenous = c("a", "b"))
  chance <- tapply(data$y, data[c("a", "b", "x")], function(y) {
    (sum(y) + 1 / 16) / (length(y) + 1 / 8)
  })
  wanted <- sum((chance[, , 2] - chance[, , 1]) * proportions(table(data$a, data$b)))
  for (type in c("total", "direct")) {
    expect_equal(graph_method(fit, "x", "y", type = type, n = 2)$estimate, wanted)
  }
  simulated <- withr::with_options(
    list(exactmarkov.effect_terms = 1), graph_method(fit, "x", "y", n = 200)
  )
  expect_within_errors(simulated$estimate, wanted, simulated$sd / sqrt(200))
})
