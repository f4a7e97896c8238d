# How often the default score's sure claims are true, beside the textbook score for the same columns
# and beside bootstrapped searches. `--rows` lists the sizes of the simulated data, as in
# `--rows=1000,10000`, and `--worlds` their number of each kind. bench/measure.R describes
# `--boss`.

simulated <- new.env()
sys.source("bench/worlds.R", simulated)

quiet_edges <- function(...) {
  as.matrix(suppressWarnings(suppressMessages(dag_posterior(..., v_structures = FALSE))))
}

bootstrap_resamples <- 50

bootstrapped_tabu <- function(x) {
  x[] <- lapply(x, as.double)
  rows <- bnlearn::boot.strength(x, R = bootstrap_resamples, algorithm = "tabu")
  edges <- matrix(0, ncol(x), ncol(x), dimnames = list(names(x), names(x)))
  replace(edges, cbind(match(rows$from, names(x)), match(rows$to, names(x))),
    rows$strength * rows$direction
  )
}

world_row <- function(traits, rows, seeds, methods) {
  cards <- lapply(methods, function(method) {
    rowSums(vapply(seeds, function(seed) {
      world <- simulated$simulate_world(traits, seed, rows)
      time <- seconds(edges <- method(world$data))
      c(simulated$judge_edges(edges, world$graph), seconds = time)
    }, numeric(9)))
  })
  sure <- function(card, what) {
    counts <- card[paste0(what, c(".wrong", ".right"))]
    sprintf("%d of %d", counts[1], sum(counts))
  }
  ours <- cards$ours
  briers <- vapply(cards, `[[`, 0, "pairs.brier")
  figure(
    sprintf("%s, %s rows", paste(traits, collapse = " + "), format(rows, big.mark = ",")),
    100 * ours[["pairs.wrong"]] / (ours[["pairs.wrong"]] + ours[["pairs.right"]]),
    "% of sure adjacencies false",
    sprintf(
      "%s (textbook %s); found %.0f%%; edges %s (%s); Brier %s; %.2f s", sure(ours, "pairs"),
      sure(cards$textbook, "pairs"), 100 * ours[["pairs.right"]] / ours[["pairs.true"]],
      sure(ours, "edges"), sure(cards$textbook, "edges"),
      toString(sprintf("%s %.1f", names(briers), briers)), ours[["seconds"]] / length(seeds)
    ),
    at_most = 4
  )
}

# Real data whose columns have a known order in time, as a list of tiers of columns.
ordered_data <- function() {
  tiers <- function(x, ...) lapply(list(...), function(names) x[names])
  births <- MASS::birthwt
  births$race <- factor(births$race)
  chicks <- stats::reshape(as.data.frame(ChickWeight),
    direction = "wide", idvar = c("Chick", "Diet"), timevar = "Time"
  )
  days <- c(2, 6, 10, 14, 18, 21)
  list(
    birthwt = tiers(births, c("age", "race"), c("lwt", "smoke", "ht", "ptl"), "ui", "bwt"),
    airquality = tiers(airquality, "Month", c("Solar.R", "Wind", "Temp"), "Ozone"),
    ChickWeight = do.call(tiers, c(list(chicks, "Diet"), paste0("weight.", days))),
    rotterdam = tiers(
      survival::rotterdam, c("year", "age"), "meno", c("size", "grade", "nodes", "pgr", "er"),
      c("hormon", "chemo"), "recur", "death"
    ),
    flchain = tiers(
      survival::flchain, c("age", "sex"), c("kappa", "lambda", "creatinine"), "death"
    ),
    pbc = tiers(
      survival::pbc, c("age", "sex"), c("bili", "albumin", "copper", "protime", "stage"), "status"
    ),
    MathAchieve = tiers(as.data.frame(nlme::MathAchieve), c("Minority", "Sex"), "SES", "MathAch"),
    sat.act = tiers(psych::sat.act, c("gender", "age"), c("ACT", "SATV", "SATQ"))
  )
}

# The sure edges that run forwards and backwards in time, when the fit is not told the order.
ordered_row <- function(tiers, name) {
  x <- stats::na.omit(do.call(cbind, tiers))
  tier <- rep(seq_along(tiers), lengths(tiers))
  counts <- vapply(list(NULL, textbook_score(x)), function(score) {
    is_sure <- quiet_edges(x, score) > 0.9
    c(sum(is_sure & outer(tier, tier, "<")), sum(is_sure & outer(tier, tier, ">")))
  }, numeric(2))
  figure(paste("Known order:", name), counts[2, 1], "sure edges backwards", sprintf(
    "%d forwards; textbook %d backwards, %d forwards", counts[1, 1], counts[2, 2], counts[1, 2]
  ))
}

known_graph_row <- function(paths, name, edges_name) {
  x <- read_dag_csv(paths, name, "numeric")
  graph <- matrix(FALSE, ncol(x), ncol(x), dimnames = list(names(x), names(x)))
  graph[as.matrix(read_dag_csv(paths, edges_name))] <- TRUE
  time <- seconds(ours <- simulated$judge_edges(as.matrix(dag_posterior(x)), graph))
  textbook <- simulated$judge_edges(quiet_edges(x, score_bge(), max_parents = 5), graph)
  told <- function(card) {
    do.call(sprintf, c("adjacencies %d right, %d wrong; edges %d, %d", as.list(card[c(1:2, 5:6)])))
  }
  figure(paste("Known graph:", name), time, "s", paste0(told(ours), "; textbook ", told(textbook)))
}

plain_speed_row <- function(work, x) {
  fit <- function(score) seconds(dag_posterior(x, score), 3)
  times <- c(fit(NULL), fit(textbook_score(x)))
  detail <- sprintf("%.2f s and %.2f s", times[1], times[2])
  ratio <- (times[1] - 0.1) / times[2]
  figure(work, ratio, "times the named score, less 0.1 s", detail, at_most = 2)
}

bench_truth <- function(paths) {
  methods <- list(ours = quiet_edges, textbook = function(x) quiet_edges(x, textbook_score(x)))
  if (nzchar(system.file(package = "bnlearn"))) methods$tabu <- bootstrapped_tabu
  if (!is.null(paths$boss)) methods$BOSS <- \(x) boss_edges(x, paths$boss, bootstrap_resamples)
  mixes <- list(
    c("curved", "skewed"), c("tails", "products", "spread"), c("binary", "curved", "counts")
  )
  sizes <- as.numeric(strsplit(c(paths$rows, "1000")[1], ",")[[1]])
  seeds <- seq_len(as.numeric(c(paths$worlds, 10)[1]))
  worlds <- expand.grid(traits = c(as.list(simulated$world_traits), mixes), rows = sizes)
  tiers <- ordered_data()
  plain <- simulated$simulate_world("linear", 1, 1000, 16)$data
  rbind(
    do.call(rbind, Map(world_row, worlds$traits, worlds$rows, list(seeds), list(methods))),
    do.call(rbind, Map(ordered_row, tiers, names(tiers))),
    if_present(paths, "--data", rbind(
      known_graph_row(paths, "sachs_observational", "sachs_edges"),
      known_graph_row(paths, "light_tunnel_5000", "light_tunnel_edges")
    )),
    plain_speed_row("Linear normal data, 16 columns", plain),
    plain_speed_row("child, 1,000 rows", read_dag_csv(paths, "child_1000")),
    plain_speed_row("child, 5,000 rows", read_dag_csv(paths, "child_5000"))
  )
}
