# Tables and printouts of a fit with hidden causes.

hidden_caveat <- "A causal reading assumes no feedback, no selection of rows, and faithfulness."

#' @rdname hidden_causes
#' @export
dag_confounders <- function(fit) {
  fit <- check_posterior(fit, takes_hidden = TRUE)
  if (!has_hidden_causes(fit)) {
    raise_error("argument", c(
      "{.arg fit} assumes that there are no hidden common causes.",
      i = "Call {.fn dag_posterior} with {.code hidden = TRUE}."
    ))
  }
  pair_table(fit$engine$confounders, `<`, fit$nodes, c("node1", "node2"))
}

#' @rdname hidden_causes
#' @export
tidy.exactmarkov_hidden <- function(x, ...) {
  kinds <- list(adjacency = dag_adjacencies(x), confounder = dag_confounders(x))
  pairs <- do.call(rbind, unname(kinds))
  rows <- tibble::tibble(
    feature = rep(names(kinds), each = nrow(pairs) / 2), pairs[1:2], child = NA_character_,
    pairs[3:4]
  )
  rows[order(-rows$probability), ]
}

#' @rdname hidden_causes
#' @export
glance.exactmarkov_hidden <- function(x, ...) {
  row <- NextMethod()
  row$max_std_error <- max(row$max_std_error, x$engine$confounders$std.error)
  row$expected_confounders <- sum(x$engine$confounders$probability) / 2
  row
}

#' @rdname hidden_causes
#' @export
summary.exactmarkov_hidden <- function(object, ..., threshold = 0.5, node = NULL) {
  rlang::check_dots_empty()
  fit <- check_posterior(object, takes_hidden = TRUE)
  check_number(threshold, min = 0, max = 1)
  edges <- engine_edges(fit)$probability
  links <- fit$engine$links$probability
  is_chosen <- seq_along(fit$nodes) %in% node_positions(node, fit$nodes)
  ends <- graph_pairs(links > threshold & more_probable(edges) & outer(is_chosen, is_chosen, "|"))
  rows <- tibble::tibble(
    from = fit$nodes[ends[, 1]], to = fit$nodes[ends[, 2]], probability = links[ends],
    std.error = fit$engine$links$std.error[ends], prob_edge = edges[ends],
    prob_reverse = t(edges)[ends], prob_confounded = fit$engine$confounders$probability[ends]
  )
  new_result(list(
    description = describe_posterior(fit), threshold = threshold,
    edges = rows[order(-round(rows$probability, 2), -rows$prob_edge), ]
  ), c("exactmarkov_hidden_summary", "exactmarkov_summary"))
}

#' @rdname hidden_causes
#' @export
print.exactmarkov_hidden <- function(x, ..., n = 10, node = NULL) {
  print(summary(x, node = node), n = check_row_limit(n))
  invisible(x)
}

#' @export
print.exactmarkov_hidden_summary <- function(x, ..., n = 25) {
  edges <- check_format_version(x)$edges
  rows <- utils::head(edges, check_row_limit(n))
  is_open <- pmax(rows$prob_edge, rows$prob_confounded) < 0.9 * rows$probability
  chances <- rows[c("probability", "prob_edge", "prob_reverse", "prob_confounded")]
  table <- rlang::set_names(
    c(list(paste0(rows$from, ", ", rows$to)), lapply(chances, sprintf, fmt = "%.2f")),
    c("Pair", "Linked", "->", "<-", "Hidden")
  )
  table <- c(table, ` ` = list(ifelse(is_open, "*", "")))
  writeLines(c(
    wrap_lines(x$description, exdent = 2), "",
    cli::pluralize("{nrow(edges)} pair{?s} {?is/are} linked with probability above {x$threshold}"),
    if (nrow(rows) > 0) table_lines(table), more_rows_line(nrow(edges) - nrow(rows)), "",
    wrap_lines(c(
      if (nrow(rows) > 0) {
        "Linked: the probability of a direct cause either way (-> and <-), a hidden common cause
         (Hidden), or both."
      },
      if (any(is_open)) {
        "* The kind of link is open. Where the data cannot tell a cause from a hidden one, the prior
         divides the probability between them, and more rows do not settle it. Tiers, exogenous
         variables and experiments can."
      },
      hidden_caveat
    ))
  ))
  invisible(x)
}
