# Oracles for mixed graphs, from their definitions. A graph is a list of the logical from-by-to
# matrices `edges` and `siblings`.

reflexive_closure <- function(edges) {
  Reduce(function(x, step) x %*% x > 0, seq_len(nrow(edges)), edges | diag(nrow(edges)) == 1)
}

subsets_of <- function(x) {
  lapply(seq_len(2^length(x)) - 1, function(bits) x[bitwAnd(bits, 2^(seq_along(x) - 1)) > 0])
}

# Richardson's heads and tails, by trying every set.
heads_and_tails <- function(graph) {
  above <- reflexive_closure(graph$edges)
  found <- lapply(subsets_of(seq_len(nrow(above)))[-1], function(head) {
    ancestral <- rowSums(above[, head, drop = FALSE]) > 0
    district <- which(reflexive_closure(graph$siblings & outer(ancestral, ancestral))[head[1], ])
    if (sum(above[head, head]) == length(head) && all(head %in% district)) {
      parents <- which(rowSums(graph$edges[, district, drop = FALSE]) > 0)
      list(head = head, tail = setdiff(union(district, parents), head))
    }
  })
  Filter(Negate(is.null), found)
}

# The maximal ancestral graph with the same independences, in the coding of ggm. Two nodes are
# adjacent if they are within a head, or if one is a head and the other is in its tail.
as_ancestral_graph <- function(graph, nodes) {
  coded <- matrix(0, length(nodes), length(nodes), dimnames = list(nodes, nodes))
  for (part in heads_and_tails(graph)) {
    if (length(part$head) == 1) coded[part$tail, part$head] <- 1
    if (length(part$head) == 2) coded[cbind(part$head, rev(part$head))] <- 100
  }
  coded
}

# BIC of the Gaussian model with the graph's independences, by iterative conditional fitting.
fitted_bic <- function(graph, data) {
  rows <- nrow(data)
  n <- ncol(data)
  covariance <- stats::cov(data) * (rows - 1) / rows
  ancestral <- as_ancestral_graph(graph, names(data))
  fit <- ggm::fitAncestralGraph(ancestral, covariance, rows, tol = 1e-9)
  saturated <- -rows / 2 * (c(determinant(covariance)$modulus) + n * log(2 * pi) + n)
  saturated - fit$dev / 2 - log(rows) / 2 * (n * (n + 3) / 2 - fit$df)
}

# `causes` lists the children of each hidden cause.
mixed_graph <- function(edges, causes) {
  siblings <- edges & FALSE
  for (children in causes) siblings[children, children] <- TRUE
  list(edges = edges, siblings = siblings & diag(nrow(edges)) == 0)
}

column_sets <- function(cells) {
  new_sets(row(cells)[cells], colSums(cells))
}

graph_sets <- function(graph) {
  list(parents = column_sets(graph$edges), siblings = column_sets(graph$siblings))
}

# a -> x <-> y <- b
confounded_rows <- function(rows) {
  data <- as.data.frame(matrix(stats::rnorm(4 * rows), rows))
  names(data) <- c("a", "b", "x", "y")
  hidden <- stats::rnorm(rows)
  data$x <- data$x + data$a + hidden
  data$y <- data$y + data$b + hidden
  data
}

rows_from_mixed_graph <- function(edges, causes, rows,
                                  slopes = stats::runif(length(edges), 0.4, 1)) {
  noise <- matrix(stats::rnorm(rows * nrow(edges)), rows)
  for (children in causes) noise[, children] <- noise[, children] + stats::rnorm(rows)
  values <- noise %*% solve(diag(nrow(edges)) - edges * slopes)
  stats::setNames(as.data.frame(scale(values, scale = FALSE)), paste0("v", seq_len(nrow(edges))))
}

# The core's score of one graph.
hidden_score <- function(plan, edges, causes) {
  target <- list(
    scoring = scoring_data(plan, FALSE, NULL), prior = hidden_prior(plan, prior_uniform(), NULL)
  )
  causes <- lapply(causes, sort)
  state <- list(parents = column_sets(edges), causes = new_sets(unlist(causes), lengths(causes)))
  run <- list(threads = 1, progress = FALSE, memory = 2^26, call = environment())
  sampler <- list(target = target, plan = list(betas = 1), states = list(list(state)), run = run)
  advance_hidden(sampler, 0, 1)$states[[1]][[1]]$score
}

