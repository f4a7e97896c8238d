#' Summarise a posterior over DAGs
#'
#' @param x A result of [dag_posterior()].
#' @param n A whole number or `Inf`: how many features of each kind to print. By default those
#'   that round to 0 are left out.
#' @param node A character vector of variables, to print only the features that involve them.
#' @param ... Must be empty for `tidy()` and `glance()`.
#' @returns `tidy()` gives a tibble with a row per adjacency and v-structure, most probable first:
#'   `feature` (`"adjacency"` or `"v_structure"`), `node1`, `node2`, `child` (`NA` for an
#'   adjacency), `probability` and its Monte Carlo `std.error`, which is 0 for an exact sum.
#'
#'   `glance()` gives one row:
#'   * `n_variables`, `n_observations` (`NA` for scores from a file) and `max_parents`;
#'   * `log_normalizer`: the log of the sum over DAGs of likelihood times prior, the prior
#'     unnormalised;
#'   * `error_bound`: the largest absolute error that any probability can have;
#'   * `expected_edges`: the posterior mean number of edges;
#'   * `score`, `prior`, `algorithm`, and `kernel`, the vector instructions that ran;
#'   * `method`: `"exact"` or `"sample"`. A sampled fit has `NA` for `log_normalizer` and
#'     `error_bound`;
#'   * `converged`, and `rhat`, which compares the chains and is `NA` without them;
#'   * `max_std_error`: the largest error of an edge, adjacency or v-structure.
#'
#'   `as.matrix()` gives the probability of each edge, from the row's variable to the column's.
#' @seealso [summary()][summary.exactmarkov_posterior], for a report.
#' @family causal graphs
#' @examples
#' fit <- dag_posterior(swiss)
#' tidy(fit)
#' glance(fit)
#' print(fit, n = 3)
#' @export
tidy.exactmarkov_posterior <- function(x, ...) {
  rlang::check_dots_empty()
  x <- check_posterior(x)
  pairs <- dag_adjacencies(x)
  triples <- if (!is.null(engine_v_structures(x))) dag_v_structures(x)
  rows <- tibble::tibble(
    feature = rep(c("adjacency", "v_structure"), c(nrow(pairs), NROW(triples))),
    node1 = c(pairs$node1, triples$parent1),
    node2 = c(pairs$node2, triples$parent2),
    child = c(rep(NA_character_, nrow(pairs)), triples$child),
    probability = c(pairs$probability, triples$probability),
    std.error = c(pairs$std.error, triples$std.error)
  )
  rows[order(-rows$probability), ]
}

#' @rdname tidy.exactmarkov_posterior
#' @export
glance.exactmarkov_posterior <- function(x, ...) {
  rlang::check_dots_empty()
  x <- check_posterior(x, takes_hidden = TRUE)
  problem <- x$problem
  facts <- engine_summary(x)
  features <- list(engine_edges(x), engine_adjacencies(x), engine_v_structures(x))
  tibble::tibble(
    n_variables = length(x$nodes), n_observations = problem$n_observations,
    log_normalizer = facts$log_normalizer, error_bound = facts$error_bound,
    expected_edges = sum(engine_edges(x)$probability), max_parents = problem$max_parents,
    score = if (is.null(problem$score)) NA_character_ else format(problem$score),
    prior = format(x$prior), !!!facts[c("algorithm", "kernel", "method", "converged", "rhat")],
    max_std_error = max(unlist(lapply(features, `[[`, "std.error")))
  )
}

#' @rdname tidy.exactmarkov_posterior
#' @export
as.matrix.exactmarkov_posterior <- function(x, ...) {
  engine_edges(check_posterior(x, takes_hidden = TRUE))$probability
}

