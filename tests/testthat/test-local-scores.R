score_cases <- function() {
  list(
    list(score = score_bdeu(2), levels = c(2, 3, 2, 4, 2), oracle = function(...) {
      oracle_bdeu(..., iss = 2)
    }),
    list(score = score_bge(standardize = FALSE), levels = rep(0, 5), oracle = oracle_bge),
    list(score = score_mixed(), levels = c(2, 0, 3, 0, 0), oracle = oracle_mixed),
    list(score = score_bic(), levels = c(2, 0, 2, 0, 0), oracle = oracle_bic),
    list(score = score_kang(), levels = c(2, 0, 2, 0, 0), oracle = oracle_kang)
  )
}

test_that("every parent set is listed once, smallest first", {
  rows <- tidy(local_scores(swiss, max_parents = 3))
  expect_named(rows, c("node", "parents", "log_score"))
  for (node in names(swiss)) {
    others <- setdiff(names(swiss), node)
    wanted <- unlist(lapply(0:3, combn, x = others, simplify = FALSE), recursive = FALSE)
    found <- rows$parents[rows$node == node]
    expect_identical(lengths(found), lengths(wanted))
    expect_setequal(found, wanted)
  }
})

test_that("parents are unlimited up to 14 variables, and at most 5 beyond", {
  set.seed(1)
  data <- matrix(rnorm(40 * 15), 40)
  expect_identical(glance(local_scores(data[, -1]))$n_parent_sets, 14 * 2^13)
  expect_identical(glance(local_scores(data))$max_parents, 5L)
  expect_identical(glance(local_scores(swiss, max_parents = Inf))$max_parents, 5L)
  expect_identical(glance(local_scores(swiss, max_parents = 0))$n_parent_sets, 6)
  expect_error(local_scores(swiss, max_parents = 1.5), class = "exactmarkov_error_argument")
})

test_that("the 53rd variable is scored like the first", {
  set.seed(2)
  numeric <- as.data.frame(matrix(rnorm(80 * 53), 80))
  categorical <- list2DF(lapply(numeric, function(x) factor(x > 0)))
  required <- data.frame(from = "V53", to = "V1")
  for (data in list(numeric, categorical)) {
    rows <- tidy(local_scores(data, score_bic(), max_parents = 2, required = required))
    rows <- rows[c(which(rows$node == "V1"), nrow(rows) - 0:20), ]
    expect_identical(rows$parents[c(1, 52, 53)], list("V53", c("V52", "V53"), c("V51", "V52")))
    wanted <- mapply(oracle_bic, rows$node, rows$parents, MoreArgs = list(data = data))
    expect_lt(max(abs(rows$log_score - wanted)), 1e-9)
  }
})

test_that("threads and the progress bar change no bit", {
  set.seed(3)
  for (case in score_cases()) {
    data <- score_test_data(400, case$levels)
    one <- local_scores(data, case$score, threads = 1)
    expect_identical(local_scores(data, case$score, threads = 2, progress = TRUE), one)
  }
})

test_that("counts stand for repeated rows", {
  set.seed(4)
  for (case in score_cases()) {
    data <- score_test_data(400, case$levels)
    times <- rpois(400, 2)
    expect_same_scores(
      local_scores(cbind(data, times), case$score, counts = "times"),
      local_scores(data[rep(1:400, times), ], case$score)
    )
  }
  expect_same_scores(
    local_scores(cbind(trees, times = 1:31), score_bge(), counts = "times"),
    local_scores(trees[rep(1:31, 1:31), ], score_bge())
  )
})

test_that("a row is left out of its targets' own scores", {
  set.seed(5)
  for (case in score_cases()) {
    data <- score_test_data(600, case$levels)
    targets <- matrix(runif(600 * 5) < 0.15, 600, dimnames = list(NULL, names(data)))
    targets[, "c"] <- targets[, "a"]
    targets[, "e"] <- FALSE
    scores <- local_scores(data, case$score, interventions = targets)
    expect_scores_match(scores, case$oracle, data, rows = function(node) !targets[, node])
  }
})

test_that("BGe standardises once, on all rows", {
  target <- rep(c("Girth", NA, "Volume"), c(10, 11, 10))
  scores <- local_scores(trees, score_bge(), interventions = target)
  rows <- function(node) !target %in% node
  expect_scores_match(scores, oracle_bge, as.data.frame(scale(trees)), rows = rows)
  expect_identical(scores$targets, list(character(), "Girth", "Volume"))
  expect_output(print(scores), "Interventions on: Girth, Volume")
})

test_that("targets can be names, a factor, a matrix or a data frame", {
  target <- rep(c("Girth", NA, "Volume"), c(10, 11, 10))
  grid <- sapply(names(trees), function(node) target %in% node)
  wanted <- local_scores(trees, interventions = target)
  forms <- list(
    factor(target), replace(target, is.na(target), ""), grid, unname(grid), grid[, c(3, 1)] + 0,
    tibble::as_tibble(grid)
  )
  for (form in forms) {
    expect_identical(local_scores(trees, interventions = form), wanted)
  }
  expect_identical(local_scores(trees, interventions = rep(NA, 31)), local_scores(trees))

  gappy <- trees
  gappy$Height[2] <- NA
  expect_identical(
    suppressMessages(local_scores(gappy, interventions = target, na = "drop")),
    local_scores(trees[-2, ], interventions = target[-2])
  )
})

