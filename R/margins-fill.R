# Finds a table with published margins (R/margins.R). Each cell has a `least` and a `most` count,
# which are equal where the count is known.

margins_fill <- function(published, least, most, control) {
  left <- margins_left(published, least, most, control$call)
  room <- most - least
  found <- margins_construct(published, left, room, control$call)
  if (is.null(found)) {
    equations <- margins_equations(published, left, room, control$call)
    found <- replace(0 * least, equations$cells, margins_search(equations, control))
  }
  least + found
}

# What each margin lacks when every cell has its least count.
margins_left <- function(published, least, most, call) {
  shape <- published$shape
  Map(function(set, totals) {
    low <- margins_sum(set, least, shape$dim)
    high <- margins_sum(set, most, shape$dim)
    totals <- round(totals)
    entry <- match(TRUE, totals < low | totals > high)
    if (!is.na(entry)) {
      reach <- if (totals[entry] < low[entry]) "least {big_number(low[entry])}."
      reach <- reach %||% "most {big_number(high[entry])}."
      raise_error(c("no_table", "margins"), c(
        "The margin {.val {margins_name(set, shape)}} disagrees with the cells.",
        x = paste("The total of {margins_entry_name(shape, set, entry)} is
                   {big_number(totals[entry])}, but those cells add up to at", reach)
      ), call)
    }
    totals - low
  }, published$sets, published$totals)
}

# The equations (R/fiber-size-equations.R) with `totals` in place of a point, on the `cells` that
# have room and lie in a published total.
margins_equations <- function(published, left, room, call) {
  open <- which(room > 0)
  table_check_general(length(open), "cells", call)
  design <- table_stack(lapply(published$sets, function(set) {
    table_term_rows(list(factors = set), published$shape, open, FALSE)
  }))
  totals <- unlist(left)
  is_kept <- !is.na(totals) & tabulate(design$row, design$rows) > 0
  design <- table_keep_rows(design, is_kept)
  bound <- which(tabulate(design$cell, design$cells) > 0)
  list(
    design = table_on_cells(design, bound), totals = totals[is_kept], cells = open[bound],
    upper = as.integer(pmin(room[open[bound]], max(0, totals[is_kept])))
  )
}

# Integer programming needs a member to start from. So each equation gets a spare cell that holds
# its whole total, and the search is for a member that leaves all of those empty.
margins_search <- function(equations, control) {
  design <- equations$design
  cells <- design$cells
  if (cells == 0) {
    return(numeric())
  }
  rows <- seq_len(design$rows)
  design[c("row", "cell", "value", "cells")] <- list(
    c(design$row, rows), c(design$cell, cells + rows), c(design$value, rep(1L, design$rows)),
    cells + design$rows
  )
  totals <- as.integer(equations$totals)
  widened <- list(
    design = design, point = c(integer(cells), totals), upper = c(equations$upper, totals)
  )
  found <- within_time_limit(run_core(
    cpp_count_member, widened, cells, resolve_memory(NULL, control$call),
    progress = control$progress, call = control$call
  ))
  found[seq_len(cells)] %||% margins_stop_none(control$call)
}

margins_stop_none <- function(call, unit = "table") {
  raise_error(c("no_table", "margins"), switch(unit,
    table = "No table has these margins and keeps to what is known of its cells.",
    graph = "No graph has these degrees and only the ties that are allowed."
  ), call)
}

# The table of `left`, where a construction gives it without a search; otherwise NULL.
margins_construct <- function(published, left, room, call) {
  dim <- published$shape$dim
  if (anyNA(unlist(left))) {
    return(NULL)
  }
  if (all(room == Inf)) {
    return(margins_glue(published$sets, left, dim))
  }
  axes <- match(list(1L, 2L), published$sets)
  if (any(length(dim) != 2, length(left) != 2, is.na(axes))) {
    return(NULL)
  }
  has_loops <- all(room == 1)
  if (has_loops || all(dim[1] == dim[2], room == 1 - diag(1, dim[1], dim[2]))) {
    margins_zero_one(left[[axes[1]]], left[[axes[2]]], has_loops) %||% margins_stop_none(call)
  }
}

# For decomposable margins; NULL for others. Think of the table as a list of individuals. Each
# margin in turn gives them its new variables: sort both by the variables that they share, and pair
# them off. The margin that shares the most goes next (Tarjan and Yannakakis 1984).
margins_glue <- function(sets, totals, dim) {
  every <- seq_len(prod(dim))
  corners <- function(set) match(seq_len(prod(dim[set])), table_margin_index(every, dim, set))
  cell <- 1L
  count <- sum(totals[[1]])
  done <- list(integer())
  while (length(sets) > 0) {
    i <- which.max(vapply(sets, function(set) sum(set %in% unlist(done)), 1))
    shared <- intersect(sets[[i]], unlist(done))
    if (!any(vapply(done, function(set) all(shared %in% set), TRUE))) {
      return(NULL)
    }
    own <- corners(sets[[i]])
    key <- table_margin_index(own, dim, shared)
    pairs <- margins_pair_off(count, table_margin_index(cell, dim, shared), totals[[i]], key)
    cell <- cell[pairs$first] + (own - corners(shared)[key])[pairs$second]
    count <- pairs$count
    done <- c(done, sets[i])
    sets <- sets[-i]
    totals <- totals[-i]
  }
  replace(numeric(length(every)), cell, count)
}

# Two lists of groups have as many individuals under each key. Gives each `count` of individuals
# that lie in one group of the `first` and one of the `second`.
margins_pair_off <- function(sizes, keys, other_sizes, other_keys) {
  orders <- list(first = order(keys), second = order(other_keys))
  ends <- list(cumsum(sizes[orders$first]), cumsum(other_sizes[orders$second]))
  cuts <- sort(unique(c(0, unlist(ends))))
  group <- function(order, ends) order[findInterval(cuts[-length(cuts)], ends) + 1]
  c(Map(group, orders, ends), list(count = diff(cuts)))
}

# A matrix of 0 and 1, or NULL if there is none. Each column goes to the rows that lack the most
# (Ryser 1957). Without a diagonal, ties go to the rows whose own columns lack the most (Kleitman
# and Wang 1973).
margins_zero_one <- function(rows, columns, has_loops) {
  x <- matrix(0L, length(rows), length(columns))
  for (j in seq_along(columns)) {
    ranked <- if (has_loops) order(-rows) else setdiff(order(-rows, -columns), j)
    chosen <- ranked[seq_len(columns[j])]
    if (!isTRUE(all(rows[chosen] > 0))) {
      return(NULL)
    }
    x[chosen, j] <- 1L
    rows[chosen] <- rows[chosen] - 1
    columns[j] <- 0
  }
  c(x)
}
