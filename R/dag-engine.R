# The seam between the verbs and the engines that fit a posterior over DAGs.
#
# An engine hands new_posterior() the features that every fit holds, and an object of its own class
# with a method for each generic below. The verbs read a fit through the engine_*() functions and
# `fit$problem`, and nothing else. Nodes are positions in `fit$nodes`, matrices are from-by-to, and
# lists of sets are those of R/sets.R. Every probability comes with its standard error.

# What was asked, apart from any list of parent sets. `x` is a plan or a result of local_scores().
#   nodes, types            names, and "numeric" or "categorical" for each
#   score, n_observations   NULL and NA for scores from a file, as `types` is NULL
#   allowed, required       logical matrices of the edges that a DAG may have, and must have
#   max_parents, tier, exogenous
#   targets                 the distinct sets of names that the interventions target
#   data                    `columns` and `counts` as R/dag-data.R cleans them, and `targeted`: each
#                           node's rows that target it. NULL for scores from a file or from format
#                           1. It may hold each row's `cluster` and `time`, each censored node's
#                           `events`, and the `design`: see R/dag-data-design.R
#   has_default_limit       whether the user left `max_parents` to the package
#   notes                   sentences for the printout
dag_problem <- function(x) {
  fields <- c(
    "nodes", "types", "score", "n_observations", "allowed", "required", "max_parents", "tier",
    "exogenous", "targets", "data", "notes", "has_default_limit"
  )
  lapply(rlang::set_names(fields), function(field) x[[field]])
}

# `features` holds the matrices `edges`, `edge_errors` and `adjacency_errors`, and `v_structures`
# as engine_v_structures() gives them. An exact sum adds `log_normalizer` and `error_bound`.
# `scores` are the listed parent sets, if the engine has them.
new_posterior <- function(problem, prior, features, engine, scores = NULL, memory) {
  nodes <- problem$nodes
  matrices <- lapply(features[c("edges", "edge_errors", "adjacency_errors")], function(x) {
    matrix(x, length(nodes), length(nodes), dimnames = list(from = nodes, to = nodes))
  })
  if (!is.null(scores)) {
    scores["data"] <- list(NULL)
  }
  new_result(c(
    list(nodes = nodes, problem = problem, prior = prior, scores = scores, memory = memory),
    matrices,
    list(
      v_structures = features$v_structures, log_normalizer = features$log_normalizer %||% NA_real_,
      error_bound = features$error_bound %||% NA_real_, engine = engine
    )
  ), "exactmarkov_posterior")
}

# `fit` in the current layout. A verb that is right with hidden causes too says that it
# `takes_hidden`, and any other refuses them.
check_posterior <- function(fit, arg = caller_arg(fit), call = caller_env(), takes_hidden = FALSE) {
  if (!takes_hidden && has_hidden_causes(fit)) {
    stop_hidden_fit(call)
  }
  check_class(fit, "exactmarkov_posterior", "a result of `dag_posterior()`", arg, call)
}

# The matrices `probability` and `std.error`.
engine_edges <- function(fit) {
  list(probability = fit$edges, std.error = fit$edge_errors)
}

engine_adjacencies <- function(fit) {
  list(probability = as_probability(fit$edges + t(fit$edges)), std.error = fit$adjacency_errors)
}

# A data frame of `parent1` < `parent2`, `child`, `probability` and `std.error`, or NULL if they
# were not computed. A triple that is not listed has probability 0.
engine_v_structures <- function(fit) {
  fit$v_structures
}

# The checked options of a verb that sets an engine to work again.
engine_run <- function(fit, memory, threads, progress, call = caller_env()) {
  list(
    memory = resolve_memory(memory %||% getOption("exactmarkov.memory") %||% fit$memory, call),
    threads = resolve_threads(threads, call), progress = check_flag(progress, call = call),
    call = call
  )
}

# For each node, a list of `sets`, and the vectors `probability` and `std.error`.
engine_parent_sets <- function(fit) {
  UseMethod("engine_parent_sets", fit$engine)
}

# The matrices `probability` and `std.error` of directed paths, and the `error_bound` of any sums.
engine_ancestors <- function(fit, run) {
  UseMethod("engine_ancestors", fit$engine)
}

# `n` DAGs, as new_draws() holds them.
engine_draws <- function(fit, n, run) {
  UseMethod("engine_draws", fit$engine)
}

# The logical `adjacency` of the most probable DAG that the engine finds, and whether that
# `is_proven` the best; its `probability` and the `std.error` of that; and `class_probability` and
# `class_size`, as ?dag_best defines them. What the engine cannot tell is NA.
engine_best <- function(fit, run) {
  UseMethod("engine_best", fit$engine)
}

# The values `method`, `converged`, `rhat`, `log_normalizer`, `error_bound`, `algorithm` and
# `kernel` of glance(), and the number of `draws` if the engine holds a fixed stock of them.
engine_summary <- function(fit) {
  UseMethod("engine_summary", fit$engine)
}

# For the printout: a `title`, such as "Exact posterior", and lines on the `accuracy`.
engine_describe <- function(fit) {
  UseMethod("engine_describe", fit$engine)
}

as_probability <- function(x) {
  pmin(pmax(x, 0), 1)
}