# A function that gives a family's score on the rows `kept`.
family_scores <- function(data, score) {
  known <- list()
  function(node, parents, kept = TRUE) {
    key <- paste(c("rows", which(!kept)), collapse = " ")
    if (is.null(known[[key]])) {
      known[[key]] <<- local_scores(data[kept, ], score, keep_levels = is.factor(data[[1]]))
    }
    known[[key]]$log_scores[[node]][match(sum(2^(parents - 1)), known[[key]]$sets[[node]])]
  }
}

head_term <- function(family, head, tail, kept = TRUE) {
  others <- head[-length(head)]
  sum(vapply(subsets_of(others), function(some) {
    (-1)^(length(others) - length(some)) * family(max(head), c(some, tail), kept)
  }, numeric(1)))
}

implied_link_cost <- 3

# What the score charges for pairs that are inseparable beyond the number of links.
implied_link_charge <- function(graph) {
  coded <- as_ancestral_graph(graph, seq_len(nrow(graph$edges)))
  implied <- colSums((coded == 1) + (coded == 100) / 2 - graph$edges - graph$siblings / 2)
  district <- max.col(reflexive_closure(graph$siblings), "first")
  implied_link_cost * sum(pmax(rowsum(implied, district), 0))
}

score_by_heads <- function(graph, family) {
  sum(vapply(heads_and_tails(graph), function(part) head_term(family, part$head, part$tail), 0))
}

# From here on a set of four nodes is a bit mask, and `sets` has a row per graph and a column per
# node. This gives the union in each row over the nodes in `mask`.
union_of_masks <- function(sets, mask) {
  Reduce(bitwOr, lapply(1:4, function(node) sets[, node] * (bitwAnd(mask, 2^(node - 1)) > 0)))
}

mask_size <- function(mask) {
  lengths(subsets_of(1:4))[mask + 1]
}

# The district of the first of the nodes `members`, among the nodes `within`.
district_mask <- function(siblings, members, within) {
  grow <- function(mask, step) bitwAnd(bitwOr(mask, union_of_masks(siblings, mask)), within)
  Reduce(grow, 1:3, 2^(members[1] - 1))
}

# The score of each DAG together with the one row of `siblings`. `targets` has a mask for each
# regime, the first 0, and a head's term takes the rows of all in which it has the same district.
scores_with_siblings <- function(parents, ancestors, siblings, targets, term) {
  siblings <- siblings[rep(1, nrow(parents)), ]
  whole <- vapply(1:4, function(node) district_mask(siblings, node, 15)[1], numeric(1))
  implied <- -matrix(mask_size(parents) + mask_size(siblings) / 2, ncol = 4)
  total <- 0
  for (head in 1:15) {
    members <- subsets_of(1:4)[[head + 1]]
    is_barren <- rowSums(matrix(bitwAnd(ancestors[, members], head), nrow(parents))) == head
    districts <- vapply(targets, function(target) {
      within <- bitwAnd(union_of_masks(ancestors, head), 15 - target)
      district <- district_mask(siblings, members, within)
      district * (is_barren & bitwAnd(district, head) == head)
    }, numeric(nrow(parents)))
    for (regime in rev(seq_along(targets))) {
      district <- districts[, regime]
      is_alike <- districts == district
      tail <- bitwAnd(bitwOr(district, union_of_masks(parents, district)), 15 - head)
      regimes <- c(is_alike %*% 2^(seq_along(targets) - 1))
      total <- total + (district > 0) * term[cbind(head, tail + 1, regimes)] / rowSums(is_alike)
    }
    pairs <- if (length(members) == 1) mask_size(tail) else length(members) == 2
    implied[, members[1]] <- implied[, members[1]] + (district > 0) * pairs
  }
  total - implied_link_cost * colSums(pmax(rowsum(t(implied), whole), 0))
}

