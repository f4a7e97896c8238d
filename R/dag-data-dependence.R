# Signs that rows depend on each other in a way that the call has not stated.

mention_dependent_rows <- function(frame) {
  rows <- utils::head(which(frame$counts > 0), max_examined_rows)
  columns <- lapply(frame$columns, function(x) as_dag_column(x[rows]))
  if (is.null(frame[["cluster"]])) {
    mention_clusters(columns)
  }
  if (length(frame[["lagged"]]) == 0 && all(frame$counts <= 1)) {
    mention_serial_correlation(columns, frame[["cluster"]][rows])
  }
}

max_examined_rows <- 5000

cluster_names <- paste0(
  "(?i:(^|[._ ])(id|cluster|subject|participant|patient|person|household|school|site|cent(re|er)|",
  "clinic|hospital))$|[a-z](Id|ID)$"
)

# Categories seldom have more levels than this.
max_category_levels <- 20

mention_clusters <- function(columns) {
  is_cluster <- mapply(function(x, name) {
    n_values <- length(unique(x))
    is_named_so <- grepl(cluster_names, name, perl = TRUE) && !has_fractions(x)
    n_values >= min_clusters && n_values <= length(x) / 2 &&
      (is_named_so || (is.factor(x) && n_values > max_category_levels))
  }, columns, names(columns))
  if (any(is_cluster)) {
    raise_message("clusters", c(
      "{.field {names(which.max(is_cluster))}} looks like a label for groups of rows.",
      i = "If rows of a group are alike, pass {.code cluster = \"{names(which.max(is_cluster))}\"}.
           Taken as independent, they give false edges."
    ))
  }
}

# From this many independent rows, a correlation this strong has a chance of about 1 in 10,000.
min_serial_rows <- 50
strong_serial_correlation <- 0.5

# A file that is sorted by a category, or by cluster, is judged within its groups.
mention_serial_correlation <- function(columns, cluster) {
  is_sorted <- function(x) is.factor(x) && sum(diff(as.integer(x)) != 0, na.rm = TRUE) < nlevels(x)
  group <- cluster %||% Find(is_sorted, columns) %||% rep(1L, length(columns[[1]]))
  correlation <- function(x) {
    x <- rank(x, na.last = "keep")
    x <- x - stats::ave(x, group, FUN = function(x) mean(x, na.rm = TRUE))
    sum(x[-1] * x[-length(x)], na.rm = TRUE) / sum(x^2, na.rm = TRUE)
  }
  numbers <- if (length(group) >= min_serial_rows) Filter(Negate(is.factor), columns)
  found <- names(which(vapply(numbers, correlation, 1) > strong_serial_correlation))
  if (length(found) > 0) {
    raise_message("serial", c(
      "Neighbouring rows are alike in {.field {found}}, as in a time series or a sorted file.",
      i = "If they are a series, name the column that orders them in {.arg time}. Taken as
           independent, they give false edges."
    ))
  }
}
