# The network models behind the seam of R/fiber-problem.R. A point lists the places of a graph's
# arcs in its adjacency matrix. `core` is all that the bindings read.

#' @export
fiber_problem.network_model <- function(model, x, options, call) {
  check_format_version(model, call)
  fiber_refuse_options(options, c("counts", "upper", "moves"), "network models", call)
  network <- read_network_data(x, model, options, call)
  point <- sort(network_places(network$from, network$to, length(network$labels)))
  core <- list(point = point, zeros = network$zeros, terms = network_terms(model, network, call))
  core["larger"] <- list(if (!is.null(options$against)) {
    network_larger_terms(options$against, core$terms, network, call)
  })
  core$fit <- run_core(cpp_network_fit, core, progress = isTRUE(options$progress), call = call)
  structure(list(
    point = point, unit = "graph", df = NA_real_, mle_exists = core$fit$mle_exists,
    description = paste0(
      model$description, if (!is.null(network$side)) " on a bipartite graph",
      if (!is.null(core$larger)) paste(" within", options$against$description)
    ),
    notes = if (!core$fit$mle_exists) {
      "Some states of dyads are impossible on this fiber, so the fit is the extended MLE."
    },
    core = core, labels = network$labels, directed = network$directed, side = network$side,
    shell = network_shell(x, network)
  ), class = "network_problem")
}

network_triads <- paste0("triad_", c(
  "003", "012", "102", "021D", "021U", "021C", "111D", "111U",
  "030T", "030C", "201", "120D", "120U", "120C", "210", "300"
))

#' @export
problem_statistics.network_problem <- function(problem, names, call) {
  for (name in names) {
    network_check_statistic(name, problem, call)
  }
  names <- unlist(replace(as.list(names), names == "triad_census", list(network_triads)))
  observed <- run_core(cpp_network_statistics, problem$core, names, call = call)
  # Counts tie only when equal. A deviance is the difference of two much larger numbers.
  tolerance <- fiber_tolerance(observed)
  tolerance[names == "deviance"] <- pmax(tolerance[names == "deviance"], 1e-7)
  tolerance[!names %in% c("pearson", "deviance")] <- 0
  fiber_statistic_rows(names, observed, tolerance = tolerance)
}

network_check_statistic <- function(name, problem, call) {
  directed <- c("mutual", "triad_census", network_triads)
  fault <- if (!is.null(problem$core$larger)) {
    if (name != "deviance") "With {.arg against}, a network's statistic must be {.val deviance}."
  } else if (name %in% c("deviance", "probability")) {
    c(
      "{.val {name}} is the same for every graph of a fiber, so it tests nothing.",
      i = "Use {.val pearson}, or name a larger model in {.arg against}."
    )
  } else if (!name %in% c("pearson", "triangles", directed)) {
    c(
      "Networks have no statistic {.val {name}}.",
      i = "Use {.or {.val {c('pearson', 'mutual', 'triangles', 'triad_census')}}}, one triad such as
           {.val triad_030T}, or a function."
    )
  } else if (name %in% directed && !problem$directed) {
    c("{.val {name}} needs a directed graph.", i = "Use {.val pearson} or {.val triangles}.")
  }
  if (!is.null(fault)) {
    raise_error("statistic", fault, call)
  }
}

#' @export
problem_enumerate.network_problem <- function(problem, plan, threads, progress, call) {
  if (network_log_size(problem) > log(min(plan$max_size, plan$max_work)) + 7) {
    return(list(complete = FALSE))
  }
  run_core(cpp_network_enumerate, problem$core, plan, progress = progress, call = call)
}

# A low estimate of the log of the fiber's size, which spares a hopeless search. The size is the
# fitted probability of the sufficient statistics over that of one graph, and a count whose mean is
# k has about the entropy of a normal with variance k, or less.
network_log_size <- function(problem) {
  terms <- problem$core$terms
  arcs <- network_ends(problem$point, length(problem$labels))
  pairs <- terms$block[arcs$from] + terms$blocks * (terms$block[arcs$to] - 1)
  counts <- c(
    tabulate(pairs), if (terms$degrees) tabulate(arcs$from),
    if (terms$degrees && terms$directed) tabulate(arcs$to),
    if (terms$reciprocation == "node") tabulate(arcs$from),
    if (terms$reciprocation == "constant") length(pairs)
  )
  -problem$core$fit$log_likelihood - sum(log(2 * pi * exp(1) * (counts[counts > 0] + 1 / 12))) / 2
}

# Without degrees, each pair of blocks chooses its ties freely.
#' @export
problem_size.network_problem <- function(problem, max_work, progress, call) {
  terms <- problem$core$terms
  if (terms$degrees) {
    return(NextMethod())
  }
  between <- function(places) {
    arcs <- network_ends(places, length(problem$labels))
    tabulate(terms$block[arcs$from] + terms$blocks * (terms$block[arcs$to] - 1), terms$blocks^2)
  }
  members <- tabulate(terms$block)
  possible <- outer(members, members) - diag(members, terms$blocks) - between(problem$core$zeros)
  share <- if (terms$directed) 1 else upper.tri(possible) + diag(0.5, terms$blocks)
  prod(choose(share * possible, share * between(problem$point)))
}

#' @export
problem_sampler.network_problem <- function(problem, method, statistics, call) {
  if (method == "direct") {
    raise_error("method", c(
      "Network models have no direct sampler.",
      i = "Use {.code method = \"auto\"} or {.code method = \"walk\"}."
    ), call)
  }
  arcs <- length(problem$point)
  nodes <- length(problem$labels)
  ties <- max(8, if (problem$core$terms$directed) arcs else arcs / 2)
  thin <- if ("deviance" %in% statistics) {
    20 * ties
  } else if (any(statistics %in% c("triangles", network_triads))) {
    2 * (arcs + nodes)
  } else {
    ties
  }
  problem$sampler <- list(
    method = "walk", reason = network_reason(problem), thin = ceiling(thin), sweep = 4 * ties
  )
  problem
}

network_reason <- function(problem) {
  terms <- problem$core$terms
  if (!terms$degrees) {
    return("Moving one tie at a time within its pair of blocks reaches every graph of the fiber.")
  }
  is_part <- terms$reciprocation != "zero" || terms$blocks > 0 || length(problem$core$zeros) > 0
  paste0(
    "Switches of two ties", if (problem$directed) " and reversals of triangles",
    " connect all graphs with these degrees",
    if (is_part) ", and excursions through those reach the whole fiber", "."
  )
}

#' @export
problem_advance.network_problem <- function(problem, plan, threads, progress, call) {
  run_core(
    cpp_network_advance, problem$core, plan,
    threads = threads, progress = progress, call = call
  )
}