test_that("a node that is always targeted scores 0", {
  for (score in list(score_bge(), score_bic(), score_mixed())) {
    rows <- tidy(local_scores(trees, score, interventions = rep("Height", 31)))
    expect_identical(rows$log_score == 0, rows$node == "Height")
  }
})

test_that("a variable that varies only where it is set is handled", {
  set.seed(6)
  target <- rep(c(NA, "dose"), each = 20)
  data <- data.frame(dose = c(rep(0, 20), rnorm(20)), y = rnorm(40))
  expect_error(
    local_scores(data, score_bic(), interventions = target), "dose is constant in the rows",
    class = "exactmarkov_error_collinear"
  )
  data$dose <- factor(rep(c("low", "mid", "set"), c(8, 12, 20)))
  scores <- local_scores(data, score_mixed(), interventions = target)
  expect_scores_match(scores, oracle_mixed, data, rows = function(node) !target %in% node)
})

test_that("unusable targets are named", {
  bad <- "exactmarkov_error_interventions"
  with_targets <- function(x) local_scores(trees, interventions = x)
  expect_error(with_targets("Girth"), "Girth, which holds numbers", class = bad)
  expect_error(with_targets(c("Girth", NA)), "2 rows, but `data` has 31", class = bad)
  expect_error(with_targets(rep("none", 31)), "none.*NA", class = "exactmarkov_error_unknown_node")
  expect_error(with_targets(rep(1, 31)), "interventions", class = "exactmarkov_error_argument")
  expect_error(with_targets(matrix(TRUE, 31, 2)), "Name each column", class = bad)
  expect_error(with_targets(cbind(Girth = c(TRUE, NA, logical(29)))), "Girth in row 2", class = bad)
  expect_error(with_targets(cbind(Girth = rep(2, 31))), "Girth in row 1", class = bad)
  expect_error(local_scores(Titanic, interventions = "Sex"), "counts", class = bad)
})

test_that("ready scores take no options that need the data", {
  scores <- local_scores(trees, max_parents = 1)
  expect_identical(local_scores(scores), scores)
  bad <- "exactmarkov_error_argument"
  expect_error(local_scores(scores, score_bic()), "score", class = bad)
  expect_error(local_scores(scores, na = "drop", counts = "n"), "counts.*na", class = bad)
  expect_warning(local_scores(scores, max_parents = 2), class = "exactmarkov_warning_max_parents")
  expect_error(local_scores(trees, NULL, 2), class = "rlib_error_dots_nonempty")
})

test_that("the printout and glance() describe the scores", {
  scores <- local_scores(iris[3:5], score_bic(), max_parents = 1)
  expect_identical(glance(scores), tibble::tibble(
    n_variables = 3L, n_observations = 150L, n_parent_sets = 7, max_parents = 1L,
    score = "BIC (variance = mle)"
  ))
  expect_identical(capture.output(print(scores)), c(
    "Local scores of 7 parent sets for 3 variables",
    "Score: BIC (variance = mle), on 150 observations",
    "Categorical: Species",
    "Numeric: Petal.Length, Petal.Width",
    "Parents: at most 1",
    "Edges: 2 ruled out, 0 required",
    "The score rules out every edge from a numeric to a categorical column."
  ))
  expect_identical(unserialize(serialize(scores, NULL)), scores)
})

test_that("too many columns, parent sets, observations or levels are refused", {
  set.seed(7)
  limit <- "exactmarkov_error_limit"
  data <- matrix(rnorm(540), 10)
  expect_error(local_scores(matrix(rnorm(3003), 3)), "1001 variables.*1000", class = limit)
  expect_error(
    local_scores(data[, 1:30], score_bge(), max_parents = Inf), "386.5 GB.*= 9", class = limit
  )
  expect_error(local_scores(swiss, score_bge(), memory = 1000), "192 parent.*= 1", class = limit)
  huge <- data.frame(a = c("x", "y"), n = 2^30)
  expect_error(local_scores(huge, counts = "n"), "2,147,483,648", class = limit)
  wide <- data.frame(x = rnorm(1500), f = factor(rep(1:501, length.out = 1500)))
  for (rows in list(1:1500, order(wide$f))) {
    expect_error(local_scores(wide[rows, ]), "500 levels.*f has at least 501", class = limit)
  }
  expect_error(local_scores(trees * 1e60, score_bge(standardize = FALSE)), "Girth", class = limit)
})

test_that("the largest number of observations does not wrap round", {
  data <- data.frame(a = c("x", "y"), times = c(2^31 - 2, 1))
  n <- 2^31 - 1
  wanted <- (n - 1) * log1p(-1 / n) - 1.5 * log(n)
  expect_lt(abs(tidy(local_scores(data, score_bic(), counts = "times"))$log_score - wanted), 1e-4)
})
