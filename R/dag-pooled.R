# The engine for data that were imputed several times: a fit to each, averaged with equal weights.

is_imputed_data <- function(data) {
  inherits(data, c("mids", "mild")) || (is.list(data) && !is.object(data)) ||
    (is.data.frame(data) && length(unique(imputation_numbers(data))) > 1)
}

imputation_numbers <- function(data) {
  .subset2(data, which(names(data) %in% imputation_columns)[1])
}

# Imputation 0 is the incomplete data.
unstack_imputations <- function(data, call) {
  number <- as.character(imputation_numbers(data))
  frames <- split(as.data.frame(data), factor(number, unique(number), exclude = NULL))
  if (length(unique(vapply(frames, nrow, 1L))) > 1) {
    raise_error("imputations", c(
      "{.arg data} stacks imputations that have different numbers of rows.",
      i = "Each must hold every case, as in Stata's style {.code flong}."
    ), call)
  }
  frames <- frames[names(frames) != "0"]
  raise_message("imputations", "Pooling the {length(frames)} imputations stacked in {.arg data}.")
  frames
}

# The columns in which mice and Stata number the cases, and mark the incomplete ones.
case_number_columns <- c(".id", "_mi_id", "X_mi_id", "_mi_miss", "X_mi_miss")

without_imputation_numbers <- function(frame) {
  is_stacked <- any(names(frame) %in% imputation_columns)
  if (is_stacked) frame[!names(frame) %in% c(imputation_columns, case_number_columns)] else frame
}

# `plan_of(frame)` and `fit_of(plan, share)` do for one data frame what dag_posterior() does, with
# a share of its time limit.
pooled_posterior <- function(data, plan_of, fit_of, call) {
  frames <- imputed_frames(data, call)
  said <- character()
  once <- function(condition) {
    text <- conditionMessage(condition)
    if (text %in% said) rlang::cnd_muffle(condition)
    said <<- c(said, text)
  }
  fits <- withCallingHandlers(
    {
      plans <- lapply(frames, plan_of)
      problem <- pooled_problem(plans, call)
      lapply(plans, fit_of, 1 / length(plans))
    },
    exactmarkov_warning = once,
    exactmarkov_message = once
  )
  # Each fit settles its own score and limits. The first score stands for them all.
  problem$score <- fits[[1]]$problem$score
  problem$max_parents <- max(unlist(lapply(fits, function(fit) fit$problem$max_parents)))
  problem$notes <- c(
    unique(unlist(lapply(fits, function(fit) fit$problem$notes))),
    sprintf("Averaged over %d imputations, whose model it inherits.", length(fits))
  )
  edges <- pool_estimates(lapply(fits, engine_edges))
  features <- list(
    edges = edges$probability, edge_errors = edges$std.error,
    adjacency_errors = pool_estimates(lapply(fits, engine_adjacencies))$std.error,
    v_structures = pool_v_structures(lapply(fits, engine_v_structures))
  )
  engine <- structure(list(fits = fits), class = "pooled_engine")
  new_posterior(problem, fits[[1]]$prior, features, engine, memory = fits[[1]]$memory)
}

# The data frames, with their columns in the same order.
imputed_frames <- function(data, call) {
  if (inherits(data, "mids")) {
    rlang::check_installed("mice", "to read its imputations.", call = call)
    data <- mice::complete(data, "all")
  } else if (is.data.frame(data)) {
    data <- unstack_imputations(data, call)
  }
  frames <- unname(unclass(data))
  if (length(frames) < 2 || !all(vapply(frames, is.data.frame, logical(1)))) {
    raise_error("argument", c(
      "Imputations in {.arg data} must be two or more data frames.",
      i = "Pass one set of data as a data frame, a matrix or a contingency table."
    ), call)
  }
  frames <- lapply(frames, without_imputation_numbers)
  names <- names(frames[[1]])
  lapply(seq_along(frames), function(i) {
    frame <- frames[[i]]
    if (!identical(sort(names(frame)), sort(names)) || nrow(frame) != nrow(frames[[1]])) {
      stop_unlike_imputation(i, "rows or columns", call)
    }
    if (identical(names(frame), names)) frame else as.data.frame(frame)[names]
  })
}

stop_unlike_imputation <- function(i, what, call) {
  raise_error("data", c(
    "Imputation {i} in {.arg data} has other {what} than the first.",
    i = "The data frames in a list must be completions of the same data."
  ), call)
}

# The data of the result are missing wherever the imputations differ. Plausible values differ in
# every row, and the first imputation then stands for a column of which too little would be left.
pooled_problem <- function(plans, call) {
  problem <- dag_problem(plans[[1]])
  for (i in seq_along(plans)[-1]) {
    data <- plans[[i]]$data
    if (!identical(plans[[i]]$types, problem$types)) {
      stop_unlike_imputation(i, "kinds of column", call)
    }
    shared <- c("counts", "targeted", "cluster", "time", "events")
    if (!identical(data[shared], problem$data[shared])) {
      stop_unlike_imputation(i, "rows, counts, interventions, clusters, times or events", call)
    }
    problem$data$columns <- Map(function(x, other) {
      replace(x, which(as.vector(x) != as.vector(other)), NA)
    }, problem$data$columns, data$columns)
  }
  is_unobserved <- vapply(problem$data$columns, function(x) length(unique(x[!is.na(x)])) < 2, TRUE)
  problem$data$columns[is_unobserved] <- plans[[1]]$data$columns[is_unobserved]
  problem
}

# The means of the `probability` of each of `estimates`. The error is their spread over the root of
# their number, or what their own errors imply if that is more.
pool_estimates <- function(estimates) {
  m <- length(estimates)
  total <- function(term) Reduce(`+`, lapply(estimates, term))
  mean <- total(function(x) x$probability) / m
  spread <- total(function(x) (x$probability - mean)^2) / (m - 1)
  own <- total(function(x) x$std.error^2) / m
  list(probability = mean, std.error = sqrt(pmax(spread, own) / m))
}

# The same for features that not every fit lists. `keys` tell them apart, for one fit after another.
# The result has the distinct features, which `first` places among the keys.
pool_listed <- function(estimates, keys) {
  first <- which(!duplicated(keys))
  owner <- rep(seq_along(estimates), lengths(lapply(estimates, `[[`, "probability")))
  places <- split(match(keys, keys[first]), factor(owner, seq_along(estimates)))
  spread_out <- function(estimate, at) {
    lapply(estimate[c("probability", "std.error")], replace, x = numeric(length(first)), list = at)
  }
  c(pool_estimates(Map(spread_out, estimates, places)), list(first = first))
}

pool_v_structures <- function(tables) {
  if (is.null(tables[[1]])) {
    return(NULL)
  }
  all <- do.call(rbind, tables)
  keys <- all$parent1 + max_dag_nodes * (all$parent2 + max_dag_nodes * all$child)
  pooled <- pool_listed(tables, keys)
  triples <- lapply(all[c("parent1", "parent2", "child")], `[`, pooled$first)
  data.frame(triples, pooled[c("probability", "std.error")])
}
