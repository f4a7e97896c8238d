# The error of dag_effects(method = "graph") beside BIDA's and that of regression on dag_best(), and
# its signs on held-out experiments. `--bida` is a checkout of github.com/jopensar/BIDA with its APS
# compiled.

bench_effects <- function(paths) {
  set.seed(1)
  rbind(
    effect_errors(paths, size = 10, repeats = 20, max_parents = 5),
    effect_errors(paths, size = 20, repeats = 8, max_parents = 4),
    if_present(paths, "--data", held_out_signs(paths))
  )
}

# Four neighbours a node, slopes uniform on (-2, 2), variances on (0.5, 1.5), standardised columns.
linear_case <- function(size, rows) {
  slopes <- as.matrix(dag_random(size, density = 4 / (size - 1))) * stats::runif(size^2, -2, 2)
  total <- solve(diag(size) - slopes)
  deviations <- sqrt(stats::runif(size, 0.5, 1.5))
  data <- matrix(stats::rnorm(rows * size), rows) %*% (deviations * total)
  spread <- apply(data, 2, stats::sd)
  list(data = as.data.frame(scale(data)), effects = total * outer(spread, 1 / spread))
}

exact_fit <- function(data, ...) {
  suppressWarnings(
    dag_posterior(data, textbook_score(data), ..., v_structures = FALSE, method = "exact"),
    "exactmarkov_warning_max_parents"
  )
}

effect_errors <- function(paths, size, repeats, max_parents) {
  errors <- replicate(repeats, {
    case <- linear_case(size, 200)
    fit <- exact_fit(case$data, max_parents = max_parents)
    rows <- dag_effects(fit, method = "graph")
    estimates <- list(
      ours = replace(case$effects, cbind(rows$from, rows$to), rows$estimate),
      best = regression_effects(as.matrix(dag_best(fit)), case$data),
      bida = if (is.null(paths$bida)) NA else bida_effects(paths$bida, case$data, max_parents)
    )
    vapply(estimates, function(x) mean((x - case$effects)[diag(size) == 0]^2), 0)
  })
  beside <- function(peer, name) {
    figure(
      sprintf("Squared error over that of %s, %d nodes", name, size),
      mean(errors["ours", ]) / mean(errors[peer, ]), "times",
      sprintf(
        "%.4f against %.4f; smaller on %d of %d data sets", mean(errors["ours", ]),
        mean(errors[peer, ]), sum(errors["ours", ] < errors[peer, ]), repeats
      ),
      at_most = 1
    )
  }
  rbind(
    beside("best", "regression on dag_best()"), if_present(paths, "--bida", beside("bida", "BIDA"))
  )
}

# Each variable's regression on its parents, multiplied along the paths.
regression_effects <- function(dag, data) {
  x <- as.matrix(data)
  for (node in which(colSums(dag) > 0)) {
    parents <- dag[, node] == 1
    dag[parents, node] <- stats::.lm.fit(x[, parents, drop = FALSE], x[, node])$coefficients
  }
  solve(diag(ncol(x)) - dag)
}

# BIDA's own sum over DAGs takes many minutes at 20 nodes, so ours sums BIDA's scores in its place.
# At 10 nodes both run, and must agree.
bida_effects <- function(folder, data, max_parents) {
  withr::local_dir(folder)
  peer <- new.env()
  for (file in dir("R", full.names = TRUE)) sys.source(file, peer)
  stem <- tempfile()
  peer$calc_parent_score_to_file(as.matrix(data), "fml", max_parents, stem)
  scores <- read_local_scores(paste0(stem, ".fml.score"))
  fit <- exact_fit(scores, prior = prior_uniform())
  sets <- dag_parent_sets(fit)
  sets <- split(sets, as.integer(sets$node))
  pad <- function(parents) as.integer(parents)[seq_len(max_parents)]
  posterior <- list(
    parent = lapply(
      sets, function(x) as.data.frame(t(vapply(x$parents, pad, integer(max_parents))))
    ),
    parent_support = lapply(sets, `[[`, "probability")
  )
  means <- peer$calc_bida_post_mean(peer$calc_bida_post(as.matrix(data), posterior))
  if (ncol(data) <= 10) {
    stopifnot(max(abs(means - peer$calc_bida_post_mean(peer$bida(data, max_parents)))) < 0.005)
  }
  means
}

# Leaves out every row that targets one protein, predicts how setting it shifts each other protein's
# mean level, and compares the sign with the shift of those rows from the observational ones.
held_out_signs <- function(paths) {
  x <- read_dag_csv(paths, "sachs_interventional")
  x$INT <- NULL # the number of the experiment
  x$target[x$target == "none"] <- NA
  cases <- do.call(rbind, lapply(setdiff(x$target, NA), function(target) {
    fit <- dag_posterior(
      x[!x$target %in% target, ], score_bdeu(10), interventions = "target", v_structures = FALSE
    )
    effects <- dag_effects(fit, target, method = "graph")
    held <- x[x$target %in% target, ]
    settings <- if (target == "PKC") split(held, held$PKC == "1") else list(held)
    do.call(rbind, lapply(settings, predicted_shifts, x[is.na(x$target), ], effects))
  }))
  score <- function(name, kept) {
    right <- sum(sign(cases$predicted[kept]) * sign(cases$observed[kept]) > 0)
    likelier <- max(table(sign(cases$observed[kept])))
    figure(
      paste("Sachs, right signs:", name), right / sum(kept), "share",
      sprintf("%d of %d; always one sign gets %d", right, sum(kept), likelier)
    )
  }
  rbind(
    score("all pairs, with no effect counted as wrong", rep(TRUE, nrow(cases))),
    score("where a path has probability above 0.5", cases$path > 0.5),
    score(
      "of those, where the shift is clear (|t| > 3)", cases$path > 0.5 & abs(cases$observed) > 3
    )
  )
}

predicted_shifts <- function(held, observed, effects) {
  target <- effects$from[1]
  share <- function(rows, levels) vapply(levels, function(level) mean(rows[[target]] == level), 0)
  moved <- share(held, effects$from_level) - share(observed, effects$from_level)
  predicted <- tapply(moved * effects$estimate * as.numeric(effects$to_level), effects$to, sum)
  t_value <- function(to) {
    groups <- lapply(list(held[[to]], observed[[to]]), as.numeric)
    shift <- mean(groups[[1]]) - mean(groups[[2]])
    if (shift == 0) 0 else shift / sqrt(sum(vapply(groups, stats::var, 0) / lengths(groups)))
  }
  data.frame(
    predicted, observed = vapply(names(predicted), t_value, 0),
    path = tapply(effects$prob_path, effects$to, max)
  )
}
