# The extended maximum likelihood estimate (Fienberg and Rinaldo 2012). A fit has `cells`, the
# facial set: those that some real table with the data's statistics makes positive. It has their
# `mean`, the `rank` of the design on them and, when it is in closed form, the junction's `edges`.

# For a model with no closed form. The rows are the design's.
table_general_limits <- c(cells = 1e5, rows = 3000)

table_check_general <- function(found, what, call) {
  if (found > table_general_limits[[what]]) {
    raise_error("limit", c(
      "The model's design has {big_number(found)} {what}, and the limit is
       {big_number(table_general_limits[[what]])}.",
      i = "Merge levels. Only a decomposable model, without {.arg structural_zeros}, {.arg upper}
           or {.arg against}, may be larger."
    ), call)
  }
}

# The junction tree, or NULL when the model is not decomposable. Its margins must hold every one of
# the dimensions `dim`, as they do not under `~ 1`, or after drop1() of a main effect.
table_edges <- function(spec, dim) {
  is_margins <- is.null(spec$extra) && length(spec$scored) == 0
  if (is_margins && all(seq_along(dim) %in% unlist(spec$margins))) table_junction(spec$margins)
}

# The cells that lie in no empty entry of a margin.
table_live_cells <- function(margins, dim, counts) {
  cells <- seq_along(counts)
  positive <- which(counts > 0)
  for (margin in margins) {
    found <- tabulate(table_margin_index(positive, dim, margin), prod(dim[margin]))
    if (any(found == 0)) {
      cells <- cells[found[table_margin_index(cells, dim, margin)] > 0]
    }
  }
  cells
}

# `allowed` is logical, by cell.
table_fit <- function(spec, shape, counts, allowed, progress, call) {
  cells <- table_live_cells(spec$margins, shape$dim, counts)
  edges <- if (all(allowed[cells])) table_edges(spec, shape$dim)
  if (!is.null(edges)) {
    return(c(table_closed_fit(spec$margins, edges, counts, cells, shape$dim), list(edges = edges)))
  }
  cells <- cells[allowed[cells]]
  design <- table_checked_design(spec, shape, cells, call)
  grading <- if (length(spec$margins) == 0) table_grading(design, counts, shape, cells, call)
  design <- table_nonnegative(design, grading)
  # The empty rows of the margins have gone already.
  if (!is.null(spec$extra) || length(spec$scored) > 0) {
    is_empty <- table_product(design, counts[cells]) == 0
    kept <- which(tabulate(design$cell[is_empty[design$row]], length(cells)) == 0)
    design <- table_keep_rows(table_on_cells(design, kept), !is_empty)
    cells <- cells[kept]
    grading <- grading[kept]
  }
  weights <- spec$weights[cells] %||% rep(1, length(cells))
  if (!is.null(grading)) {
    # The weights cannot be scaled, since the model has no intercept to undo that.
    fit <- table_newton(design, cells, counts, weights, progress, call)
    return(c(fit, list(grading = grading[match(fit$cells, cells)])))
  }
  start <- weights / sum(weights) * sum(counts)
  # Scaling takes hundreds of passes at worst, and a step of Newton's the cube of the rows.
  fit <- if (design$rows > 100) {
    run_core(cpp_table_scale, design, counts[cells], start, progress = progress, call = call)
  }
  if (length(fit) > 0) {
    return(c(list(cells = cells), fit))
  }
  table_newton(design, cells, counts, start, progress, call)
}

# Drops cells from the fit until the estimate exists on the rest.
table_newton <- function(design, cells, counts, start, progress, call) {
  kept <- seq_along(cells)
  repeat {
    on_kept <- table_on_cells(design, kept)
    basis <- table_keep_rows(on_kept, table_independent(on_kept, call))
    point <- counts[cells[kept]]
    fit <- run_core(cpp_table_fit, basis, point, start[kept], progress = progress, call = call)
    fit <- c(fit, list(cells = cells[kept], rank = basis$rows, design = basis))
    is_kept <- table_may_be_positive(fit, point, call)
    if (all(is_kept)) {
      break
    }
    kept <- kept[is_kept]
  }
  table_check_fit(fit, counts, call)
  fit[c("cells", "mean", "rank")]
}

