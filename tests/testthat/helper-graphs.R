# A graph from text such as "a->b b--c d".
text_graph <- function(text) {
  items <- strsplit(strsplit(text, " ")[[1]], "->|--")
  nodes <- sort(unique(unlist(items)))
  graph <- matrix(FALSE, length(nodes), length(nodes), dimnames = list(nodes, nodes))
  is_undirected <- grepl("--", strsplit(text, " ")[[1]])
  for (i in which(lengths(items) == 2)) {
    graph[items[[i]][1], items[[i]][2]] <- TRUE
    graph[items[[i]][2], items[[i]][1]] <- is_undirected[i]
  }
  graph
}

# For each row of all_dags(), a column per pair of nodes: whether the DAG has that edge.
dag_edge_table <- function(dags) {
  size <- ncol(dags)
  from <- rep(seq_len(size), size)
  dags[, rep(seq_len(size), each = size), drop = FALSE] %/% rep(2^(from - 1), each = nrow(dags)) %%
    2 == 1
}

# For each row of dag_edge_table(), a number that DAGs share exactly when they have the same
# adjacencies and v-structures.
class_keys <- function(edges) {
  size <- sqrt(ncol(edges))
  has <- function(from, to) edges[, from + size * (to - 1)]
  key <- 0
  for (pair in utils::combn(size, 2, simplify = FALSE)) {
    joined <- has(pair[1], pair[2]) | has(pair[2], pair[1])
    key <- 2 * key + joined
    for (child in seq_len(size)[-pair]) {
      key <- 2 * key + (has(pair[1], child) & has(pair[2], child) & !joined)
    }
  }
  key
}

# The partly directed graph that has each edge of any chosen DAG.
union_of_dags <- function(edges, chosen) {
  matrix(colSums(edges[chosen, , drop = FALSE]) > 0, sqrt(ncol(edges)))
}

plain_matrix <- function(graph) unname(as.matrix(graph) == 1)

awkward_names <- c(
  "a b", "{cli}", "say \"hi\"", "it's", "1", "x -> y", "`q`", "[p|q]", "a:b", "back\\slash",
  "\u00e9t\u00e9"
)
