skip_if_not_installed("withr")

test_that("matrices and bases survive a round trip", {
  path <- withr::local_tempfile()
  a <- rbind(1L, c(0L, 100000L, -.Machine$integer.max))
  expect_identical(write_4ti2(a + 0, path), a + 0)
  expect_equal(readLines(path), c("2 3", "1 1 1", "0 100000 -2147483647"))
  expect_identical(read_4ti2(path), a)
  for (a in list(rbind(1, 0:3), diag(2), rbind(1, 0:2))) {
    basis <- markov_basis(a)
    write_4ti2(basis, path)
    expect_identical(read_4ti2(path), t(as.matrix(basis)))
    moves <- read_4ti2(path, type = "basis")
    expect_identical(as.matrix(moves), as.matrix(basis))
    expect_false(inherits(moves, "markov_basis"))
  }
})

test_that("every layout that 4ti2 reads gives the same matrix", {
  layouts <- c(
    "2 3\r\n1 1 1\r\n0 -1 2\r\n", "2 3\r1 1 1\r0 -1 2", "2\t3\n1\t1\t1\t\n0\t-1\t2\n\n \n\n",
    "\n\n 2 3 \n\n 1  1  1 \n 0 -1  2 \n", "2 3 1 1 1 0 -1 2\n", "2\n3\n1\n1\n1\n0\n-1\n2\n",
    "2\f3\v1 1 1\n0 -1 2\n", "+2 03\n+1 1 1\n-0 -01 2\n", "2 3\n1 1\n1\n0 -1\n2\n",
    "\ufeff2 3\n1 1 1\n0 -1 2\n"
  )
  for (text in layouts) {
    expect_identical(expect_silent(read_4ti2(toric_file(text))), rbind(1L, c(0L, -1L, 2L)))
  }
})

test_that("what 4ti2 reads but may be damage gets a warning with its line", {
  suspect <- c(
    "from line 5 on" = "2 3\n1 1 1\n0 -1 2\n\nx y z\n4 5\n",
    "from line 3 on" = "2 3\n1 1 1\n0 -1 2 # doses\n"
  )
  withr::local_options(cli.condition_width = Inf)
  for (k in seq_along(suspect)) {
    path <- toric_file(suspect[[k]])
    expect_warning(a <- read_4ti2(path), names(suspect)[k], class = "exactmarkov_warning_file")
    expect_identical(a, rbind(1L, c(0L, -1L, 2L)))
  }
})

test_that("a damaged file gets an error with its line", {
  damaged <- list(
    list("", 1, "must start"),
    list("\n\n7\n", 3, "must start"),
    list("-1 3\n", 1, "must start"),
    list("2000000000 0\n", 1, "must start"),
    list("# doses\n1 1\n1\n", 1, "\"#\" is not"),
    list("2 3\n1 1 1\n0 x 2\n", 3, "\"x\" is not"),
    list("2 3\r\n1 1 1\r\n\r\n0 1 2.5\r\n", 4, "\"2.5\" is not"),
    list("2 3\n1,1,1\n0,1,2\n", 2, "\"1,1,1\" is not"),
    list("1 2\n1 1e3\n", 2, "\"1e3\" is not"),
    list("1 2\n1 {stop()}\n", 2, "{stop()}"),
    list("1 2\n1 \u22121\n", 2, "is not a whole"),
    list("1 2\nNA 1\n", 2, "\"NA\" is not"),
    list("1 2\n1 2\n3.5\n", 3, "\"3.5\" is not"),
    list("2 1\n1\n-2147483648\n", 3, "past the limit"),
    list(paste0("1 1\n", strrep("9", 400)), 2, "past the limit"),
    list("3 3\n1 1 1\n0 1\n2 2 2\n", 3, "This line has 2."),
    list("3 3\n1 1 1\n0 1 2\n\n\n", 3, "has 6 entries"),
    list("1 3\n1 1 1\n0 1 2\n3 4 5\n", 3, "has 9 entries"),
    list("1 1 1\n0 1 2\n", 2, "has 4 entries"),
    list("2000000000 2000000000\n1\n", 2, "has 1 entry")
  )
  for (case in damaged) {
    error <- expect_error(read_4ti2(toric_file(case[[1]])), class = "exactmarkov_error_file")
    message <- gsub("\\s+", " ", conditionMessage(error))
    expect_match(message, paste("line", case[[2]], "of"), fixed = TRUE)
    expect_match(message, case[[3]], fixed = TRUE)
    expect_equal(error$call[[1]], quote(read_4ti2))
  }
})

test_that("files that are missing or not text are refused", {
  file <- "exactmarkov_error_file"
  expect_error(read_4ti2(tempfile()), class = file)
  expect_error(read_4ti2(toric_file(c(charToRaw("1 1\n1"), as.raw(c(0, 50))))), class = file)
  expect_error(read_4ti2(toric_file(c(charToRaw("1 1\n1"), as.raw(c(255, 50))))), class = file)
  cut_short <- toric_file(c(charToRaw("1 1\n1"), as.raw(204)))
  expect_error(read_4ti2(cut_short), "Line 2", class = file)
})

test_that("a failed write leaves the old file whole", {
  path <- toric_file("1 1\n5\n")
  expect_error(write_4ti2(matrix(0.5), path), class = "exactmarkov_error_input")
  expect_error(write_4ti2(matrix(0, 2, 0), path), class = "exactmarkov_error_input")
  expect_identical(read_4ti2(path), matrix(5L))
  expect_error(write_4ti2(diag(2), file.path(path, "inside")), class = "exactmarkov_error_file")
})

test_that("a header that disagrees with the lines is refused", {
  texts <- c(
    "3 2\n1 1 1\n0 1 2\n", "3 1\n4 7 9\n", "1 3\n4\n7\n9\n", "2 3\n1 1\n1 0 -1 2\n",
    "3 4\n1 1 1 1 1 1\n0 1 2 3 4 5"
  )
  for (text in texts) {
    expect_error(read_4ti2(toric_file(text)), "header says", class = "exactmarkov_error_file")
  }
  expect_identical(read_4ti2(toric_file("2 3\n1 1 1 0 1 2\n")), rbind(1L, 0:2))
})

test_that("a matrix in a file of moves, or the reverse, gets a message", {
  path <- withr::local_tempfile(fileext = ".mar")
  basis <- markov_basis(rbind(1, 0:3))
  expect_message(write_4ti2(as.matrix(basis), path), "t\\(x\\)")
  expect_silent(write_4ti2(basis, path))
  expect_message(read_4ti2(path), "basis")
  expect_silent(read_4ti2(path, "matrix"))
  expect_message(read_4ti2(toric_file("1 2\n1 -1\n"), "basis"), "as moves")
})
