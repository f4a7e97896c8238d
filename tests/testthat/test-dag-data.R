titanic_cases <- function() {
  cells <- as.data.frame(Titanic)
  cells[rep(seq_len(nrow(cells)), cells$Freq), 1:4]
}

test_that("every container gives the data frame's answer", {
  wanted <- local_scores(trees)
  for (form in list(tibble::as_tibble(trees), as.matrix(trees))) {
    expect_identical(local_scores(form), wanted)
  }
  expect_identical(local_scores(unname(as.matrix(trees)))$nodes, c("V1", "V2", "V3"))
  wrapped <- trees
  wrapped$Girth <- scale(trees$Girth)
  wrapped$Height <- I(trees$Height)
  expect_same_scores(local_scores(wrapped, score_bge()), local_scores(trees, score_bge()))
  skip_if_not_installed("data.table")
  expect_identical(local_scores(data.table::as.data.table(trees)), wanted)
  skip_if_not_installed("dplyr")
  expect_identical(local_scores(dplyr::group_by(trees, Height)), wanted)
})

test_that("tables and frequencies give the answer of their cases", {
  wanted <- local_scores(titanic_cases())
  cells <- as.data.frame(Titanic)
  forms <- list(Titanic, ftable(Titanic), xtabs(Freq ~ ., cells), unclass(Titanic))
  for (form in c(forms, list(as.matrix(titanic_cases())))) {
    expect_same_scores(local_scores(form), wanted)
  }
  expect_same_scores(local_scores(cells, counts = "Freq"), wanted)
  expect_identical(local_scores(unname(Titanic))$nodes, paste0("Var", 1:4))
  for (form in list(cells, as.data.frame(Titanic, responseName = "n"))) {
    expect_message(scores <- local_scores(form), class = "exactmarkov_message_counts")
    expect_same_scores(scores, wanted)
  }
  expect_length(local_scores(cells, counts = FALSE)$nodes, 5)
})

test_that("unusable or unclaimed counts are named", {
  bad <- "exactmarkov_error_counts"
  cells <- as.data.frame(Titanic)
  expect_error(local_scores(cells, counts = "freq"), class = "exactmarkov_error_unknown_node")
  expect_error(local_scores(cells, counts = "Sex"), "factor", class = bad)
  expect_error(local_scores(Titanic, counts = "Freq"), "its own counts", class = bad)
  expect_error(local_scores(Titanic / 2), "Cell 3rd, Male, Child, No .*17.5", class = bad)
  expect_error(local_scores(Titanic * 0), "no observations", class = bad)
  for (value in c(-1, 0.5, NA, Inf)) {
    cells$Freq[3] <- value
    expect_error(local_scores(cells, counts = "Freq"), "Row 3", class = bad)
  }
  counted <- as.data.frame(Titanic, responseName = "n")[-1]
  expect_error(local_scores(counted), "counts = \"n\"", class = bad)
})

test_that("text, logical, ordered and labelled columns are categorical", {
  data <- titanic_cases()
  wanted <- local_scores(data)
  data$Class <- as.character(data$Class)
  data$Sex <- data$Sex == "Male"
  data$Age <- ordered(data$Age)
  expect_same_scores(local_scores(data), wanted)
  skip_if_not_installed("haven")
  codes <- as.numeric(data$Survived)
  data$Survived <- haven::labelled(codes, c(No = 1, Yes = 2))
  expect_same_scores(local_scores(data), wanted)
  data$Survived <- haven::labelled_spss(c(9, -1, codes[-(1:2)]), NULL, 9, c(-5, 0))
  expect_error(local_scores(data), "Survived (2)", fixed = TRUE)
})

test_that("integers are numbers, but categories under BDeu", {
  data <- titanic_cases()
  codes <- list2DF(lapply(data, function(x) c(-7L, 0L, 1000000L, 3L)[x]))
  codes$Sex <- as.double(codes$Sex)
  expect_true(all(local_scores(codes)$types == "numeric"))
  expect_same_scores(local_scores(codes, score_bdeu()), local_scores(data, score_bdeu()))
})

test_that("unused levels are dropped with a message, or kept on request", {
  data <- titanic_cases()[c("Class", "Sex")]
  data <- data[data$Class != "2nd", ]
  expect_message(
    scores <- local_scores(data, score_bdeu()), "2nd.*Class",
    class = "exactmarkov_message_unused_levels"
  )
  expect_scores_match(scores, oracle_bdeu, droplevels(data))
  expect_scores_match(local_scores(data, score_bdeu(), keep_levels = TRUE), oracle_bdeu, data)
  expect_scores_match(local_scores(data, score_bic(), keep_levels = TRUE), oracle_bic, data)
  expect_scores_match(local_scores(data, score_mixed(), keep_levels = TRUE), oracle_mixed, data)
})