#' @rdname tidy.exactmarkov_posterior
#' @export
print.exactmarkov_posterior <- function(x, ..., n = 10, node = NULL) {
  fit <- check_posterior(x)
  check_row_limit(n)
  rows <- features_at(tidy(fit), fit$nodes[node_positions(node, fit$nodes)])
  rows$is_prior <- rests_on_prior(fit, rows)
  floor <- if (missing(n)) 0.0005 else 0
  parts <- features_by_kind(rows, fit$nodes[is_lagged_node(fit$nodes, fit$problem$exogenous)])
  writeLines(c(
    wrap_lines(describe_posterior(fit), exdent = 2),
    unlist(Map(feature_lines, names(parts), parts, n, floor), use.names = FALSE),
    "", wrap_lines(causal_caveat)
  ))
  invisible(x)
}

# The rows of tidy() under their titles. What joins two `lagged` copies is not modelled.
features_by_kind <- function(rows, lagged) {
  n_lagged <- (rows$node1 %in% lagged) + (rows$node2 %in% lagged)
  is_pair <- rows$feature == "adjacency"
  # Lagged copies come last among the nodes, so the cause is the second.
  forward <- rows[is_pair & n_lagged == 1, ]
  forward[c("node1", "node2", "feature")] <- list(forward$node2, forward$node1, "edge")
  parts <- list(
    "Adjacencies" = rows[is_pair & n_lagged == 0, ], "Edges from earlier times" = forward,
    "V-structures" = rows[!is_pair & n_lagged < 2 & !rows$child %in% lagged, ]
  )
  names(parts)[1] <- if (length(lagged) > 0) "Adjacencies at the same time" else "Adjacencies"
  parts
}

# The rows of tidy() that involve any of `nodes`.
features_at <- function(rows, nodes) {
  rows[rows$node1 %in% nodes | rows$node2 %in% nodes | rows$child %in% nodes, ]
}

describe_posterior <- function(x) {
  problem <- x$problem
  engine <- engine_describe(x)
  n <- length(x$nodes)
  columns <- if (!is.null(problem$types)) split(x$nodes, problem$types)
  type_titles <- c(numeric = "Numeric", categorical = "Categorical")
  ruled_out <- n * (n - 1) - sum(problem$allowed)
  c(
    paste0(
      cli::pluralize("{engine$title} over the DAGs on {n} variable{?s}"),
      if (!is.na(problem$n_observations)) {
        paste(", from", big_number(problem$n_observations), "rows")
      }
    ),
    paste("Score:", if (is.null(problem$score)) "read from a file" else format(problem$score)),
    models_line(x),
    paste0(
      "Prior: ", format(x$prior), "; ",
      if (problem$max_parents >= n - 1) {
        "no limit on parents"
      } else {
        cli::pluralize("at most {problem$max_parents} parent{?s}")
      }
    ),
    sprintf("%s: %s", type_titles[names(columns)], vapply(columns, list_names, "")),
    if (ruled_out + sum(problem$required) > 0) {
      sprintf("Edges ruled out: %d; required: %d", ruled_out, sum(problem$required))
    },
    if (any(problem$exogenous)) paste("Exogenous:", list_names(x$nodes[problem$exogenous])),
    if (!is.null(problem$targets)) {
      paste("Interventions on:", list_names(intersect(x$nodes, unlist(problem$targets))))
    },
    problem$notes,
    engine$accuracy
  )
}

feature_lines <- function(title, rows, n, floor) {
  if (nrow(rows) == 0) {
    return(NULL)
  }
  shown <- utils::head(rows, min(n, max(1, sum(rows$probability >= floor))))
  # An error of 0.000 would read as exact.
  errors <- pmax(shown$std.error, 0.001 * (shown$std.error > 0))
  errors <- if (any(rows$std.error > 0)) sprintf(" (%.3f)", errors) else ""
  c(
    "",
    sprintf(
      "%s: %d of %d above 0.5%s", title, sum(rows$probability > 0.5 & !rows$is_prior),
      nrow(rows), if (any(nzchar(errors))) ", with standard errors" else ""
    ),
    sprintf(
      "  %.3f%s  %s%s", shown$probability, errors, feature_labels(shown),
      ifelse(shown$is_prior, "  (mostly the prior: the data say little)", "")
    )
  )
}
