small <- function() {
  as.table(array(c(3, 0, 1, 2, 0, 4), 2:3, list(sex = c("f", "m"), dose = c("lo", "mid", "hi"))))
}

result <- function(...) tidy(fiber_test(...))

test_that("every form of a table gives the same result", {
  x <- small()
  want <- result(x, ~ sex + dose)
  frame <- as.data.frame(x)
  cases <- frame[rep(1:6, frame$Freq), 1:2]
  untidy <- rbind(frame[c(6, 4, 3), ], transform(frame[c(1, 1), ], Freq = 1:2))
  expect_equal(result(unname(unclass(x)), list(1, 2)), want)
  expect_equal(result(unname(unclass(x)), ~ Var1 + Var2), want)
  expect_equal(result(x, list("dose", "sex")), want)
  expect_equal(result(x * 0.1 * 10, Freq ~ .), want)
  expect_equal(result(stats::ftable(x), ~.), want)
  expect_equal(result(stats::xtabs(Freq ~ ., frame), ~ sex + dose), want)
  expect_equal(result(untidy, Freq ~ sex + dose), want)
  expect_equal(result(tibble::as_tibble(untidy), ~., counts = "Freq"), want)
  expect_equal(result(cbind(cases, other = NA), list("sex", "dose")), want)
  expect_equal(result(transform(cases, sex = sex == "f", dose = paste(dose)), ~.), want)
  expect_equal(result(transform(cases, dose = as.integer(dose) / 2), ~ sex + factor(dose)), want)
})

test_that("samples come back in the form of the input", {
  x <- small()
  frame <- as.data.frame(x)
  cases <- tibble::tibble(a = c(2.5, 2.5, 7, 7), b = c("u", "v", "u", "v"))
  expect_identical(attributes(fiber_sample(x, ~., 1)[[1]]), attributes(x))
  expect_s3_class(fiber_sample(stats::ftable(x), ~., 1)[[1]], "ftable")
  expect_equal(fiber_sample(frame, Freq ~ ., 1)[[1]][1:2], frame[1:2])
  expect_equal(lapply(fiber_sample(cases, ~., 1)[[1]], sort), lapply(cases, sort))
  expect_s3_class(fiber_enumerate(cases, ~.)[[1]], "tbl_df")
  expect_identical(fiber_sample(x, ~., 0), list())
  expect_equal(fiber_sample(x, ~ sex * dose, 2), list(x, x))
})

test_that("empty rows, columns and strata change nothing", {
  want <- result(small(), ~.)
  padded <- cbind(rbind(unname(small()), 0), 0)
  expect_equal(result(padded, list(1, 2)), want)
  expect_equal(result(array(c(small(), numeric(6)), c(2, 3, 2)), list(c(1, 3), 2:3)), want)
})

test_that("names stay text", {
  frame <- stats::setNames(as.data.frame(small()), c("my {sex}", "a`b:c", "how many"))
  test <- fiber_test(frame, `how many` ~ `my {sex}` + `a\`b:c`)
  expect_equal(tidy(test), result(small(), ~.))
  expect_equal(result(frame, ~., counts = "how many"), tidy(test))
  expect_named(augment(test)[1:2], names(frame)[1:2])
  expect_output(print(test), "`my {sex}`", fixed = TRUE)
  expect_s3_class(ggplot2::ggplot_build(plot(test, type = "residuals")), "ggplot_built")
  trend <- result(frame, `how many` ~ ., against = ~ . + `my {sex}`:linear(`a\`b:c`))
  expect_equal(trend$df, 1)
  frame[1, 1] <- NA
  expect_error(fiber_test(frame, `how many` ~ .), "my {sex}", fixed = TRUE)
})

test_that("bad counts are named by their cell or row", {
  for (bad in c(-1, 0.5, NA, Inf)) {
    expect_error(fiber_test(replace(small(), 4, bad), ~.), "sex=m,dose=mid")
    frame <- as.data.frame(replace(small(), 4, bad))
    expect_error(fiber_test(frame, Freq ~ .), "Row 4", class = "exactmarkov_error_counts")
  }
  expect_error(fiber_test(small(), ~., structural_zeros = small() == 4), "sex=m,dose=hi")
  expect_error(fiber_test(small(), ~., upper = 3), "sex=m,dose=hi")
  expect_error(fiber_test(0 * small(), ~.), class = "exactmarkov_error_counts")
  expect_error(fiber_test(matrix("1", 2, 2), list(1, 2)), class = "exactmarkov_error_argument")
  error <- rlang::catch_cnd(fiber_size(-small(), ~.))
  expect_identical(error$call[[1]], quote(fiber_size))
})

