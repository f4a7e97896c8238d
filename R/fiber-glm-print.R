# The printout of a regression.

glm_ratio_name <- function(fit) {
  if (fit$model$family == "poisson") "rate ratio" else "odds ratio"
}

# The first word of a title.
glm_exactness <- function(rows) {
  is_approximate <- rows$method %in% "saddlepoint"
  if (all(is_approximate)) "Approximate" else if (any(is_approximate)) "Partly exact" else "Exact"
}

glm_family_names <- c(
  binomial = "logistic", poisson = "Poisson", adjacent = "adjacent-category logistic",
  multinomial = "multinomial logistic"
)

glm_interval_name <- function(fit) {
  paste0(100 * fit$settings$level, "% ", if (fit$settings$mid_p) "mid-p ", "interval")
}

# Three digits, or as many more as it takes to show how a ratio differs from 1.
glm_format_ratios <- function(ratios) {
  distance <- max(abs(log(ratios[is.finite(log(ratios))])), 1e-10)
  digits <- if (any(is.finite(log(ratios)))) max(3, 2 - floor(log10(distance))) else 3
  vapply(signif(ratios, digits), format, "", digits = digits)
}

#' @export
print.fiber_glm <- function(x, ...) {
  rows <- tidy(x, exponentiate = TRUE)
  model <- x$model
  say <- function(text) writeLines(strwrap(text, exdent = 2))
  say(c(
    paste(
      glm_exactness(rows), glm_family_names[[model$family]], "regression:", deparse1(model$formula)
    ),
    paste0(
      if (is.null(model$categories)) {
        paste0(big_number(model$n_events), " events (", model$event, ") in ")
      },
      big_number(model$n), if (model$family == "poisson") " rows" else " observations",
      if (!is.null(model$strata)) {
        paste0(", in ", big_number(model$n_strata), " strata by ", toString(model$strata))
      }
    )
  ))
  cat("\n")
  print(glm_table(x, rows))
  cat("\n")
  say(glm_notes(x, rows))
  invisible(x)
}

glm_table <- function(fit, rows) {
  ratios <- apply(rows[c("estimate", "conf.low", "conf.high")], 1, glm_format_ratios)
  short <- function(x, digits) vapply(x, format, "", digits = digits)
  shown <- data.frame(
    paste0(ratios[1, ], ifelse(rows$estimator %in% "median unbiased", "*", " ")),
    ifelse(is.na(rows$estimate), "", paste(ratios[2, ], "to", ratios[3, ])),
    paste0(ifelse(rows$p.is.bound, "< ", ""), short(rows$p.value, 3)),
    row.names = rows$term
  )
  names(shown) <- c(glm_ratio_name(fit), glm_interval_name(fit), "p-value")
  if (any(rows$method %in% "walk")) {
    errors <- rows[c("estimate.mc.error", "conf.low.mc.error", "conf.high.mc.error", "p.std.error")]
    listed <- apply(errors, 1, function(x) toString(short(x, 1)))
    shown[["Monte Carlo errors"]] <- ifelse(rows$method %in% "walk", listed, "none")
  }
  shown
}

glm_notes <- function(fit, rows) {
  model <- fit$model
  others <- setdiff(model$term, model$term[colnames(model$patterns$design) %in% rows$term])
  c(
    if (any(rows$estimator %in% "median unbiased")) {
      "* Median unbiased: the conditional likelihood has no maximum."
    },
    if (anyNA(rows$estimate[rows$converged])) "NA: the data hold no information on it.",
    if (any(rows$method %in% "saddlepoint")) {
      approximate <- rows$term[rows$method %in% "saddlepoint"]
      paste0("Approximate, by the saddlepoint method: ", toString(approximate), ".")
    },
    glm_category_note(model),
    if (length(others) > 0) paste0("Adjusted also for ", toString(others), "."),
    if (length(model$polynomial) > 0) {
      paste0(
        "Ordered factors (", toString(model$polynomial), ") have polynomial contrasts, as in ",
        "glm(). To compare each level with the first, use factor(x, ordered = FALSE)."
      )
    },
    switch(fit$settings$alternative,
      two.sided = "Each p-value is twice the smaller tail.",
      less = "One-sided: the alternative is a ratio below 1.",
      greater = "One-sided: the alternative is a ratio above 1."
    ),
    if (any(rows$method %in% "walk")) "Each row's four numbers have the Monte Carlo errors shown.",
    if (!all(rows$converged)) {
      paste0("The work on ", toString(rows$term[!rows$converged]), " did not converge.")
    }
  )
}

glm_category_note <- function(model) {
  switch(model$family,
    adjacent = paste0(
      "The odds are of each category against the one below it: ",
      paste(model$categories, collapse = " < "), "."
    ),
    multinomial = paste0("The odds are of each category against ", model$categories[1], ".")
  )
}
