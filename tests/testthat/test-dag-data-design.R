sites <- function(n = 20, size = 8) {
  site <- rep(seq_len(n), each = size)
  shared <- function() stats::rnorm(n)[site] + stats::rnorm(n * size)
  data.frame(site, treated = site %% 2 == 0, a = shared(), b = shared())
}

clustered_plan <- function(x, ...) plan_scores(x, ..., design = new_design("site", NULL, 1, NULL))

lifetimes <- function(rows = 150) {
  x <- data.frame(dose = stats::runif(rows, 0, 2), other = stats::rnorm(rows))
  death <- stats::rexp(rows, exp(x$dose) / 3)
  end <- stats::runif(rows, 0, 4 - x$dose)
  x$y <- survival::Surv(pmin(death, end), death < end)
  x
}

test_that("a variable of the clusters has one row in each, and only such parents", {
  set.seed(1)
  x <- sites()
  plan <- clustered_plan(x)
  expect_equal(plan$nodes, c("treated", "a", "b"))
  expect_equal(unname(colSums(plan$allowed)), c(0, 2, 2))
  expect_equal(lengths(plan$data$targeted), c(140, 0, 0))
  expect_equal(plan$data$cluster[-plan$data$targeted[[1]]], 1:20)
  expect_null(plan$targets)
  for (labels in list(sprintf("s%02d", x$site), as.Date("2020-01-01") + x$site)) {
    expect_equal(clustered_plan(replace(x, "site", list(labels)))$data, plan$data)
  }
  twice <- clustered_plan(cbind(x, times = 2), counts = "times")
  expect_equal(twice$data, clustered_plan(x[rep(1:160, each = 2), ])$data)
  required <- data.frame(from = "a", to = "treated")
  expect_error(clustered_plan(x, required = required), "constant within clusters")
})

test_that("clusters that cannot be modelled are an error that names the cause", {
  set.seed(2)
  x <- sites()
  refused <- function(data, cause, kind, ...) {
    class <- paste0("exactmarkov_error", kind)
    expect_error(dag_posterior(data, cluster = "site", ...), cause, class = class)
  }
  refused(transform(x, site = replace(site, 7, NA)), "row 7", "_cluster")
  refused(x[x$site < 5, ], "4 clusters", "_cluster")
  refused(x, "score_auto", "_score", score = score_mixed())
  refused(transform(x, a = replace(a, 1, NA)), "mice", "_missing", na = "impute")
  refused(x, "clusters", "", hidden = TRUE)
})

test_that("a censored time keeps its events by row, and has no children", {
  skip_if_not_installed("survival")
  set.seed(3)
  x <- lifetimes()
  x$dose[2] <- NA
  x$y <- survival::Surv(x$y[, 1], replace(x$y[, 2], 5, NA))
  expect_message(plan <- plan_scores(x, na = "drop"), "2 incomplete")
  kept <- unclass(x$y)[-c(2, 5), ]
  expect_equal(plan$data$events, list(NULL, NULL, kept[, 2] == 1))
  expect_equal(plan$data$columns$y, kept[, 1])
  expect_equal(unname(rowSums(plan$allowed)), c(2, 2, 0))
  x <- lifetimes()
  expect_message(plan_scores(x), "y is censored", class = "exactmarkov_message_censored")
  time <- x$y[, 1]
  others <- list(
    left = survival::Surv(time, time > 1, type = "left"),
    counting = survival::Surv(time, time + 1, time > 1), event = survival::Surv(time, time < 0)
  )
  for (kind in names(others)) {
    expect_error(dag_posterior(replace(x, "y", others[kind])), kind,
      class = "exactmarkov_error_censoring"
    )
  }
  expect_error(dag_posterior(x, score_bge()), "survival times", class = "exactmarkov_error_score")
})

test_that("resamples take whole clusters, or stretches of time, with their events", {
  skip_if_not_installed("survival")
  set.seed(4)
  x <- cbind(sites(), lifetimes(160))
  half <- resampled_problem(clustered_plan(x))$data
  rows <- match(half$columns$a, x$a)
  expect_equal(tabulate(half$cluster), rep(8, 10))
  expect_equal(half$cluster, as.integer(factor(x$site[rows])))
  expect_equal(half$events[[6]], x$y[rows, 2] == 1, ignore_attr = TRUE)
  expect_equal(half$cluster[-half$targeted[[1]]], 1:10)
  series <- data.frame(t = sample(101), y = stats::rnorm(101))
  half <- resampled_problem(plan_scores(series, design = new_design(NULL, "t", 1, NULL)))$data
  expect_equal(as.vector(table((half$time - 2) %/% 10)), rep(10, 5))
})

test_that("dag_check() keeps its level under clusters, and finds an edge within them", {
  set.seed(5)
  dag <- text_graph("a b treated")
  p <- replicate(20, {
    x <- sites(30, 20)
    plain <- dag_check(dag, x[sample(600), -1], pairwise = TRUE)$p.adjusted
    c(min(dag_check(dag, x, cluster = "site")$p.adjusted), min(plain))
  })
  # At the 5% level, more than 5 of 20 has a chance of 0.0003.
  expect_lte(sum(p[1, ] < 0.05), 5)
  expect_gt(sum(p[2, ] < 0.05), 10)
  x <- transform(sites(40), b = b + 2 * a)
  expect_lt(min(dag_check(dag, x, cluster = "site")$p.adjusted), 0.01)
  x$visit <- 1:8
  expect_error(dag_check(dag, x, cluster = "site", time = "visit"), "both clusters and lags")
})

test_that("dag_check() gives a censored time the robust score test of a Cox regression", {
  skip_if_not_installed("survival")
  set.seed(6)
  x <- lifetimes(80)
  rows <- dag_check(text_graph("dose y"), x)
  expect_equal(rows$node, "y")
  peer <- survival::coxph(y ~ dose, x, robust = TRUE, ties = "breslow")
  expect_equal(rows$statistic, c(peer$rscore) * 79 / 80)
  p <- replicate(20, dag_check(text_graph("dose->y dose->other"), lifetimes())$p.value)
  expect_lte(sum(p < 0.05), 5)
  expect_lt(min(dag_check(text_graph("other->y dose"), lifetimes(400))$p.adjusted), 0.001)
  expect_error(dag_check(text_graph("y->dose"), x), "no children")
})