test_that("limits are refused", {
  expect_error(fiber_test(matrix(2^30, 2, 2), list(1, 2)), class = "exactmarkov_error_limit")
  ids <- data.frame(a = 1:3000, b = 1:3000)
  expect_error(fiber_test(ids, ~.), "9,000,000 cells", class = "exactmarkov_error_limit")
  expect_error(fiber_test(array(1, rep(35, 3)), no_three_way), "3,675 rows")
  expect_error(fiber_test(array(1, rep(50, 3)), no_three_way), "125,000 cells")
  expect_error(design_matrix(c(a = 900, b = 900), ~.), class = "exactmarkov_error_limit")
  expect_error(fiber_sample(small(), ~., 1e8), class = "exactmarkov_error_limit")
})

test_that("a column of frequencies is found, and untidy labels are merged", {
  wanted <- result(small(), ~.)
  frame <- as.data.frame(small(), responseName = "n", stringsAsFactors = FALSE)
  for (model in list(~ sex + dose, ~., list("sex", "dose"))) {
    expect_message(expect_equal(result(frame, model), wanted), class = "exactmarkov_message_counts")
  }
  expect_equal(fiber_size(frame, ~ sex + dose, counts = FALSE), 7, ignore_attr = TRUE)
  frame$sex[1] <- "f "
  merged <- "exactmarkov_message_merged_labels"
  expect_message(expect_equal(result(frame, n ~ .), wanted), class = merged)
  expect_message(expect_equal(result(stats::xtabs(n ~ ., frame), ~.), wanted), class = merged)
  frame$sex[1] <- "F "
  expect_warning(fiber_size(frame, n ~ .), class = "exactmarkov_warning_similar_labels")
})

test_that("files read as people save them give the clean result or name the cause", {
  lines <- c("sex;dose;n", "f;lo;3", "f;mid;1", "m;mid;2", "m;hi;4")
  run <- function(data) result(data, n ~ sex + dose)
  expect_equal(run(utils::read.csv2(text = c(lines, "", ""))), result(small(), ~.))
  expect_error(run(utils::read.csv(text = lines)), class = "exactmarkov_error_separator")
  expect_message(blank <- run(utils::read.csv2(text = c(lines, ";;"))), "1 wholly blank row")
  expect_equal(blank, result(small(), ~.))
  expect_error(run(utils::read.csv2(text = c(lines, "f;hi;"))), "Row 5")
  expect_error(run(utils::read.csv2(text = c(lines, "f;;2"))), "blank in 1 row")
  expect_error(run(utils::read.csv2(text = c(lines, "f;hi;1 200"))), "must be numbers")
  expect_error(run(utils::read.csv2(text = lines[1])), "empty")
})

test_that("models that do not suit the data are errors", {
  x <- small()
  frame <- as.data.frame(x)
  expect_error(fiber_test(x, ~sex), "leaves out \"dose\"")
  expect_error(fiber_test(x, list(1)), "leaves out")
  expect_error(fiber_test(x, list(1, 3)), class = "exactmarkov_error_model")
  expect_error(fiber_test(x, ~ sex + dos), "Did you mean \"dose\"")
  expect_error(fiber_test(frame[1:2], list(1, 2)), "as.matrix")
  expect_error(fiber_test(x, ~ . + offset(sex)), "weights")
  expect_error(fiber_test(x, ~ sex + linear(dose, c(1, NA, 2))), "3 numbers")
  expect_error(fiber_test(x, diag(6)), "model_design")
  expect_error(fiber_test(x, model_symmetry()), "square")
  expect_error(fiber_test(x, model_design(diag(5))), "5 columns")
  expect_error(fiber_test(x, model_design(rbind(c(-1, 1:5)))), "infinite")
  expect_error(fiber_test(x, model_design(rbind(c(1, 0, 1, 1, 1, 1)))), "sex=m,dose=lo")
  expect_error(fiber_test(x, ~., "chisq"), class = "exactmarkov_error_statistic")
  expect_error(fiber_test(x, ~., nodes = 1:2), "does not apply")
  expect_error(fiber_test(HairEyeColor, ~ .^2, method = "direct"), "decomposable")
  expect_error(model_design(diag(2), weights = 0:1), "positive")
})

