# A fit ends within about 0.01 of its peak.
expect_score <- function(found, wanted) {
  expect_lt(abs(found - wanted), 0.05)
}

test_that("the plain form is a fractional marginal likelihood", {
  set.seed(1)
  n <- 200
  x <- data.frame(a = rnorm(n))
  x$y <- 0.3 * x$a + rnorm(n)
  a <- unit_scaled(x$a)
  # The likelihood to a power, integrated over any slope and over s, the log of the variance.
  log_integral <- function(power, p) {
    squares <- sum(lm.fit(cbind(1, a)[, 0:p + 1, drop = FALSE], x$y)$residuals^2)
    s <- seq(-10, 80, by = 0.005)
    logs <- -power * n / 2 * (log(2 * pi) + s) - power * squares / 2 / exp(s) +
      p / 2 * (log(2 * pi / (power * n)) + s) - p * s
    max(logs) + log(sum(exp(logs - max(logs))))
  }
  wanted <- vapply(0:1, function(p) log_integral(1, p) - log_integral(1 / n, p), 0)
  scores <- tidy(local_scores(x, exogenous = "a"))
  unbiased <- ((n - 1) * log1p(-1 / (n - 1)) + 1) / 2
  expect_equal(diff(scores$log_score[scores$node == "y"]), diff(wanted) + unbiased)
})

test_that("lines, products and curves are least squares", {
  set.seed(2)
  n <- 500
  x <- data.frame(a = rnorm(n), b = rnorm(n), g = gl(3, 1, n))
  noise <- rnorm(n, sd = 4)
  x$y <- x$a + c(0, 1, -1)[x$g] + noise
  expect_score(auto_family_score(x), oracle_auto(logLik(lm(y ~ ., x)), n, 4))
  x$y <- 1.5 * x$a * x$b + noise
  expect_score(auto_family_score(x), oracle_auto(logLik(lm(y ~ a * b + g, x)), n, 4, 1))
  x$y <- x$a^2 + noise
  inside <- pmin(pmax(x$a, sort(x$a)[3]), sort(x$a)[n - 2])
  square <- inside * (2 * x$a - inside)
  expect_score(auto_family_score(x), oracle_auto(logLik(lm(y ~ a + b + g + square, x)), n, 4, 1))
})

test_that("parents that predict each other pay an allowance for the misfit of a form", {
  set.seed(2)
  n <- 500
  x <- data.frame(a = rnorm(n))
  x$b <- x$a + rnorm(n)
  x$y <- x$a * x$b + rnorm(n, sd = 3)
  scores <- c(
    oracle_auto(logLik(lm(y ~ a * b, x)), n, 2, 1), oracle_auto(logLik(lm(y ~ a + b, x)), n, 2)
  )
  allowance <- 0.4 * sqrt(scores[1] - scores[2]) * 2 * summary(lm(a ~ b, x))$adj.r.squared
  expect_gt(allowance, 2)
  # The gain is that of Wald's test, at the information of the last large step.
  expect_equal(scores[1] - auto_family_score(x), allowance, tolerance = 0.05)
})

test_that("a transformed node has its Jacobian", {
  set.seed(3)
  n <- 500
  x <- data.frame(a = rnorm(n))
  x$y <- exp(x$a + rnorm(n))
  scale <- run_pilot(plan_scores(x), list(threads = 1L, progress = FALSE))
  z <- asinh((x$y - scale$origins[2]) / scale$widths[2])
  jacobian <- -sum(log((x$y - scale$origins[2])^2 + scale$widths[2]^2)) / 2
  expect_gt(cor(z, log(x$y)), 0.999)
  expect_score(auto_family_score(x), oracle_auto(logLik(lm(z ~ x$a)) + jacobian, n, 1, 1))
})

test_that("uneven spread and shaped noise match a direct maximisation", {
  set.seed(4)
  n <- 1500
  x <- data.frame(a = rnorm(n), b = rnorm(n))
  a <- unit_scaled(x$a)
  b <- unit_scaled(x$b)
  x$y <- 3 * x$a + exp(0.4 * x$b) * rnorm(n)
  y <- unit_scaled(x$y)
  units <- n * log(sd(y) / sd(x$y))
  uneven <- function(p) {
    spread <- exp(p[4] + p[5] * pmin(pmax(b, -3), 3))
    sum(dnorm(y, p[1] + p[2] * a + p[3] * b, spread, log = TRUE)) - p[5]^2 / 2
  }
  expect_score(auto_family_score(x), oracle_auto(maximum_of(uneven, numeric(5)) + units, n, 2, 1))

  x$y <- 3 * x$a + sinh(asinh(rnorm(n)) + 0.5)
  y <- unit_scaled(x$y)
  units <- n * log(sd(y) / sd(x$y))
  skewed <- function(p) {
    r <- (y - p[1] - p[2] * a - p[3] * b) / exp(p[4] + p[6])
    angle <- exp(p[6]) * asinh(r) - p[5]
    density <- dnorm(sinh(angle), log = TRUE) + log(cosh(angle) / sqrt(1 + r^2)) - p[4]
    sum(density) - sum(p[5:6]^2) / 2
  }
  peak <- maximum_of(skewed, c(0, 0.9, 0, -1, 0, 0))
  expect_score(auto_family_score(x), oracle_auto(peak + units, n, 2, 2))
})

