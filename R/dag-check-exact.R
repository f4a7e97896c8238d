# dag_check() for an independence among categorical variables.

# Numbers the combinations that occur of some factors, from 1.
combination_codes <- function(columns, size) {
  Reduce(function(codes, column) {
    joined <- (codes - 1) * nlevels(column) + as.integer(column)
    match(joined, unique(joined))
  }, columns, rep(1, size))
}

# The table of the node by the others by the parents. The strata are tested apart, so each may
# number its own combinations of the others, which keeps the table small.
independence_table <- function(claim, data, call) {
  weights <- data$counts
  codes <- function(nodes) combination_codes(data$columns[nodes], length(weights))
  stratum <- codes(claim$given[[1]])
  others <- stats::ave(codes(claim$others[[1]]), stratum, FUN = function(x) match(x, unique(x)))
  cells <- cbind(codes(claim$node), others, stratum)
  size <- unname(apply(cells, 2, max))
  if (prod(size) > 5e6) {
    raise_error("limit", c(
      "The test for {.field {names(data$columns)[claim$node]}} needs over 5 million cells.",
      i = "Use {.code pairwise = TRUE}, or merge rare categories."
    ), call)
  }
  cell <- drop((cells - 1) %*% cumprod(c(1, size[1:2]))) + 1
  replace(array(0L, size), unique(cell), rowsum(weights, cell, reorder = FALSE))
}

test_independence <- function(table, options, node, call) {
  is_constant <- FALSE
  test <- withCallingHandlers(
    fiber_test(table, list(c(1, 3), c(2, 3)), options$statistic,
      precision = options$precision, draws = options$draws, threads = options$threads,
      progress = FALSE, time_limit = Inf
    ),
    exactmarkov_warning_constant = function(warning) {
      is_constant <<- TRUE
      invokeRestart("muffleWarning")
    },
    exactmarkov_error_limit = function(error) {
      if (inherits(error, "exactmarkov_error_time_limit")) {
        return()
      }
      raise_error("limit", c(
        "The test for {.field {node}} is too large.",
        x = "{rlang::cnd_header(error)}",
        i = "Use {.code pairwise = TRUE}, or merge rare categories."
      ), call)
    }
  )
  row <- tidy(test)
  row <- row[setdiff(intersect(names(row), names(check_rows())), "p.adjusted")]
  check_rows(!!!row, test = "exact", powerless = is_constant || glance(test)$fiber_size %in% 1)
}
