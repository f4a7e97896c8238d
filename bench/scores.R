# Local scores beside bnlearn's, and their growth with the number of rows.

# The better of bnlearn's two rates: scoring whole DAGs, which shares its checks of the data among
# the families, and inside its hill-climbing, where the parent sets are smaller than ours.
bnlearn_families_a_second <- function(data, type) {
  nodes <- names(data)
  dags <- replicate(100, simplify = FALSE, {
    order <- sample(nodes)
    arcs <- do.call(rbind, lapply(seq_along(order)[-1], function(i) {
      cbind(sample(order[seq_len(i - 1)], min(4, i - 1)), order[i])
    }))
    bnlearn::`arcs<-`(bnlearn::empty.graph(nodes), value = arcs)
  })
  taken <- seconds(for (dag in dags) bnlearn::score(dag, data, type, by.node = TRUE), 3)
  climbing <- seconds(climbed <- bnlearn::hc(data, score = type), 3)
  max(length(dags) * length(nodes) / taken, bnlearn::ntests(climbed) / climbing)
}

score_rate_figure <- function(work, data, score, type) {
  compute <- function() exactmarkov::local_scores(data, score, max_parents = 4, threads = 2)
  ours <- exactmarkov::glance(compute())$n_parent_sets / seconds(compute(), 5)
  theirs <- bnlearn_families_a_second(data, type)
  detail <- sprintf("%.0f against %.0f families a second", ours, theirs)
  figure(work, ours / theirs, "times bnlearn's rate", detail, at_least = 20)
}

# A row's cost at a million rows over its cost at 100,000. Linear time gives 1, and time that grows
# as N^1.2 gives 1.6.
score_growth_figure <- function(work, data) {
  taken <- vapply(c(1e5, 1e6), function(n) {
    rows <- list2DF(lapply(data, utils::head, n))
    seconds(textbook_local_scores(rows, threads = 2), 3)
  }, numeric(1))
  detail <- sprintf("%.2f s for 100,000 rows, %.2f s for 1,000,000", taken[1], taken[2])
  figure(work, taken[2] / taken[1] / 10, "times linear", detail, at_most = 1)
}

million_rows <- function(data, edges) {
  network <- bnlearn::`arcs<-`(bnlearn::empty.graph(names(data)), value = as.matrix(edges))
  bnlearn::rbn(bnlearn::bn.fit(network, data, method = "bayes"), 1e6)
}

bench_scores <- function(paths) {
  set.seed(1)
  read <- function(name) read_dag_csv(paths, name, "factor")
  child <- read("child_5000")
  numeric <- as.data.frame(matrix(stats::rnorm(2e7), ncol = 20))
  few <- numeric[1:5000, ]
  larger <- lapply(c("insurance_5000", "alarm_5000"), function(name) {
    data <- read(name)
    taken <- seconds(textbook_local_scores(data, threads = 2), 3)
    figure(paste("Local scores of", name), taken, "s", paste(ncol(data), "variables, 4 parents"))
  })
  rbind(
    if_present(paths, "bnlearn", rbind(
      score_rate_figure("BDeu on child_5000", child, exactmarkov::score_bdeu(), type = "bde"),
      score_rate_figure("BGe on 20 numeric columns", few, exactmarkov::score_bge(), type = "bge"),
      score_rate_figure("BIC on 20 numeric columns", few, exactmarkov::score_bic(), type = "bic-g"),
      score_growth_figure("BDeu on child, by rows", million_rows(child, read("child_edges")))
    )),
    score_growth_figure("BGe on 20 numeric columns, by rows", numeric),
    do.call(rbind, larger)
  )
}
