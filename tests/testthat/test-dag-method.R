noise_columns <- function(n, rows = 30) {
  as.data.frame(matrix(stats::rnorm(rows * n), rows))
}

test_that("v-structures from draws lie within their errors, and the rest stays exact", {
  set.seed(1)
  data <- mtcars[1:8]
  for (tiers in list(NULL, list(names(data)[2:4], NULL))) {
    exact <- dag_posterior(data, score_bge(), tiers = tiers)
    settings <- list(
      algorithm = "fast", kernel = resolve_kernel(), tolerance = 1e-9, memory = 1e9,
      v_structures = TRUE, ancestors = FALSE, most_seconds = Inf, most_triangle_seconds = 0,
      triangle_draws = least_triangle_draws
    )
    state <- .Random.seed
    plan <- plan_scores(data, score_bge(), tiers = tiers)
    drawn <- exact_posterior(plan, prior_fair(), settings, 1L, FALSE, NULL)
    expect_identical(.Random.seed, state)
    expect_identical(drawn$edges, exact$edges)
    errors <- drawn$v_structures$std.error
    distance <- abs(drawn$v_structures$probability - exact$v_structures$probability)
    expect_true(all(distance <= 4.5 * errors + 1e-8))
    expect_gt(mean((distance <= 1.96 * errors)[errors > 1e-4]), 0.9)
    expect_lte(max(errors), 0.0025)
    expect_identical(glance(drawn)$max_std_error, max(errors))
    expect_output(print(drawn), "v-structures are in part from independent draws")
  }
})

test_that("a sum that would fit in memory but be slow is sampled instead", {
  set.seed(2)
  scores <- local_scores(noise_columns(24), score_bge(), max_parents = 2)
  expect_message(
    fit <- dag_posterior(scores, precision = 0.05, memory = 1e11),
    class = "exactmarkov_message_sampling"
  )
  expect_identical(glance(fit)$method, "sample")
})

test_that("a sum that runs out of memory or time on the way gives way, and other errors do not", {
  expect_null(if_affordable(10, raise_error("limit", "No room.")))
  expect_null(if_affordable(0.05, repeat check_time_limit()))
  expect_identical(time_left(), Inf)
  expect_error(if_affordable(10, raise_error("input", "Bad.")), class = "exactmarkov_error_input")
})

test_that("sums stop at the time limit", {
  set.seed(4)
  late <- "exactmarkov_error_time_limit"
  scores <- local_scores(noise_columns(21), score_bge(), max_parents = 2)
  expect_error(dag_posterior(scores, method = "exact", time_limit = 0.1), class = late)
  fit <- dag_posterior(noise_columns(12), score_bge())
  expect_error(dag_sample(fit, 1e6, time_limit = 0.01), class = late)
})

test_that("a slow feature is estimated from the draws that there was time for", {
  set.seed(5)
  fit <- dag_posterior(cars, score_bge(), method = "sample", precision = 0.05)
  slow <- function(dag) {
    Sys.sleep(0.01)
    dag[1, 2]
  }
  expect_warning(
    found <- dag_probability(dag_sample(fit, 2000), slow, time_limit = 0.3),
    class = "exactmarkov_warning_time_limit"
  )
  expect_lt(found$draws, 40)
  expect_gt(found$conf.high - found$conf.low, 0.25)
})
