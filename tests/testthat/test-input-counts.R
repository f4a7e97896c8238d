found <- function(x, named = NULL, counts = NULL) find_counts(as.list(x), counts, named, NULL)
admissions <- function(name) as.data.frame(UCBAdmissions, responseName = name)

test_that("a plain frequency table is read as one", {
  codes <- stats::aggregate(list(N = rep(1, 32)), mtcars[c("cyl", "am")], sum)
  tables <- list(
    n = admissions("n"), count = admissions("count")[-3, ], N = codes,
    Freq = admissions("Freq")[-3], n = data.frame(face = letters[1:6], n = 6:1),
    n = rbind(cbind(admissions("n"), X = NA), NA, NA)
  )
  for (i in seq_along(tables)) {
    expect_message(name <- found(tables[[i]]), class = "exactmarkov_message_counts")
    expect_identical(name, names(tables)[i])
  }
})

test_that("a doubtful frame is an error, which `counts` settles", {
  trials <- data.frame(dose = 1:4, sex = rep(c("f", "m"), each = 4), dead = 0:1, n = 11:18)
  frames <- list(
    admissions("n")[-3], cbind(X = 1:24, admissions("n")), trials,
    transform(admissions("n"), share = n / sum(n)), cbind(admissions("n"), count = 24:1)
  )
  for (x in frames) {
    expect_error(found(x), "counts = FALSE", class = "exactmarkov_error_counts")
    expect_identical(found(x, counts = "n"), "n")
    expect_null(found(x, counts = FALSE))
  }
  sparse <- data.frame(age = c(31, 35, 35, 40, 52), ill = c(0, 0, 1, 1, 1), n = c(3, 1, 2, 1, 4))
  expect_error(found(sparse, c("age", "ill")), class = "exactmarkov_error_counts")
})

test_that("cases stay cases", {
  expect_null(found(cbind(iris, count = 1:150)))
  expect_null(found(cbind(mtcars[c("mpg", "am", "vs")], n = 2), c("am", "vs")))
  expect_null(found(admissions("n"), "n"))
  expect_null(found(transform(admissions("N"), N = N / 7)))
  expect_null(found(npk))
})

test_that("counts that one cell turned into text are an error", {
  for (convert in list(identity, factor)) {
    x <- transform(admissions("n"), n = convert(replace(n, 3, "12 (approx.)")))
    expect_error(found(x), "approx", class = "exactmarkov_error_counts")
    expect_null(found(x, counts = FALSE))
  }
  expect_null(found(data.frame(frequency = c("daily", "weekly", "0"), ill = c(0, 1, 1))))
})
