#' Statistics and fits of network models
#'
#' The built-in values of `statistic` in [fiber_test()], for the models of [model_network()]. The
#' column `measure` of a result names the statistic that was used.
#'
#' The assortativity, `"triad_census"` and `"cooccurrence"` are two-sided unless `alternative` is
#' given. The others look at the upper tail.
#'
#' # Goodness of fit
#'
#' * `"pearson"` runs over the table with a row per dyad and a column per state (Fienberg and
#'   Wasserman 1981): none, each one-way tie, and mutual, or none and tie when undirected. For
#'   valued ties it runs over the counts. States that are fitted as 0 are left out.
#' * `"degree_pearson"` runs over each node's number of ties to each block, in each direction. Each
#'   is expected in proportion to the node's possible partners there, so it finds unequal degrees.
#'   For blocks without degrees, `"pearson"` stands for this.
#' * `"spectral"` looks for groups of nodes that the model lacks (Lei 2016). It is the largest
#'   singular value of the observed less the expected adjacency matrix, after each row and column is
#'   divided by the square root of its expected total plus the mean of such totals. With `k`
#'   estimated blocks, the data's value is held to singular value `k + 1` of the adjacency matrix,
#'   scaled alike, so that doubt about the labels is not taken for a missing block.
#' * `"deviance"` is twice the log likelihood ratio of the larger model `against`, which must fix
#'   everything that `model` does. That model is refitted to the draws, which is slow when it has a
#'   parameter per node; ask for fewer `draws` then. Valued ties need no `against`.
#' * `"probability"` is minus the log of a valued graph's probability under the fit.
#'
#' The default is `"pearson"`, or `"spectral"` when the blocks are estimated. But Pearson's
#' statistic is the same on the whole fiber of a regular graph, and when the model fixes only the
#' number of ties, the dyad census or one of the two degrees. The default is then `"degree_pearson"`
#' if a degree is free, and otherwise `"triangles"`, or `"c_score"` for two modes.
#'
#' No chi-squared approximation is given, since each row of the table holds one observation.
#'
#' # Structure
#'
#' Except in `"same"` and the assortativity, a valued tie counts as one.
#'
#' * `"mutual"` counts the mutual dyads.
#' * `"triangles"` counts the triples of nodes whose three dyads all have a tie, in any direction.
#' * `"triad_census"` stands for the 16 counts `"triad_003"`, `"triad_012"`, `"triad_102"`,
#'   `"triad_021D"`, `"triad_021U"`, `"triad_021C"`, `"triad_111D"`, `"triad_111U"`,
#'   `"triad_030T"`, `"triad_030C"`, `"triad_201"`, `"triad_120D"`, `"triad_120U"`,
#'   `"triad_120C"`, `"triad_210"` and `"triad_300"`, which can also be named singly.
#' * `"shared_partners"` measures transitivity as ergm's `gwesp` does (Hunter 2007). A partner of a
#'   tie from i to j is a node k with ties from i to k and from k to j. Each tie adds 1 for its
#'   first partner, 1/2 for its second, 1/4 for its third and so on, so one dense cluster counts for
#'   less than among the triangles. `"shared_partners[0.25]"` sets the decay \eqn{a}, under which
#'   each further partner adds \eqn{1 - e^{-a}} times as much as the last. The default is
#'   \eqn{\log 2}.
#' * `"same[team]"` measures homophily as ergm's `nodematch` does. It counts the ties whose ends
#'   have the same value of the node attribute `team`.
#' * `"assortativity[age]"` says how alike the ends of ties are in the node attribute `age` (Newman
#'   2003). For numbers it is their correlation. For text, factors and logical values it is the
#'   share of ties within a category, scaled to be 0 by chance and at most 1. It is 0 where the ends
#'   do not vary. If the nodes have only one attribute, `"same"` or `"assortativity"` is enough.
#'
#' # Two-mode graphs
#'
#' The rows are the first kind of node. vegan's matrices have the species in their columns, so
#' transpose them for pairs of species.
#'
#' * `"c_score"` is the mean over pairs of rows of \eqn{(r_i - s)(r_j - s)}, where \eqn{r} is a
#'   row's total and \eqn{s} the number of columns that the two share (Stone and Roberts 1990).
#' * `"nodf"` is the nestedness of Almeida-Neto and others (2008), from 0 to 100, with the rows and
#'   columns sorted by their totals.
#' * `"cooccurrence"` stands for \eqn{s} of each pair of rows, for up to 50,000 pairs.
#'   `p.adjusted` allows for all the pairs.
#'
#' # The fit
#'
#' The fit is the extended maximum likelihood estimate, found on classes of nodes that the model
#' cannot tell apart.
#' * `fitted()` and `residuals()` return a matrix with a column per state and a row per dyad, in the
#'   order (1, 2), (1, 3), ..., (2, 3), .... A bipartite graph has only the dyads across its sides.
#'   Valued ties have a column of counts for each direction.
#' * `augment()` returns the same dyads as a tibble: `node1`, `node2`, the observed `state`, its
#'   probability `.fitted`, and `.resid`, the root of the dyad's share of Pearson's sum over dyads,
#'   which is negative when the dyad has fewer ties than expected. Valued ties have a row for each
#'   direction, with the count `.observed` in place of `state`.
#' * `coef()` returns log odds, or log means of valued ties. A node with no tie of some kind has an
#'   effect of minus infinity. Any other coefficient that the data do not identify is `NA`, such as
#'   the effect of a node that is tied to all others. Within each block, the effects on degrees that
#'   are identified sum to 0.
#' * `plot(test, type = "residuals", dyads = 10)` marks that many dyads with the largest residuals
#'   on the graph. Of a graph with over 100 nodes it draws those dyads' surroundings.
#'
#' @references Almeida-Neto, M., Guimarães, P., Guimarães, P. R., Loyola, R. D. and Ulrich, W.
#'   (2008). A consistent metric for nestedness analysis in ecological systems. *Oikos* 117,
#'   1227-1239.
#'
#'   Fienberg, S. E. and Wasserman, S. (1981). Categorical data analysis of single sociometric
#'   relations. *Sociological Methodology* 12, 156-192.
#'
#'   Hunter, D. R. (2007). Curved exponential family models for social networks. *Social Networks*
#'   29, 216-230.
#'
#'   Lei, J. (2016). A goodness-of-fit test for stochastic block models. *Annals of Statistics* 44,
#'   401-424.
#'
#'   Newman, M. E. J. (2003). Mixing patterns in networks. *Physical Review E* 67, 026126.
#'
#'   Stone, L. and Roberts, A. (1990). The checkerboard score and species distributions. *Oecologia*
#'   85, 74-79.
#' @family exact tests
#' @examples
#' set.seed(1)
#' presence <- matrix(rbinom(40, 1, 0.5), 4, dimnames = list(c("tit", "jay", "owl", "wren"), NULL))
#' tidy(fiber_test(presence, model_beta(), c("c_score", "nodf", "cooccurrence")))
#'
#' people <- data.frame(name = 1:6, age = c(20, 22, 25, 51, 55, 60))
#' friends <- data.frame(from = c(1, 1, 2, 3, 4, 4, 5), to = c(2, 3, 3, 4, 5, 6, 6))
#' fiber_test(friends, model_beta(), "assortativity[age]", nodes = people)
#' @name network_statistics
NULL
