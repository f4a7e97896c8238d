# Exact tests by recursion, beside fisher.test() and coin.

# Two-way tables from R's own data sets, fixed in advance: every pair of the listed columns.
real_tables <- function() {
  pairs_of <- function(name, data) {
    pairs <- utils::combn(names(data), 2, simplify = FALSE)
    tables <- lapply(pairs, function(pair) table(data[pair]))
    stats::setNames(tables, paste0(name, ": ", vapply(pairs, paste, "", collapse = " x ")))
  }
  c(
    pairs_of("mtcars", mtcars[c("cyl", "am", "gear", "carb")]),
    pairs_of("infert", infert[c("education", "parity", "induced", "case", "spontaneous")]),
    pairs_of("birthwt", MASS::birthwt[c("low", "race", "ptl", "ftv")]),
    pairs_of("survey", MASS::survey[c("Sex", "Fold", "Clap", "Exer", "Smoke")]),
    pairs_of("Cars93", MASS::Cars93[c("Type", "AirBags", "DriveTrain", "Cylinders", "Origin")]),
    pairs_of("quine", MASS::quine[c("Eth", "Age", "Lrn")])
  )
}

# The mean seconds of `code`, over enough runs to fill a fiftieth of a second.
mean_seconds <- function(code) {
  code <- substitute(code)
  envir <- parent.frame()
  once <- seconds(eval(code, envir))
  times <- floor(0.02 / once)
  if (times < 2) once else seconds(for (i in seq_len(times)) eval(code, envir)) / times
}

fisher_figures <- function() {
  rows <- do.call(rbind, lapply(real_tables(), function(x) {
    theirs <- mean_seconds(p <- tryCatch(stats::fisher.test(x)$p.value, error = function(e) NA))
    ours <- mean_seconds(test <- fiber_test(x, list(1, 2), "probability", progress = FALSE))
    summed <- glance(test)$method == "recursion"
    data.frame(ours, theirs, gap = abs(test$p.value - p), summed)
  }))
  both <- rows[!is.na(rows$gap), ]
  rest <- rows[is.na(rows$gap), ]
  work <- sprintf("%d real tables that fisher.test() can do", nrow(both))
  rbind(
    figure(work, mean(both$summed), "share summed by recursion", at_least = 1),
    figure(work, max(both$gap), "largest difference in p", at_most = 1e-9),
    figure(
      work, exp(mean(log(both$theirs / both$ours))), "times as fast, in the geometric mean",
      sprintf(
        "faster on %d; %.3f s against %.3f s in all", sum(both$ours < both$theirs), sum(both$ours),
        sum(both$theirs)
      ),
      at_least = 1
    ),
    figure(
      sprintf("%d on which it runs out of workspace", nrow(rest)), sum(rest$summed),
      "summed by recursion",
      at_least = 1
    )
  )
}

# `test` is coin's, and `data` has the columns `group`, `y` and perhaps `block`.
rank_figure <- function(name, data, test, scores) {
  data[names(data) != "y"] <- lapply(data[names(data) != "y"], factor)
  models <- if (is.null(data$block)) {
    list(~ group + y, y ~ group)
  } else {
    list(~ group * block + y * block, y ~ group | block)
  }
  ours <- seconds(times = 3, p <- fiber_test(
    data, models[[1]], "trend",
    scores = scores, two_sided = "distance", counts = FALSE, progress = FALSE
  )$p.value)
  theirs <- seconds(peer <- c(coin::pvalue(test(models[[2]], data, distribution = "exact"))), 3)
  figure(
    name, theirs / ours, "times as fast as coin",
    sprintf("%.3f s against %.3f s; p differs by %.0e", ours, theirs, abs(p - peer)),
    at_least = 1
  )
}

rank_figures <- function() {
  teeth <- data.frame(group = ToothGrowth$supp, y = ToothGrowth$len)
  births <- data.frame(group = MASS::birthwt$smoke, y = MASS::birthwt$bwt)
  rbind(
    rank_figure("Wilcoxon, 60 guinea pigs", teeth, coin::wilcox_test, "ranks"),
    rank_figure(
      "Wilcoxon, in 3 strata", cbind(teeth, block = ToothGrowth$dose), coin::wilcox_test, "ranks"
    ),
    rank_figure("Fisher-Pitman, 60 guinea pigs", teeth, coin::oneway_test, "values"),
    rank_figure("Wilcoxon, 189 births", births, coin::wilcox_test, "ranks")
  )
}

genotype_figures <- function() {
  share <- stats::runif(5e5, 0.01, 0.5)
  first <- stats::rbinom(5e5, 2000, share^2)
  mixed <- stats::rbinom(5e5, 2000 - first, 2 * share / (1 + share))
  markers <- cbind(AA = first, AB = mixed, BB = 2000 - first - mixed)
  model <- model_hardy_weinberg()
  scan <- seconds(fiber_test_by(markers, 1, model, "probability", progress = FALSE))
  calls <- paste(sample(30, 500, TRUE), sample(30, 500, TRUE), sep = "/")
  many <- seconds(fiber_test(calls, model, "probability", progress = FALSE))
  rbind(
    figure("Hardy-Weinberg at 500,000 markers in 2,000 people", scan, "seconds", at_most = 5),
    figure("Hardy-Weinberg with 30 alleles in 500 people", many, "seconds", at_most = 1)
  )
}

bench_recursion <- function(paths) {
  set.seed(1)
  rbind(
    if_present(paths, "MASS", fisher_figures()),
    if_present(paths, c("coin", "MASS"), rank_figures()),
    genotype_figures()
  )
}
