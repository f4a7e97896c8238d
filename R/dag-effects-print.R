# The printout of dag_effects().

effect_columns <- c(
  "from", "to", "from_level", "to_level", "estimate", "sd", "conf.low", "conf.high",
  "prob_positive",
  "prob_negative", "std.error", "from_reference", "prob_path", "prob_reverse", "estimate_if_path"
)

#' @rdname plot.exactmarkov_effects
#' @export
print.exactmarkov_effects <- function(x, ..., n = 15) {
  about <- attr(x, "about")
  if (is.null(about) || !identical(names(x), effect_columns)) {
    return(NextMethod())
  }
  check_format_version(x)
  rows <- utils::head(x, check_row_limit(n))
  is_open <- hinges_on_direction(rows, about$level)
  number <- function(values) {
    text <- trimws(formatC(values, digits = 3, format = "g", flag = "#"))
    replace(sub("[.]$", "", text), values %in% 0, "0")
  }
  table <- list(
    effect_labels(rows), number(rows$estimate),
    sprintf("[%s, %s]", number(rows$conf.low), number(rows$conf.high)),
    sprintf("%.2f", rows$prob_positive), sprintf("%.2f", rows$prob_negative),
    ifelse(is_open, "*", "")
  )
  names(table) <- c("", "Mean", sprintf("%g%% interval", 100 * about$level), "P(>0)", "P(<0)", "")
  notes <- c(
    direction_note(rows[is_open, ], about$type), error_note(rows), about$notes, causal_caveat
  )
  writeLines(c(
    sprintf(
      "%s effects, over %s draws of a DAG and its parameters", capitalise(about$type),
      big_number(about$draws)
    ),
    table_lines(table), more_rows_line(nrow(x) - nrow(rows)), "", wrap_lines(notes)
  ))
  invisible(x)
}

error_note <- function(rows) {
  shares <- (rows$std.error / rows$sd)[which(rows$sd > 0)]
  if (any(shares > 1e-6)) {
    sprintf(
      "The Monte Carlo error of each mean is at most %s of its posterior deviation.",
      format(max(shares), digits = 2)
    )
  }
}

effect_labels <- function(rows, separator = " ") {
  change <- ifelse(
    is.na(rows$from_level), "", sprintf(" (%s vs %s)", rows$from_level, rows$from_reference)
  )
  outcome <- ifelse(is.na(rows$to_level), "", paste(" =", rows$to_level))
  paste0(rows$from, change, separator, "on ", rows$to, outcome, recycle0 = TRUE)
}

# The sign is clear where there is a path, but the interval reaches 0, mostly through paths back.
hinges_on_direction <- function(rows, level) {
  tail <- (1 - level) / 2
  likelier <- pmax(rows$prob_positive, rows$prob_negative)
  is_open <- likelier > tail & likelier < 1 - tail & likelier >= level * rows$prob_path &
    rows$prob_reverse >= (1 - rows$prob_path) / 2
  is_open %in% TRUE
}

direction_note <- function(rows, type) {
  if (nrow(rows) > 0) {
    sprintf(
      paste(
        "* The sign is uncertain because the direction is. With probability %.2f, %s is a%s",
        "cause of %s and the effect is about %s; with probability %.2f it is the other way round",
        "and the effect is 0. Tiers or experiments can settle the direction."
      ),
      rows$prob_path[1], rows$from[1], if (type == "direct") " direct" else "", rows$to[1],
      format(rows$estimate_if_path[1], digits = 3), rows$prob_reverse[1]
    )
  }
}

#' @rdname plot.exactmarkov_effects
#' @export
tidy.exactmarkov_effects <- function(x, ...) {
  tibble::new_tibble(c(check_format_version(x)), nrow = nrow(x))
}
