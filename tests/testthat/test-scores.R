test_that("BDeu matches its definition", {
  set.seed(1)
  for (n in c(30, 4000)) {
    data <- score_test_data(n, c(2, 5, 3, 2, 4))
    for (iss in c(1e-6, 1, 300)) {
      expect_scores_match(local_scores(data, score_bdeu(iss)), oracle_bdeu, data, iss)
    }
  }
})

test_that("BDeu keeps its digits under a very strong prior", {
  data <- data.frame(a = rep(c("x", "y"), c(3, 1500)))
  rising <- function(a, n) sum(log(a + seq_len(n) - 1))
  wanted <- rising(5e11, 3) + rising(5e11, 1500) - rising(1e12, 1503)
  expect_lt(abs(tidy(local_scores(data, score_bdeu(1e12)))$log_score - wanted), 1e-9)
})

test_that("BGe matches its definition, standardised or not", {
  set.seed(2)
  for (n in c(4, 300)) {
    data <- score_test_data(n, rep(0, 5))
    expect_scores_match(local_scores(data, score_bge()), oracle_bge, as.data.frame(scale(data)))
    expect_scores_match(local_scores(data, score_bge(0.3, 11, FALSE)), oracle_bge, data, 0.3, 11)
  }
})

test_that("the likelihood scores match their definitions on every kind of data", {
  set.seed(3)
  for (levels in list(c(0, 0, 0, 0), c(2, 4, 3, 2), c(0, 3, 0, 2, 0))) {
    data <- score_test_data(600, levels)
    expect_scores_match(local_scores(data, score_bic()), oracle_bic, data)
    expect_scores_match(local_scores(data, score_bic("unbiased")), oracle_bic, data, TRUE)
    expect_scores_match(local_scores(data, score_kang()), oracle_kang, data)
    expect_scores_match(local_scores(data, score_mixed()), oracle_mixed, data)
  }
})

test_that("BIC and the mixed score are lm()'s BIC on numeric data", {
  of_lm <- function(data, node, parents) -BIC(lm(reformulate(c("1", parents), node), data)) / 2
  expect_scores_match(local_scores(trees, score_bic()), of_lm, trees)
  expect_scores_match(local_scores(trees, score_mixed()), of_lm, trees)
})

test_that("nearly collinear columns keep their digits", {
  set.seed(4)
  data <- data.frame(a = rnorm(100), b = rnorm(100))
  data$c <- data$a + data$b + 1e-5 * rnorm(100)
  expect_scores_match(local_scores(data, score_bic()), oracle_bic, data)
})

test_that("scores match bnlearn's", {
  skip_if_not_installed("bnlearn")
  of_bnlearn <- function(data, node, parents, ...) {
    dag <- bnlearn::empty.graph(names(data))
    bnlearn::arcs(dag) <- cbind(parents, rep(node, length(parents)))
    bnlearn::score(dag, data, ..., by.node = TRUE)[[node]]
  }
  set.seed(5)
  categorical <- score_test_data(500, c(2, 4, 3, 2))
  numeric <- score_test_data(500, c(0, 0, 0, 0))
  mixed <- score_test_data(500, c(0, 2, 0, 2))
  unbiased <- score_bic("unbiased")
  expect_scores_match(
    local_scores(categorical, score_bdeu(5)), of_bnlearn, categorical, type = "bde", iss = 5
  )
  expect_scores_match(local_scores(categorical, unbiased), of_bnlearn, categorical, type = "bic")
  expect_scores_match(
    local_scores(numeric, score_bge(2, 9, FALSE)), of_bnlearn, numeric,
    type = "bge", iss.mu = 2, iss.w = 9
  )
  expect_scores_match(local_scores(numeric, unbiased), of_bnlearn, numeric, type = "bic-g")
  expect_scores_match(local_scores(mixed, unbiased), of_bnlearn, mixed, type = "bic-cg")
})

# Covered reversals connect any two equivalent DAGs (Chickering 1995).
test_that("reversing a covered edge changes no total", {
  set.seed(6)
  mixed <- score_test_data(400, c(0, 3, 0, 2))
  cases <- list(
    local_scores(score_test_data(60, rep(0, 4))), local_scores(score_test_data(60, c(2, 4, 3, 2))),
    local_scores(score_test_data(60, rep(0, 4)), score_bge()), local_scores(mixed, score_mixed()),
    local_scores(mixed, score_bic()), local_scores(mixed, score_kang()),
    local_scores(mixed, score_bic("unbiased"))
  )
  for (scores in cases) {
    rows <- tidy(scores)
    keys <- family_keys(rows)
    of <- function(node, parents) {
      rows$log_score[match(family_keys(list(node = node, parents = list(parents))), keys)]
    }
    changes <- unlist(Map(function(y, parents) {
      vapply(parents, function(x) {
        rest <- setdiff(parents, x)
        of(x, rest) + of(y, parents) - of(y, rest) - of(x, c(rest, y))
      }, 1)
    }, rows$node, rows$parents))
    expect_gte(sum(!is.na(changes)), 10)
    expect_lt(max(abs(changes), na.rm = TRUE), 1e-9)
  }
})

test_that("small or exactly fitted configurations get weight 0", {
  set.seed(7)
  data <- data.frame(f = factor(rep(1:2, c(3, 30))), x = rnorm(33), y = rnorm(33), z = rnorm(33))
  expect_message(
    scores <- local_scores(data, score_bic()), "3 parent sets",
    class = "exactmarkov_message_too_few_rows"
  )
  expect_scores_match(scores, oracle_bic, data)
  expect_output(print(scores), "too few rows")

  data$f <- factor(rep(1:2, c(13, 20)))
  data$x[1:13] <- 0.1
  expect_warning(
    scores <- local_scores(data, score_bic()), "f for x",
    class = "exactmarkov_warning_exact_fit"
  )
  expect_scores_match(scores, oracle_bic, data)
})

test_that("a score prints with its parameters", {
  expect_match(
    glance(local_scores(trees, score_bge()))$score, "BGe (alpha_mu = 1, alpha_w = 5,", fixed = TRUE
  )
  expect_identical(glance(local_scores(trees))$score, "chosen by the data (directions = class)")
  expect_output(print(score_bic()), "Score: BIC (variance = mle)", fixed = TRUE)
})

test_that("a score refuses options and columns that it cannot take", {
  bad <- "exactmarkov_error_argument"
  expect_error(score_bdeu(0), "iss", class = bad)
  expect_error(score_bge(alpha_mu = -1), "alpha_mu", class = bad)
  expect_error(score_bge(standardize = NA), "standardize", class = bad)
  expect_error(score_bic("ml"), "must be one of.*unbiased")
  expect_error(local_scores(swiss, score_bge(alpha_w = 7)), "alpha_w.*above 7", class = bad)
  expect_error(local_scores(swiss, "bge"), "score_bge", class = bad)
  expect_error(local_scores(swiss, score_bge), "a function", class = bad)
  expect_error(local_scores(iris, score_bge()), "Species", class = "exactmarkov_error_column")
  expect_error(local_scores(trees, score_bdeu()), "Girth", class = "exactmarkov_error_column")
})
