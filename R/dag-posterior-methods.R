#' Summarise a posterior over DAGs
#'
#' @param x A result of [dag_posterior()].
#' @param n A whole number: how many features of each kind to print.
#' @param ... Not used.
#' @returns `tidy()` gives a tibble with a row per adjacency and v-structure, most probable first:
#'   `feature` (`"adjacency"` or `"v_structure"`), `node1`, `node2`, `child` (`NA` for an
#'   adjacency) and `probability`.
#'
#'   `glance()` gives one row:
#'   * `n_variables`, `n_observations` (`NA` for scores from a file) and `max_parents`;
#'   * `log_normalizer`: the log of the sum over DAGs of likelihood times prior, the prior
#'     unnormalised;
#'   * `error_bound`: the largest absolute error that any probability can have;
#'   * `expected_edges`: the posterior mean number of edges;
#'   * `score`, `prior`, `algorithm`, and `kernel`, the vector instructions that ran.
#' @family causal graphs
#' @examples
#' fit <- dag_posterior(swiss)
#' tidy(fit)
#' glance(fit)
#' print(fit, n = 3)
#' @export
tidy.exactmarkov_posterior <- function(x, ...) {
  pairs <- dag_adjacencies(x)
  triples <- if (!is.null(x$v_structures)) dag_v_structures(x)
  rows <- tibble::tibble(
    feature = rep(c("adjacency", "v_structure"), c(nrow(pairs), NROW(triples))),
    node1 = c(pairs$node1, triples$parent1),
    node2 = c(pairs$node2, triples$parent2),
    child = c(rep(NA_character_, nrow(pairs)), triples$child),
    probability = c(pairs$probability, triples$probability)
  )
  rows[order(-rows$probability), ]
}

#' @rdname tidy.exactmarkov_posterior
#' @export
glance.exactmarkov_posterior <- function(x, ...) {
  check_posterior(x)
  tibble::tibble(
    n_variables = length(x$nodes), n_observations = x$scores$n_observations,
    log_normalizer = x$log_normalizer, error_bound = x$error_bound, expected_edges = sum(x$edges),
    max_parents = x$scores$max_parents,
    score = if (is.null(x$scores$score)) NA_character_ else format(x$scores$score),
    prior = format(x$prior), algorithm = x$algorithm, kernel = x$kernel
  )
}

#' @rdname tidy.exactmarkov_posterior
#' @export
print.exactmarkov_posterior <- function(x, ..., n = 10) {
  check_posterior(x)
  check_number(n, min = 0, whole = TRUE)
  pairs <- dag_adjacencies(x)
  lines <- c(
    strwrap(describe_posterior(x), getOption("width"), exdent = 2),
    feature_lines("Adjacencies", paste(pairs$node1, "--", pairs$node2), pairs$probability, n)
  )
  if (!is.null(x$v_structures)) {
    triples <- dag_v_structures(x)
    labels <- paste(triples$parent1, "->", triples$child, "<-", triples$parent2)
    lines <- c(lines, feature_lines("V-structures", labels, triples$probability, n))
  }
  caveat <- "A causal reading assumes no hidden common causes, no feedback, and faithfulness."
  writeLines(c(lines, "", strwrap(caveat, getOption("width"))))
  invisible(x)
}

describe_posterior <- function(x) {
  scores <- x$scores
  n <- length(x$nodes)
  columns <- if (!is.null(scores$types)) split(x$nodes, scores$types)
  type_titles <- c(numeric = "Numeric", categorical = "Categorical")
  ruled_out <- n * (n - 1) - sum(scores$allowed)
  c(
    paste0(
      cli::pluralize("Exact posterior over the DAGs on {n} variable{?s}"),
      if (!is.na(scores$n_observations)) {
        paste(", from", format(scores$n_observations, big.mark = ",", scientific = FALSE), "rows")
      }
    ),
    paste("Score:", if (is.null(scores$score)) "read from a file" else format(scores$score)),
    paste0(
      "Prior: ", format(x$prior), "; ",
      if (scores$max_parents >= n - 1) {
        "no limit on parents"
      } else {
        cli::pluralize("at most {scores$max_parents} parent{?s}")
      }
    ),
    sprintf("%s: %s", type_titles[names(columns)], vapply(columns, toString, "")),
    if (ruled_out + sum(scores$required) > 0) {
      sprintf("Edges ruled out: %d; required: %d", ruled_out, sum(scores$required))
    },
    scores$notes,
    sprintf(
      "Error: at most %s in any probability (%s)", format(signif(x$error_bound, 2)),
      if (x$algorithm == "fast") paste(x$kernel, "kernel") else "published algorithm"
    )
  )
}

feature_lines <- function(title, labels, probability, n) {
  if (length(probability) == 0) {
    return(NULL)
  }
  shown <- seq_len(min(n, max(1, sum(probability >= 0.0005))))
  c(
    "",
    sprintf("%s: %d of %d above 0.5", title, sum(probability > 0.5), length(probability)),
    sprintf("  %.3f  %s", probability[shown], labels[shown])
  )
}
