# The fitted model of a table: its values, parameters and plot.

#' @export
problem_fitted.table_problem <- function(problem) {
  table_spread(problem, problem$mean)
}

#' @export
problem_residuals.table_problem <- function(problem, type) {
  counts <- problem$point
  gap <- counts - problem$mean
  table_spread(problem, switch(type,
    response = gap,
    pearson = gap / sqrt(problem$mean),
    deviance = sign(gap) * sqrt(2 * pmax(0, counts * log(pmax(counts, 1) / problem$mean) - gap))
  ))
}

# A factor for each variable, by cell.
table_grid <- function(shape) {
  values <- lapply(shape$levels, function(labels) {
    new_factor(seq_along(labels), make.unique(as.character(labels)))
  })
  table_cell_values(values, seq_len(prod(shape$dim)))
}

#' @export
problem_augment.table_problem <- function(problem) {
  tibble::as_tibble(c(table_grid(problem$shape), list(
    .observed = as.vector(table_spread(problem, problem$point)),
    .fitted = as.vector(problem_fitted(problem)),
    .resid = as.vector(problem_residuals(problem, "pearson"))
  )), .name_repair = "unique")
}

#' @export
problem_coef.table_problem <- function(problem) {
  call <- caller_env()
  spec <- problem$spec
  cells <- problem$cells
  rank <- length(cells) - problem$dimension
  if (rank > table_general_limits[["rows"]] || rank * length(cells) > 5e7) {
    raise_error("limit", c(
      "The model has {fiber_count(rank)} parameters for {fiber_count(length(cells))} cells, which
       is too many to solve for.",
      i = "Use {.fn fitted}."
    ), call)
  }
  design <- if (is.null(spec$extra)) {
    table_contrasts(spec, problem$shape, cells)
  } else {
    table_design(spec, problem$shape, cells, named = TRUE)
  }
  is_used <- tabulate(design$row, design$rows) > 0
  is_used[is_used] <- table_independent(table_keep_rows(design, is_used), call)
  response <- log(problem$mean) - log(spec$weights[cells] %||% 1)
  values <- stats::setNames(rep(NA_real_, design$rows), design$names)
  values[is_used] <- qr.solve(t(table_dense(table_keep_rows(design, is_used))), response, 1e-14)
  values
}

# The design with each variable's first level as the baseline, named as glm() names it.
table_contrasts <- function(spec, shape, cells) {
  subsets <- function(set) Reduce(function(sets, x) c(sets, lapply(sets, c, x)), set, list(NULL))
  plain <- unique(do.call(c, lapply(spec$margins, subsets)))
  terms <- lapply(plain[order(lengths(plain))], function(set) list(factors = set))
  table_stack(lapply(c(terms, spec$scored), function(term) {
    rows <- table_term_rows(term, shape, cells, FALSE)
    levels <- shape$levels[term$factors]
    labels <- table_cell_values(Map(paste0, names(levels), levels), seq_len(rows$rows))
    parts <- c(unname(labels), sprintf("linear(%s)", names(shape$levels)[term$linear]))
    rows$names <- if (length(parts)) do.call(paste, c(parts, sep = ":")) else "(Intercept)"
    # A scored term keeps its first levels, since the model may lack the terms below it.
    codes <- table_cell_values(lapply(levels, seq_along), seq_len(rows$rows))
    is_later <- Reduce(`&`, lapply(codes, `>`, 1), rep(TRUE, rows$rows))
    table_keep_rows(rows, is_later | length(term$linear) > 0)
  }))
}

#' @export
problem_plot.table_problem <- function(problem, type, ..., call) {
  rlang::arg_match0(type, c("histogram", "trace", "residuals"), error_call = call)
  rlang::check_dots_empty(call = call)
  grid <- table_grid(problem$shape)
  titles <- names(grid)
  cells <- data.frame(
    row = grid[[1]], column = if (length(grid) > 1) grid[[2]] else "",
    count = as.vector(table_spread(problem, problem$point)), residual = NA_real_
  )
  cells$residual[problem$cells] <- problem_residuals(problem, "pearson")[problem$cells]
  if (length(grid) > 2) {
    strata <- table_cell_names(problem$shape, seq_len(nrow(cells)), seq_along(grid)[-(1:2)])
    cells$stratum <- factor(gsub(",", ", ", strata), unique(gsub(",", ", ", strata)))
  }
  across <- ggplot2::wrap_dims(max(1, nlevels(cells$stratum)))[2]
  labels <- unique(as.character(cells$column))
  is_crowded <- across * length(labels) * (max(nchar(labels, keepNA = FALSE)) + 1) > 55
  caption <- c(
    if (nrow(cells) <= 400) "Numbers are the observed counts.",
    if (anyNA(cells$residual)) "Dark grey cells are fitted as 0."
  )
  reach <- max(2, abs(cells$residual), na.rm = TRUE)
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row, fill = .data$residual)) +
    ggplot2::geom_tile(colour = "white") +
    list(
      if (nrow(cells) <= 400) ggplot2::geom_text(ggplot2::aes(label = .data$count), size = 3),
      if (length(grid) > 2) {
        ggplot2::facet_wrap("stratum", labeller = ggplot2::label_wrap_gen(66 %/% across))
      }
    ) +
    ggplot2::scale_x_discrete(guide = ggplot2::guide_axis(angle = if (is_crowded) 90 else 0)) +
    ggplot2::scale_y_discrete(limits = rev) +
    ggplot2::scale_fill_gradient2(
      low = "#4393C3", mid = "grey97", high = "#D6604D", na.value = "grey75",
      limits = c(-reach, reach)
    ) +
    ggplot2::labs(
      x = if (length(grid) > 1) titles[2], y = titles[1], fill = "Pearson\nresidual",
      title = if (problem$is_nested) "Residuals of the smaller model" else "Residuals",
      subtitle = fiber_wrap(paste("Test of", problem$description), 65),
      caption = if (length(caption) > 0) paste(caption, collapse = " ")
    ) +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid = ggplot2::element_blank(), plot.title.position = "plot")
}
