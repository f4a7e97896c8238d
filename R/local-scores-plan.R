# The mixed score's columns, after categories have become indicators.
max_mixed_columns <- 4000L

# A factor with more is an identifier, and would take hours to score.
max_mixed_levels <- 500L

# A set, its score, and one more number while it is computed.
bytes_per_scored_set <- 24

# What each member adds where a set is too wide for a machine word.
bytes_per_listed_member <- 8

no_numeric_parents <-
  "This score has no edge from a numeric to a categorical column. Use {.fn score_mixed}."

# Checks the input of compute_scores(), and computes nothing heavy. The plan has the fields of
# dag_problem(), `n_parent_sets`, `memory`, and in `ready` any scores that are already computed.
plan_scores <- function(data, score = NULL, max_parents = NULL, forbidden = NULL, required = NULL,
                        tiers = NULL, interventions = NULL, counts = NULL, na = "fail",
                        keep_levels = FALSE, memory = NULL, call = caller_env(), exogenous = NULL,
                        design = independent_design) {
  memory <- resolve_memory(memory, call)
  constrain <- function(base) add_constraints(base, forbidden, required, tiers, exogenous, call)
  if (inherits(data, "exactmarkov_local_scores")) {
    given <- c(
      score = !is.null(score), interventions = !is.null(interventions), counts = !is.null(counts),
      na = rlang::arg_match0(na, c("fail", "drop", "impute"), error_call = call) != "fail",
      keep_levels = check_flag(keep_levels, call = call), cluster = !is.null(design$cluster),
      time = !is.null(design$time), lags = design$lags != 1
    )
    if (is.null(data$score) && inherits(score, "exactmarkov_score") && score$traits$has_pilot) {
      data$directions <- score$parameters$directions
      given[["score"]] <- FALSE
    }
    unusable <- names(which(given))
    return(c(plan_restriction(data, unusable, max_parents, constrain, call), memory = memory))
  }
  if (!is.null(score)) {
    check_class(score, "exactmarkov_score", "a score such as `score_bge()`", call = call)
  }
  frame <- dag_frame(data, counts, max_dag_nodes, call, interventions, design = design)
  mention_dependent_rows(frame)
  is_numeric <- vapply(frame$columns, is.numeric, logical(1))
  score <- score %||% score_auto()
  base <- score_constraints(score, is_numeric, max_parents, call)
  base$exogenous <- names(is_numeric) %in% frame[["lagged"]]
  plan <- with_first_limit(constrain(base), is.null(max_parents))
  check_tiers_suit_score(plan, score, is_numeric, call)
  check_level_counts(first_level_counts(frame), plan, score, call)

  data <- clean_dag_frame(frame, na, keep_levels, score$takes == "categorical", call)
  score <- fit_score_to_data(score, data$columns, plan, call)
  interventions <- read_interventions(interventions, data, call)
  targeted <- interventions$rows %||% rep(list(integer()), length(is_numeric))
  data <- with_cluster_rows(c(
    list(
      columns = data$columns, counts = data$counts, targeted = targeted,
      prototypes = lapply(frame$columns, function(x) x[0])
    ),
    design_of_rows(frame, data$rows, call)
  ))
  design$step <- frame[["step"]]
  data$design <- if (!identical(design, independent_design)) design
  check_design_suits_score(data, score, call)
  if (!is.null(modelled_design(data))) {
    plan$allowed <- constrain(with_design_constraints(base, data))$allowed
  }
  c(plan, list(
    nodes = names(is_numeric), types = dag_column_types(data$columns), score = score,
    n_observations = sum(data$counts), targets = interventions$targets, data = data,
    notes = c(base$notes, frame[["notes"]], design_notes(data, design)),
    n_parent_sets = sum(count_parent_sets(plan)), memory = memory
  ))
}

# A plan that removes sets from scores that are already computed.
plan_restriction <- function(scores, unusable, max_parents, constrain, call) {
  scores <- check_format_version(scores, call)
  if (length(unusable) > 0) {
    raise_error("argument", c(
      "{.arg {unusable}} cannot change scores that are already computed.",
      i = "Pass {cli::qty(unusable)}{?it/them} to {.fn local_scores} with the data."
    ), call)
  }
  limit <- resolve_max_parents(max_parents, scores$max_parents, length(scores$nodes), call)
  if (limit > scores$max_parents) {
    raise_warning("max_parents", c(
      "The scores go up to {scores$max_parents} parent{?s}, so that stays the limit.",
      i = "Compute them again with {.code max_parents = {limit}} to raise it."
    ))
  }
  base <- c(
    scores[c("allowed", "required", "tier", "exogenous")],
    max_parents = min(limit, scores$max_parents), reason = "The scores hold no parent set with it."
  )
  plan <- constrain(base)
  if (!identical(plan$tier, scores$tier)) {
    check_tiers_suit_score(plan, scores$score, scores$types == "numeric", call)
  }
  fields <- c("allowed", "required", "max_parents")
  if (!identical(plan[fields], unclass(scores)[fields])) {
    keep <- lapply(seq_along(scores$nodes), function(i) {
      sets_between(scores$sets[[i]], plan$required[, i], plan$allowed[, i], plan$max_parents)
    })
    scores$sets <- Map(sets_at, scores$sets, keep)
    scores$log_scores <- Map(`[`, scores$log_scores, keep)
    check_nodes_possible(scores$log_scores, scores$nodes, "Relax the constraints.", call)
  }
  scores[names(plan)] <- plan
  n_parent_sets <- sum(as.double(lengths(scores$log_scores)))
  c(dag_problem(scores), list(n_parent_sets = n_parent_sets, ready = scores))
}

