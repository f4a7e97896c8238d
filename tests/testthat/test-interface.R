test_that("the exported arguments, classes and columns are those that were promised", {
  exports <- sort(getNamespaceExports("exactmarkov"), method = "radix")
  usage <- vapply(exports, function(name) {
    arguments <- vapply(formals(getExportedValue("exactmarkov", name)), deparse1, "")
    defaults <- ifelse(nzchar(arguments), paste(" =", arguments), "")
    paste0(name, "(", toString(paste0(names(arguments), defaults)), ")")
  }, "")
  results <- example_results()
  set.seed(1)
  check <- dag_check(data.frame(from = c("Hair", "Hair"), to = c("Eye", "Sex")), HairEyeColor)
  later <- later_results()
  tables <- Filter(is.data.frame, c(
    read_results(results), list(dag_check = check), read_later_results(later),
    list(fiber_test_by = fiber_test_by(UCBAdmissions, "Dept", ~ Admit + Gender))
  ))
  results <- c(results, later)
  listing <- function(values) paste0(names(values), ": ", vapply(values, toString, ""))
  expect_snapshot(writeLines(c(
    usage, listing(lapply(results, class)), listing(lapply(tables, names))
  )))
})

test_that("tibble's methods are there for results that the core builds", {
  expect_true("tibble" %in% names(getNamespaceImports("exactmarkov")))
})
