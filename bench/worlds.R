# Simulated data with a known DAG. Each trait departs from the linear normal model in one way, and
# traits can be combined. The last three lie outside every form of score_auto().

world_traits <- c(
  "linear", "tails", "skewed", "curved", "products", "spread", "binary", "ratings",
  "counts", "outliers", "steps", "maxima"
)

world_curves <- list(
  identity, function(x) tanh(2 * x), function(x) abs(x), function(x) sin(1.5 * x),
  function(x) pmax(x, 0)
)

# The `data`, and the true `graph` as a from-by-to matrix.
simulate_world <- function(traits, seed, rows = 1000, columns = 10) {
  set.seed(seed)
  graph <- as.matrix(dag_random(columns, density = 2.7 / (columns - 1))) > 0
  x <- matrix(0, rows, columns, dimnames = list(NULL, colnames(graph)))
  shown <- as.data.frame(x)
  ancestors <- colSums(solve(diag(columns) - graph) > 0.5)
  for (node in order(ancestors)) {
    values <- world_node(traits, world_signal(traits, x[, graph[, node], drop = FALSE]))
    x[, node] <- scale(values)
    shown[[node]] <- world_measure(traits, values, x[, node])
  }
  list(data = shown, graph = graph)
}

world_signal <- function(traits, inputs) {
  k <- ncol(inputs)
  slopes <- function(k) stats::runif(k, 0.4, 1) * sample(c(-1, 1), k, TRUE)
  for (j in seq_len(k)) {
    curve <- if ("curved" %in% traits) sample(world_curves, 1)[[1]] else identity
    if ("steps" %in% traits) curve <- function(x) x > stats::median(x) - 1e-9
    curved <- curve(inputs[, j])
    if (stats::var(curved) > 0) inputs[, j] <- scale(curved)
  }
  weighted <- inputs * rep(slopes(k), each = nrow(inputs))
  signal <- if ("maxima" %in% traits && k > 1) 1.5 * apply(weighted, 1, max) else rowSums(weighted)
  if ("products" %in% traits && k > 1) {
    signal <- signal + slopes(1) * c(scale(inputs[, 1] * inputs[, 2]))
  }
  signal
}

world_node <- function(traits, signal) {
  n <- length(signal)
  if ("binary" %in% traits && stats::runif(1) < 0.5) {
    return(2.5 * signal + stats::rlogis(n) > 0)
  }
  if ("counts" %in% traits && stats::runif(1) < 0.5) {
    return(stats::rpois(n, exp(0.5 + 1.5 * tanh(signal / 1.5))))
  }
  noise <- stats::rnorm(n)
  if ("tails" %in% traits) {
    noise <- list(stats::rt(n, 4), stats::runif(n), stats::rgamma(n, 3))[[sample(3, 1)]]
  }
  if ("outliers" %in% traits) noise <- noise + 6 * (stats::runif(n) < 0.03)
  if ("spread" %in% traits) noise <- c(scale(noise)) * exp(0.6 * tanh(signal))
  signal + 0.8 * c(scale(noise))
}

world_measure <- function(traits, values, standard) {
  if (!is.double(values)) {
    values
  } else if ("ratings" %in% traits) {
    findInterval(standard, c(-1.3, -0.5, 0.3, 1.1) + stats::runif(1, -0.6, 0.6))
  } else if ("skewed" %in% traits) {
    exp(stats::runif(1, 0.3, 1.2) * standard)
  } else {
    values
  }
}

# The claims above 0.9 that are `right` and `wrong`, the `true` features, and the Brier score.
judge_claims <- function(probability, is_true) {
  is_sure <- probability > 0.9
  c(
    right = sum(is_sure & is_true), wrong = sum(is_sure & !is_true), true = sum(is_true),
    brier = sum((probability - is_true)^2)
  )
}

judge_edges <- function(edges, graph) {
  edges <- edges[rownames(graph), colnames(graph)]
  is_pair <- upper.tri(graph)
  c(
    pairs = judge_claims((edges + t(edges))[is_pair], (graph | t(graph))[is_pair]),
    edges = judge_claims(edges, graph)
  )
}