check_score_memory <- function(plan, call) {
  memory <- plan$memory
  bytes <- function(limit) {
    plan$max_parents <- limit
    per_member <- if (is_scored_one_by_one(plan)) bytes_per_listed_member else 0
    (bytes_per_scored_set + per_member * limit) * sum(count_parent_sets(plan))
  }
  if (bytes(plan$max_parents) <= memory) {
    return(invisible())
  }
  fitting <- Filter(function(k) bytes(k) <= memory, max(colSums(plan$required)):plan$max_parents)
  raise_error("limit", c(
    "The {big_number(plan$n_parent_sets)} parent sets need
     {format_bytes(bytes(plan$max_parents))}, and {.arg memory} is {format_bytes(memory)}.",
    i = if (length(fitting) > 0) "They fit with {.code max_parents = {max(fitting)}}.",
    i = "Fewer variables, {.arg tiers} and {.arg forbidden} edges all leave fewer sets."
  ), call)
}

# The textbook score for such columns.
plain_score <- function(is_numeric) {
  if (all(is_numeric)) score_bge() else if (any(is_numeric)) score_mixed() else score_bdeu()
}

# What the score and the limit on parents allow before the user's knowledge is added.
score_constraints <- function(score, is_numeric, max_parents, call) {
  nodes <- names(is_numeric)
  n <- length(nodes)
  ruled_out <- score$takes == "conditional" & outer(is_numeric, !is_numeric, "&")
  list(
    allowed = !no_edges(nodes) & diag(n) == 0 & !ruled_out, required = no_edges(nodes),
    max_parents = resolve_max_parents(max_parents, Inf, n, call),
    reason = no_numeric_parents,
    notes = "The score rules out every edge from a numeric to a categorical column."[any(ruled_out)]
  )
}

# Tiers that put a numeric column before a categorical one would leave the two no edge at all.
check_tiers_suit_score <- function(plan, score, is_numeric, call) {
  if (!identical(score$takes, "conditional")) {
    return(invisible())
  }
  tier <- ifelse(plan$exogenous, 0L, plan$tier)
  ends <- which(outer(tier, tier, "<") & outer(is_numeric, !is_numeric, "&"), arr.ind = TRUE)
  if (nrow(ends) > 0) {
    raise_error("constraint", c(
      "{.arg {if (plan$exogenous[ends[1, 1]]) 'exogenous' else 'tiers'}} calls for edges such as
       {edge_text(rownames(plan$allowed)[ends[1, ]])}.",
      x = no_numeric_parents
    ), call)
  }
}

# The score with its defaults filled in, once the columns are known to suit it.
fit_score_to_data <- function(score, columns, plan, call) {
  if (is_copula(score)) {
    return(fit_copula_to_data(score, columns, call))
  }
  factors <- Filter(is.factor, columns)
  if (score_traits(score)$has_pilot) {
    score <- declare_columns(score, columns)
  }
  if (score$takes == "numeric" && length(factors) > 0) {
    raise_error("column", c(
      "{score$label} needs numbers, but {.field {names(factors)}} {?is/are} categorical.",
      i = "Use {.fn score_mixed} for both kinds of column, or {.fn score_bdeu} for categories."
    ), call)
  }
  check_level_counts(vapply(factors, nlevels, integer(1)), plan, score, call)
  if ("alpha_w" %in% names(score$parameters)) {
    n <- length(columns)
    alpha_w <- score$parameters$alpha_w %||% (n + score$parameters$alpha_mu + 1)
    score$parameters$alpha_w <- check_number(alpha_w, above = n + 1, call = call)
  }
  score
}

# `levels` holds each categorical column's number of levels, or a lower bound on it.
check_level_counts <- function(levels, plan, score, call) {
  n_nodes <- nrow(plan$allowed)
  largest_family <- utils::head(sort(levels, decreasing = TRUE), plan$max_parents + 1)
  traits <- score_traits(score)
  has_indicators <- traits$has_indicators || (traits$has_pilot && length(levels) < n_nodes)
  problem <- if (has_indicators && n_nodes + sum(levels - 2) > max_mixed_columns) {
    "With an indicator for each level, this score passes its limit of {max_mixed_columns} columns."
  } else if (has_indicators && any(levels > max_mixed_levels)) {
    "Beside numbers, this score takes a column of at most {max_mixed_levels} levels."
  } else if (sum(log10(largest_family)) > 250) {
    "The columns' levels pass the limit of 1e250 combinations."
  }
  if (!is.null(problem)) {
    raise_error("limit", c(
      problem,
      x = "{.field {names(which.max(levels))}} has at least {max(levels)} levels.",
      i = "Remove it if it only labels the rows, convert it if it holds numbers, or merge levels.",
      i = "If it groups the rows, name it in {.arg cluster}."
    ), call)
  }
}

# The levels in the first complete rows, which is enough to refuse an identifier without reading it.
first_level_counts <- function(frame) {
  first <- utils::head(which(frame$counts > 0), 2 * max_mixed_levels)
  columns <- lapply(frame$columns, function(x) as_dag_column(x[first]))
  is_complete <- Reduce(`&`, lapply(columns, is.finite))
  vapply(Filter(is.factor, columns), function(x) sum(levels_in_use(x[is_complete])), integer(1))
}
