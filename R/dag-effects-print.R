# The printout of dag_effects(), and its tidy form.

# The printout speaks of an extrapolation to more than this share of the rows.
notable_extrapolation <- 0.1

#' @rdname plot.exactmarkov_effects
#' @export
print.exactmarkov_effects <- function(x, ..., n = 15) {
  effects <- check_format_version(x)
  about <- attr(effects, "about")
  if (is.null(about) || !identical(names(effects), effect_columns(about$method))) {
    return(NextMethod())
  }
  rows <- utils::head(effects, check_row_limit(n))
  is_open <- hinges_on_direction(rows, about$level)
  is_far <- (rows[["extrapolated"]] %||% numeric(nrow(rows)) > notable_extrapolation) %in% TRUE
  none <- as.integer(about$scale != "difference")
  signs <- lapply(rows[c("prob_positive", "prob_negative")], sprintf, fmt = "%.2f")
  table <- c(
    estimate_columns(rows, about), rlang::set_names(signs, paste0("P(", c(">", "<"), none, ")")),
    list(" " = paste0(ifelse(is_open, "*", ""), ifelse(is_far, "!", "")))
  )
  notes <- c(
    direction_note(rows[is_open, ], about), extrapolation_note(rows[is_far, ]),
    if (about$method == "adjust") c(means_note(rows, about), adjustment_note(rows)),
    error_note(rows), about$notes, causal_caveat
  )
  writeLines(c(
    sprintf(
      "%s effects, over %s draws of a DAG%s", capitalise(about$type), big_number(about$draws),
      if (about$method == "graph") " and its parameters" else ""
    ),
    table_lines(table), more_rows_line(nrow(x) - nrow(rows)), "", wrap_lines(notes)
  ))
  invisible(x)
}

effect_number <- function(values) {
  text <- trimws(formatC(values, digits = 3, format = "g", flag = "#"))
  is_large <- which(abs(values) >= 999.5 & abs(values) < 1e9)
  text[is_large] <- big_number(signif(values[is_large], 3))
  replace(sub("[.]$", "", text), values %in% 0, "0")
}

scale_name <- function(scale) {
  c(difference = "Difference", ratio = "Ratio", odds_ratio = "Odds ratio")[[scale]]
}

# The labels, estimates and intervals of a table.
estimate_columns <- function(rows, about) {
  rlang::set_names(
    list(
      effect_labels(rows), effect_number(rows$estimate),
      sprintf("[%s, %s]", effect_number(rows$conf.low), effect_number(rows$conf.high))
    ),
    c(
      "", if (about$scale == "difference") "Mean" else scale_name(about$scale),
      sprintf("%g%% interval", 100 * about$level)
    )
  )
}

effect_labels <- function(rows, separator = " ") {
  change <- ifelse(
    is.na(rows$from_level), "", sprintf(" (%s vs %s)", rows$from_level, rows$from_reference)
  )
  outcome <- ifelse(is.na(rows$to_level), "", paste(" =", rows$to_level))
  paste0(rows$from, change, separator, "on ", rows$to, outcome, recycle0 = TRUE)
}

error_note <- function(rows) {
  shares <- (rows$mc.error / rows$sd)[which(rows$sd > 0)]
  if (any(shares > 1e-6)) {
    sprintf(
      "The Monte Carlo error of each estimate is at most %s of its posterior deviation.",
      format(max(shares), digits = 2)
    )
  }
}

# The sign is clear if the exposure comes first, but the interval reaches 0, mostly through paths
# back.
hinges_on_direction <- function(rows, level) {
  tail <- (1 - level) / 2
  likelier <- pmax(rows$prob_positive, rows$prob_negative)
  none <- no_effect_share(rows)
  is_open <- likelier > tail & likelier < 1 - tail & likelier >= level * (1 - none) &
    rows$prob_reverse >= none / 2 & none > tail
  is_open %in% TRUE
}

