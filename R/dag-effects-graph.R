# dag_effects(method = "graph"): each draw's effect in the model that its DAG and parameters make.

# How many quantiles stand for the values other than 0, in the plot.
effect_shape_points <- 50L

graph_effects <- function(fit, request, n, run) {
  model <- effect_model(fit$problem, run$call)
  check_effects_size(fit, request, n, run)
  drawn <- engine_completed(fit, n, run)
  source <- effect_source(drawn$data, fit$problem, model)
  request$shape_points <- effect_shape_points
  request$groupings <- draws_groupings(drawn$draws$chain)
  request$max_values <- min(4e7, run$memory / 100)
  found <- run_core(cpp_effects, source, model, drawn$draws$parents, drawn$completion, request,
    draw_seed(),
    threads = run$threads, progress = run$progress, call = run$call
  )
  graph_effects_result(found, fit, request, source$labels, model, count_draws(drawn$draws))
}

# `labels` holds each variable's levels, or NULL. The core's rows are in the order of effect_rows().
graph_effects_result <- function(found, fit, request, labels, model, n) {
  grid <- effect_rows(request, labels)
  values <- found$rows
  names(values)[match(c("sd", "std.error"), names(values))] <- c("std.error", "mc.error")
  unknown <- is.na(values$estimate)
  has_shape <- values$prob_path > 0 & !unknown
  keys <- tibble::tibble(
    from = fit$nodes[grid$from], to = fit$nodes[grid$to], from_level = grid$from_level,
    to_level = grid$to_level
  )
  rows <- tibble::tibble(keys,
    !!!lapply(values[names(values) != "prob_path"], replace, unknown, NA),
    from_reference = grid$reference, prob_path = values$prob_path,
    prob_reverse = found$reversed[grid$pair] / n,
    estimate_if_path = ifelse(has_shape, values$estimate / values$prob_path, NA_real_)
  )
  shapes <- list(
    keys = keys[has_shape, ], estimate = values$estimate[has_shape],
    quantiles = matrix(found$shapes, effect_shape_points)
  )
  first_levels <- vapply(labels, function(x) x[1] %||% NA_character_, "")
  is_first_of_two <- lengths(labels)[grid$to] == 2 & grid$to_level == first_levels[grid$to]
  is_kept <- grid$from != grid$to & !is_first_of_two
  warn_of_unknown_effects(rows[unknown & is_kept, ], c(
    x = "In some DAGs, the rows that do not target a variable cannot determine its slopes.",
    i = "{.fn score_bge} and {.fn score_bdeu} have priors that can."
  ))
  listed <- order(-rows$prob_path, grid$from, grid$to)
  notes <- effect_notes(fit, model, found$simulated / n)
  new_effects(rows[listed[is_kept[listed]], ], shapes, request, n, notes)
}

# For each `to`, each contrast of each `from`, and each outcome of `to`.
effect_rows <- function(request, labels) {
  outcomes <- lapply(labels[request$to], function(x) x %||% NA_character_)
  contrasts <- lapply(labels[request$from], function(x) x[-1] %||% NA_character_)
  references <- vapply(labels[request$from], function(x) x[1] %||% NA_character_, "")
  cause <- rep(seq_along(contrasts), lengths(contrasts))
  target <- rep(seq_along(outcomes), lengths(outcomes) * length(cause))
  contrast <- unlist(lapply(lengths(outcomes), function(k) rep(seq_along(cause), each = k)))
  list(
    from = request$from[cause[contrast]], to = request$to[target],
    from_level = unlist(contrasts)[contrast],
    to_level = unlist(lapply(outcomes, rep, length(cause))),
    reference = references[cause[contrast]],
    pair = (target - 1) * length(contrasts) + cause[contrast]
  )
}
