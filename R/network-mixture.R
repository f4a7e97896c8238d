# Blocks that are estimated from the graph. The test averages the exact p-value over the posterior
# of the labels, so it has no one fiber. src/fiber/graph/blocks/ has the model and the chain.

network_max_estimated <- 20

# `network`, with the most probable `blocks` and each node's `membership` of each.
network_estimate_blocks <- function(network, k, progress, call) {
  side <- network$side %||% logical(length(network$labels))
  fewest <- min(table(side))
  if (k > fewest) {
    raise_error("blocks", c(
      "{.arg k} is {k}, but there {cli::qty(fewest)}{?is/are} only {fewest} node{?s} to put in the
       blocks.",
      i = "Choose a smaller {.arg k}."
    ), call)
  }
  network$blocks <- (stats::ave(seq_along(side), side, FUN = seq_along) - 1) %% k + 1 + k * side
  found <- run_core(
    cpp_network_blocks, network_core(network), list(seed = draw_seed()),
    progress = progress, call = call
  )
  met <- unique(found$labels[order(side)])
  network$blocks <- factor(match(found$labels, met))
  network$membership <- matrix(found$probability, length(side))[, met, drop = FALSE]
  dimnames(network$membership) <- list(node = network$labels, block = levels(network$blocks))
  network
}

new_network_mixture <- function(problem) {
  certainty <- problem$membership[cbind(seq_along(problem$labels), as.integer(problem$blocks))]
  problem$extra <- list(
    blocks = stats::setNames(problem$blocks, problem$labels),
    block_probabilities = problem$membership
  )
  problem$approximate <- TRUE
  problem$notes <- c(
    "This test is approximate: the blocks were estimated, and the p-value is the average of the
     exact ones over their posterior. The statistic and the fit are those of the most probable
     blocks.",
    sprintf(
      "%d of %d nodes are in their block with a probability of at least 0.9.",
      sum(certainty >= 0.9), length(certainty)
    ),
    problem$notes
  )
  class(problem) <- c("network_mixture", class(problem))
  problem
}

# Blocks that are too weak to be found leave their pattern in the residuals, so the spectral
# statistic would reject the right `k`: 17% of the time at the 5% level, in one simulation. But
# under any labels the means have a rank of about `k`. By Weyl's inequality, the statistic under the
# true labels is then at least singular value `k + 1` of the scaled adjacency matrix. The data's
# value is held to that. NULL where the labels are certain.
network_spectral_ceiling <- function(problem) {
  k <- max(0, ncol(problem$membership)) / (1 + !is.null(problem$side))
  if (k < 2 || length(problem$point) == 0) {
    return(NULL)
  }
  size <- length(problem$labels)
  arcs <- network_ends(problem$point, size)
  scale <- function(ends, is_end) {
    totals <- tabulate(ends, size)
    if (identical(problem$terms, "blocks")) totals <- stats::ave(totals, problem$blocks)
    1 / sqrt(totals + length(ends) / sum(rep_len(is_end, size)))[ends]
  }
  side <- problem$side
  entries <- scale(arcs$from, !(side %||% FALSE)) * scale(arcs$to, side %||% TRUE)
  c(sparse_singular_values(arcs$from, arcs$to, entries, k + 1), numeric(k + 1))[k + 1]
}

# At least the `count` largest singular values of a sparse matrix, if it has so many, by subspace
# iteration. They are never too large, and spare vectors make those that stand out converge fast.
sparse_singular_values <- function(rows, columns, entries, count, spare = 8, rounds = 40) {
  rows <- match(rows, unique(rows))
  columns <- match(columns, unique(columns))
  times <- function(x, from, to) rowsum(entries * x[from, , drop = FALSE], to)
  basis <- sin(outer(seq_len(max(columns)), seq_len(count + spare), function(i, j) i * (i + j) * j))
  for (round in seq_len(rounds)) {
    image <- times(qr.Q(qr(basis, LAPACK = TRUE)), columns, rows)
    basis <- times(image, rows, columns)
  }
  svd(image, 0, 0)$d
}

# The chain is not reversible, so it cannot be tilted.
#' @export
problem_test.network_mixture <- function(problem, measures, method, control) {
  if (method == "enumerate") {
    network_stop_no_fiber(control$call)
  }
  control$relative_precision <- NULL
  fiber_sampled(problem, measures, method, control)
}

#' @export
problem_watch.network_mixture <- function(problem) {
  NULL
}

# fiber_sample() asks only whether the data are alone.
#' @export
problem_enumerate.network_mixture <- function(problem, plan, threads, progress, call) {
  if (plan$max_size > 1) network_stop_no_fiber(call) else list(complete = FALSE)
}

#' @export
problem_choices.network_mixture <- function(problem, call) {
  network_stop_no_fiber(call)
}

network_stop_no_fiber <- function(call) {
  raise_error("method", c(
    "With estimated blocks there is no one fiber to list or count.",
    i = "Pass the {.field blocks} of a test's result to {.fn model_blocks}."
  ), call)
}