test_that("structural zeros are matched by name", {
  x <- as.table(matrix(c(0, 3, 1, 2, 2, 4, 2, 1, 3), 3, dimnames = list(a = 1:3, b = letters[1:3])))
  want <- result(x, ~., structural_zeros = x == 0)
  expect_equal(want$df, 3)
  expect_equal(result(x, ~., structural_zeros = data.frame(b = "a", a = 1)), want)
  expect_equal(result(x, ~., structural_zeros = t(x == 0)[3:1, ]), want)
  expect_equal(result(replace(x, 1, NA), ~., structural_zeros = x == 0), want)
  expect_equal(result(x, ~., upper = ifelse(x == 0, 0, Inf)), want)
  expect_error(fiber_test(x, ~., structural_zeros = data.frame(a = 1, b = "z")), "\"z\"")
  expect_error(fiber_test(x, ~., structural_zeros = diag(2) == 1), "3 x 3")
  expect_error(fiber_test(x, ~., structural_zeros = diag(3)), "logical")
})

test_that("square tables pair their levels", {
  pairs <- data.frame(first = c("b", "b", "c", "c", "b"), second = c("a", "c", "b", "b", "a"))
  x <- table(lapply(pairs, factor, c("a", "b", "c")))
  expect_equal(result(pairs, model_symmetry()), result(x, model_symmetry()))
  expect_equal(result(x[, 3:1], model_symmetry()), result(x, model_symmetry()))
  genotypes <- (x + t(x)) * lower.tri(x)
  want <- result(genotypes, model_hardy_weinberg())
  expect_equal(result(pairs, model_hardy_weinberg()), want)
  expect_equal(result(replace(genotypes, upper.tri(x), NA), model_hardy_weinberg()), want)
  expect_equal(result(x, model_hardy_weinberg()), want)
  expect_error(fiber_test(unname(x), model_hardy_weinberg()), "lower triangle")
  expect_error(fiber_test(x + t(x), model_hardy_weinberg()), "lower triangle")
})

test_that("tables too wide for fisher.test() get an answer", {
  withr::local_seed(1)
  for (x in list(matrix(stats::rpois(226, 2), 2), marginSums(HairEyeColor, 1:2))) {
    test <- fiber_test(x, list(1, 2), "probability", precision = 0.01)
    expect_equal(glance(test)$method, "direct")
    expect_lte(tidy(test)$p.std.error, 0.01)
  }
})

test_that("design matrices have the model's rows and named columns", {
  a <- design_matrix(c(a = 2, b = 3, c = 2), ~ a * b + c)
  expect_equal(unname(a), margin_rows(c(2, 3, 2), list(3, 1:2)))
  expect_type(a, "integer")
  expect_equal(colnames(a)[2], "a=2,b=1,c=1")
  expect_equal(rownames(a)[c(1, 5)], c("c=1", "a=1,b=2"))
  scored <- design_matrix(small(), ~ . + linear(sex):linear(dose))
  expect_equal(unname(scored["linear(sex),linear(dose)", ]), c(1, 2, 2, 4, 3, 6))
  expect_equal(unname(colSums(design_matrix(c(4, 4), model_hardy_weinberg()))), rep(2, 10))
})

test_that("linear() refuses an order that is only alphabetical", {
  size <- function(dose, model = ~ . + sex:linear(dose)) {
    fiber_size(data.frame(sex = rep(c("f", "m"), 3), dose = rep(dose, each = 2)), model)
  }
  text <- c("lo", "mid", "hi")
  for (dose in list(text, factor(text), factor(c("1", "2", "10")))) {
    expect_error(size(dose), "alphabetical", class = "exactmarkov_error_order")
    expect_silent(size(dose, ~ . + sex:linear(dose, c(3, 1, 2))))
  }
  for (dose in list(ordered(text), factor(text, text), factor(1:3), c(2, 4, 6))) {
    expect_silent(size(dose))
  }
  expect_error(fiber_size(small()[, sort(text)], ~ . + sex:linear(dose)), "alphabetical")
  expect_silent(fiber_size(small(), ~ . + linear(sex):linear(dose)))
})

test_that("the printout gives the scores of both models", {
  test <- fiber_test(small(), ~ sex + linear(dose, c(0, 1, 5)), against = ~ . + linear(sex):dose)
  expect_output(print(test), "Scores of dose: lo = 0, mid = 1, hi = 5.")
  expect_output(print(test), "Scores of sex: f = 1, m = 2.")
})

test_that("a graph with a formula is pointed to the network models", {
  expect_error(fiber_test(dag_random(3), ~ a + b), "model_p1", class = "exactmarkov_error_argument")
})
