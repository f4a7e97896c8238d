provinces <- swiss[c("Fertility", "Agriculture", "Education", "Catholic")]

test_that("mean linear effects and their chances are sums over all DAGs", {
  set.seed(1)
  target <- rep_len(c(NA, NA, NA, "Education"), 47)
  for (targets in list(NULL, target)) {
    fit <- formula_fit(provinces, interventions = targets)
    posterior <- weighted_dags(fit)
    slopes <- local({
      known <- list()
      function(node, parents) {
        key <- toString(c(node, parents))
        rows <- if (node == 3 && !is.null(targets)) is.na(targets) else TRUE
        known[[key]] <<- known[[key]] %||% bge_slopes(provinces, node, parents, rows)$mean
      }
    })
    for (type in c("total", "direct")) {
      effect <- function(b) if (type == "total") path_sums(b) else b
      rows <- graph_method(fit, type = type, n = 20000)
      at <- cbind(rows$from, rows$to)
      mean <- over_dags(posterior, function(dag) effect(slope_matrix(dag, slopes)))
      path <- over_dags(posterior, function(dag) effect(dag + 0) > 0.5)
      expect_equal(nrow(rows), 12)
      expect_within_errors(rows$estimate, mean[at], rows$mc.error)
      errors <- sqrt(path * (1 - path) / 20000)
      expect_within_errors(rows$prob_positive + rows$prob_negative, path[at], errors[at])
      expect_within_errors(rows$prob_reverse, t(path)[at], t(errors)[at])
    }
  }
})

test_that("a direct effect's deviation, interval and signs are those of a mixture of t's", {
  set.seed(2)
  data <- provinces[1:15, ]
  fit <- formula_fit(data)
  sets <- dag_parent_sets(fit)
  rows <- graph_method(fit, type = "direct", level = 0.8, n = 40000)
  for (i in seq_len(nrow(rows))) {
    own <- sets[sets$node == rows$to[i] & vapply(sets$parents, `%in%`, NA, x = rows$from[i]), ]
    parts <- vapply(own$parents, function(parents) {
      t <- bge_slopes(data, rows$to[i], parents)
      at <- match(rows$from[i], parents)
      c(t$mean[at], sqrt(t$scale[at, at]), t$df)
    }, numeric(3))
    p <- own$probability
    below <- function(x) sum(p * stats::pt((x - parts[1, ]) / parts[2, ], parts[3, ]))
    square <- sum(p * (parts[1, ]^2 + parts[2, ]^2 * parts[3, ] / (parts[3, ] - 2)))
    expect_equal(rows$sd[i], sqrt(square - sum(p * parts[1, ])^2), tolerance = 0.04)
    expect_within_errors(rows$prob_negative[i], below(0), 0.0025)
    ends <- c(rows$conf.low[i], rows$conf.high[i])
    expect_true(all(vapply(ends, below, 0) + (ends > 0) * (1 - sum(p)) < c(0.1, 0.9) + 0.007))
    expect_true(all(vapply(ends, below, 0) + (ends >= 0) * (1 - sum(p)) > c(0.1, 0.9) - 0.007))
  }
})

test_that("a total effect's deviation and interval match draws from every DAG's posterior", {
  set.seed(3)
  data <- provinces[1:20, 1:3]
  fit <- formula_fit(data)
  posterior <- weighted_dags(fit)
  values <- unlist(Map(function(dag, size) {
    b <- array(0, c(size, 3, 3))
    for (node in which(colSums(dag) > 0 & size > 0)) {
      t <- bge_slopes(data, node, which(dag[, node]))
      z <- matrix(stats::rnorm(size * length(t$mean)), size) %*% chol(t$scale)
      b[, dag[, node], node] <- rep(t$mean, each = size) + z / sqrt(
        stats::rchisq(size, t$df) / t$df
      )
    }
    b[, 2, 1] + b[, 2, 3] * b[, 3, 1]
  }, posterior$dags, round(2e5 * posterior$weights)))
  row <- graph_method(fit, "Agriculture", "Fertility", n = 50000)
  expect_equal(row$sd, stats::sd(values), tolerance = 0.02)
  expect_within_errors(c(mean(values < row$conf.low), mean(values > row$conf.high)), 0.025, 8e-4)
})

