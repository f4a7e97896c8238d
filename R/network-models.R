#' Models for networks
#'
#' A network model says which counts of ties are taken as given, such as each node's degree. Under
#' the model, all simple graphs that share those counts with the data are equally likely. They form
#' the *fiber*, and a test asks whether the data are an ordinary member of it.
#'
#' Pass one of these as the `model` of [fiber_test()], [fiber_sample()], [fiber_enumerate()] or
#' [fiber_size()]. `model_network()` takes any combination of the terms, and the other functions
#' name the usual ones.
#'
#' | Argument | Value | Kept fixed, beside the number of ties |
#' |---|---|---|
#' | `degrees` | `"both"` | each node's degree, or its in- and out-degree |
#' | | `"out"`, `"in"` | one of the two; in a two-mode matrix, the row or the column totals |
#' | `reciprocation` | `"constant"` | the number of mutual dyads |
#' | | `"node"` | each node's number of mutual dyads |
#' | `blocks` | | the number of ties from each block to each block |
#'
#' | Call | Is the same as `model_network()` with |
#' |---|---|
#' | `model_beta()` | `directed = FALSE` |
#' | `model_p1(r)` | `reciprocation = r, directed = TRUE` |
#' | `model_blocks(b)` | `blocks = b` |
#' | `model_blocks(b, degrees = FALSE)` | `blocks = b, degrees = "none"` |
#'
#' The dyad-census null, U|MAN, is `degrees = "none", reciprocation = "constant"`. The literature
#' calls node reciprocation *edge-dependent*. Reciprocation needs a directed graph with binary ties,
#' and `"out"` and `"in"` need a directed or two-mode one.
#'
#' [network_statistics] describes the statistics and the fit, and `vignette("methods-fibers")` shows
#' why each sampler has the right law and reaches the whole fiber.
#'
#' # Graphs
#'
#' `x` is an igraph, tidygraph, network or networkLite object, a dense or sparse adjacency matrix
#' with senders in its rows, an incidence matrix, or an edge list. Draws come back in the form of
#' `x`, with its node names and attributes but no edge attributes other than counts.
#'
#' An edge list's endpoints are its columns `from` and `to` (or `source` and `target`, `sender` and
#' `receiver`, `tail` and `head`, `ego` and `alter`), or else its first two. They are labels, and
#' `nodes` adds isolates and attributes. Labels that differ only in case are different nodes, with
#' a warning. A data frame of numbers is read as a matrix if it is binary, has a name
#' for each row, or has zeros in most of four or more columns. `as.matrix()` removes any doubt.
#'
#' Loops, repeated edges and weights other than 0 and 1 are errors unless `simplify = TRUE` or the
#' ties are valued. A direction that does not suit the model is always an error. A symmetric matrix
#' under a directed model has only mutual ties.
#'
#' If the edges have a numeric attribute that may hold the ties, and it is unclear whether it does,
#' the call stops. `counts` then settles it: give the attribute's name, or `FALSE` to ignore it.
#'
#' `structural_zeros` names the ties that cannot occur, as a logical matrix or as a data frame of
#' pairs. In a directed graph it forbids only the direction given. A missing tie (`NA`) is an error
#' unless it is listed there or `na = "drop"`, which leave it out of the fit and of the test.
#'
#' # Valued ties
#'
#' With `valued = TRUE`, ties are Poisson counts, degrees are their sums, and a graph of the fiber
#' has a probability in proportion to `1 / prod(factorial(count))`, as a table has. The counts are
#' the entries of a matrix, or the edges' attribute `weight`, `Freq`, `count` or `n`, or the one
#' named in `counts`. Repeated edges add up. Fractional weights are an error, and loops are held
#' fixed.
#'
#' A walk moves one unit of a count at a time, so its time grows with their total. For large counts
#' on few nodes, [model_quasi_independence()] is the same model as directed ties with both degrees.
#'
#' # Unknown blocks
#'
#' `model_blocks(k = 3)` asks whether three blocks are enough, when you do not know which node is in
#' which. It draws the nodes' labels from their posterior, and averages the exact p-value over those
#' draws (Karwa and others 2024). **That test is approximate.** A two-mode graph gets `k` blocks of
#' each kind of node.
#'
#' The default statistic is `"spectral"`, which sees a missing block whether its nodes seek or avoid
#' each other, and errs towards not rejecting. Other statistics are less suited. Pearson's has
#' almost no power against too few blocks. `"triangles"` sees only blocks that keep to themselves,
#' and rejects the right `k` too often when the blocks are too weak to be found.
#'
#' The result has `blocks`, each node's most probable block, and `block_probabilities`, a matrix of
#' nodes by blocks. Those probabilities describe the best grouping that a search finds, and not
#' other groupings that may fit as well.
#'
#' In the posterior no block is empty, and their shares of the nodes have a flat prior. Without
#' degrees, each pair of blocks has a uniform probability of a tie. With degrees, ties are treated
#' as Poisson counts (Karrer and Newman 2011), with a correction for their smaller variance.
#'
#' # Limits
#'
#' A graph may have 20,000 nodes in 2,000 classes and 200 blocks, or 20 estimated ones, and valued
#' ties may add up to 1,000,000. The results per dyad take 5,000 nodes, and enumeration 2,000. The
#' model in `against` may have 1,000 classes, or 2,000 if it only adds constant reciprocation.
#'
#' @param ... Must be empty.
#' @param degrees For `model_network()`, a string: `"both"`, `"out"`, `"in"` or `"none"`. For
#'   `model_blocks()`, a flag: keep the degrees fixed too.
#' @param reciprocation A string: `"zero"`, `"constant"` or `"node"`.
#' @param blocks Each node's block: a vector in the order of the nodes, a vector named by node, or
#'   the name of a node attribute of `x` or of a column of `nodes`. Several names, as in
#'   `c("sex", "grade")`, give a block to each combination of their values. An edge list has an
#'   order only when `nodes` is given.
#' @param valued A flag: ties are counts.
#' @param k A whole number of blocks to estimate, in place of `blocks`.
#' @param directed A flag that says whether an edge list or an adjacency matrix is directed. With
#'   `NULL`, it is if the terms need that. Otherwise a matrix is directed unless it is symmetric, an
#'   edge list is directed when some but not all of its ties are listed both ways, and a message
#'   says what was decided.
#' @param bipartite A flag. `TRUE` reads the two columns of an edge list, or the rows and columns
#'   of a matrix, as two kinds of node with ties only between them. `NULL` does so for an incidence
#'   matrix, an igraph whose `type` attribute marks two modes, and a bipartite network object.
#'   `FALSE` allows ties between any two nodes.
#' @returns An object of class `network_model`.
#' @references Holland, P. W. and Leinhardt, S. (1981). An exponential family of probability
#'   distributions for directed graphs. *Journal of the American Statistical Association* 76, 33-50.
#'
#'   Gross, E., Petrović, S. and Stasi, D. (2017). Goodness of fit for log-linear network models:
#'   dynamic Markov bases using hypergraphs. \doi{10.1007/s10463-016-0560-2}
#'
#'   Karwa, V. and others (2024). Monte Carlo goodness-of-fit tests for degree corrected and related
#'   stochastic blockmodels. *Journal of the Royal Statistical Society B*.
#'   \doi{10.1093/jrsssb/qkad084}
#'
#'   Karrer, B. and Newman, M. E. J. (2011). Stochastic blockmodels and community structure in
#'   networks. *Physical Review E* 83, 016107.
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
#' # Each person's number of choices, the mutual pairs, and the ties between teams.
#' team <- c(a = 1, b = 1, c = 1, d = 2, e = 2, f = 2)
#' fiber_sample(likes, model_network(degrees = "out", reciprocation = "constant", blocks = team), 1)
#'
#' # Species by sites, with the row and column totals fixed, or only the rows'.
#' presence <- matrix(rbinom(20, 1, 0.5), 4)
#' fiber_size(presence, model_beta())
#' fiber_size(presence, model_network(degrees = "out"))
#' @aliases network_models
#' @rdname model_p1
#' @export
model_network <- function(..., degrees = c("both", "out", "in", "none"),
                          reciprocation = c("zero", "constant", "node"), blocks = NULL,
                          valued = FALSE, directed = NULL, bipartite = NULL) {
  rlang::check_dots_empty()
  degrees <- rlang::arg_match(degrees)
  reciprocation <- rlang::arg_match(reciprocation)
  terms <- network_model_terms(degrees, reciprocation, !is.null(blocks))
  description <- paste0(network_describe_terms(terms), if (check_flag(valued)) ", for valued ties")
  new_network_model(description, terms, blocks, NULL, valued, directed, bipartite)
}

