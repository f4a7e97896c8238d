# The parameters of a network model. The core gives each term's effect on an arc.

# A change this small along the fit's free direction, whose entries are about 1, is rounding.
network_least_drift <- 1e-6

#' @export
problem_coef.network_fit <- function(problem) {
  network <- network_revive(problem, caller_env())
  values <- network_coefficients(network, network$fit$parameters)
  is_identified <- abs(network_coefficients(network, network$fit$free)) < network_least_drift
  replace(values, !is.infinite(values) & !(is_identified & !is.na(values)) %in% TRUE, NA)
}

# `parameters` has a vector for each term. The result is linear in them.
network_coefficients <- function(network, parameters) {
  block <- network_block_codes(network)
  between <- matrix(0, max(block), max(block))
  effects <- list()
  for (i in seq_along(network$terms)) {
    term <- network_terms[[network$terms[i]]]
    values <- parameters[[i]]
    is_by_node <- term$scope %in% c("tail", "head")
    if (!is_by_node && !term$mutual) {
      between <- between + values
    } else if (!is_by_node) {
      effects[[i]] <- stats::setNames(2 * values, term$effect)
    } else {
      values <- values[network$fit$class]
      # The means of the effects on all arcs move into the blocks' parameters.
      base_mean <- function(nodes) if (term$mutual || length(nodes) == 0) 0 else mean(values[nodes])
      means <- unname(vapply(network_base_nodes(network, i, block), base_mean, 1))
      between <- between + matrix(means, max(block), max(block), byrow = term$scope == "head")
      effects[[i]] <- network_node_effects(values - means[block], term, network)
    }
  }
  effects <- unlist(effects)
  if (!is.null(network$side)) {
    effects <- effects[order(match(names(effects), network_effect_names("degree", network$labels)))]
  }
  c(network_block_effects(between, network), effects)
}

# For each block, the nodes whose effects in term `i` sum to 0: the most whose differences are
# identified. When the estimate exists, that is all of them.
network_base_nodes <- function(network, i, block) {
  drift <- network$fit$free[[i]][network$fit$class]
  lapply(split(seq_along(block), block), function(nodes) {
    nodes <- nodes[order(drift[nodes], na.last = NA)]
    group <- cumsum(diff(c(-Inf, drift[nodes])) > network_least_drift)
    nodes[group == which.max(tabulate(group))]
  })
}

network_effect_names <- function(effect, labels) {
  paste0(effect, "[", labels, "]")
}

# A node of a two-mode graph only sends or only receives.
network_node_effects <- function(values, term, network) {
  if (is.null(network$side)) {
    return(stats::setNames(values, network_effect_names(term$effect, network$labels)))
  }
  names(values) <- network_effect_names("degree", network$labels)
  values[network$side == (term$scope == "head")]
}

network_block_effects <- function(between, network) {
  keep <- if (!is.null(network$side)) {
    is_second <- network_core_terms(network)$side
    outer(!is_second, is_second, "&")
  } else {
    network$directed | upper.tri(between, diag = TRUE)
  }
  if (!network$directed && is.null(network$side)) {
    between <- between + t(between)
  }
  if (is.null(network$blocks)) {
    return(c(density = between[keep]))
  }
  labels <- outer(levels(network$blocks), levels(network$blocks), paste, sep = ", ")
  stats::setNames(between[keep], network_effect_names("density", labels[keep]))
}