direction_note <- function(rows, about) {
  if (nrow(rows) == 0) {
    return(NULL)
  }
  row <- rows[1, ]
  is_adjusted <- about$method == "adjust"
  relation <- if (about$type == "direct") "is a direct cause of" else "is a cause of"
  sprintf(
    paste(
      "* The sign is uncertain because the direction is. With probability %.2f, %s %s %s and the",
      "effect is about %s; with probability %.2f it is the other way round and there is no effect.",
      "Tiers or experiments can settle the direction."
    ),
    1 - no_effect_share(row), row$from, if (is_adjusted) "comes before" else relation, row$to,
    effect_number(if (is_adjusted) row$estimate_if_first else row$estimate_if_path),
    if (is_adjusted) no_effect_share(row) else row$prob_reverse
  )
}

extrapolation_note <- function(rows) {
  if (nrow(rows) > 0) {
    row <- rows[which.max(rows$extrapolated), ]
    sprintf(
      paste(
        "! The effect is partly an extrapolation. For %.0f%% of the rows, one of the two settings",
        "of %s is hardly ever seen in comparable rows, so there it rests on the form of the model."
      ),
      100 * row$extrapolated, row$from
    )
  }
}

is_one_pair <- function(rows) {
  nrow(unique(tibble::tibble(rows$from, rows$to))) == 1
}

means_note <- function(rows, about) {
  if (!is_one_pair(rows) || anyDuplicated(rows$from_level) || anyNA(rows$mean)) {
    return(NULL)
  }
  row <- rows[1, ]
  settings <- c(row$from_reference, rows$from_level)
  if (anyNA(settings)) {
    settings <- c("its lower value", "its higher value")
  }
  means <- paste(effect_number(c(row$mean_reference, rows$mean)), "at", settings, collapse = ", ")
  outcome <- if (!is.na(row$to_level)) {
    sprintf("chance that %s = %s", row$to, row$to_level)
  } else if (row$to %in% about$censored) {
    "chance of being free of the event"
  } else {
    paste("mean of", row$to)
  }
  sprintf("With %s set for every row, the %s is %s.", row$from, outcome, means)
}

adjustment_note <- function(rows) {
  if (nrow(rows) == 0 || all(rows$prob_first == 0)) {
    return(NULL)
  }
  posterior <- tryCatch(effect_posteriors(rows)[[1]], exactmarkov_error = function(error) NULL)
  if (!is_one_pair(rows) || is.null(posterior)) {
    return("dag_adjustment() lists what an effect was adjusted for.")
  }
  shares <- posterior$adjusted[posterior$adjusted >= 0.005]
  names <- paste0(names(shares), ifelse(shares < 0.995, sprintf(" (%.2f)", shares), ""))
  paste0(
    "Adjusted for ", if (length(shares) > 0) list_names(names) else "no other variable", ".",
    if (any(shares < 0.995)) " In brackets: the probability, where it depends on the graph.",
    if (posterior$offered > 0) {
      sprintf(
        " The rows cannot bear all %d candidates, so those that predict %s or %s were chosen.",
        posterior$offered, rows$from[1], rows$to[1]
      )
    }
  )
}

# Each row's posterior, under the method "adjust".
effect_posteriors <- function(x, call = caller_env()) {
  attr(x, "shapes")$posteriors[shape_places(x, call)]
}

#' @rdname plot.exactmarkov_effects
#' @export
tidy.exactmarkov_effects <- function(x, conf.int = TRUE, conf.level = NULL, ...) { # nolint
  rlang::check_dots_empty()
  x <- check_format_version(x)
  about <- attr(x, "about")
  rows <- tibble::new_tibble(c(x), nrow = nrow(x))
  if (!check_flag(conf.int)) {
    return(rows[setdiff(names(rows), c("conf.low", "conf.high"))])
  }
  if (is.null(conf.level) || isTRUE(check_number(conf.level, above = 0, max = 1) == about$level)) {
    return(rows)
  }
  if (!identical(about$method, "adjust")) {
    raise_error("argument", c(
      "These effects hold only their {100 * about$level}% intervals, so {.arg conf.level} cannot be
       {conf.level}.",
      i = "Call {.fn dag_effects} with {.code level = {conf.level}}."
    ))
  }
  interval <- function(posterior) mixture_interval(posterior$effect, conf.level)
  ends <- vapply(effect_posteriors(x), interval, numeric(2))
  if (about$scale != "difference") {
    ends <- exp(ends)
  }
  rows[c("conf.low", "conf.high")] <- list(ends[1, ], ends[2, ])
  rows
}
