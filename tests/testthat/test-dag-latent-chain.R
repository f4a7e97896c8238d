ladders <- list(1, c(1, 0.5, 0.15))

gappy_cars <- function() {
  x <- data.frame(lapply(mtcars[1:20, c("vs", "am", "gear")], factor))
  replace(x, cbind(c(1, 5, 8, 8), c(2, 1, 2, 3)), NA)
}

test_that("missing categories are summed over, by each kind of move and at any temperature", {
  set.seed(1)
  x <- gappy_cars()
  for (score in list(score_bdeu(), score_bic())) {
    truth <- edges_over_completions(x, score)
    for (betas in ladders) expect_chain_edges(latent_chain_edges(x, score, betas = betas), truth)
  }
  edges_only <- list(blocks = 0, edges = 30, listed_chance = 1)
  expect_chain_edges(latent_chain_edges(x, score_bic(), moves = edges_only), truth)
})

test_that("counts, interventions and constraints hold when categories are missing", {
  set.seed(2)
  x <- gappy_cars()
  x$vs[2] <- NA
  targets <- replace(rep(NA, 20), c(1, 3, 4, 8), "am")
  counts <- replace(rep(1, 20), c(2, 10), c(2, 3))
  copies <- rep(1:20, counts)
  limits <- list(
    score = score_bdeu(), max_parents = 1, forbidden = data.frame(from = "vs", to = "gear")
  )
  set_values <- function(x) sum(lgamma(0.5 + table(x$am[!is.na(targets[copies])])))
  truth <- do.call(edges_over_completions, c(
    list(x[copies, ], interventions = targets[copies], log_weight = set_values), limits
  ))
  found <- do.call(latent_chain_edges, c(
    list(cbind(x, counts), counts = "counts", interventions = targets, betas = c(1, 0.5)), limits
  ))
  expect_chain_edges(found, truth)
})

test_that("tables too large to hold in full are summed over too", {
  set.seed(3)
  x <- data.frame(lapply(mtcars[1:20, c("vs", "am", "gear")], factor))
  x[1:2] <- lapply(x[1:2], factor, 0:120)
  x$gear[c(1, 5, 8)] <- NA
  expect_chain_edges(
    latent_chain_edges(x, score_bdeu(), keep_levels = TRUE),
    edges_over_completions(x, score_bdeu(), keep_levels = TRUE)
  )
})

test_that("missing numbers are integrated over", {
  set.seed(4)
  x <- data.frame(scale(swiss[c(1:8, 45), c(1, 3, 4)]))
  x[9, 1] <- x[2, 3] <- NA
  for (score in list(score_bge(standardize = FALSE), score_kang())) {
    truth <- edges_over_completions(x, score, grid = seq(-6, 6, 0.8))
    for (betas in ladders) expect_chain_edges(latent_chain_edges(x, score, betas = betas), truth)
  }
})

test_that("the mixed score fills a category by its frequency and the other columns", {
  set.seed(5)
  x <- data.frame(a = rnorm(14), f = factor(rep(1:3, c(7, 4, 3))))
  x$b <- 0.6 * x$a + 0.7 * as.integer(x$f) + rnorm(14)
  x$a[3] <- x$f[c(2, 9)] <- NA
  targets <- replace(rep(NA, 14), c(3, 5, 12), "a")
  traded <- function(x) sum(lfactorial(table(x$f)) + 7 * log(table(x$f)))
  score <- score_mixed()
  truth <- edges_over_completions(x, score, grid = seq(-5, 5, 0.7), log_weight = traded)
  for (betas in ladders) expect_chain_edges(latent_chain_edges(x, score, betas = betas), truth)

  x$a <- c(scale(x$a))
  set_values <- function(x) {
    a <- x$a[!is.na(targets)]
    traded(x) - 3 * log(0.5 + sum(a^2) - sum(a)^2 / 4)
  }
  grid <- seq(-5, 5, 0.5)
  expect_chain_edges(
    latent_chain_edges(x, score, interventions = targets, betas = c(1, 0.5)),
    edges_over_completions(x, score, interventions = targets, grid = grid, log_weight = set_values)
  )
})

test_that("the copula gives the graphs that the prior gives with the same ranks", {
  set.seed(6)
  x <- data.frame(a = 1:6, b = c(1, 1, 1, 2, 2, 2), c = c(1, 1, NA, 2, 2, 2))
  truth <- edges_by_rejection(x, 2e5)
  for (betas in ladders) {
    found <- latent_chain_edges(x, score_copula(), prior = prior_uniform(), betas = betas)
    expect_chain_edges(found, truth, 0.5 / sqrt(attr(truth, "kept")))
  }
})

test_that("probabilities are calibrated on data from the prior", {
  set.seed(7)
  count <- 60
  simulated <- simulate_bge_prior(count, 80, 3)
  numbers <- matrix(simulated$values, 80, dimnames = list(NULL, paste0("v", seq_len(3 * count))))
  ratings <- apply(numbers, 2, function(x) findInterval(rank(x), c(15, 40, 68)))
  set <- rep(seq_len(count), each = 3)
  apart <- outer(set, set, "!=")
  dimnames(apart) <- dimnames(numbers)[c(2, 2)]
  is_pair <- rep(upper.tri(diag(3)), count)
  truth <- (simulated$edges | aperm(simulated$edges, c(2, 1, 3)))[is_pair]
  cases <- list(list(numbers, score_bge(standardize = FALSE)), list(ratings, score_copula()))
  for (case in cases) {
    x <- replace(case[[1]], runif(length(numbers)) < 0.2, NA)
    edges <- latent_chain_edges(x, case[[2]],
      forbidden = apart, max_parents = 2, prior = prior_uniform(), sweeps = 100, chains = 2
    )$edges
    p <- (edges + t(edges))[!apart][is_pair]
    for (weight in list(1, p - mean(p))) {
      expect_lt(abs(sum(weight * (truth - p))), 3.5 * sqrt(sum(weight^2 * p * (1 - p))))
    }
    expect_lt(mean((truth - p)^2), 0.85 * var(truth))
  }
})
