#' Models for networks
#'
#' Pass one of these as the `model` of [fiber_test()], [fiber_sample()], [fiber_enumerate()] or
#' [fiber_size()]. Under each, all simple graphs that share the statistics below are equally
#' likely. They form the fiber.
#'
#' | Model | Graph | Kept fixed |
#' |---|---|---|
#' | `model_beta()` | undirected or bipartite | each node's degree |
#' | `model_p1("zero")` | directed | each node's in- and out-degree |
#' | `model_p1("constant")` | directed | those, and the number of mutual dyads |
#' | `model_p1("node")` | directed | those, and each node's number of mutual dyads |
#' | `model_blocks()` | any | the ties between each pair of blocks, and by default the degrees |
#'
#' The literature calls node reciprocation *edge-dependent*.
#'
#' # Graphs
#'
#' `x` is an igraph, tidygraph or network object, a dense or sparse adjacency matrix with senders
#' in its rows, an incidence matrix, or an edge list. An edge list's endpoints are its columns
#' `from` and `to`, or else its first two. They are labels, and `nodes` adds isolates and
#' attributes. Labels that differ only in case or spaces are different nodes, with a warning. Draws
#' come back in the form of `x`, with its node names and attributes but no edge attributes.
#'
#' Loops, repeated edges and weights other than 0 and 1 are errors unless `simplify = TRUE`. A
#' direction that does not suit the model is always an error. A symmetric matrix under `model_p1()`
#' has only mutual ties.
#'
#' `structural_zeros` names the ties that cannot occur, as a logical matrix or as a data frame of
#' pairs. In a directed graph it forbids only the direction given. A missing tie (`NA`) is an error
#' unless it is listed there, which leaves it out of the fit and of the test.
#'
#' # Statistics
#'
#' * `"pearson"` runs over the table with a row per dyad and a column per state: none, each
#'   one-way tie, and mutual, or none and tie when undirected. States that are fitted as 0 are left
#'   out. For blocks without degrees that sum is the same on the whole fiber, so `"pearson"` there
#'   runs over each node's number of neighbours in each block, in each direction.
#' * `"mutual"` counts the mutual dyads.
#' * `"triangles"` counts the triples of nodes whose three dyads all have a tie, in any direction.
#' * `"triad_census"` stands for the 16 counts `"triad_003"`, `"triad_012"`, `"triad_102"`,
#'   `"triad_021D"`, `"triad_021U"`, `"triad_021C"`, `"triad_111D"`, `"triad_111U"`,
#'   `"triad_030T"`, `"triad_030C"`, `"triad_201"`, `"triad_120D"`, `"triad_120U"`,
#'   `"triad_120C"`, `"triad_210"` and `"triad_300"`, which can also be named singly. Their
#'   p-values are not adjusted for multiplicity.
#' * `"deviance"` is twice the log likelihood ratio of the larger model `against`, which must fix
#'   everything that `model` does. That model is refitted to the draws, which is slow when it adds
#'   a parameter per node; ask for fewer `draws` then. Without `against`, the deviance is the same
#'   on the whole fiber, as is `"probability"`, so both are refused.
#'
#' No chi-squared approximation is given, since each row of the table holds one observation.
#'
#' # Why the walk is uniform and reaches every graph
#'
#' Moves are built from the current graph. A *switch* turns the ties a -> b and c -> d into a -> d
#' and c -> b. Switches connect all undirected, or bipartite, graphs with the same degrees, and with
#' reversals of directed triangles they connect all directed ones (Rao, Jana and Bandyopadhyay
#' 1996). Each is proposed with the same probability as its reverse, and a refused proposal counts
#' as a step, so the walk is uniform.
#'
#' Reciprocation, blocks and structural zeros leave only part of that set, and the moves that stay
#' within the part may fail to connect it. So some steps are *excursions*. An excursion runs the
#' Metropolis chain on all graphs with the same degrees, with weight \eqn{r^d}, where \eqn{d}
#' measures how far the other statistics are from their observed values and counts the ties on
#' structural zeros. It ends when it first returns to \eqn{d = 0}. If that takes longer than a
#' random time, it is undone. Neither that time nor \eqn{r} depends on the graph, and both ends have
#' weight 1, so each path is as likely as its reverse, and the walk stays uniform. Any two graphs of
#' the fiber are joined by a path in the larger set, which splits into excursions of positive
#' probability, so the walk is irreducible.
#'
#' Most steps stay within the fiber: switches of two one-way ties or of two mutual dyads and, under
#' constant reciprocation, a move with a Hastings correction that passes one end of a mutual dyad to
#' another node. A few steps pick up to eight nodes, and redraw the ties among them uniformly from
#' all the ways that stay on the fiber. Without degrees, a step moves one tie to a free place
#' between the same two blocks, which is symmetric and reaches every arrangement.
#'
#' Irreducibility does not say how fast a walk mixes. It is slow when structural zeros block nearly
#' every switch; [glance()][tidy.fiber_test] shows the acceptance rate and effective sample size.
#'
#' # The fit
#'
#' The fit is the extended maximum likelihood estimate, found on classes of nodes that the model
#' cannot tell apart.
#' * `fitted()` and `residuals()` return a matrix with a column per state and a row per dyad, in the
#'   order (1, 2), (1, 3), ..., (2, 3), .... A bipartite graph has only the dyads across its sides.
#' * `augment()` returns the same dyads as a tibble: `node1`, `node2`, the observed `state`, its
#'   probability `.fitted`, and `.resid`, the root of the dyad's share of Pearson's sum over dyads,
#'   which is negative when the dyad has fewer ties than expected.
#' * `coef()` returns log odds. Node effects sum to 0 within each block, where that leaves the fit
#'   unchanged, and are infinite for a node with no tie of that kind. When the estimate lies on the
#'   boundary for any other reason, as when a node is tied to all others, all are `NA`.
#' * `plot(test, type = "residuals", dyads = 10)` marks that many dyads with the largest residuals
#'   on the graph. Of a graph with over 100 nodes it draws those dyads' surroundings.
#'
#' # Limits
#'
#' A graph may have 20,000 nodes in 2,000 classes and 200 blocks. The results per dyad take 5,000
#' nodes, enumeration 2,000, and `against` 100.
#'
#' @param reciprocation A string: `"zero"`, `"constant"` or `"node"`.
#' @param blocks Each node's block: a vector in the order of the nodes, a vector named by node, or
#'   a string that names a node attribute of `x` or a column of `nodes`. An edge list has an order
#'   only when `nodes` is given.
#' @param ... Must be empty.
#' @param degrees A flag: keep the degrees fixed too.
#' @param directed A flag that says whether an edge list or an adjacency matrix is directed. With
#'   `NULL`, a matrix is directed unless it is symmetric, an edge list is directed when some but not
#'   all of its ties are listed both ways, and a message says what was decided.
#' @param bipartite A flag. `TRUE` reads the two columns of an edge list, or the rows and columns
#'   of a matrix, as two kinds of node with ties only between them. `NULL` does so for an incidence
#'   matrix, an igraph with a logical `type` attribute and a bipartite network object. `FALSE`
#'   allows ties between any two nodes.
#' @returns An object of class `network_model`.
#' @references Holland, P. W. and Leinhardt, S. (1981). An exponential family of probability
#'   distributions for directed graphs. *Journal of the American Statistical Association* 76, 33-50.
#'
#'   Gross, E., Petrović, S. and Stasi, D. (2017). Goodness of fit for log-linear network models:
#'   dynamic Markov bases using hypergraphs. \doi{10.1007/s10463-016-0560-2}
#'
#'   Rao, A. R., Jana, R. and Bandyopadhyay, S. (1996). A Markov chain Monte Carlo method for
#'   generating random (0, 1)-matrices with given marginals. *Sankhya A* 58, 225-242.
#' @family exact tests
#' @examples
#' set.seed(1)
#' likes <- data.frame(
#'   from = c("a", "b", "a", "c", "b", "c", "d", "e", "d", "f", "e", "f", "c", "f"),
#'   to = c("b", "a", "c", "a", "c", "b", "e", "d", "f", "d", "f", "e", "d", "a")
#' )
#' # Do the degrees explain how many ties are returned?
#' test <- fiber_test(likes, model_p1("zero"), c("pearson", "mutual"))
#' test
#' plot(test, type = "residuals", dyads = 3)
#' fiber_test(likes, model_p1("zero"), against = model_p1("constant"))
#'
#' team <- c(a = 1, b = 1, c = 1, d = 2, e = 2, f = 2)
#' fiber_sample(likes, model_blocks(team, degrees = FALSE, directed = TRUE), 1)
#'
#' # Species by sites, with the row and column totals fixed.
#' presence <- matrix(rbinom(20, 1, 0.5), 4)
#' fiber_size(presence, model_beta())
#' @export
model_p1 <- function(reciprocation) {
  choices <- c("zero", "constant", "node")
  if (missing(reciprocation)) {
    raise_error("argument", c(
      "{.arg reciprocation} is absent, and has no default.",
      i = "Choose {.or {.val {choices}}}; {.help model_p1} describes them."
    ))
  }
  if (!rlang::is_string(reciprocation, choices)) {
    stop_argument(reciprocation, '"zero", "constant" or "node"', "reciprocation", current_env())
  }
  description <- paste("the p1 model with", reciprocation, "reciprocation")
  new_network_model("p1", description, reciprocation = reciprocation, directed = TRUE)
}