test_that("a spread that follows the mean matches a direct maximisation", {
  set.seed(5)
  n <- 1500
  x <- as.data.frame(matrix(rnorm(4 * n), n))
  bent <- function(x, bound) x / sqrt(1 + (x / bound)^2)
  x$y <- rowSums(x) + exp(bent(0.4 * bent(rowSums(x) / 2, 2), 2.5)) * rnorm(n) / 4
  design <- cbind(1, sapply(x[1:4], unit_scaled))
  y <- unit_scaled(x$y)
  following <- function(p) {
    mean <- design %*% p[1:5]
    sum(dnorm(y, mean, exp(p[6] + bent(p[7] * bent(mean, 2), 2.5)), log = TRUE)) - p[7]^2 / 2
  }
  peak <- maximum_of(following, c(0, rep(0.5, 4), -2, 0)) + n * log(sd(y) / sd(x$y))
  expect_score(auto_family_score(x), oracle_auto(peak, n, 4, 1))
})

test_that("a floor is a censored normal", {
  set.seed(6)
  n <- 600
  x <- data.frame(a = rnorm(n))
  x$y <- pmax(x$a + rnorm(n), -1)
  y <- unit_scaled(x$y)
  is_floor <- y == min(y)
  censored <- function(p) {
    mean <- p[1] + p[2] * unit_scaled(x$a)
    sum(pnorm(mean(sort(unique(y))[1:2]), mean[is_floor], exp(p[3]), log.p = TRUE)) +
      sum(dnorm(y, mean, exp(p[3]), log = TRUE)[!is_floor]) + log_cauchy_prior(p[2])
  }
  peak <- maximum_of(censored, numeric(3)) + sum(!is_floor) * log(sd(y) / sd(x$y))
  expect_score(auto_family_score(x), oracle_auto(peak, n, 1))
})

test_that("categories are logistic, ordinal and multinomial regressions", {
  set.seed(7)
  n <- 400
  x <- data.frame(a = rnorm(n))
  a <- unit_scaled(x$a)
  expect_discrete <- function(y, log_chances, size, terms = numeric(), slopes = 1) {
    x$y <- y
    x$coin <- seq_len(n) %% 2 == 0
    # An experiment on a row of the coin keeps ratings from being read as latent.
    scores <- local_scores(x,
      exogenous = c("a", "coin"), forbidden = data.frame(from = "coin", to = "y"),
      interventions = c("coin", rep(NA, n - 1))
    )
    peak <- maximum_of(function(p) {
      sum(log_chances(p)[cbind(seq_len(n), as.integer(factor(y)))]) + log_cauchy_prior(p[1:slopes])
    }, numeric(size))
    shift <- oracle_table_shift(y, scores$score$prepared$iss[1])
    expect_score(scores$log_scores[[2]][2], oracle_auto(peak, n, 1, terms, slopes) + shift)
  }
  expect_discrete(a + rlogis(n) > 0.5, function(p) log(plogis((p[2] + p[1] * a) %o% c(-1, 1))), 2)
  expect_discrete(cut(a + rlogis(n), c(-Inf, -1, 0, 2, Inf), ordered_result = TRUE), function(p) {
    below <- plogis(outer(-p[1] * a, cumsum(c(p[2], exp(p[3:4]))), "+"))
    log(cbind(below, 1) - cbind(0, below))
  }, 4)
  y <- factor(max.col(cbind(1, a, -a) - log(matrix(rexp(3 * n), n))))
  expect_discrete(y, function(p) {
    log(proportions(exp(cbind(0, p[3] + p[1] * a, p[4] + p[2] * a)), 1))
  }, 4, slopes = 2)
})

test_that("a count is a negative binomial regression", {
  set.seed(8)
  n <- 800
  x <- data.frame(a = rnorm(n))
  x$y <- rnbinom(n, size = 2, mu = exp(1 + x$a))
  peak <- maximum_of(function(p) {
    sum(dnbinom(x$y, exp(p[3]), mu = exp(p[1] + p[2] * unit_scaled(x$a)), log = TRUE)) +
      log_cauchy_prior(p[2:3])
  }, numeric(3))
  expect_score(auto_family_score(x), oracle_auto(peak, n, 1, 0))
})

test_that("categorical data get BDeu, with the weight that suits them", {
  set.seed(9)
  a <- sample(6, 300, TRUE)
  x <- data.frame(a = factor(a), b = factor(ifelse(runif(300) < 0.25, a, sample(6, 300, TRUE))))
  scores <- local_scores(x)
  iss <- scores$score$prepared$iss
  expect_gt(iss, 8)
  expect_equal(scores$log_scores, local_scores(x, score_bdeu(iss))$log_scores)
})

test_that("ratings are scored on their polychoric correlation", {
  set.seed(10)
  n <- 20000
  z <- matrix(rnorm(3 * n), n) %*% chol(0.7^abs(outer(1:3, 1:3, "-")))
  x <- as.data.frame(apply(z, 2, findInterval, c(-1, 0, 0.4, 1.5)))
  scores <- local_scores(x)
  rows <- n * scores$score$prepared$latent_share
  gain <- scores$log_scores[[1]][2] - scores$log_scores[[1]][1] - oracle_auto(0, rows, 1)
  expect_equal(sqrt(1 - exp(-2 * gain / (rows - 1))), cor(z)[1, 2], tolerance = 0.01)
  expect_lt(cor(x)[1, 2], 0.65)
})
