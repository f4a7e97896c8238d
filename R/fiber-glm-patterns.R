# A regression as a table with a row for each pattern of covariates, and that table in whole numbers
# for the core.

glm_max_coefficients <- 500
glm_max_patterns <- 1e5
glm_max_events <- 1e8
glm_max_trials <- 1e12

# Patterns times coefficients. One ordinary fit of so large a design takes some seconds.
glm_max_entries <- 5e6

# Numbers the distinct rows of a list of columns, in their sorted order.
glm_groups <- function(columns, n_rows) {
  if (length(columns) == 0) {
    return(rep(1L, n_rows))
  }
  sorted <- do.call(order, c(unname(columns), method = "radix"))
  is_new <- Reduce(`|`, lapply(columns, function(x) x[sorted][-1] != x[sorted][-n_rows]))
  replace(integer(n_rows), sorted, cumsum(c(TRUE, is_new)))
}

# The `stratum`, `events`, `trials` (infinite for Poisson counts), `offset` and row of the `design`
# of each pattern. Row i of the data has the row `place[i]` of the design. An outcome with several
# categories has a column of `events` for each.
glm_patterns <- function(response, offset, stratum, design, place, counts, call) {
  is_poisson <- all(response$trials == Inf)
  trials <- response$trials * counts
  kept <- which(trials > 0 & offset > -Inf)
  if (length(kept) == 0) {
    raise_error("response", "No row has any trials.", call)
  }
  covariates <- glm_groups(asplit(design, 2), nrow(design))[place[kept]]
  pattern <- glm_groups(list(stratum[kept], offset[kept] * !is_poisson, covariates), length(kept))
  first <- kept[match(seq_len(max(pattern)), pattern)]
  pool <- function(x) unname(rowsum(as.matrix(x)[kept, , drop = FALSE], pattern))
  events <- pool(response$events * counts)
  glm_check_size(length(first), ncol(design), call, sum(events), if (!is_poisson) sum(trials))
  list(
    stratum = stratum[first], events = if (ncol(events) == 1) c(events) else events,
    trials = c(pool(trials)),
    offset = if (is_poisson) log(c(pool(counts * exp(offset)))) else offset[first],
    design = `rownames<-`(design[place[first], , drop = FALSE], NULL)
  )
}

glm_check_size <- function(patterns, coefficients, call, events = 0, trials = 0) {
  sizes <- c(
    coefficients = coefficients, "patterns of covariates" = patterns,
    "patterns times coefficients" = as.double(patterns) * coefficients, events = events,
    trials = trials %||% 0
  )
  limits <- c(
    glm_max_coefficients, glm_max_patterns, glm_max_entries, glm_max_events, glm_max_trials
  )
  over <- utils::head(which(sizes > limits), 1)
  if (length(over) > 0) {
    raise_error("limit", c(
      "The model has {big_number(sizes[over])} {names(over)}, and the limit is
       {big_number(limits[over])}.",
      i = if (over == 1) {
        "Merge levels or remove interactions. A factor that labels matched sets belongs in
         {.arg strata}."
      } else {
        "With this much data, {.fn glm} or {.fn survival::clogit} is accurate."
      }
    ), call)
  }
}

glm_check_aliases <- function(patterns, has_strata, call) {
  design <- patterns$design
  design[, apply(design, 2, glm_is_constant)] <- 0
  aliased <- colnames(design)[glm_aliased(design, patterns$stratum)]
  if (length(aliased) > 0) {
    raise_error("aliased", c(
      "{.field {aliased}} {?is/are} determined by the other terms{if (has_strata) ' and strata'}.",
      i = if (has_strata) {
        "A variable that is constant in each stratum is adjusted for already. Remove it, and write
         its interaction as {.code exposed + exposed:variable}."
      } else {
        "Remove the term, or merge levels so that each combination occurs."
      }
    ), call)
  }
}

# The patterns with each column counted in its `unit`, and the `most` events that each can have.
glm_grid <- function(patterns) {
  design <- cbind(patterns$design, patterns$intercepts)
  columns <- apply(design, 2, glm_grid_column, simplify = FALSE)
  design[] <- unlist(lapply(columns, `[[`, "steps"), use.names = FALSE)
  totals <- stats::ave(patterns$events, patterns$stratum, FUN = sum)
  c(patterns[c("stratum", "events", "trials", "offset")], list(
    design = design, unit = vapply(columns, `[[`, 1, "unit"),
    is_rounded = vapply(columns, `[[`, NA, "is_rounded"), most = pmin(patterns$trials, totals)
  ))
}

# What the core needs to infer the coefficients `names`, as src/fiber/glm/patterns.h describes it.
# Patterns with rare values come first, so that the recursion settles those sums early.
glm_fiber <- function(grid, names) {
  nuisance <- grid$design[, !colnames(grid$design) %in% names, drop = FALSE]
  keys <- lapply(asplit(nuisance, 2), function(x) {
    distinct <- unique(x)
    replace(x, x == distinct[which.max(tabulate(match(x, distinct)))], Inf)
  })
  keys <- keys[order(vapply(keys, function(x) sum(x < Inf), 1))]
  rows <- do.call(order, c(list(grid$stratum), unname(keys), method = "radix"))
  c(lapply(grid[c("stratum", "events", "trials", "offset", "most")], `[`, rows), list(
    nuisance = nuisance[rows, , drop = FALSE], targets = grid$design[rows, names, drop = FALSE],
    # Rounding can part sums that are equal by a relation too long to have been found.
    slack = if (any(grid$is_rounded[names])) min(sum(grid$events), 1000) else 0
  ))
}