#' @rdname model_p1
#' @export
model_beta <- function(..., bipartite = NULL) {
  rlang::check_dots_empty()
  bipartite <- if (!is.null(bipartite)) check_flag(bipartite)
  new_network_model("beta", "the beta model", directed = FALSE, bipartite = bipartite)
}

#' @rdname model_p1
#' @export
model_blocks <- function(blocks, ..., degrees = TRUE, directed = NULL, bipartite = NULL) {
  rlang::check_dots_empty()
  rlang::check_required(blocks)
  if (!is.atomic(blocks) || length(blocks) == 0 || length(dim(blocks)) > 1) {
    wanted <- "a vector of each node's block, or the name of a node attribute"
    stop_argument(blocks, wanted, "blocks", current_env())
  }
  check_flag(degrees)
  directed <- if (!is.null(directed)) check_flag(directed)
  bipartite <- if (!is.null(bipartite)) check_flag(bipartite)
  if (isTRUE(directed) && isTRUE(bipartite)) {
    raise_error("argument", "A {.arg bipartite} graph cannot be {.arg directed}.")
  }
  new_network_model(
    "blocks", paste("the block model", if (degrees) "with" else "without", "degrees"),
    blocks = blocks, degrees = degrees, directed = directed, bipartite = bipartite
  )
}

new_network_model <- function(kind, description, reciprocation = "zero", blocks = NULL,
                              degrees = TRUE, directed = NULL, bipartite = NULL) {
  new_result(list(
    kind = kind, description = description, reciprocation = reciprocation, blocks = blocks,
    degrees = degrees, directed = directed, bipartite = bipartite
  ), "network_model")
}

#' @export
print.network_model <- function(x, ...) {
  writeLines(paste0("A model for networks: ", x$description, "."))
  invisible(x)
}
