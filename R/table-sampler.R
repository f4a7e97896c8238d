# The choice of a sampler for a table. Its `kind` names a chain of src/fiber/table/.

#' @export
problem_sampler.table_problem <- function(problem, method, statistics, call) {
  has_splits <- !is.null(problem$edges) && !problem$is_bounded && is.null(problem$supplied)
  sampler <- table_genotype_sampler(problem, method) %||%
    table_counted_sampler(problem, method, call)
  if (all(is.null(sampler), method == "direct", !has_splits || isTRUE(problem$is_uniform))) {
    raise_error("method", c(
      "Independent draws need Hardy-Weinberg equilibrium or a decomposable model, with no
       structural zeros and no bounds. Those of 0/1 tables, or under the uniform distribution, need
       a fiber that is quick to count.",
      i = "Use {.code method = \"auto\"}."
    ), call)
  }
  sampler <- sampler %||% if (has_splits && problem$dimension > 0) {
    table_split_sampler(problem, method)
  } else {
    table_cycle_sampler(problem, method) %||% table_move_sampler(problem, call)
  }
  # The swaps' lists outgrow the cache, and a two-way table's seats are a fraction of their size.
  if (sampler$kind == "swaps" && length(problem$cells) > 2000) {
    sampler <- table_cycle_sampler(problem, method) %||% sampler
  }
  if (sampler$method == "walk") {
    sampler$undoes <- TRUE
    # Each draw reads every cell, and a nested one also looks up or computes a fit.
    cost <- if (is.null(problem$larger)) max(1, sum(statistics != "count")) / 3 else 4
    sampler$cost <- length(problem$cells) * cost + sum(statistics == "count") / 2
    sampler$thin <- ceiling(max(sampler$cost, sampler$sweep / 8))
  }
  problem$sampler <- sampler
  problem
}

table_split_sampler <- function(problem, method) {
  splits <- table_splits(problem$edges, problem$cells, problem$shape$dim)
  total <- sum(problem$point)
  is_uniform <- isTRUE(problem$is_uniform)
  if (method %in% c("auto", "direct") && !is_uniform) {
    sweep <- length(problem$cells) * if (is.null(problem$larger)) 1 else 30
    return(list(method = "direct", kind = "direct", splits = splits, thin = 1, sweep = sweep))
  }
  # Swaps cannot leap, which a tilted walk needs once counts are more than 0 and 1.
  density <- if (method == "tilt") 0.5 else 40
  is_sparse <- !is_uniform && total <= min(density * length(problem$cells), 1e7 / length(splits))
  list(
    method = "walk", kind = if (is_sparse) "swaps" else "minors", splits = splits,
    sweep = if (is_sparse) total * length(splits) else 2 * problem$dimension,
    reason = "The model is decomposable, so Dobra's moves reach the whole fiber."
  )
}

table_move_sampler <- function(problem, call) {
  found <- problem$supplied %||% table_find_moves(problem, call)
  c(found, list(
    method = "walk", kind = "moves", sweep = max(1, 2 * problem$dimension, length(problem$cells))
  ))
}

# The work, in about nanoseconds, that a test spends in looking for a Markov basis, and the most
# cells on which it looks.
table_basis_effort <- 3e8
table_basis_cells <- 400

table_find_moves <- function(problem, call) {
  cells <- length(problem$cells)
  if (problem$dimension == 0) {
    return(list(moves = table_sparse(matrix(0L, 0, cells)), excursions = FALSE))
  }
  short <- table_lattice_moves(problem, call)
  basis <- if (!problem$is_bounded && cells <= table_basis_cells) {
    effort <- fiber_affordable(table_basis_effort)
    toric_try_basis(table_dense(table_search_design(problem)), effort, call = call)
  }
  if (is.null(basis)) {
    return(list(moves = short, excursions = TRUE, reason = paste(
      "A Markov basis", if (problem$is_bounded) "can fail under bounds," else "costs too much,",
      "so the walk uses moves that span the lattice. It may pass through tables with counts out",
      "of range, which lets it reach the whole fiber."
    )))
  }
  # The basis connects. The short moves mix, and where few cells are empty they are all it takes.
  odds <- if (table_empty_share(problem) < 0.1) 8 else 1
  copies <- ceiling(odds * ncol(basis) / short$rows)
  list(
    moves = table_stack(c(list(table_sparse(t(basis))), rep(list(short), copies))),
    excursions = FALSE,
    reason = cli::pluralize("A Markov basis of {ncol(basis)} move{?s} connects the fiber.")
  )
}

# The user's moves, checked. They have a row for each cell, or for each that can occur.
table_supplied_moves <- function(given, problem, allowed, call) {
  moves <- toric_matrix(if (inherits(given, "exactmarkov_moves")) as.matrix(given) else given,
    arg = "moves", call = call
  )
  order <- problem$spec$order
  layouts <- list(order, order[!order %in% problem$spec$zeros], order[allowed[order]])
  layout <- match(nrow(moves), lengths(layouts))
  if (is.na(layout)) {
    raise_error("moves", c(
      "{.arg moves} has {nrow(moves)} row{?s}, but the table has {length(order)} cells.",
      i = "Each move is a column, with an entry for each cell."
    ), call)
  }
  cells <- table_match_cells(rownames(moves), problem$shape, layouts[[layout]], "`moves`", call)
  table_check_dense(1, length(cells), call)
  design <- table_design(problem$spec, problem$shape, cells)
  table_check_dense(design$rows, design$cells, call)
  a <- table_dense(design)
  outside <- which(colSums(a %*% moves != 0) > 0)
  if (length(outside) > 0) {
    raise_error("moves", c(
      "Move {outside[1]} changes the statistics that the model holds fixed.",
      i = "Order the cells as the columns of {.fn design_matrix}."
    ), call)
  }
  # Cells that are fitted as 0 cut no path, but cells that are only ruled out may.
  connects <- !problem$is_bounded && all(allowed[cells] | colSums(a != 0) == 0) &&
    toric_is_basis_of(given, a)
  moves <- table_sparse(t(moves))
  moves$cell <- cells[moves$cell]
  list(
    moves = table_moves_within(moves, problem$cells), excursions = FALSE, irreducible = connects,
    reason = if (connects) {
      "The supplied Markov basis connects the fiber."
    } else {
      "The supplied moves are not known to connect the fiber. If they do not, the result is wrong."
    }
  )
}