#' @rdname model_p1
#' @export
model_p1 <- function(reciprocation) {
  if (missing(reciprocation)) {
    raise_error("argument", c(
      "{.arg reciprocation} is absent, and has no default.",
      i = "Choose {.or {.val {network_reciprocations}}}; {.help model_p1} describes them."
    ))
  }
  rlang::arg_match0(check_string(reciprocation), network_reciprocations, "reciprocation")
  description <- paste("the p1 model with", reciprocation, "reciprocation")
  new_network_model(description, network_model_terms("both", reciprocation), directed = TRUE)
}

#' @rdname model_p1
#' @export
model_beta <- function(..., bipartite = NULL) {
  rlang::check_dots_empty()
  terms <- network_model_terms("both")
  new_network_model("the beta model", terms, directed = FALSE, bipartite = bipartite)
}

#' @rdname model_p1
#' @export
model_blocks <- function(blocks, ..., degrees = TRUE, directed = NULL, bipartite = NULL, k = NULL) {
  rlang::check_dots_empty()
  blocks <- if (!missing(blocks)) blocks
  if (is.null(blocks) == is.null(k)) {
    raise_error("argument", "Give either the {.arg blocks} of the nodes, or their number {.arg k}.")
  }
  if (!is.null(k)) {
    k <- as.integer(check_number(k, min = 1, max = network_max_estimated, whole = TRUE))
  }
  description <- paste0(
    "the block model ", if (check_flag(degrees)) "with" else "without", " degrees",
    if (!is.null(k)) cli::pluralize(", for {k} estimated block{?s}")
  )
  terms <- network_model_terms(if (degrees) "both" else "none", has_blocks = TRUE)
  new_network_model(description, terms, blocks, k, FALSE, directed, bipartite)
}
