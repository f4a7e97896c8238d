# How often dag_effects()'s intervals cover effects drawn from the prior, and how often
# dag_check()'s regression tests reject a true independence. Nothing is timed.

bench_levels <- function(paths) {
  set.seed(1)
  rbind(
    prior_coverage("BGe", gaussian_from_prior, score_bge(standardize = FALSE)),
    # Standardising changes the prior, so these data do not come from the one that is used.
    prior_coverage("the same data, standardised", gaussian_from_prior, score_bge(), target = NA),
    prior_coverage("BDeu, iss = 1", function(dag) tables_from_prior(dag, 1), score_bdeu(1)),
    prior_coverage("BDeu, iss = 10", function(dag) tables_from_prior(dag, 10), score_bdeu(10)),
    check_levels(50), check_levels(300), curved_levels(1000)
  )
}

# 200 data sets of 100 rows on five nodes. Equal scores make the posterior the prior.
prior_coverage <- function(name, simulate, score, target = 0.93) {
  flat <- local_scores(stats::setNames(swiss[1:5], letters[1:5]), score_bge())
  flat$log_scores <- lapply(flat$log_scores, `*`, 0)
  prior <- dag_posterior(flat)
  counts <- replicate(200, {
    # Data with a constant column are refused. Selecting on the data leaves the posterior as it is.
    repeat {
      case <- simulate(as.array(dag_sample(prior, 1))[, , 1])
      if (all(lengths(lapply(case$data, unique)) > 1)) break
    }
    fit <- suppressWarnings(
      dag_posterior(case$data, score, v_structures = FALSE), "exactmarkov_warning"
    )
    rows <- dag_effects(fit, n = 1000, method = "graph")
    rows <- rows[!rows$to_level %in% "FALSE", ]
    truth <- case$effects[cbind(rows$from, rows$to)]
    covered <- rows$conf.low <= truth & truth <= rows$conf.high
    c(mean(covered), sum(covered[truth != 0]), sum(truth != 0))
  })
  detail <- sprintf(
    "standard error %.3f; %.3f of the %d effects that are not 0",
    stats::sd(counts[1, ]) / sqrt(200), sum(counts[2, ]) / sum(counts[3, ]), sum(counts[3, ])
  )
  figure(
    paste("Coverage of 95% intervals:", name), mean(counts[1, ]), "share", detail, at_least = target
  )
}

# BGe's default prior has t = 1/2, and p + 3 degrees of freedom for a node with p parents.
gaussian_from_prior <- function(dag) {
  deviations <- sqrt(0.5 / stats::rchisq(5, colSums(dag) + 3))
  slopes <- dag * stats::rnorm(25, sd = rep(deviations, each = 5) / sqrt(0.5))
  total <- solve(diag(5) - slopes)
  data <- matrix(stats::rnorm(500), 100) %*% (deviations * total)
  list(data = as.data.frame(data), effects = total * has_path(dag))
}

has_path <- function(dag) solve(diag(nrow(dag)) - dag) > 0.5

tables_from_prior <- function(dag, iss) {
  cells <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 5)))
  colnames(cells) <- colnames(dag)
  chances <- vapply(1:5, function(node) {
    count <- sum(dag[, node])
    shape <- iss / 2^(count + 1)
    log_gamma <- function() {
      log(stats::rgamma(2^count, shape + 1)) + log(stats::runif(2^count)) / shape
    }
    row <- 1 + cells[, dag[, node], drop = FALSE] %*% 2^(seq_len(count) - 1)
    stats::plogis((log_gamma() - log_gamma())[row] * (2 * cells[, node] - 1))
  }, numeric(32))
  effects <- t(vapply(1:5, function(from) {
    colSums(apply(chances[, -from], 1, prod) * (2 * cells[, from] - 1) * cells)
  }, numeric(5)))
  rows <- sample(32, 100, replace = TRUE, prob = apply(chances, 1, prod))
  list(data = as.data.frame(cells[rows, ]), effects = has_path(dag) * effects)
}

# Numbers and categories with common parents, two of which interact. Every test's null is true.
check_levels <- function(rows, repeats = 500) {
  dag <- expand.grid(from = c("x", "g", "h"), to = c("number", "kind", "skewed", "flag"))
  dag <- rbind(dag, data.frame(from = "g", to = "h"))
  p <- replicate(repeats, {
    x <- stats::rnorm(rows)
    g <- stats::runif(rows) < 0.5
    h <- stats::runif(rows) < 0.4
    signal <- 0.7 * x + g * h
    utilities <- outer(signal, c(0, 1, -1)) - log(stats::rexp(3 * rows))
    data <- data.frame(
      x, g, h,
      number = signal + stats::rnorm(rows), kind = letters[max.col(utilities)],
      skewed = signal + stats::rexp(rows), flag = signal + stats::rlogis(rows) > 1
    )
    found <- suppressWarnings(dag_check(dag, data, pairwise = FALSE), "exactmarkov_warning")
    found$p.value[match(c("number", "skewed", "kind", "flag"), found$node)]
  })
  tests <- c(
    paste0(if (rows < 100) "F" else "robust", c(", normal errors", ", skewed errors")),
    "score, three levels", "score, two levels"
  )
  figure(
    sprintf("Rejections at 0.05, %d rows: %s", rows, tests), rowMeans(p < 0.05, na.rm = TRUE),
    "share",
    sprintf("%.3f at 0.01; %d data sets", rowMeans(p < 0.01, na.rm = TRUE), rowSums(!is.na(p)))
  )
}

# Two children of the same two parents, which are independent given them.
curved_levels <- function(rows, repeats = 100) {
  dag <- expand.grid(from = c("x", "z"), to = c("a", "b"))
  children <- list(
    curves = function(x, z) sin(1.5 * x) + abs(z) + stats::rnorm(rows),
    products = function(x, z) x + z + x * z + stats::rnorm(rows),
    skew = function(x, z) exp(0.5 * (x + z + stats::rnorm(rows))),
    spread = function(x, z) z + stats::rnorm(rows, sd = exp(x / 2)),
    tails = function(x, z) x + z + stats::rt(rows, 4)
  )
  rates <- vapply(children, function(child) {
    rowMeans(replicate(repeats, {
      x <- stats::rnorm(rows)
      z <- stats::runif(rows, -2, 2)
      data <- data.frame(x, z, a = child(x, z), b = child(x, z))
      vapply(c(FALSE, TRUE), function(linear) {
        found <- dag_check(dag, data, linear = linear, exogenous = c("x", "z"))
        found$p.value[1] < 0.05
      }, TRUE)
    }))
  }, numeric(2))
  figure(
    sprintf("Rejections at 0.05, %d rows: robust, %s", rows, names(children)), rates[1, ], "share",
    sprintf("%.3f with linear = TRUE; %d data sets", rates[2, ], repeats)
  )
}
