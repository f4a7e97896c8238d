# Sampled posteriors beside exact ones, on small data that are made to trap the chains: parity,
# nearly deterministic relations, dense graphs and copies. `--sets` is 8, and `--first` numbers the
# first of them. No time is measured.

bench_modes <- function(paths) {
  numbers <- as.integer(c(paths$first, 1)[1]) - 1 + seq_len(as.integer(c(paths$sets, 8)[1]))
  runs <- do.call(rbind, lapply(numbers, compare_with_exact))
  done <- runs[runs$converged, ]
  share <- function(part, whole) 100 * sum(done[[part]]) / sum(done[[whole]])
  wrong <- done$number[done$excess > modes_precision]
  rbind(
    figure("Hard data sets that converged", nrow(done), "", sprintf("of %d", nrow(runs))),
    figure("Converged and wrong", length(wrong), "", toString(wrong), at_most = 0),
    figure("Coverage of 95% intervals, from 0.05 to 0.95", share("middle_held", "middle"), "%",
      sprintf("%d features", sum(done$middle)),
      at_least = 92
    ),
    figure("Coverage of 95% intervals, nearer 0 or 1", share("ends_held", "ends"), "%",
      sprintf("%d features, not within 1e-4 of 0 or 1", sum(done$ends)),
      at_least = 92
    )
  )
}

modes_precision <- 0.03

# Each kind makes a column from its `parents`, a matrix with at least one column.
hard_kinds <- list(
  parity = function(parents) (rowSums(parents) + (stats::runif(nrow(parents)) < 0.05)) %% 2,
  functions = function(parents) {
    cell <- c(parents %*% 3^seq_len(ncol(parents)))
    values <- sample(0:2, max(cell) + 1, TRUE)[cell + 1]
    ifelse(stats::runif(length(cell)) < 0.02, sample(0:2, length(cell), TRUE), values)
  },
  dense = function(parents) {
    slopes <- stats::runif(ncol(parents), 0.4, 1) * sample(c(-1, 1), ncol(parents), TRUE)
    c(scale(parents %*% slopes + stats::rnorm(nrow(parents))))
  },
  copies = function(parents) {
    c(scale(rowSums(parents))) + stats::rnorm(nrow(parents), sd = sample(c(0.03, 0.2, 1), 1))
  }
)

hard_data <- function(number) {
  set.seed(number)
  kind <- names(hard_kinds)[(number - 1) %% length(hard_kinds) + 1]
  n <- sample(10:18, 1)
  rows <- sample(c(200, 500, 1000), 1)
  sizes <- list(parity = c(0, 0, 2:4), functions = 0:3, dense = 2:6, copies = c(0, 1, 1, 2))[[kind]]
  is_numeric <- kind %in% c("dense", "copies")
  x <- matrix(if (is_numeric) stats::rnorm(rows * n) else sample(0:1, rows * n, TRUE), rows)
  for (v in 2:n) {
    parents <- sample.int(v - 1, min(v - 1, sample(sizes, 1)))
    if (length(parents) > 0) x[, v] <- hard_kinds[[kind]](x[, parents, drop = FALSE])
  }
  data <- Filter(function(column) any(column != column[1]), as.data.frame(x[, sample(n)]))
  if (is_numeric) {
    return(list(data, exactmarkov::score_bge(), max_parents = 7))
  }
  list(as.data.frame(lapply(data, factor)), exactmarkov::score_bdeu(), max_parents = 5)
}

compare_with_exact <- function(number) {
  problem <- hard_data(number)
  fit <- function(...) {
    suppressWarnings(suppressMessages(do.call(exactmarkov::dag_posterior, c(problem, list(...)))))
  }
  keyed <- function(fit) {
    tables <- list(exactmarkov::dag_edges(fit), exactmarkov::dag_adjacencies(fit))
    do.call(rbind, lapply(tables, function(rows) {
      rows[order(rows[[1]], rows[[2]]), c("probability", "std.error")]
    }))
  }
  sampled <- fit(method = "sample", precision = modes_precision, time_limit = 120)
  truth <- keyed(fit(method = "exact", v_structures = FALSE, tolerance = 1e-6))$probability
  found <- keyed(sampled)
  distance <- abs(found$probability - truth)
  is_held <- distance <= 1.96 * found$std.error
  from_end <- pmin(truth, 1 - truth)
  is_near_end <- from_end <= 0.05 & from_end > 1e-4
  data.frame(
    number = number, converged = exactmarkov::glance(sampled)$converged,
    excess = max(distance - 4.5 * found$std.error), largest = max(distance),
    middle = sum(from_end > 0.05), middle_held = sum(is_held[from_end > 0.05]),
    ends = sum(is_near_end), ends_held = sum(is_held[is_near_end])
  )
}