# The probabilities of `edges`, `confounders` and `ancestors` over all 543 DAGs on four nodes and
# all 2,048 sets of hidden causes. It leaves out the markdown of refuted graphs, which have next to
# no weight here.
sum_over_hidden_graphs <- function(data, score, prior = prior_fair(), interventions = NULL, ...) {
  plan <- plan_scores(data, score, interventions = interventions, ...)
  weights <- hidden_prior(plan, prior, NULL)
  nodes_in <- subsets_of(1:4)
  parents <- as.matrix(expand.grid(lapply(1:4, function(node) {
    which(vapply(nodes_in, function(set) {
      all(plan$allowed[set, node]) && sum(plan$required[set, node]) == sum(plan$required[, node])
    }, NA)) - 1
  })))
  paths <- parents
  for (step in 1:3) paths[] <- bitwOr(paths, apply(paths, 2, union_of_masks, sets = parents))
  own <- 2^(col(parents) - 1)
  is_dag <- rowSums(matrix(bitwAnd(paths, own), ncol = 4)) == 0
  parents <- parents[is_dag, ]
  ancestors <- (paths + own)[is_dag, ]
  as_cells <- function(sets) sets[, rep(1:4, each = 4)] %/% rep(2^(0:3), each = nrow(sets)) %% 2
  sizes <- matrix(lengths(nodes_in)[parents + 1], ncol = 4)
  log_odds <- replace(c(weights$by_edge, numeric(16))[1:16], !plan$allowed, 0)
  dag_prior <- rowSums(matrix(weights$by_parents[sizes + 1], ncol = 4)) +
    c(as_cells(parents) %*% log_odds)

  by_row <- c(0, 2^(0:3))[match(interventions %||% NA, c(NA, names(data)))]
  targets <- unique(by_row)
  family <- family_scores(data, score)
  term <- array(0, c(15, 16, 2^length(targets) - 1))
  cells <- arrayInd(seq_along(term), dim(term))
  for (i in which(bitwAnd(cells[, 1], cells[, 2] - 1) == 0)) {
    kept <- by_row %in% subsets_of(targets)[[cells[i, 3] + 1]]
    term[i] <- head_term(family, nodes_in[[cells[i, 1] + 1]], nodes_in[[cells[i, 2]]], kept)
  }

  pace <- matrix(weights$pace[sizes + 1], ncol = 4)
  causes <- Filter(function(set) length(set) > 1, nodes_in)
  chosen <- as.matrix(expand.grid(rep(list(0:1), length(causes))))
  pairs_of <- function(set) c(mixed_graph(diag(4) < 0, list(set))$siblings)
  joined <- chosen %*% t(vapply(causes, pairs_of, logical(16))) > 0
  cause_odds <- vapply(causes, function(set) {
    weights$by_children[length(set) + 1] + log(rowMeans(pace[, set]))
  }, numeric(nrow(parents)))
  group <- c(joined %*% 2^(0:15))
  hidden_weight <- rowsum(exp(chosen %*% t(cause_odds)), group, reorder = FALSE)
  joined <- joined[!duplicated(group), ]
  scores <- apply(joined, 1, function(cells) {
    scores_with_siblings(parents, ancestors, 2^(0:3) %*% matrix(cells, 4), targets, term)
  })
  posterior <- proportions(exp(scores - max(scores) + dag_prior) * t(hidden_weight))
  list(
    edges = c(rowSums(posterior) %*% as_cells(parents)),
    confounders = c(colSums(posterior) %*% joined),
    ancestors = c(rowSums(posterior) %*% as_cells(paths[is_dag, ]))
  )
}

expect_matches_hidden_sum <- function(fit, exact) {
  found <- list(
    edges = engine_edges(fit), confounders = fit$engine$confounders,
    ancestors = engine_ancestors(fit, list(threads = 1, progress = FALSE))
  )
  for (kind in names(found)) {
    gaps <- abs(c(found[[kind]]$probability) - exact[[kind]])
    testthat::expect_lt(max(gaps - 4 * found[[kind]]$std.error), 1e-12, label = kind)
  }
}

# A cycle of six siblings cannot fit these, and the interactions that it leaves out partly cancel.
overrating_rows <- function() {
  noise <- withr::with_seed(1, matrix(stats::rnorm(12000), 2000))
  as.data.frame(noise %*% chol(stats::toeplitz(c(1, 0.3, -0.3, -0.6, -0.3, 0.3))))
}