test_that("the standard error is the spread of the estimate between runs", {
  set.seed(4)
  fit <- formula_fit(trees)
  effect <- function() graph_method(fit, "Girth", "Volume", n = 200)
  runs <- replicate(60, unlist(effect()[c("estimate", "mc.error")]))
  expect_equal(mean(runs[2, ]) / stats::sd(runs[1, ]), 1, tolerance = 0.3)
})

test_that("the BIC scores give least squares with its t intervals", {
  set.seed(5)
  reference <- stats::lm(mpg ~ hp + wt, mtcars)
  errors <- unname(sqrt(diag(stats::vcov(reference)))[-1])
  scores <- list(score_bic("unbiased"), score_bic(), score_kang(), score_mixed())
  for (i in seq_along(scores)) {
    fit <- fit_of_dag(mtcars, "hp->mpg wt->mpg", scores[[i]])
    rows <- graph_method(fit, to = "mpg", n = 40000)
    expect_equal(rows$estimate, unname(stats::coef(reference)[-1]))
    expect_equal(rows$sd / errors, rep(sqrt(29 / 27), 2), tolerance = 0.015)
    ends <- (cbind(rows$conf.low, rows$conf.high) - stats::confint(reference)[-1, ]) / errors
    expect_within_errors(ends, 0, 0.015)
  }
})

test_that("the mixed score treats a category as its indicators, as cause and as effect", {
  set.seed(6)
  data <- transform(mtcars, cyl = factor(cyl))
  rows <- graph_method(fit_of_dag(data, "wt->cyl cyl->mpg wt->mpg"), n = 40000)
  shares <- stats::lm(stats::model.matrix(~ 0 + cyl, data) ~ data$wt)
  mileage <- stats::coef(stats::lm(mpg ~ wt + cyl, data))
  of <- function(from, to) rows[rows$from == from & rows$to == to, ]
  expect_equal(of("wt", "cyl")$to_level, c("4", "6", "8"))
  expect_equal(of("wt", "cyl")$estimate, unname(stats::coef(shares)[2, ]))
  errors <- unname(sqrt(diag(stats::vcov(shares)) * 30 / 28))[c(2, 4, 6)]
  expect_equal(of("wt", "cyl")$sd / errors, rep(1, 3), tolerance = 0.015)
  expect_equal(of("cyl", "mpg")$from_level, c("6", "8"))
  expect_equal(of("cyl", "mpg")$estimate, unname(mileage[3:4]))
  expect_equal(of("wt", "mpg")$estimate, stats::coef(stats::lm(mpg ~ wt, data))[[2]])
  expect_output(print(rows), "linear approximation")
})

test_that("under BIC, slopes and means are averaged over the configurations", {
  set.seed(7)
  data <- transform(mtcars, am = factor(am), vs = factor(vs))
  fit <- fit_of_dag(data, "am->vs am->wt vs->mpg wt->mpg", score_bic())
  chance <- function(am) (table(data$vs[data$am == am]) + 1 / 4) / (sum(data$am == am) + 1 / 2)
  lines <- vapply(split(data, data$vs), function(x) stats::coef(stats::lm(mpg ~ wt, x)), numeric(2))
  weight <- tapply(data$wt, data$am, mean)
  mileage <- function(am) sum(chance(am) * (lines[1, ] + lines[2, ] * weight[[am + 1]]))
  p_am <- c(table(data$am) + 1 / 2) / 33
  p_vs <- p_am[1] * chance(0) + p_am[2] * chance(1)
  wanted <- c(
    mileage(1) - mileage(0), diff(lines[1, ] + lines[2, ] * sum(p_am * weight)),
    sum(p_vs * lines[2, ])
  )
  expect_equal(graph_method(fit, to = "mpg", n = 10)$estimate, unname(wanted))
  direct <- graph_method(fit, to = "mpg", type = "direct", n = 10)
  expect_equal(direct$estimate, unname(c(wanted[2:3], 0)))
  squares <- tapply(data$wt, data$am, function(x) mean((x - mean(x))^2) / (length(x) - 3))
  expect_equal(graph_method(fit, "am", "wt", n = 20000)$sd, sqrt(sum(squares)), tolerance = 0.02)
})

