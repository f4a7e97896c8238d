# The lines of a spreadsheet's export of 30 irises.
iris_export <- function(sep = ",", dec = ".") {
  data <- iris[seq(1, 150, 5), 3:5]
  capture.output(write.table(data, sep = sep, dec = dec, quote = FALSE, row.names = FALSE))
}

saved_as <- function(lines, end = "\n", envir = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = envir)
  writeBin(charToRaw(paste0(lines, end, collapse = "")), path)
  path
}

test_that("exports give the clean result when they are read rightly", {
  wanted <- local_scores(iris[seq(1, 150, 5), 3:5])
  marked <- c(paste0("\ufeff", iris_export()[1]), iris_export()[-1], "", "")
  expect_same_scores(local_scores(read.csv(saved_as(marked), fileEncoding = "UTF-8-BOM")), wanted)
  expect_same_scores(local_scores(read.csv2(saved_as(iris_export(";", ","), "\r\n"))), wanted)
  skip_if_not_installed("readr")
  padded <- saved_as(gsub(",", " , ", marked), "\r\n")
  expect_same_scores(local_scores(readr::read_csv(padded, show_col_types = FALSE)), wanted)
})

test_that("the wrong separator is named", {
  wrong <- "exactmarkov_error_separator"
  expect_error(local_scores(read.csv(saved_as(iris_export(";")))), "separator \";\"", class = wrong)
  expect_error(local_scores(read.csv(saved_as(iris_export("\t")))), class = wrong)
  expect_error(local_scores(read.csv2(saved_as(iris_export()))), "separator \",\"", class = wrong)
  skip_if_not_installed("readr")
  commas <- suppressWarnings(readr::read_csv(saved_as(iris_export(";", ",")), col_types = "c"))
  expect_error(local_scores(commas), "separator \";\"", class = wrong)
})

test_that("blank rows and columns are dropped with a message", {
  data <- read.csv(saved_as(append(iris_export(), c(",,", ",, "), 9)))
  blank <- "exactmarkov_message_blank_rows"
  expect_message(scores <- local_scores(data), "2 rows", class = blank)
  expect_identical(tidy(scores), tidy(local_scores(iris[seq(1, 150, 5), 3:5])))
  cells <- rbind(as.data.frame(Titanic), NA)
  expect_message(scores <- local_scores(cells, counts = "Freq"), class = blank)
  expect_same_scores(scores, local_scores(Titanic))
  cells$Freq[33] <- 5
  expect_error(local_scores(cells, counts = "Freq"), class = "exactmarkov_error_missing")
  expect_error(local_scores(data[c(9, 10), ]), "Every row", class = "exactmarkov_error_missing")
  for (check in c(TRUE, FALSE)) {
    trailing <- read.csv(saved_as(paste0(iris_export(), ",")), check.names = check)
    expect_message(scores <- local_scores(trailing), class = "exactmarkov_message_blank_columns")
    expect_same_scores(scores, local_scores(iris[seq(1, 150, 5), 3:5]))
  }
})

test_that("numbers read as text are an error that names the column and the values", {
  as_text <- function(values, shown) {
    data <- data.frame(size = rep(values, 3))
    expect_error(local_scores(data, score_mixed()), shown, class = "exactmarkov_error_text_numbers")
  }
  as_text(c("1,5", "2", "2,5"), "size.*\"1,5\"")
  as_text(c("1", "2", "n/a"), "size.*\"n/a\"")
  as_text(factor(c(1:12 / 2, "unknown")), "size.*\"unknown\"")
  as_text(c("1.5", "2.5"), "size.*\"1.5\"")
  as_text(as.character(1:30), "size")
  as_text(c("5%", "10%"), "5%")
  as_text(c("$1,200.00", "$35.00"), "1,200")
  as_text(c("1\u00a0200", "\u22123"), "size")
})

test_that("ordinary categories draw no warning", {
  ordinary <- list(
    c("0", "1"), c("1", "2", "3+"), factor(c(0.5, 1, 2)), c("<5", "5-12", "12+"), c("None", "Some"),
    c("+", "-"), c("a,b", "c"), addNA(c("a", NA))
  )
  for (values in ordinary) {
    expect_silent(local_scores(data.frame(x = rep(values, 10))))
  }
})

test_that("outer spaces and Unicode forms are merged, and other near twins draw a warning", {
  for (twin in c("YES", "y es", "yes.", "\uff59es", "ye\u200bs")) {
    expect_warning(
      local_scores(data.frame(answer = c("yes", "no", twin))), "answer.*\"yes\"",
      class = "exactmarkov_warning_similar_labels"
    )
  }
  untidy <- data.frame(drink = c("caf\u00e9", "cafe\u0301", "tea", " tea", "tea\u00a0"))
  expect_message(scores <- local_scores(untidy), class = "exactmarkov_message_merged_labels")
  expect_same_scores(scores, local_scores(data.frame(drink = rep(c("a", "b"), 2:3))))
  expect_silent(local_scores(data.frame(drink = c("caf\u00e9", "cafe", "tea"))))
  expect_warning(
    local_scores(data.frame(answer = c("yes", "no", "#N/A"))), "answer.*#N/A",
    class = "exactmarkov_warning_missing_marks"
  )
})

test_that("labels in the wrong encoding are still categories", {
  garbled <- data.frame(town = rep(c("K\xf6ln", "K\xe4ln", "Bonn"), 1:3))
  expect_same_scores(local_scores(garbled), local_scores(data.frame(town = rep(letters[1:3], 1:3))))
})
