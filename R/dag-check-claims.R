# The independences that a DAG implies, and the rows of their tests.

# A joint test is made by default with this many rows or clusters for each combination or column.
min_rows_per_joint_term <- 5

# A row per independence of `node` and `others` given `given`, all as positions, with its `test`.
independence_claims <- function(dag, data, pairwise, is_linear) {
  dag$is_censored <- is_censored_node(data)
  units <- if (is.null(data[["cluster"]])) sum(data$counts) else max(data$cluster)
  claims <- local_independences(dag, !isFALSE(pairwise))
  if (is.null(pairwise)) {
    joint <- local_independences(dag, FALSE)
    sizes <- vapply(seq_len(nrow(joint)), function(i) joint_test_size(joint[i, ], data), 1)
    is_kept <- lengths(joint$others) > 1 & sizes * min_rows_per_joint_term <= units
    claims <- rbind(claims, joint[is_kept, ])
    claims <- claims[order(claims$node), ]
  }
  is_factor <- vapply(data$columns, is.factor, logical(1))
  all_factors <- function(sets) vapply(sets, function(set) all(is_factor[set]), logical(1))
  is_exact <- all_factors(claims$others) & all_factors(claims$given)
  kinds <- c(if (is_linear) "F" else "robust", "score", "exact")
  claims$test <- kinds[1 + is_factor[claims$node] * (1 + is_exact)]
  claims$test[dag$is_censored[claims$node] | !is.null(data[["cluster"]])] <- "robust"
  claims
}

# Exogenous nodes come first in the order, and so imply nothing. Censored ones come last, and so are
# among no node's `others`.
local_independences <- function(dag, pairwise) {
  edges <- unname(dag$adjacency)
  is_open <- outer(!dag$exogenous, !dag$is_censored, "&")
  pairs <- graph_pairs(!reachable(edges) & graph_gaps(edges) & is_open)
  group <- if (pairwise) seq_len(nrow(pairs)) else pairs[, 1]
  node <- pairs[!duplicated(group), 1]
  parents <- lapply(seq_len(ncol(edges)), function(child) which(edges[, child]))
  tibble::tibble(node = node, others = unname(split(pairs[, 2], group)), given = parents[node])
}

# The combinations of categories that an exact test would have, or the columns of a regression.
joint_test_size <- function(claim, data) {
  columns <- data$columns[c(claim$others[[1]], claim$given[[1]])]
  if (all(vapply(c(data$columns[claim$node], columns), is.factor, TRUE))) {
    max(combination_codes(columns, length(data$counts)))
  } else {
    sum(pmax(2, vapply(columns, nlevels, 1L)))
  }
}

# Equal for the rows that have one test of one independence, either way round, on the same rows.
independence_keys <- function(claims, targeted) {
  others <- vapply(claims$others, paste, "", collapse = ",")
  node <- as.character(claims$node)
  first <- !duplicated(node)
  context <- vapply(which(first), function(i) {
    rlang::hash(list(claims$given[[i]], as.integer(targeted[[claims$node[i]]])))
  }, "")
  # The other tests change when the node and the other variable change places.
  is_swapped <- claims$test %in% c("exact", "F") & others < node
  sides <- ifelse(is_swapped, paste(others, node), paste(node, others))
  paste(sides, context[cumsum(first)], claims$test)
}

untargeted_rows <- function(data, node, call) {
  left_out <- data$targeted[[node]]
  if (length(left_out) == length(data$counts)) {
    headline <- "Every row targets {.field {names(data$columns)[node]}}, so it cannot be tested."
    raise_error("interventions", headline, call)
  }
  if (length(left_out) == 0) {
    return(data)
  }
  is_kept <- !seq_along(data$counts) %in% left_out
  replace(copy_rows(data, as.integer(is_kept)), "counts", list(data$counts[is_kept]))
}

# A row of results for each claim. Claims that share a test count once in the adjustment.
test_claims <- function(claims, data, options, call) {
  keys <- independence_keys(claims, data$targeted)
  is_distinct <- !duplicated(keys)
  by_node <- split(claims[is_distinct, ], claims$node[is_distinct])
  if (options$progress) {
    bar <- cli::cli_progress_bar("Testing independences", total = length(by_node))
  }
  results <- join_check_rows(lapply(by_node, function(claims) {
    if (options$progress) cli::cli_progress_update(id = bar)
    test_node(claims, untargeted_rows(data, claims$node[1], call), options, call)
  }))
  is_undone <- is.na(results$powerless)
  if (any(is_undone) || (nrow(results) > 0 && time_left() <= 0)) {
    if (all(is_undone)) check_time_limit(call)
    raise_warning("time_limit", c(
      "{.arg time_limit} passed with {sum(is_undone)} of {nrow(results)} test{?s} not done, and one
       perhaps cut short.",
      i = "Those not done have {.code NA}. Raise {.arg time_limit} to check the whole DAG."
    ))
  }
  family <- sum(!is.na(results$p.value) | is_undone)
  results$p.adjusted <- stats::p.adjust(results$p.value, "holm", family)
  results[match(keys, keys[is_distinct]), ]
}

# The tests of one node's claims, in their order.
test_node <- function(claims, data, options, call) {
  is_exact <- claims$test == "exact"
  exact <- lapply(which(is_exact), function(i) {
    rows_in_time("exact", {
      table <- independence_table(claims[i, ], data, call)
      test_independence(table, options, names(data$columns)[claims$node[i]], call)
    })
  })
  regressed <- if (!all(is_exact)) {
    others <- claims[!is_exact, ]
    list(rows_in_time(others$test, test_by_regression(others, data, options$is_linear, call)))
  }
  join_check_rows(c(exact, regressed))[order(order(!is_exact)), ]
}

# `rows`, or blank rows for the `tests` if the time limit passes first.
rows_in_time <- function(tests, rows) {
  if (time_left() <= 0) {
    return(check_rows(test = tests))
  }
  tryCatch(
    suppressWarnings(rows, classes = "exactmarkov_warning_time_limit"),
    exactmarkov_error_time_limit = function(error) check_rows(test = tests)
  )
}

# Rows of dag_check() with the columns in `...`, and NA in the others.
check_rows <- function(...) {
  blank <- list(
    measure = NA_character_, statistic = NA_real_, df = NA_real_, p.value = NA_real_,
    p.std.error = NA_real_, p.conf.low = NA_real_, p.conf.high = NA_real_, p.asymptotic = NA_real_,
    p.adjusted = NA_real_, test = NA_character_, df.residual = NA_real_, p.is.bound = FALSE,
    powerless = NA
  )
  given <- rlang::list2(...)
  size <- max(0L, lengths(given))
  tibble::new_tibble(lapply(utils::modifyList(blank, given), rep_len, size), nrow = size)
}

join_check_rows <- function(parts) {
  tibble::new_tibble(do.call(Map, c(list(c, check_rows()), unname(parts))))
}
