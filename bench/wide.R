# Time and memory of posteriors on wide data, under the default score and on two threads.
# Needs mlbench, psych and callr. `--data` gives the benchmark networks; `--cases=a,b` picks some.

bench_wide <- function(paths) {
  from_mlbench <- function(name) get(utils::data(list = name, package = "mlbench"))
  from_network <- function(name) function() read_dag_csv(paths, name)
  cases <- list(
    alarm = list(from_network("alarm_5000"), 0.02, 60),
    hailfinder = list(from_network("hailfinder_1000"), 0.02, 600),
    andes = list(from_network("andes_1000"), 0.02, 600),
    pigs = list(from_network("pigs_1000"), 0.02, 300),
    sonar = list(function() from_mlbench("Sonar")[1:60], 0.05, 600),
    dna = list(function() from_mlbench("DNA"), 0.05, 600),
    pathfinder = list(function() varying(read_dag_csv(paths, "pathfinder_1000")), 0.05, 600),
    items = list(function() psych::bfi[1:25], 0.03, 600),
    noise20 = list(function() noise_columns(20), 0.01, 5),
    noise24 = list(function() noise_columns(24), 0.01, 60)
  )
  wanted <- if (is.null(paths$cases)) names(cases) else strsplit(paths$cases, ",")[[1]]
  if_present(paths, c("callr", "mlbench", "psych"), do.call(rbind, lapply(wanted, function(name) {
    time_to_converge(name, cases[[name]][[1]](), cases[[name]][[2]], cases[[name]][[3]])
  })))
}

varying <- function(data) {
  Filter(function(column) length(unique(column)) > 1, data)
}

noise_columns <- function(n) {
  set.seed(n)
  matrix(stats::rnorm(100 * n), 100)
}

time_to_converge <- function(name, data, precision, limit) {
  run <- in_fresh_process(function(data, precision) {
    set.seed(1)
    suppressWarnings(suppressMessages(
      glance(dag_posterior(data, precision = precision, na = "impute"))
    ))
  }, data, precision)
  facts <- run$value
  figure(
    sprintf("%s, %d columns, precision %g", name, ncol(data), precision), run$seconds, "s",
    sprintf(
      "%s, %s; largest standard error %.3f; %.2f GB", facts$method,
      if (facts$converged) "converged" else "NOT converged", facts$max_std_error, run$bytes / 1e9
    ),
    at_most = limit
  )
}
