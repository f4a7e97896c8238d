# The default limit on parents, which is there for speed and must change no answer. A quick search
# over orders finds how many parents each node is likely to have, and its limit is set above that.

# Up to this many variables, every set of parents is scored.
most_unlimited_nodes <- 14

# Beyond that, no limit is lower or higher than these.
least_default_limit <- 5L
most_default_limit <- 40L

# A node that proves to press on its limit gets this many more parents.
added_parents <- 3L

seeks_limits <- function(plan) {
  isTRUE(plan$has_default_limit) && nrow(plan$allowed) > most_unlimited_nodes
}

# `plan` has no limit yet if the user set none.
with_first_limit <- function(plan, is_default) {
  plan$has_default_limit <- is_default
  if (seeks_limits(plan)) {
    plan$max_parents <- as.integer(max(least_default_limit, colSums(plan$required)))
  }
  plan
}

# The plan, with its score's models chosen and its limits set.
prepare_plan <- function(plan, run, is_plain = FALSE) {
  if (!is.null(plan$ready) || !(has_pilot(plan) || seeks_limits(plan))) {
    return(plan)
  }
  open <- plan
  if (seeks_limits(plan)) {
    open$max_parents <- max(plan$max_parents, min(most_default_limit, length(plan$nodes) - 1L))
  }
  if (has_pilot(plan)) {
    found <- run_pilot(open, run, is_plain)
    plan$score <- found$score
    plan$has_structure <- found$has_structure
    plan$scoring <- new_scoring(plan, own_units(plan))
  } else {
    if (has_latent_data(plan)) {
      open <- stand_in_plan(open)
    } else {
      plan$scoring <- open$scoring <- scoring_data(plan, run$progress, run$call)
    }
    found <- run_core(cpp_search_limits, open$scoring, parent_choices(open), time_left() / 3,
      threads = run$threads, progress = run$progress, call = run$call
    )
  }
  plan$found <- found$graphs
  if (seeks_limits(plan)) with_limits(plan, pmax(found$limits, plan$max_parents)) else plan
}

with_limits <- function(plan, limits) {
  plan$limits <- as.integer(pmin(limits, length(plan$nodes) - 1))
  plan$max_parents <- max(plan$limits)
  plan$n_parent_sets <- sum(count_parent_sets(plan))
  plan
}

# Complete data and a plain score that are near enough to latent ones for the search.
stand_in_plan <- function(plan) {
  columns <- filled_columns(plan$data)
  if (is_copula(plan$score)) {
    columns <- lapply(columns, function(x) stats::qnorm(rank(xtfrm(x)) / (length(x) + 1)))
    plan$score$traits$units <- "standard"
  }
  scaled <- scale_columns(columns, plan$data$counts, score_traits(plan$score)$units, NULL)
  plan$scoring <- new_scoring(plan, scaled)
  plan
}

# Each missing value becomes a value that was observed in its column.
filled_columns <- function(data) {
  with_fixed_seed(lapply(data$columns, function(x) {
    seen <- which(!is.na(x))
    replace(x, is.na(x), x[seen[sample.int(length(seen), sum(is.na(x)), TRUE, data$counts[seen])]])
  }))
}

# `engine(plan)`, again with higher limits if the search set them too low.
fit_within_limits <- function(plan, engine) {
  fit <- engine(plan)
  limits <- if (is.null(fit$scores)) plan$max_parents else parent_limits(plan)
  at_limit <- mapply(
    function(node, limit) sum(node$probability[set_sizes(node$sets) == limit]),
    engine_parent_sets(fit), limits
  )
  is_pressed <- at_limit > 0.5 & colSums(plan$allowed) > limits
  if (seeks_limits(plan)) {
    is_pressed <- is_pressed & set_sizes(plan$found)[seq_along(plan$nodes)] < limits
    if (any(is_pressed) && time_left() > 0 && all(limits[is_pressed] < most_default_limit)) {
      raised <- with_limits(plan, pmax(plan$limits, (limits + added_parents) * is_pressed))
      return(fit_within_limits(raised, engine))
    }
  }
  if (any(is_pressed)) {
    raise_warning("max_parents", c(
      "{.val {fit$nodes[is_pressed]}} probably {?has/have} as many parents as the limit of
       {toString(unique(rep_len(limits, length(is_pressed))[is_pressed]))} allows.",
      i = "Raise {.arg max_parents} to see whether the answers change."
    ))
  }
  fit
}
