with_age <- function(age) {
  data <- data.frame(y = trees$Volume, z = trees$Girth)
  data$age <- age
  data
}

# The value of `code`, or its error, which must be one of the package's.
outcome_of <- function(code) {
  tryCatch(
    withCallingHandlers(code,
      exactmarkov_warning = function(condition) invokeRestart("muffleWarning"),
      exactmarkov_message = function(condition) invokeRestart("muffleMessage")
    ),
    exactmarkov_error = identity
  )
}

test_that("a number stays one under a variable label, or labels for missing codes", {
  skip_if_not_installed("haven")
  age <- trees$Height
  wanted <- local_scores(with_age(age))
  forms <- list(
    haven::labelled(age, label = "Age"), haven::labelled(age, c(Refused = haven::tagged_na("a"))),
    haven::labelled_spss(age, c(Refused = 999), na_values = 999),
    haven::labelled_spss(age, c(Refused = -1), na_range = c(-9, -1))
  )
  for (form in forms) {
    expect_identical(expect_silent(local_scores(with_age(form))), wanted)
  }
  refused <- haven::labelled_spss(c(999, age[-1]), c(Refused = 999), na_values = 999)
  expect_error(local_scores(with_age(refused)), "age (1)", fixed = TRUE)
  expect_error(
    plain_columns(list(age = haven::labelled(age, c(Refused = 999))), 31, NULL), "age.*Refused",
    class = "exactmarkov_error_value_labels"
  )
})

test_that("long integers are numbers, and stay apart where doubles would merge them", {
  skip_if_not_installed("bit64")
  long <- bit64::as.integer64
  expect_identical(local_scores(with_age(long(trees$Height))), local_scores(with_age(trees$Height)))
  ids <- paste0("123456789012345678", rep_len(1:3, 31))
  expect_identical(local_scores(with_age(long(ids))), local_scores(with_age(ids)))
  cells <- transform(as.data.frame(Titanic), Freq = long(Freq))
  expect_same_scores(local_scores(cells, counts = "Freq"), local_scores(Titanic))
})

test_that("a number of an unknown class is used with a warning", {
  expect_warning(
    scores <- local_scores(with_age(structure(trees$Height, class = "dose"))), "age.*dose",
    class = "exactmarkov_warning_column_class"
  )
  expect_identical(scores, local_scores(with_age(trees$Height)))
})

test_that("a column of any class gives its values' answer or a classed error, in each reader", {
  for (package in c("bit64", "haven", "units")) skip_if_not_installed(package)
  set.seed(1)
  same <- list(
    I, as.double, as.matrix, as.array, stats::ts, bit64::as.integer64, utils::as.roman,
    function(x) units::set_units(x, "m"), function(x) haven::labelled(x, label = "A label"),
    function(x) stats::setNames(x, seq_along(x)), function(x) structure(x, class = "unknown")
  )
  refused <- list(
    as.list, as.complex, as.raw, data.frame, .Date, .POSIXct,
    function(x) as.POSIXlt(.POSIXct(x)), function(x) cbind(x, x), function(x) x[-1],
    function(x) c(x, x), function(x) as.difftime(x, units = "days"), function(x) t(x),
    function(x) structure(x, levels = "a", class = "factor"), function(x) matrix(0, length(x), 0),
    function(x) numeric_version(as.character(x)), function(x) array(x, c(length(x), 1, 2))
  )
  dag <- read_dag(text_graph("a->b a->odd"))
  readers <- list(
    function(data) dag_posterior(data)$edges,
    function(data) local_scores(data, counts = "odd")$log_scores,
    function(data) dag_check(dag, data)$p.value
  )
  for (form in seq_along(c(same, refused))) {
    rows <- sample(12:40, 1)
    values <- sample(rep_len(1:4, rows))
    frame <- function(odd) {
      columns <- list(a = sin(seq_len(rows)), b = cos(seq_len(rows))^3, odd = odd)
      structure(columns[order], class = "data.frame", row.names = c(NA, -rows))
    }
    order <- sample(3)
    odd <- frame(c(same, refused)[[form]](values))
    for (read in readers) {
      if (form <= length(same)) {
        expect_equal(outcome_of(read(odd)), read(frame(values)))
      } else {
        expect_match(conditionMessage(outcome_of(read(odd))), "odd")
      }
    }
    expect_s3_class(outcome_of(local_scores(odd, interventions = odd$odd)), "exactmarkov_error")
  }
})

test_that("rows that are not observations are refused, with what to pass", {
  square <- "exactmarkov_error_square"
  lower <- stats::cor(swiss)
  summaries <- list(
    stats::cor(mtcars), unname(stats::cov(swiss)), as.data.frame(stats::cor(swiss)),
    stats::cor(swiss)[6:1, ], lower * lower.tri(lower) + diag(6),
    tibble::as_tibble(stats::cor(swiss), rownames = "term")
  )
  for (data in summaries) {
    expect_error(local_scores(data), "correlation", class = square)
  }
  expect_silent(local_scores(swiss[1:6, ], score_bge()))

  stacked <- cbind(.imp = rep(1:2, each = 31), rbind(trees, trees))
  expect_error(local_scores(stacked), "dag_posterior", class = "exactmarkov_error_imputations")
  bare <- unclass(margin.table(HairEyeColor, c(1, 3)))
  expect_error(local_scores(bare), "as.table", class = "exactmarkov_error_bare_table")
})

test_that("the advice for a covariance matrix gives the data's scores", {
  skip_if_not_installed("MASS")
  set.seed(2)
  rows <- MASS::mvrnorm(47, numeric(6), stats::cov(swiss), empirical = TRUE)
  expect_same_scores(local_scores(rows, score_bge()), local_scores(swiss, score_bge()))
})