test_that("a constant, date or list column is an error that names it", {
  with_column <- function(x) {
    data <- trees
    data[["odd {one}"]] <- x
    local_scores(data)
  }
  rounded <- rep(c(0.3, 0.1 + 0.2), c(30, 1))
  for (x in list(0, 1e300, "a", TRUE, factor("a"), factor("a", c("a", "b")), rounded)) {
    expect_error(with_column(x), "odd [{]one[}]", class = "exactmarkov_error_constant")
  }
  days <- as.Date("2020-01-01") + 1:31
  times <- list(days, as.POSIXct(days), days - days[1])
  for (x in c(times, list(as.list(1:31), 1i * 1:31, diag(31), trees))) {
    expect_error(with_column(x), "odd [{]one[}]", class = "exactmarkov_error_column")
  }
})

test_that("what is not data is refused, and the user's call is blamed", {
  for (x in list(NULL, 1:10, list(a = 1:3), "data.csv")) {
    expect_error(local_scores(x), "data frame", class = "exactmarkov_error_argument")
  }
  expect_error(local_scores(trees[0, ]), "no rows", class = "exactmarkov_error_data")
  expect_error(local_scores(trees[0]), "no variables", class = "exactmarkov_error_data")
  gap <- replace(trees, cbind(1, 1), NA)
  for (data in list(trees[0, ], trees[1, ], gap, cbind(iris, x = iris[[1]]))) {
    expect_identical(expect_error(local_scores(data))$call, quote(local_scores(data)))
  }
})

test_that("identifiers draw a warning, and cost only what is observed", {
  set.seed(1)
  id <- "exactmarkov_warning_identifier"
  expect_warning(local_scores(cbind(X = 1:31, trees)), "X looks", class = id)
  expect_warning(local_scores(cbind(tree_id = sample(999, 31), trees)), "tree_id", class = id)
  n <- 20000
  data <- list2DF(replicate(4, as.character(sample(n, replace = TRUE)), simplify = FALSE))
  data[] <- lapply(data, function(x) paste0("k", x))
  names(data) <- letters[1:4]
  expect_warning(rows <- tidy(local_scores(data)), "a, b, c,? and d look", class = id)
  # Every row has a configuration of a, b and c to itself.
  expect_identical(anyDuplicated(data[1:3]), 0L)
  expect_lt(abs(rows$log_score[nrow(rows)] + n * log(length(unique(data$d)))), 1e-8)
})

test_that("copied or collinear columns are named", {
  copied <- cbind(swiss, Copy = 2 * swiss$Catholic + 1)
  summed <- cbind(swiss, Total = swiss$Fertility - 3 * swiss$Education)
  cases <- list(
    "Catholic and Copy" = copied, "Fertility, Education,? and Total" = summed,
    "Catholic and Copy" = copied[c(1, 9, 20, 33), ]
  )
  for (i in seq_along(cases)) {
    named <- names(cases)[i]
    for (score in list(score_bic(), score_mixed(), score_kang())) {
      expect_error(local_scores(cases[[i]], score), named, class = "exactmarkov_error_collinear")
    }
    for (score in list(score_bge(), score_bge(standardize = FALSE))) {
      expect_warning(scores <- local_scores(cases[[i]] * 1e20, score), named)
      expect_true(all(is.finite(tidy(scores)$log_score)))
    }
  }
})

test_that("copied or nested categories are named", {
  data <- titanic_cases()
  copied <- cbind(data, Dead = data$Survived == "No")
  expect_warning(local_scores(copied), "Survived and Dead", class = "exactmarkov_warning_collinear")
  expect_error(local_scores(copied, score_bic()), "Survived and Dead")
  nested <- cbind(data, Crew = data$Class == "Crew")
  expect_error(local_scores(nested, score_mixed()), "Class and Crew")
  expect_silent(local_scores(nested))
})

test_that("missing and infinite values are counted by column, or dropped for all families", {
  data <- iris
  data$Sepal.Length[1:3] <- c(NA, NaN, Inf)
  data$Petal.Width[3] <- -Inf
  data$Species <- replace(as.character(data$Species), 7:8, c(NA, " "))
  missing <- "exactmarkov_error_missing"
  expect_error(local_scores(data), "Length .3., Petal.Width .1., Species .2.", class = missing)
  expect_message(scores <- local_scores(data, na = "drop"), "5 incomplete rows, leaving 145")
  expect_same_scores(scores, local_scores(iris[-c(1:3, 7:8), ]))
  expect_error(local_scores(cbind(trees, X = Inf), na = "drop"), "X has no values", class = missing)
  disjoint <- data.frame(a = c(1, 2, NA, NA), b = c(NA, NA, 1, 2))
  expect_error(local_scores(disjoint, na = "drop"), "No row is complete", class = missing)
})

