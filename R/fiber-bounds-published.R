# Bounds from what was published: margins, and perhaps the cells that were not suppressed.

# The `published` margins (R/margins.R), and the `counts` by cell, with NA where one is suppressed.
# NULL when `x` stands for itself.
bounds_publication <- function(x, model, margins, options, call) {
  if (missing(x)) {
    if (any(is.null(margins), !missing(model))) {
      raise_error("argument", "Give {.arg x} and {.arg model}, or {.arg margins} alone.", call)
    }
    published <- margins_alone(margins, call)
    return(list(published = published, counts = rep(NA_real_, prod(published$shape$dim))))
  }
  if (is.null(margins)) {
    return(if (all(is.array(x), table_is_array(x)) && anyNA(x)) bounds_own_totals(x, model, call))
  }
  if (missing(model)) {
    raise_error("argument", "{.arg model} must say which margins are in {.arg margins}.", call)
  }
  input <- if (is.data.frame(x)) {
    bounds_read_frame(x, model, options, call)
  } else {
    table_input(x, model, options, call)
  }
  list(
    published = margins_of_model(margins, input$model, input$shape, call),
    counts = input$shape$counts
  )
}

# A row with no count is a suppressed cell.
bounds_read_frame <- function(x, model, options, call) {
  frame <- table_frame(x, model, options$counts, NULL, call)
  is_suppressed <- is.na(frame$weights)
  if (!any(is_suppressed)) {
    return(list(model = frame$model, shape = table_from_frame(frame, options$na == "drop", call)))
  }
  read <- function(weights) {
    table_from_frame(replace(frame, "weights", list(weights)), options$na == "drop", call)
  }
  shape <- read(replace(frame$weights, is_suppressed, 1))
  rows <- suppressMessages(read(1 * is_suppressed))$counts
  mixed <- match(TRUE, rows > 0 & shape$counts > 1)
  if (!is.na(mixed)) {
    raise_error("counts", c(
      "Cell {table_cell_names(shape, mixed)} has a suppressed row, and other rows too.",
      i = "Put every variable that tells the rows apart in {.arg model}."
    ), call)
  }
  shape$counts[rows > 0] <- NA
  list(model = frame$model, shape = shape)
}

# For a table that is printed with its totals. A reader sees every one of them, so all are used.
# Suppressed cells leave no sum to check, so a doubtful label such as "N" is a category.
bounds_own_totals <- function(x, model, call) {
  at <- lapply(margins_labels(x), total_label_at, total_labels)
  summed <- which(lengths(at) == 1)
  if (length(summed) == 0) {
    return(NULL)
  }
  inner <- Map(function(size, total) setdiff(seq_len(size), total), dim(x), at)
  pick <- function(over) do.call(`[`, c(list(x), replace(inner, over, at[over]), drop = FALSE))
  shape <- margins_shape(lengths(inner), dimnames(pick(NULL)), call)
  overs <- Reduce(function(sets, k) c(sets, lapply(sets, c, k)), summed, list(NULL))[-1]
  sets <- lapply(overs, setdiff, x = seq_along(inner))
  if (!missing(model)) {
    model <- table_model(model, names(shape$levels), FALSE, "model", call)
    is_shown <- function(set) any(vapply(sets, function(shown) all(set %in% shown), TRUE))
    absent <- Find(Negate(is_shown), margins_sets(model, shape, call))
    if (!is.null(absent)) {
      raise_error("margins", "{.arg x} has totals, but not those of the margin
                              {.val {margins_name(absent, shape)}} in {.arg model}.", call)
    }
  }
  totals <- lapply(overs, function(over) as.numeric(pick(over)))
  list(published = new_published(shape, sets, totals, call), counts = as.numeric(pick(NULL)))
}

bounds_of_publication <- function(publication, options, control) {
  call <- control$call
  published <- publication$published
  shape <- published$shape
  zeros <- table_zeros(options$structural_zeros, shape, call)
  counts <- bounds_check_known(publication$counts, zeros, shape, call)
  hidden <- if (anyNA(counts)) is.na(counts) else !zeros
  least <- ifelse(hidden, bounds_read_lower(options$lower, shape, call), counts)
  most <- ifelse(hidden, table_upper(options$upper, shape, call), counts)
  bounds_check_range(ifelse(is.na(counts), least, counts), least, most, shape, call)
  if (anyNA(counts)) {
    member <- margins_fill(published, least, most, control)
  } else {
    margins_left(published, counts, counts, call)
    member <- counts
  }
  left <- margins_left(published, least, most, call)
  found <- bounds_of_member(published, left, member - least, most - least, control)
  new_fiber_bounds(shape, counts, least + found$lower, least + found$upper, hidden)
}

bounds_check_known <- function(counts, zeros, shape, call) {
  known <- replace(counts, is.na(counts), 0)
  if (any(known != 0)) {
    shape$counts <- known
    known <- table_counts(shape, zeros, Inf, list(kind = "terms"), call)
  }
  replace(as.numeric(known), is.na(counts) & !zeros, NA)
}

# `member` and the result are counts above the least. A cell in no published total has all its room.
bounds_of_member <- function(published, left, member, room, control) {
  edges <- if (all(room == Inf) && !anyNA(unlist(left))) table_junction(published$sets)
  if (!is.null(edges)) {
    return(bounds_by_formula(member, seq_along(member), published$shape$dim, published$sets, edges))
  }
  equations <- margins_equations(published, left, room, control$call)
  equations$point <- as.integer(member[equations$cells])
  found <- bounds_by_search(equations, control)
  list(
    lower = replace(0 * member, equations$cells, found$lower),
    upper = replace(room, equations$cells, found$upper)
  )
}
