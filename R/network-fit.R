# The fit of a network model, per dyad and per parameter.

# Every dyad's nodes `first` and `second`, its observed `state`, and `probability`, a matrix with a
# column per state.
network_dyads <- function(problem, call = caller_env(2)) {
  size <- length(problem$labels)
  network_check_limit(size, "dyad_nodes", "Results per dyad take", call, "Use {.fn coef}.")
  if (is.null(problem$side)) {
    first <- rep(seq_len(size - 1), (size - 1):1)
    second <- sequence((size - 1):1, from = 2:size)
  } else {
    first <- rep(which(!problem$side), each = sum(problem$side))
    second <- rep(which(problem$side), sum(!problem$side))
  }
  # 0 for none, 1 for first -> second, 2 for its reverse, and 3 for both.
  code <- function(places) {
    is_set <- raw(size^2)
    is_set[places] <- as.raw(1)
    as.integer(is_set[network_places(first, second, size)]) +
      2L * as.integer(is_set[network_places(second, first, size)])
  }
  forbidden <- if (length(problem$core$zeros) > 0) code(problem$core$zeros) else 0L
  probability <- network_probabilities(problem$core$fit, first, second, forbidden)
  state <- code(problem$point) + 1L
  if (problem$directed) {
    colnames(probability) <- c("none", "forward", "backward", "mutual")
  } else {
    probability <- probability[, c(1, if (is.null(problem$side)) 4 else 2), drop = FALSE]
    colnames(probability) <- c("none", "tie")
    state <- pmin(state, 2L)
  }
  list(first = first, second = second, state = state, probability = probability)
}

# Reads the layout of FitTable in src/fiber/graph/pearson.h.
network_probabilities <- function(fit, first, second, forbidden) {
  by_pair <- matrix(fit$probability, ncol = 4, byrow = TRUE)
  pair <- function(a, b, layer) {
    fit$class[a] + fit$classes * (fit$class[b] - 1L + fit$classes * layer)
  }
  probability <- by_pair[pair(first, second, forbidden == 2L), , drop = FALSE]
  turned <- which(forbidden == 1L)
  probability[turned, ] <- by_pair[pair(second[turned], first[turned], 1L), c(1, 3, 2, 4)]
  closed <- which(forbidden == 3L)
  probability[closed, ] <- rep(c(1, 0, 0, 0), each = length(closed))
  probability
}

#' @export
problem_fitted.network_problem <- function(problem) {
  network_dyads(problem)$probability
}

#' @export
problem_residuals.network_problem <- function(problem, type) {
  dyads <- network_dyads(problem)
  p <- dyads$probability
  seen <- cbind(seq_len(nrow(p)), dyads$state)
  residuals <- switch(type,
    response = -p,
    pearson = -sqrt(p),
    deviance = -sqrt(2 * p)
  )
  p <- p[seen]
  residuals[seen] <- switch(type,
    response = 1 - p,
    pearson = (1 - p) / sqrt(p),
    deviance = sqrt(pmax(2 * (p - 1 - log(p)), 0))
  )
  residuals
}

#' @export
problem_augment.network_problem <- function(problem) {
  dyads <- network_dyads(problem)
  scores <- network_dyad_scores(dyads)
  tibble::tibble(
    node1 = problem$labels[dyads$first], node2 = problem$labels[dyads$second],
    state = structure(dyads$state, levels = colnames(dyads$probability), class = "factor"),
    .fitted = scores$fitted, .resid = scores$residual
  )
}

network_dyad_scores <- function(dyads) {
  p <- dyads$probability
  ties <- if (ncol(p) == 4) c(0, 1, 1, 2) else c(0, 1)
  fitted <- p[seq_len(nrow(p)) + nrow(p) * (dyads$state - 1L)]
  is_short <- ties[dyads$state] < c(p %*% ties) - 1e-9
  list(fitted = fitted, residual = (1 - 2 * is_short) * sqrt(1 / fitted - 1))
}

#' @export
problem_coef.network_problem <- function(problem) {
  terms <- problem$core$terms
  fit <- problem$core$fit
  of_nodes <- function(family) fit$parameters[(family - 1) * fit$classes + fit$class]
  effects <- list(sender = of_nodes(1), receiver = of_nodes(2))
  reciprocation <- switch(terms$reciprocation,
    constant = c(reciprocation = fit$parameters[3 * fit$classes + 1]),
    node = network_name_effects(
      of_nodes(3) - effects$sender - effects$receiver, "reciprocation", problem$labels
    )
  )
  if (!terms$directed) {
    effects <- list(sender = of_nodes(3), receiver = of_nodes(3))
  }
  # The node effects' means move into the blocks' parameters.
  means <- lapply(effects, function(effect) {
    finite_mean <- function(x) if (any(is.finite(x))) mean(x[is.finite(x)]) else 0
    vapply(split(effect, terms$block), finite_mean, 1)
  })
  effects <- Map(function(effect, mean) unname(effect - mean[terms$block]), effects, means)
  between <- outer(means$sender, means$receiver, "+")
  values <- c(
    network_block_effects(between, problem),
    if (terms$degrees) network_node_effects(effects, problem), reciprocation
  )
  replace(values, fit$hidden_zeros | is.nan(values), NA)
}

network_name_effects <- function(values, family, labels) {
  stats::setNames(values, paste0(family, "[", labels, "]"))
}

network_node_effects <- function(effects, problem) {
  name <- function(values, family) network_name_effects(values, family, problem$labels)
  if (problem$directed) {
    return(c(name(effects$sender, "sender"), name(effects$receiver, "receiver")))
  }
  second <- which(problem$side %||% FALSE)
  name(replace(effects$sender, second, effects$receiver[second]), "degree")
}

network_block_effects <- function(between, problem) {
  terms <- problem$core$terms
  if (terms$blocks == 0) {
    return(c(density = between[[1]]))
  }
  between <- between + utils::tail(problem$core$fit$parameters, terms$blocks^2)
  is_second <- seq_len(terms$blocks) %in% terms$block[problem$side]
  keep <- if (is.null(problem$side)) {
    problem$directed | upper.tri(between, diag = TRUE)
  } else {
    outer(!is_second, is_second, "&")
  }
  labels <- outer(terms$block_labels, terms$block_labels, paste, sep = ", ")
  network_name_effects(between[keep], "density", labels[keep])
}
