# The printout and the plot of effects under hidden causes.

shown_effect_columns <- c(
  "from", "to", "from_level", "to_level", "from_reference", "estimate", "conf.low", "conf.high",
  "prob_path", "prob_identified", "prob_instrument"
)

#' @export
print.exactmarkov_hidden_effects <- function(x, ..., n = 15) {
  about <- attr(x, "about")
  if (is.null(about) || !all(shown_effect_columns %in% names(x))) {
    return(NextMethod())
  }
  rows <- utils::head(check_format_version(x), check_row_limit(n))
  number <- function(values) vapply(values, format, "", digits = 3)
  table <- rlang::set_names(
    list(
      effect_labels(rows), sprintf("%.2f", rows$prob_path), sprintf("%.2f", rows$prob_identified),
      number(rows$estimate), sprintf("[%s, %s]", number(rows$conf.low), number(rows$conf.high))
    ),
    c("", "P(cause)", "P(identified)", "Mean", sprintf("%g%% interval", 100 * about$level))
  )
  notes <- c(
    "The mean and the interval are over the graphs that identify the effect, including those in
     which it is 0. In the other graphs a hidden cause leaves its size unknown. Estimates come from
     linear regressions.",
    if (any(rows$prob_instrument > 0.05)) {
      "Some rest on an instrument, which assumes that the effect is the same in every row."
    },
    about$notes, hidden_caveat
  )
  heading <- "%s effects, over %s draws of a graph with hidden causes"
  writeLines(c(
    sprintf(heading, capitalise(about$type), big_number(about$draws)), table_lines(table),
    more_rows_line(nrow(x) - nrow(rows)), "", wrap_lines(notes)
  ))
  invisible(x)
}

#' @export
tidy.exactmarkov_hidden_effects <- function(x, ...) {
  tidy.exactmarkov_effects(x)
}

#' @export
plot.exactmarkov_hidden_effects <- function(x, ..., n = 20) {
  rlang::check_dots_empty()
  rows <- utils::head(tidy(x), check_number(n, min = 1, whole = TRUE))
  if (!all(shown_effect_columns %in% names(rows))) {
    raise_error("argument", "{.arg x} has lost columns that the plot needs.")
  }
  labels <- sprintf("%s (%.2f)", effect_labels(rows), rows$prob_identified)
  rows$label <- factor(labels, rev(unique(labels)))
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$label)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      colour = dag_colours[["dark"]], na.rm = TRUE
    ) +
    ggplot2::labs(
      x = "Effect, if it is identified", y = NULL,
      caption = "In brackets: the probability that the effect is identified."
    ) +
    ggplot2::theme_minimal()
}