test_that("effects are in the data's units, and counts stand for rows", {
  effects <- function(data, ...) {
    withr::with_seed(1, tidy(graph_method(formula_fit(data, ...), n = 200)))
  }
  plain <- effects(trees)
  scaled <- effects(transform(trees, Volume = 1e9 * Volume + 1e12))
  expect_equal(
    scaled$conf.high, plain$conf.high * 1e9^((plain$to == "Volume") - (plain$from == "Volume"))
  )
  times <- rep_len(1:3, 31)
  expect_equal(effects(cbind(trees, times), counts = "times"), effects(trees[rep(1:31, times), ]))

  small <- trees[c("Girth", "Height")] / 50
  row <- graph_method(fit_of_dag(small, "Girth->Height", score_bge(standardize = FALSE)), "Girth")
  s <- diag(0.5, 2) + 30 * stats::cov(small)
  expect_equal(row$estimate, s[1, 2] / s[1, 1])
})

test_that("a seed fixes the effects, whatever the threads, the batches and the pairs asked for", {
  fits <- list(formula_fit(swiss), formula_fit(Titanic))
  for (fit in fits) {
    effects <- function(...) withr::with_seed(1, tidy(graph_method(fit, ..., n = 2000)))
    all <- effects(threads = 1)
    expect_identical(effects(threads = 3), all)
    expect_identical(effects(memory = 5e6), all)
    pair <- all[all$from == fit$nodes[2] & all$to == fit$nodes[1], ]
    expect_identical(effects(fit$nodes[2], fit$nodes[1]), pair)
  }
})

test_that("slopes that no rows determine are NA, with a warning", {
  fit <- fit_of_dag(
    trees, "Girth->Volume Height->Girth", score_bic(), interventions = rep("Volume", 31)
  )
  expect_warning(rows <- graph_method(fit, n = 10), class = "exactmarkov_warning_unidentified")
  expect_equal(is.na(rows$estimate), rows$to == "Volume")
})

test_that("unusable requests are named", {
  fit <- formula_fit(trees)
  bad <- "exactmarkov_error_argument"
  expect_error(graph_method(fit, "girth"), "Girth", class = "exactmarkov_error_unknown_node")
  expect_error(graph_method(fit, to = 1), "to", class = bad)
  expect_error(graph_method(fit, "Girth", "Girth"), "two variables", class = bad)
  expect_error(graph_method(fit, level = 95), "level", class = bad)
  expect_error(graph_method(fit, type = "indirect"), "direct", class = "rlang_error")
  expect_error(graph_method(fit, n = 1), class = bad)
  expect_error(graph_method(trees), class = bad)
  expect_error(graph_method(fit, n = 1e7, memory = 1e8), "lower", class = "exactmarkov_error_limit")
  expect_equal(nrow(graph_method(formula_fit(trees[1]))), 0)
})

test_that("the printout says when the sign hinges on the direction", {
  set.seed(8)
  data <- dag_simulate(text_graph("a->b"), 500, coefficients = 1)
  expect_output(print(graph_method(formula_fit(data))), "because the direction is")
  settled <- graph_method(formula_fit(data, tiers = list("a", "b")))
  expect_false(any(grepl("direction", utils::capture.output(print(settled)))))
  expect_output(print(settled, n = 1), "1 more")
  expect_output(print(settled[c("from", "sd")]), "tibble")
  expect_identical(class(tidy(settled)), class(tibble::tibble()))
})

test_that("the plot's bars and spike hold each effect's probabilities", {
  set.seed(9)
  rows <- graph_method(formula_fit(swiss, tiers = list("Catholic", NULL)))[c(30, 3, 17, 9), ]
  plot <- plot(rows)
  bars <- plot$layers[[2]]$data
  mass <- function(sign) unname(c(tapply(bars$mass * (bars$sign == sign), bars$panel, sum)))
  expect_lt(max(abs(mass("positive") - rows$prob_positive)), 0.02)
  expect_equal(mass("positive") + mass("negative"), rows$prob_path)
  expect_equal(plot$layers[[3]]$data$mass, (1 - rows$prob_path)[rows$prob_path < 1])
  withr::local_pdf(NULL)
  expect_silent(print(plot))
  expect_silent(print(plot(rows[1, ])))
  other <- graph_method(formula_fit(swiss), n = 100)
  expect_error(plot(rbind(rows, other)), "one result", class = "exactmarkov_error_argument")
})
