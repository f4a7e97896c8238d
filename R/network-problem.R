# The network models behind the seam of R/fiber-problem.R. A point lists the places of a graph's
# arcs in its adjacency matrix. Beside what the driver reads, a problem has the graph's fields from
# R/network-input.R, and:
#   terms, blocks   names from R/network-terms.R, and a factor or NULL
#   larger          the same two, for `against`
#   membership      where the blocks are estimated, their probabilities by node
#   fit             from cpp_network_fit()
#   node_data       the nodes' attributes
#   shell           from R/network-output.R

#' @export
fiber_problem.network_model <- function(model, x, options, call) {
  model <- check_format_version(model, call)
  against <- network_check_options(model, options, call)
  kinds <- c("directed", "bipartite")
  reading <- model
  reading[kinds] <- Map(`%||%`, model[kinds], (against %||% model)[kinds])
  network <- read_network_data(x, reading, options, call)
  network$terms <- network_resolve_terms(model, network, call)
  network$blocks <- network_blocks(model$blocks, network, call)
  network$larger <- if (!is.null(against)) network_larger(against, network, call)
  progress <- isTRUE(options$progress)
  if (!is.null(model[["k"]])) {
    network <- network_estimate_blocks(network, model[["k"]], progress, call)
  }
  problem <- c(network[!names(network) %in% c("record", "loops", "x")], list(
    unit = "graph", df = NA_real_,
    fit = network_fit(network, progress, call, is_for_test = TRUE),
    description = paste0(
      model$description, if (!is.null(network$side)) " on a bipartite graph",
      if (!is.null(against)) paste(" within", against$description)
    ),
    node_data = network$record$node_data, shell = network_shell(network$x, network)
  ))
  problem$mle_exists <- problem$fit$mle_exists
  problem$default_statistic <- network_default_statistic(problem)
  problem$notes <- network_notes(problem)
  class(problem) <- "network_problem"
  if (is.null(problem$membership)) problem else new_network_mixture(problem)
}

# Returns `against`.
network_check_options <- function(model, options, call) {
  fiber_refuse_options(options, c("upper", "moves", "scores"), "network models", call)
  if (!model$valued) {
    fiber_refuse_options(options, "counts", "binary ties, but to `valued = TRUE`", call)
  }
  if (identical(options$distribution, "uniform") && model$valued) {
    raise_error("argument", c(
      "Valued ties are Poisson counts, so {.arg distribution} cannot be {.val uniform}.",
      i = "Test the matrix as a table, with {.fn model_quasi_independence} or {.code list(1, 2)}."
    ), call)
  }
  against <- options$against
  if (is.null(against)) {
    return(NULL)
  }
  wanted <- "a network model such as `model_p1(\"node\")`"
  against <- check_class(against, "network_model", wanted, call = call)
  if (!is.null(model[["k"]]) || !is.null(against[["k"]])) {
    raise_error("nesting", c(
      "A test with {.arg against} needs known blocks, not a number {.arg k} of them.",
      i = "Blocks that were chosen to fit the graph would always seem to matter."
    ), call)
  }
  against
}

network_notes <- function(problem) {
  c(
    if (!problem$mle_exists) {
      "Some states of dyads are impossible on this fiber, so the fit is the extended MLE."
    },
    if (network_is_blocks_alone(problem) && is.null(problem$larger %||% problem$membership)) {
      "Under this model, Pearson's statistic runs over each node's ties to each block."
    }
  )
}

#' @export
problem_enumerate.network_problem <- function(problem, plan, threads, progress, call) {
  if (network_log_size(problem) > log(min(plan$max_size, plan$max_work)) + 7) {
    return(list(complete = FALSE))
  }
  run_core(cpp_network_enumerate, network_core(problem), plan, progress = progress, call = call)
}

#' @export
problem_sampler.network_problem <- function(problem, method, statistics, call) {
  relabels <- !is.null(problem$membership)
  plan <- list(statistics = statistics, direct = method %in% c("auto", "direct") && !relabels)
  found <- run_core(cpp_network_sampler, network_core(problem), plan, call = call)
  if (method == "direct" && !found$direct) {
    raise_error("method", c(
      "This network model has no direct sampler.",
      i = "Use {.code method = \"auto\"} or {.code method = \"walk\"}."
    ), call)
  }
  cost <- found$cost / found$step_cost
  problem$sampler <- c(list(direct = found$direct, relabels = relabels), if (found$direct) {
    list(method = "direct", thin = 1, sweep = found$step_cost + found$cost)
  } else {
    list(
      method = "walk", reason = found$reason, sweep = 4 * found$steps, undoes = !relabels,
      thin = ceiling(min(max(found$steps, cost), 20 * found$steps)),
      cost = max(cost, found$steps / 8)
    )
  })
  problem
}

#' @export
problem_advance.network_problem <- function(problem, plan, threads, progress, call) {
  run_core(
    cpp_network_advance, network_core(problem), problem$sampler, plan,
    threads = threads, progress = progress, call = call
  )
}
