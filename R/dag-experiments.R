#' Which variable to set in the next experiment
#'
#' Observations alone leave many edges without a direction. An experiment that sets one variable
#' shows which of its neighbours respond, and so directs every edge at it. Other edges often follow.
#' `dag_experiments()` ranks the variables by how much such an experiment is expected to tell.
#'
#' `information` is the entropy of the directions of a variable's edges, given which variables are
#' its neighbours. One bit settles a choice between two equally likely answers. When the fit is sure
#' of an equivalence class, this is the entropy of the partition of that class into the classes that
#' the experiment can tell apart (Hauser and Bühlmann 2012; Tong and Koller 2001).
#'
#' `edges` counts the edges that the experiment would direct, at the variable or by Meek's rules. An
#' edge is already directed if it follows from a DAG's v-structures, and from the edges that the fit
#' gives one direction with a probability of at least 0.95, if they are present.
#'
#' Both assume an experiment large enough to show every response. Add its rows to the data, name its
#' target in `interventions`, and ask again.
#'
#' @inheritParams dag_query
#' @param n A whole number of draws, at least 2.
#' @returns A tibble with a row for each variable, the most informative first: `node`, `information`
#'   in bits, the expected number of `edges` that are directed, and their Monte Carlo errors
#'   `std.error` and `edges.error`.
#' @references
#' Hauser, A. and Bühlmann, P. (2012). Characterization and greedy learning of interventional
#' Markov equivalence classes of directed acyclic graphs. *Journal of Machine Learning Research*,
#' 13.
#'
#' Tong, S. and Koller, D. (2001). Active learning for structure in Bayesian networks. *IJCAI*.
#' @family causal graphs
#' @export
#' @examples
#' set.seed(1)
#' chain <- data.frame(from = c("a", "b"), to = c("b", "c"))
#' dag_experiments(dag_posterior(dag_simulate(chain, 500)))
dag_experiments <- function(fit, ..., n = 4000, memory = NULL, threads = NULL,
                            progress = interactive(), time_limit = 600) {
  rlang::check_dots_empty()
  call <- current_env()
  local_time_limit(time_limit)
  fit <- check_posterior(fit)
  check_number(n, min = 2, max = 1e7, whole = TRUE)
  draws <- within_time_limit(draw_dags(fit, n, memory, threads, progress, call))
  edges <- draws_edges(draws)
  bits <- direction_surprises(draws, edges)
  size <- min(n, max(least_meek_draws, meek_experiments %/% length(fit$nodes)))
  chosen <- round(seq(1, n, length.out = size))
  directed <- directed_by_experiments(fit, edges, chosen, call)
  rows <- tibble::tibble(
    node = fit$nodes, information = colMeans(bits), edges = colMeans(directed),
    std.error = draws_std_error(bits, draws$chain),
    edges.error = draws_std_error(directed, draws$chain[chosen])
  )
  rows[order(-rows$information, -rows$edges), ]
}

# Meek's rules are slow, so they are applied to only about this many experiments in all, on evenly
# spaced draws.
meek_experiments <- 3000
least_meek_draws <- 20

# An edge that has one direction this surely needs no experiment.
sure_direction <- 0.95

# For each draw and node, the surprise in bits of the node's parents, given its neighbours.
direction_surprises <- function(draws, edges) {
  n <- count_draws(draws)
  ends <- factor(c(edges$from, edges$to), seq_along(draws$nodes))
  times_drawn <- function(key) {
    first <- match(key, key)
    tabulate(first)[first]
  }
  mapply(function(parents, draw, neighbour) {
    neighbours <- match_sets(new_sets(neighbour[order(draw, neighbour)], tabulate(draw, n)))
    log2(times_drawn(neighbours) / times_drawn(neighbours + as.double(n) * match_sets(parents)))
  }, unname(draws$parents), split(rep(edges$draw, 2), ends), split(c(edges$to, edges$from), ends))
}

# For each `chosen` draw and each node, the edges that setting the node would direct.
directed_by_experiments <- function(fit, edges, chosen, call) {
  size <- length(fit$nodes)
  chances <- unname(engine_edges(fit)$probability)
  is_known <- chances >= sure_direction * (chances + t(chances))
  cells <- split(edges$from + size * (edges$to - 1), factor(edges$draw, chosen))
  distinct <- unique(cells)
  counts <- lapply(distinct, function(at) {
    check_time_limit(call)
    dag <- replace(matrix(FALSE, size, size), at, TRUE)
    class <- dag_to_class(dag, is_known)
    directed <- numeric(size)
    for (node in which(rowSums(undirected_part(class)) > 0)) {
      after <- direct_edges(class, dag & (row(dag) == node | col(dag) == node))
      directed[node] <- sum(class) - sum(apply_meek_rules(after))
    }
    directed
  })
  do.call(rbind, counts[match(cells, distinct)])
}
