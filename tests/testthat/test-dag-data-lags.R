river <- function(rows = 60) {
  rain <- stats::rnorm(rows)
  data.frame(day = seq_len(rows), rain, level = c(0, rain[-rows]) + stats::rnorm(rows))
}

# The fit to copies made by looking up each earlier time.
lagged_by_hand <- function(x, lags = 1) {
  for (lag in seq_len(lags)) {
    x[paste0(c("rain", "level"), "_lag", lag)] <- x[match(x$day - lag, x$day), c("rain", "level")]
  }
  x <- x[stats::complete.cases(x), -1]
  as.matrix(dag_posterior(x, score_bge(), exogenous = names(x)[-(1:2)]))
}

test_that("lags follow the time, in any order, in any kind of time, and not across a hole", {
  set.seed(1)
  x <- river()[-c(10, 30:33), ]
  for (lags in 1:2) {
    fit <- dag_posterior(x[sample(55), ], score_bge(), time = "day", lags = lags)
    expect_equal(as.matrix(fit), lagged_by_hand(x, lags))
  }
  expect_output(print(fit), "earlier ones: 6.*same time.*earlier times.*rain_lag1 -> level")
  times <- list(
    as.Date("2020-01-01") + x$day, seq(as.Date("2020-01-01"), by = "month", length = 60)[x$day],
    .POSIXct(3600 * x$day, "UTC"), x$day / 12, ordered(x$day, 1:60)
  )
  for (time in times) {
    fit <- dag_posterior(replace(x, "day", list(time)), score_bge(), time = "day")
    expect_equal(as.matrix(fit), lagged_by_hand(x))
  }
  edges <- plot(fit)$layers[[length(plot(fit)$layers)]]$geom_params$edges
  expect_equal(edges$linetype != "solid", grepl("_lag", plot(fit)$data$label[edges$from]))
})

test_that("a ts needs no time, and lags = 0 takes its rows as independent", {
  set.seed(2)
  x <- river()
  expect_equal(as.matrix(dag_posterior(stats::ts(x[-1]), score_bge())), lagged_by_hand(x))
  plain <- as.matrix(dag_posterior(x[-1], score_bge()))
  expect_equal(as.matrix(dag_posterior(stats::ts(x[-1]), score_bge(), lags = 0)), plain)
  expect_equal(dag_posterior(Nile, score_bge())$nodes, c("x", "x_lag1"))
})

test_that("a panel lags within its clusters, and not what its present implies", {
  set.seed(3)
  x <- data.frame(id = rep(1:8, each = 4), wave = 1:4, y = stats::rnorm(32))
  x <- transform(x, sex = id %% 2 == 0, age = 30 + id + wave)[sample(32), ]
  plan <- plan_scores(x, design = new_design("id", "wave", 1, NULL))
  expect_equal(plan$nodes, c("y", "sex", "age", "y_lag1"))
  later <- x[x$wave > 1, ]
  earlier <- match(paste(later$id, later$wave - 1), paste(x$id, x$wave))
  expect_equal(plan$data$columns$y_lag1, x$y[earlier])
  expect_equal(plan$data$cluster, later$id)
  # With two waves each cluster has one row, so any score will do.
  expect_equal(dag_posterior(x[x$wave < 3, 1:3], score_bge(), cluster = "id", time = "wave")$nodes,
    c("y", "y_lag1")
  )
})

test_that("interventions keep to their rows, and an effect can run from a lag", {
  set.seed(4)
  x <- river(400)
  target <- rep(c(NA, "level"), c(390, 10))
  x$level[391:400] <- 50
  fit <- dag_posterior(x, score_bge(), time = "day", interventions = target)
  expect_equal(fit$problem$data$targeted, list(integer(), 390:399, integer(), integer()))
  fit <- dag_posterior(x[1:390, ], score_bge(), time = "day")
  slope <- stats::coef(stats::lm(x$level[2:390] ~ x$rain[1:389]))[[2]]
  expect_equal(dag_effects(fit, "rain_lag1", "level", n = 500)$estimate, slope, tolerance = 0.03)
  expect_equal(dag_check(fit), dag_check(fit, x[390:1, ]))
  expect_setequal(dag_check(fit)$node, c("rain", "level"))
})

test_that("a time that cannot order the rows is an error that names the cause", {
  set.seed(5)
  x <- river(20)
  refused <- function(data, cause, ...) {
    expect_error(dag_posterior(data, time = "day", ...), cause, class = "exactmarkov_error_time")
  }
  refused(rbind(x, x), "repeats a time.*cluster")
  refused(cbind(rbind(x, x), id = 1:5), "within its cluster", cluster = "id")
  refused(cbind(x, n = 2), "repeats a time", counts = "n")
  refused(transform(x, day = replace(day, 4, NA)), "row 4")
  refused(transform(x, day = paste("day", day)), "as.Date")
  refused(x, "Lower", lags = 19)
  expect_error(dag_posterior(x[-1], lags = 2), "needs `time`", class = "exactmarkov_error_time")
  expect_error(dag_posterior(x, time = "days"), "Did you mean")
  expect_error(dag_posterior(cbind(x, rain_lag1 = 20:1), time = "day"), "rain_lag1")
  expect_error(dag_posterior(local_scores(trees), time = "day"), "already computed")
})

test_that("serial correlation and repeated labels get a message that names the argument", {
  set.seed(6)
  series <- data.frame(a = c(stats::arima.sim(list(ar = 0.85), 200)), b = stats::rnorm(200))
  expect_message(plan_scores(series), "`time`", class = "exactmarkov_message_serial")
  expect_silent(plan_scores(series[sample(200), ]))
  expect_silent(plan_scores(cbind(series, t = 1:200), design = new_design(NULL, "t", 1, NULL)))
  expect_silent(plan_scores(iris))
  for (x in list(ChickWeight[sample(578), ], data.frame(school_id = 1:10, y = stats::rnorm(60)))) {
    expect_message(plan_scores(x), "cluster = ", class = "exactmarkov_message_clusters")
  }
})
