# Searches for heavy graphs, which start the chains and test them.
#
# A sampler keeps what is `known`: the `best` graph, the `starts` that searches ended at, some
# likely `sets` for each node, and the `whole_size` up to which every set was scored. With latent
# values all this is on the reference completion. Scores from a file allow no search, and need none
# for their lists. Graphs are lists of sets, and several graphs a list of those.

# The scoring of all small sets may take this many seconds, by the core's fixed guess, and this
# share of the time that is left.
scan_effort <- 5
scan_share <- 1 / 8

# A part of a graph is outscored when another graph's is heavier by this many nats, and one more for
# each set in which they differ. A lighter mode could still matter if it held many more graphs.
outscored_base <- 10
outscored_per_node <- 1

can_search <- function(sampler) {
  !is.null(sampler$target$scoring)
}

split_graphs <- function(sets, n) {
  lapply(seq_len(count_sets(sets) / n), function(i) sets_at(sets, n * (i - 1) + seq_len(n)))
}

join_graphs <- function(graphs) {
  join_sets(c(list(no_sets()), graphs))
}

run_search <- function(sampler, binding, ...) {
  run <- sampler$run
  run_core(binding, sampler$target, ...,
    threads = run$threads, progress = run$progress, call = run$call
  )
}

scan_small_sets <- function(sampler) {
  if (can_search(sampler)) {
    seconds <- seconds_left(sampler)
    effort <- min(scan_effort, scan_share * seconds)
    sampler$known <- run_search(sampler, cpp_scan_small_sets, effort, seconds / 2)
  }
  sampler
}

# Searches from each of `graphs`, and from `fresh` random orders.
search_graphs <- function(sampler, graphs, fresh, seconds) {
  if (!can_search(sampler)) {
    return(sampler)
  }
  found <- run_search(sampler, cpp_search_graphs, list(
    graphs = join_graphs(graphs), fresh = fresh, known = as.list(sampler$known$sets),
    seconds = seconds, seed = draw_seed()
  ))
  sampler$known$found_sets <- found$sets
  sampler$known$starts <- split_graphs(found$graphs, length(sampler$problem$nodes))
  sampler
}

# Adds `graphs` to what is known. The result also has them `mended`: with the best graph's sets
# wherever those outscore their own, which is at the nodes that `is_outscored` marks in each column.
compare_graphs <- function(sampler, graphs) {
  n <- length(sampler$problem$nodes)
  if (!can_search(sampler)) {
    nowhere <- matrix(FALSE, n, length(graphs))
    return(list(sampler = sampler, mended = graphs, is_outscored = nowhere))
  }
  rivals <- c(sampler$known$starts, Filter(Negate(is.null), list(sampler$known$best)), graphs)
  found <- run_search(
    sampler, cpp_mend_graphs, join_graphs(graphs), join_graphs(rivals), outscored_base,
    outscored_per_node
  )
  sampler$known$best <- found$best
  list(
    sampler = sampler, mended = split_graphs(found$graphs, n),
    is_outscored = matrix(found$is_outscored, n)
  )
}

# Chains at one temperature that start from `graphs`, and leave any latent values at the reference.
side_chains <- function(sampler, graphs, beta) {
  sampler$target$latent <- NULL
  sampler$values <- NULL
  sampler$jumps <- NULL
  sampler$graphs <- graphs
  sampler$plan$betas <- beta
  sampler
}

# Chains that have been cooled far below the posterior, each to a peak near one of `graphs`.
climb <- function(sampler, graphs) {
  coldest <- 50
  sampler$lists <- lapply(sampler$lists, function(list) {
    list$log_core <- list$log_weight
    list
  })
  advance_chains(side_chains(sampler, graphs, coldest), 64, first_factor = 1 / coldest)
}

cold_graphs <- function(sampler) {
  lapply(sampler$graphs, sets_at, seq_along(sampler$problem$nodes))
}

# Compares the peaks near the chains' graphs with the best graph that is known. A draw itself is
# far below any peak, merely because there are so many graphs near it.
review_chains <- function(sampler) {
  climbed <- climb(sampler, cold_graphs(sampler))
  best <- graphs_at(climbed$trace, which.max(unlist(climbed$log_weights)))
  review <- compare_graphs(sampler, climbed$graphs)
  if (!can_search(sampler)) {
    review$sampler$known$best <- best
  }
  review
}

# Puts one of `graphs` at every temperature of each of the `chains`.
restart_chains <- function(sampler, graphs, chains = seq_along(sampler$graphs)) {
  sampler$graphs[chains] <- lapply(rep_len(graphs, length(chains)), function(graph) {
    join_sets(rep(list(graph), length(sampler$plan$betas)))
  })
  sampler
}

# Searches again, and restarts the chains that a known graph outscores.
rescue_chains <- function(sampler) {
  sampler <- search_graphs(sampler, cold_graphs(sampler), 2, seconds_left(sampler) / 4)
  review <- review_chains(sampler)
  trapped <- which(colSums(review$is_outscored) > 0)
  restart_chains(review$sampler, review$mended[trapped], trapped)
}
