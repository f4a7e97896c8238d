# Clusters, series and survival times: how often a sure adjacency is true, the time, and intervals
# beside those of nlme and survival. bench/adjust.R measures how often intervals cover.

bench_rows <- function(paths) {
  set.seed(1)
  rbind(
    sure_share("25 equal clusters, 1,000 rows", function() rep_len(1:25, 1000), 0, cluster = "id"),
    sure_share("25 unequal clusters", function() sample(25, 1000, TRUE, 1:25), 0, cluster = "id"),
    sure_share("a series of 1,000 rows", function() rep(1, 1000), 0.85, time = "t"),
    sure_share("a panel of 100 by 10", function() rep(1:100, 10), 0.5, cluster = "id", time = "t"),
    cluster_time(), if_present(paths, "nlme", chick_interval()),
    if_present(paths, "survival", rotterdam_interval())
  )
}

# Linear data on a random DAG of eight nodes. Each node's noise has a part for each value of `id`,
# and follows its own past by `memory`.
dependent_world <- function(id, memory) {
  graph <- upper.tri(diag(8)) & stats::runif(64) < 0.35
  x <- matrix(0, length(id), 8, dimnames = list(NULL, letters[1:8]))
  follow <- function(e) c(stats::filter(e, memory, "recursive"))
  for (node in 1:8) {
    noise <- stats::ave(stats::rnorm(length(id)), id, FUN = follow)
    noise <- noise + 0.7 * stats::rnorm(max(id))[id]
    slopes <- graph[, node] * stats::runif(8, 0.4, 1) * sample(c(-1, 1), 8, TRUE)
    x[, node] <- scale(x %*% slopes + 0.8 * scale(noise))
  }
  list(graph = graph, data = data.frame(x, id, t = stats::ave(id, id, FUN = seq_along)))
}

sure_share <- function(work, make_id, memory, ..., worlds = 20) {
  design <- list(...)
  counts <- rowSums(replicate(worlds, {
    world <- dependent_world(make_id(), memory)
    data <- world$data[c(letters[1:8], unlist(design))]
    fit <- suppressMessages(do.call(dag_posterior, c(list(data, v_structures = FALSE), design)))
    edges <- as.matrix(fit)[1:8, 1:8]
    is_sure <- edges + t(edges) > 0.9 & upper.tri(edges)
    c(sum(is_sure & world$graph), sum(is_sure), sum(world$graph))
  }))
  detail <- sprintf("%d true of %d sure, with %d to find", counts[1], counts[2], counts[3])
  rbind(
    figure(paste("False share of sure adjacencies:", work), 1 - counts[1] / counts[2], "share",
      detail,
      at_most = 0.04
    ),
    figure(paste("Share found:", work), counts[1] / counts[3], "share", detail, at_least = 0.9)
  )
}

# Five-year survival with and without hormonal therapy, averaged over the patients. The peer's
# interval is that of its coefficient.
rotterdam_interval <- function() {
  x <- survival::rotterdam
  x <- data.frame(x[c("age", "size", "nodes")], hormon = x$hormon == 1,
    time = survival::Surv(x$dtime, x$death)
  )
  fit <- suppressMessages(dag_posterior(x, tiers = list(NULL, "hormon", "time")))
  ours <- dag_effects(fit, "hormon", "time", horizon = 1826)
  cox <- survival::coxph(time ~ poly(age, 3) + size + log1p(nodes) + hormon, x)
  curves <- survival::survfit(cox, transform(x, hormon = FALSE), se.fit = FALSE)
  untreated <- summary(curves, times = 1826)$surv
  slopes <- c(stats::coef(cox)[["hormonTRUE"]], rev(stats::confint(cox)["hormonTRUE", ]))
  peer <- vapply(slopes, function(slope) mean(untreated^exp(slope) - untreated), numeric(1))
  told <- function(ends) do.call(sprintf, c("%.3f [%.3f, %.3f]", as.list(unname(ends))))
  figure(
    "Width of the interval for hormones in rotterdam, over coxph()'s",
    (ours$conf.high - ours$conf.low) / (peer[[3]] - peer[[2]]), "times",
    paste(told(unlist(ours[c("estimate", "conf.low", "conf.high")])), "beside", told(peer))
  )
}

chick_interval <- function() {
  chicks <- as.data.frame(datasets::ChickWeight)
  fit <- dag_posterior(chicks, cluster = "Chick", exogenous = c("Time", "Diet"))
  ours <- dag_effects(fit, "Diet", "weight")[1, ]
  peer <- nlme::intervals(nlme::lme(weight ~ Time + Diet, chicks, ~ 1 | Chick))$fixed["Diet2", ]
  figure(
    "Width of the interval for diet 2 in ChickWeight, over lme()'s",
    (ours$conf.high - ours$conf.low) / (peer[[3]] - peer[[1]]), "times",
    sprintf("[%.1f, %.1f] beside [%.1f, %.1f]", ours$conf.low, ours$conf.high, peer[1], peer[3])
  )
}

cluster_time <- function() {
  time <- function(groups, ...) {
    data <- dependent_world(rep_len(seq_len(groups), 40 * groups), 0)$data[c(letters[1:8], ...)]
    sum(system.time(suppressMessages(dag_posterior(data, ..., threads = 1)))[1:2])
  }
  same_world <- function(...) withr::with_seed(1, time(...))
  small <- same_world(25, cluster = "id")
  large <- same_world(250, cluster = "id")
  plain <- same_world(250)
  detail <- sprintf("CPU seconds: %.2f, %.2f, and %.2f without `cluster`", small, large, plain)
  rbind(
    figure("Time at ten times the rows and clusters", large / small, "times", detail, at_most = 10),
    figure("Time with `cluster` over time without", large / plain, "times", detail, at_most = 3)
  )
}
