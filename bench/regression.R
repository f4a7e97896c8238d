# fiber_glm(): the coverage of its intervals and of its Monte Carlo errors, the recursion's time,
# and the walk beside elrm. All run on one thread. `--runs=N` sets the number of simulations.

bench_regression <- function(paths) {
  runs <- as.integer(c(paths$runs, 400)[1])
  rbind(
    recursion_figures(), interval_figures(runs), walk_error_figures(runs %/% 2),
    if_present(paths, "elrm", elrm_figures())
  )
}

recursion_figures <- function() {
  timed <- function(work, ...) {
    taken <- seconds(rows <- tidy(fiber_glm(...)))
    detail <- sprintf("%d coefficients in %.2f s", nrow(rows), taken)
    figure(work, 100 * mean(rows$method == "recursion"), "% by recursion", detail, at_least = 100)
  }
  cancer <- cbind(ncases, ncontrols) ~ as.integer(alcgp) + as.integer(tobgp)
  rbind(
    timed("birthwt", low ~ smoke + factor(race) + ht + ui, MASS::birthwt),
    timed("esoph by age: trends in alcohol and tobacco", cancer, esoph, strata = "agegp"),
    timed("esoph by age: four levels of alcohol", update(cancer, ~alcgp), esoph, strata = "agegp")
  )
}

# A data set with no information counts as covered: its interval is the whole line.
interval_figure <- function(work, runs, truth, simulate, ...) {
  set.seed(1)
  rows <- do.call(rbind, lapply(seq_len(runs), function(run) {
    suppressWarnings(
      tidy(fiber_glm(data = simulate(), terms = "x", method = "recursion", ...)),
      classes = "exactmarkov_warning_no_information"
    )
  }))
  missed <- (truth < rows$conf.low | truth > rows$conf.high) %in% TRUE
  detail <- sprintf(
    "%d data sets; %d separated, %d with no information",
    runs, sum(rows$estimator %in% "median unbiased"), sum(is.na(rows$estimate))
  )
  figure(paste("Coverage:", work), 100 * mean(!missed), "% of 95% intervals", detail, at_least = 95)
}

interval_figures <- function(runs) {
  logistic <- function(n, effect) {
    function() {
      data <- data.frame(x = rep(0:1, n / 2), z = rep(0:2, length.out = n))
      cbind(data, y = stats::rbinom(n, 1, stats::plogis(effect * data$x + 0.5 * data$z - 1.5)))
    }
  }
  sets <- function() {
    x <- matrix(sample(c(0, 0.5, 1.5), 45, TRUE), 3)
    cases <- apply(x, 2, function(set) stats::rmultinom(1, 1, exp(set)))
    data.frame(x = c(x), y = c(cases), set = c(col(x)))
  }
  rates <- function() {
    data <- data.frame(x = 0:1, z = gl(3, 2), time = c(1, 0.5, 2, 1, 4, 0.5))
    cbind(data, y = stats::rpois(6, data$time * exp(0.7 * data$x)))
  }
  rbind(
    interval_figure("18 people, odds ratio 20", runs, 3, logistic(18, 3), formula = y ~ x + z),
    interval_figure("60 people, odds ratio 2.7", runs, 1, logistic(60, 1), formula = y ~ x + z),
    interval_figure("15 matched sets", runs, 1, sets, formula = y ~ x, strata = "set"),
    interval_figure("Poisson rates", runs, 0.7, rates,
      formula = y ~ x + z + offset(log(time)), family = stats::poisson()
    )
  )
}

# How often the walk is within 1.96 of its errors of the recursion.
walk_error_figure <- function(work, seeds, ...) {
  exact <- tidy(fiber_glm(..., method = "recursion"))
  values <- c("estimate", "conf.low", "conf.high", "p.value")
  covered <- unlist(lapply(seq_len(seeds), function(seed) {
    set.seed(seed)
    row <- tidy(fiber_glm(..., method = "walk", precision = 0.03, threads = 1))
    errors <- row[c(paste0(values[1:3], ".mc.error"), "p.std.error")]
    stats::na.omit(c(abs(row[values] - exact[values]) <= 1.96 * errors))
  }))
  figure(paste("Monte Carlo errors:", work), 100 * mean(covered), "% of 95% intervals",
    sprintf("%d seeds; p = %.2g", seeds, exact$p.value),
    at_least = 92
  )
}

walk_error_figures <- function(seeds) {
  strong <- data.frame(x = 1:0, yes = c(150, 20), no = c(25, 155))
  rbind(
    walk_error_figure("birthwt", seeds, low ~ smoke + factor(race) + ht + ui, MASS::birthwt,
      terms = "ht"
    ),
    walk_error_figure("separated", seeds, am ~ I(gear == 5) + vs, mtcars, terms = "I(gear == 5)"),
    walk_error_figure("a tiny p-value", seeds, cbind(yes, no) ~ x, strong)
  )
}

# Both sample the statistic with its coefficient at 0, and are charged for their whole call. Both
# effective sizes come from the spread of batch means.
elrm_figure <- function(name, response, others, term, iterations) {
  data <- get(utils::data(list = name, package = "elrm", envir = environment()))
  events <- as.name(response)
  right <- c(others, term)
  set.seed(1)
  # elrm leaves its files in the working directory.
  theirs <- withr::with_tempdir(seconds(utils::capture.output(suppressMessages(suppressWarnings(
    peer <- elrm::elrm(stats::reformulate(right, bquote(.(events) / n)), stats::reformulate(term),
      r = 4, iter = iterations, burnIn = 0, dataset = data
    )
  )))))
  chain <- as.numeric(peer$mc)
  their_ess <- 40 * stats::var(chain) / stats::var(colMeans(matrix(chain, ncol = 40)))
  formula <- stats::reformulate(right, bquote(cbind(.(events), n - .(events))))
  whole <- seconds(fit <- fiber_glm(formula, data, terms = term, threads = 1))
  ours <- seconds(walked <- drop1(fit, term, method = "walk", threads = 1))
  figure(paste("Walk on elrm's", name), (walked$ess / ours) / (their_ess / theirs),
    "times elrm's effective samples a second",
    sprintf(
      "%.0f against %.1f a second; the estimate and interval take %.2f s, by %s",
      walked$ess / ours, their_ess / theirs, whole, tidy(fit)$method
    ),
    at_least = if (tidy(fit)$method == "walk") 30 else NA
  )
}

elrm_figures <- function() {
  habits <- c("age", "current", "oc", "pastyr", "vi", "vic", "vicl", "vis")
  rbind(
    elrm_figure("drugDat", "recovered", "sex", "treatment", 40000),
    elrm_figure("crashDat", "y", c("vel", "age"), "vel:age", 4000),
    elrm_figure("utiDat", "uti", habits, "dia", 4000)
  )
}