test_that("units and origins do not matter", {
  whole <- round(swiss * 10)
  wanted <- local_scores(whole, score_bge())
  for (data in list(whole * 1e9, whole * 1e-9, whole + 1e9, whole * 1e300, whole * 1e-300)) {
    expect_same_scores(local_scores(data, score_bge()), wanted)
  }
  # A change of units adds the same to every score of a node under the mixed score.
  gains <- function(data) {
    with(tidy(local_scores(data, score_mixed())), log_score - ave(log_score, node))
  }
  whole <- cbind(round(iris[1:4] * 10), iris[5])
  for (change in list(function(x) x * 1e9, function(x) x * 1e-9, function(x) x + 1e9)) {
    expect_lt(max(abs(gains(cbind(change(whole[1:4]), whole[5])) - gains(whole))), 1e-9)
  }
})

test_that("fewer rows than columns work, and BIC limits the parents", {
  set.seed(2)
  data <- score_test_data(4, rep(0, 6))
  expect_silent(local_scores(data, score_bge()))
  for (score in list(score_bic(), score_mixed())) {
    expect_message(scores <- local_scores(data, score), class = "exactmarkov_message_too_few_rows")
    expect_scores_match(scores, oracle_bic, data)
  }
  expect_error(
    local_scores(data, score_bic(), required = data.frame(from = c("a", "b", "c"), to = "d")),
    "No parent set of d",
    class = "exactmarkov_error_constraint"
  )
  data$d <- data$e - data$f
  expect_error(local_scores(data, score_bic()), "d is fitted exactly by e and f")
  factors <- list2DF(lapply(c(a = 1, b = 2, c = 3, d = 4, e = 5), function(i) factor(1:4 %in% i:5)))
  factors$a <- factor(c(1, 2, 1, 2))
  factors$e <- factor(c(1, 2, 3, 1))
  expect_scores_match(local_scores(factors, score_bdeu()), oracle_bdeu, factors)
})

test_that("names are kept as they are, and must be distinct", {
  odd <- c("a b", "1", "f(x)[1]", "\u8eab\u9577", "{x}`", "Na")
  scores <- local_scores(stats::setNames(swiss, odd), forbidden = data.frame(from = 1, to = "a b"))
  expect_identical(unique(tidy(scores)$node), odd)
  expect_false(scores$allowed["1", "a b"])
  bad <- "exactmarkov_error_names"
  expect_error(local_scores(stats::setNames(trees, c("a", "b", "a"))), "named \"a\"", class = bad)
  expect_error(local_scores(stats::setNames(trees, c("a", "", "c"))), "Column 2", class = bad)
  expect_error(local_scores(unname(trees)), "Column 1", class = bad)
})

test_that("one or two columns work", {
  for (data in list(trees[1], trees[1:2], iris[5], iris[4:5])) {
    expect_scores_match(local_scores(data, score_bic()), oracle_bic, data)
    expect_identical(nrow(tidy(local_scores(data))), c(1L, 4L)[ncol(data)])
  }
})

test_that("the column checks can run alone, on chosen columns", {
  data <- data.frame(a = c(3, 1, 3), b = c("x", "y", "y"), unused = NA, times = c(2, 1, 0))
  frame <- suppressMessages(dag_frame(data, "times", Inf, NULL, nodes = c("b", "a")))
  found <- clean_dag_frame(frame, "fail", FALSE, TRUE, NULL)
  expect_identical(found$columns, list(b = factor(c("x", "y")), a = factor(c(3, 1))))
  expect_identical(found$counts, 2:1)
})

test_that("gaps that are to be imputed are kept, and the checks use the observed values", {
  clean <- function(data, categorical = FALSE) {
    clean_dag_frame(dag_frame(data, NULL, Inf, NULL), "impute", FALSE, categorical, NULL)$columns
  }
  data <- data.frame(a = c(1, NA, 5), b = ordered(c(NA, "low", "high"), c("low", "high")))
  expect_identical(clean(data), as.list(data))
  expect_identical(clean(data, categorical = TRUE)$a, factor(data$a))
  expect_error(clean(transform(data, a = c(1, NA, 1))), class = "exactmarkov_error_constant")
  expect_error(clean(transform(data, a = c(1, Inf, 5))), "infinite")
})