table_checked_design <- function(spec, shape, cells, call) {
  design <- table_design(spec, shape, cells)
  table_check_general(design$rows, "rows", call)
  largest <- max(-min(design$value, 0), design$value)
  if (largest > 1e6) {
    raise_error("limit", c(
      "The model's design has an entry of {format(largest)}, and the limit is a million.",
      i = "Use smaller scores: shifting or scaling them leaves the model as it is."
    ), call)
  }
  design
}

# FALSE for cells that are shown to be outside the facial set. Newton's last step is in the row
# span, so its sum over a table is the same on the whole fiber. If it is 0 wherever the data are
# positive, and nowhere above 0, no table has a count where it is negative.
table_may_be_positive <- function(fit, counts, call) {
  if (fit$exists || all(counts > 0)) {
    return(TRUE)
  }
  is_falling <- fit$step < -0.01 & counts == 0
  if (any(is_falling) && all(abs(fit$step[!is_falling]) < 1e-8)) {
    return(!is_falling)
  }
  table_facial_set(fit$design, counts, call)
}

# Whether each cell is in the facial set. One linear program finds a direction in the kernel of
# the design that lowers no empty cell and raises as many as possible by at least 1.
table_facial_set <- function(design, counts, call) {
  empty <- which(counts == 0)
  # Cell i changes by x[i] + y[i] if it is empty, where y[i] <= 1, and else by x[i] - y[i].
  sign <- ifelse(counts == 0, 1, -1)
  entries <- rbind(
    cbind(design$row, design$cell, design$value),
    cbind(design$row, design$cells + design$cell, design$value * sign[design$cell]),
    cbind(design$rows + seq_along(empty), design$cells + empty, 1)
  )
  sizes <- c(design$rows, length(empty))
  solved <- lpSolve::lp(
    "max", c(numeric(design$cells), counts == 0),
    const.dir = rep(c("=", "<="), sizes), const.rhs = rep(0:1, sizes), dense.const = entries
  )
  if (solved$status != 0) {
    table_stop_fit(call)
  }
  counts > 0 | solved$solution[design$cells + seq_along(counts)] > 0.5
}

table_check_fit <- function(fit, counts, call) {
  observed <- table_product(fit$design, counts[fit$cells])
  if (!isTRUE(all(abs(table_product(fit$design, fit$mean) - observed) <= 1e-7 * (observed + 1)))) {
    table_stop_fit(call)
  }
}

table_stop_fit <- function(call) {
  raise_error("fit", c(
    "The model could not be fitted to the precision that the test needs.",
    i = "Use smaller entries in the design, or weights that differ less."
  ), call)
}

# The design of the larger model of a nested test, with independent rows, on the fit's cells.
table_larger <- function(against, spec, shape, allowed, cells, call) {
  model <- table_model(against, names(shape$levels), !is.null(shape$form$values), "against", call)
  larger <- table_spec(model, shape, "against", call)
  allowed <- which(allowed)
  outer <- table_checked_design(larger, shape, allowed, call)
  both <- table_stack(list(outer, table_checked_design(spec, shape, allowed, call)))
  is_new <- table_independent(both, call)[-seq_len(outer$rows)]
  ratio <- (larger$weights[allowed] %||% 1) / (spec$weights[allowed] %||% 1)
  if (length(larger$margins) == 0 && !table_fixes_total(outer, call)) {
    ratio <- c(ratio, 1)
  }
  if (any(is_new) || any(allowed %in% larger$zeros) || max(ratio) > min(ratio) * (1 + 1e-12)) {
    raise_error("model", c(
      "{.arg against} does not contain {.arg model}.",
      i = "It must fix all that {.arg model} fixes, and give the cells the same weights."
    ), call)
  }
  design <- table_design(larger, shape, cells)
  design <- table_keep_rows(design, table_independent(design, call))
  if (design$rows > 500 && design$rows < length(cells)) {
    raise_error("limit", c(
      "{.arg against} has {design$rows} parameters, and the limit is 500.",
      i = "It is fitted to every table that is drawn. Merge levels, or test goodness of fit."
    ), call)
  }
  list(design = design, description = model$description, scored = larger$scored)
}
