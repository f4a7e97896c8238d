# The local scores that a plan from plan_scores() describes.
compute_scores <- function(plan, threads = NULL, progress = FALSE, call = caller_env()) {
  threads <- resolve_threads(threads, call)
  check_flag(progress, call = call)
  if (!is.null(plan$ready)) {
    return(plan$ready)
  }
  check_score_memory(plan, call)
  found <- run_core(cpp_local_scores,
    scoring_data(plan, progress, call), parent_choices(plan),
    is_scored_one_by_one(plan),
    threads = threads, progress = progress, call = call
  )
  settled <- settle_unscorable(found, plan, call)
  plan$notes <- c(plan$notes, settled$notes)
  new_local_scores(plan$nodes, found$sets, settled$log_scores, plan)
}

# Batches of families share their work, but hold a set in a machine word and every column at once.
is_scored_one_by_one <- function(plan) {
  widths <- vapply(plan$data$columns, function(x) max(nlevels(x) - 1, 1), numeric(1))
  !score_traits(plan$score)$has_batches || length(widths) > max_summed_nodes ||
    (plan$score$takes == "any" && sum(widths) > 500)
}

# The score and the data, as as_scoring() in the core takes them, once the columns are checked.
scoring_data <- function(plan, progress, call) {
  if (!is.null(plan$scoring)) {
    return(plan$scoring)
  }
  standard <- scale_columns(plan$data$columns, plan$data$counts, "standard", call)
  check_dependent_columns(standard$columns, plan$data$counts, plan$score, progress, call)
  units <- score_traits(plan$score)$units
  if (units == "standard") {
    return(new_scoring(plan, standard))
  }
  new_scoring(plan, scale_columns(plan$data$columns, plan$data$counts, units, call))
}

# `scaled` comes from scale_columns().
new_scoring <- function(problem, scaled) {
  score <- problem$score
  c(scaled, list(
    name = score_traits(score)$core, parameters = c(score$parameters, score$prepared),
    counts = problem$data$counts, left_out = lapply(problem$data$targeted, `-`, 1L)
  ))
}

# The `columns` in a score's `units`, with the `centres` and `log_scales` that lead back to their
# own. Missing values stay missing.
scale_columns <- function(columns, counts, units, call) {
  centres <- log_scales <- rlang::rep_named(names(columns), 0)
  for (j in which(!vapply(columns, is.factor, logical(1)) & units != "own")) {
    x <- columns[[j]]
    seen <- if (anyNA(x)) which(!is.na(x)) else TRUE
    scaled <- cpp_standardize(x[seen], counts[seen])
    columns[[j]][seen] <- scaled$values
    nearest <- which.min(abs(columns[[j]]))
    centres[j] <- x[nearest] - exp(scaled$log_scale) * columns[[j]][nearest]
    log_scales[j] <- scaled$log_scale
  }
  if (units == "centred") {
    columns <- in_own_units(columns, log_scales, call)
    log_scales[] <- 0
  }
  list(columns = columns, centres = centres, log_scales = log_scales)
}

# `sets` and `log_scores` hold a list of sets and a double vector for each node. `problem` holds the
# constraints, and whatever else is known of dag_problem().
new_local_scores <- function(nodes, sets, log_scores, problem) {
  fields <- dag_problem(problem)
  defaults <- list(
    nodes = nodes, n_observations = NA_integer_, tier = rep(1L, length(nodes)),
    exogenous = logical(length(nodes)), notes = character()
  )
  fields[names(defaults)] <- Map(`%||%`, fields[names(defaults)], defaults)
  new_result(c(fields, list(sets = sets, log_scores = log_scores)), "exactmarkov_local_scores")
}

#' @export
from_format_1.exactmarkov_local_scores <- function(x) {
  x["score"] <- list(check_format_version(x$score))
  new_local_scores(x$nodes, x$sets, x$log_scores, x)
}

in_own_units <- function(columns, log_scales, call) {
  huge <- names(columns)[log_scales > log(1e50)]
  if (length(huge) > 0) {
    raise_error("limit", c(
      "{.field {huge}} {?has/have} a standard deviation above 1e50.",
      i = "Rescale, or pass {.code standardize = TRUE}."
    ), call)
  }
  Map(`*`, columns, exp(log_scales))
}

# The core marks families with too few rows as -Inf and exact fits as Inf. Both get weight 0.
settle_unscorable <- function(found, plan, call) {
  log_scores <- found$log_scores
  count <- function(value) {
    end <- if (value > 0) max else min
    vapply(log_scores, function(x) if (end(x) == value) sum(x == value) else 0, numeric(1))
  }
  too_few <- sum(count(-Inf))
  exact <- count(Inf)
  notes <- character()
  if (sum(exact) > 0) {
    notes <- report_exact_fits(found, exact, plan, call)
    log_scores[exact > 0] <- lapply(log_scores[exact > 0], function(x) replace(x, x == Inf, -Inf))
  }
  advice <- "There are too few rows for it. Require fewer parents, or use a Bayesian score."
  check_nodes_possible(log_scores, plan$nodes, advice, call)
  if (too_few > 0) {
    notes <- c(notes, zero_weight_note(too_few, "too few rows for a regression"))
    raise_message("too_few_rows", "{notes[length(notes)]}")
  }
  list(log_scores = log_scores, notes = notes)
}

# An exact fit within one configuration of categorical parents is an accident of small groups.
# Any other is a relation between the columns.
report_exact_fits <- function(found, exact, plan, call, is_whole = TRUE) {
  is_factor <- vapply(plan$data$columns, is.factor, logical(1))
  pooled <- !is_factor | plan$score$takes == "any"
  members <- function(i, at) sets_to_names(sets_at(found$sets[[i]], at), plan$nodes)[[1]]
  for (i in which(exact > 0)) {
    is_relation <- found$log_scores[[i]] == Inf & sum_over_members(found$sets[[i]], !pooled) == 0
    if (any(is_relation)) {
      stop_exact_fit(plan$nodes[i], members(i, which.max(is_relation)), call)
    }
  }
  i <- which.max(exact > 0)
  example <- members(i, which.max(found$log_scores[[i]]))
  example <- paste(toString(example), "for", plan$nodes[i])
  note <- zero_weight_note(sum(exact), "an exact fit in a configuration of categorical parents")
  note <- if (is_whole) note else paste("At least", note)
  raise_warning("exact_fit", c(
    "{note}",
    i = "One is {example}.",
    i = "Make a column with few values a factor, or use {.fn score_mixed}."
  ))
  note
}

zero_weight_note <- function(n_sets, cause) {
  paste0(
    big_number(n_sets),
    if (n_sets == 1) " parent set has" else " parent sets have", " weight 0 because of ", cause, "."
  )
}

stop_exact_fit <- function(node, parents, call) {
  raise_error("collinear", c(
    if (length(parents) == 0) {
      "{.field {node}} is constant in the rows that do not target it."
    } else {
      "{.field {node}} is fitted exactly by {.field {parents}}."
    },
    i = "Its likelihood is infinite. Remove a column, or lower {.arg max_parents}."
  ), call)
}

check_nodes_possible <- function(log_scores, nodes, advice, call) {
  impossible <- nodes[vapply(log_scores, function(x) max(x, -Inf) == -Inf, logical(1))]
  if (length(impossible) > 0) {
    headline <- "No parent set of {.field {impossible}} has any weight, so no graph is possible."
    raise_error("constraint", c(headline, i = advice), call)
  }
}
