# Whether effects, queries and predictions stay sane on real data, whose gaps, outliers and piles of
# zeros no simulation has. Needs MASS and survival. Nothing is timed.

bench_real <- function(paths) {
  set.seed(1)
  found <- lapply(real_data_sets(), function(data) {
    fit <- quiet_fit(data)
    list(effects = standardised_effects(fit, data), numbers = number_checks(fit, data))
  })
  effects <- unlist(lapply(found, `[[`, "effects"))
  numbers <- do.call(rbind, lapply(found, `[[`, "numbers"))
  columns <- sprintf("%d numeric columns of %d data sets", nrow(numbers), length(found))
  rbind(
    figure("Largest standardised effect", max(effects, na.rm = TRUE), "", sprintf(
      "%d of %d are above 3, and %d are NA", sum(effects > 3, na.rm = TRUE), length(effects),
      sum(is.na(effects))
    )),
    figure("Largest gap from a query's mean to the data's", max(numbers$gap), "sd", columns),
    figure("Queries whose 95% interval holds the data's mean", 100 * mean(numbers$holds), "%"),
    figure("Held-out values within their 90% interval", 100 * mean(numbers$covered, na.rm = TRUE),
      "%", sprintf("%d columns with over 15 values", sum(!is.na(numbers$covered)))
    )
  )
}

real_data_sets <- function() {
  lapply(list(
    mtcars, swiss, airquality, iris, trees, infert[1:6], LifeCycleSavings, data.frame(state.x77),
    quakes, rock, stackloss, warpbreaks, esoph, MASS::birthwt[-1], MASS::quine, MASS::cpus[2:8],
    MASS::Cars93[c(3, 5, 7, 10, 12, 13, 18, 25, 26)], MASS::UScrime[c(1:4, 9:16)], MASS::fgl,
    MASS::Pima.tr, MASS::hills, MASS::mammals, MASS::ships, MASS::epil[1:6],
    MASS::Boston[c(1:6, 8, 13, 14)], survival::lung[c(2, 4:10)], survival::veteran,
    survival::pbc[c(2, 5:11, 13, 20)]
  ), stats::na.omit)
}

quiet_fit <- function(data) suppressMessages(suppressWarnings(dag_posterior(data, counts = FALSE)))

# A category counts as having the standard deviation of a fair coin.
standardised_effects <- function(fit, data) {
  spread <- vapply(data, function(x) if (is.numeric(x)) stats::sd(x) else 0.5, 1)
  rows <- suppressWarnings(dag_effects(fit, n = 1000))
  abs(rows$estimate) * spread[rows$from] / spread[rows$to]
}

number_checks <- function(fit, data) {
  held <- sample(nrow(data), min(40, nrow(data) %/% 4))
  trained <- quiet_fit(data[-held, ])
  do.call(rbind, lapply(names(Filter(is.numeric, data)), function(node) {
    x <- data[[node]]
    answer <- dag_query(fit, node, n = 200)
    covered <- NA
    if (length(unique(x)) > 15) {
      ends <- suppressWarnings(predict(trained, data[held, ], node, level = 0.9, n = 50))
      covered <- mean(ends$.pred_lower <= x[held] & x[held] <= ends$.pred_upper, na.rm = TRUE)
    }
    data.frame(
      gap = abs(answer$estimate - mean(x)) / stats::sd(x), covered,
      holds = answer$conf.low <= mean(x) && mean(x) <= answer$conf.high
    )
  }))
}
