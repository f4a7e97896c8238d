test_that("labels that differ only in outer spaces or Unicode form are merged", {
  x <- c("North", " North ", "caf\u00e9", "cafe\u0301", " South", NA)
  want <- c("North", "North", "caf\u00e9", "caf\u00e9", " South", NA)
  merged <- "exactmarkov_message_merged_labels"
  expect_message(text <- clean_labels(x, "x"), class = merged)
  expect_identical(text, want)
  expect_message(codes <- clean_text(ordered(x, x[5:1]), "x", NULL), class = merged)
  expect_identical(codes, ordered(want, want[c(5, 3, 1)]))
  expect_warning(kept <- clean_labels(c("Aa", "aa"), "x"), "Aa")
  expect_identical(kept, c("Aa", "aa"))
})

test_that("numbers read as text are refused, and categories are not", {
  refused <- "exactmarkov_error_text_numbers"
  weights <- c(60:90, "n/a")
  for (x in list(weights, factor(weights), c(1:3, "n/a"))) {
    expect_error(clean_text(x, "x", NULL), "n/a", class = refused)
  }
  expect_error(clean_text(weights, "x", NULL, categorical = TRUE), class = refused)
  for (labels in list(c(1:22, "X", "Y"), c("10%", "20%"), as.character(1:30 / 4))) {
    expect_error(clean_text(labels, "x", NULL), "factor", class = refused)
    expect_identical(clean_text(factor(labels), "x", NULL), factor(labels))
    expect_identical(clean_text(labels, "x", NULL, categorical = TRUE), labels)
  }
})
