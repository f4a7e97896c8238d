# Genotypes under Hardy-Weinberg equilibrium: their names, their fit, and their samplers.

# A vector of calls, as a data frame.
table_wrap_calls <- function(x, model) {
  is_calls <- table_is_genotype_model(model) && is.null(dim(x)) && (is.character(x) || is.factor(x))
  if (is_calls) list2DF(list(genotype = x)) else x
}

table_is_genotype_model <- function(model) {
  inherits(model, "table_model") && identical(model$kind, "hardy_weinberg")
}

# A shape with one variable, whose levels name genotypes, as a lower triangle of alleles.
table_genotype_shape <- function(shape, call) {
  grid <- table_genotype_grid(table_labels(shape)[[1]], call)
  size <- length(grid$alleles)
  describe <- function(i) paste("Genotype", shape$levels[[1]][i])
  counts <- check_row_counts(shape$counts, describe, call)
  levels <- list(allele1 = grid$alleles, allele2 = grid$alleles)
  list(
    counts = table_sum_by(counts, grid$cell, size^2), dim = c(size, size), levels = levels,
    attributes = list(dim = c(size, size), dimnames = levels, class = "table"),
    is_unordered = TRUE, is_folded = TRUE
  )
}

# The `alleles` in the names of genotypes, and the `cell` of each in their square.
table_genotype_grid <- function(labels, call) {
  pairs <- table_split_genotypes(labels)
  if (is.null(labels) || anyNA(pairs)) {
    raise_error("genotypes", c(
      if (is.null(labels)) "Counts of genotypes need names.",
      if (!is.null(labels)) "{.val {labels[is.na(pairs[, 1])]}} cannot be read as a genotype.",
      i = "Name each by its two alleles, as in {.val AB} or {.val A/B}, or as 0, 1 or 2 copies."
    ), call)
  }
  alleles <- unique(c(t(pairs)))
  table_check_calls(labels, pairs, alleles, call)
  table_check_general(length(alleles)^2, "cells", call)
  a <- match(pairs[, 1], alleles)
  b <- match(pairs[, 2], alleles)
  list(alleles = alleles, cell = pmax(a, b) + length(alleles) * (pmin(a, b) - 1L))
}

# A matrix with each label's two alleles, or NA.
table_split_genotypes <- function(labels) {
  labels <- trimws(labels)
  if (all(labels %in% 0:2)) {
    labels <- c("AA", "AB", "BB")[match(labels, 0:2)]
  }
  pairs <- matrix(NA_character_, length(labels), 2)
  forms <- c(
    "^([^/|: ]+) *[/|: ] *([^/|: ]+)$", "^([^/|: ])([^/|: ])$",
    "^([[:alpha:]]+[0-9]+)([[:alpha:]]+[0-9]+)$"
  )
  for (form in forms) {
    at <- which(grepl(form, labels))
    pairs[at, ] <- c(sub(form, "\\1", labels[at]), sub(form, "\\2", labels[at]))
  }
  pairs
}

# "0", "N" and "-" name alleles too, but then they are one of the two, or occur in a heterozygote.
table_check_calls <- function(labels, pairs, alleles, call) {
  lone <- setdiff(intersect(alleles, c("0", "N", "-")), pairs[pairs[, 1] != pairs[, 2], ])
  marks <- c(".", "?", "NA", if (length(alleles) - length(lone) >= 2) lone)
  odd <- labels[pairs[, 1] %in% marks | pairs[, 2] %in% marks | labels == "NA"]
  if (length(odd) > 0) {
    raise_error("genotypes", c(
      "{.val {odd}} seem{?s/} to mark a call that is missing, and would count as a genotype.",
      i = "Leave such counts out, or set such calls to {.code NA}."
    ), call)
  }
}

# The fit in closed form, as R/table-fit.R describes it, with the number of `alleles` that occur.
# NULL for another model, or when some genotypes are not `allowed`.
table_genotype_fit <- function(spec, counts, allowed) {
  if (is.null(spec$is_genotypes) || sum(!allowed) > length(spec$zeros) || all(counts == 0)) {
    return(NULL)
  }
  totals <- table_product(spec$extra, counts)
  occurs <- totals > 0
  cells <- which(outer(occurs, occurs, `&`) & lower.tri(diag(length(occurs)), diag = TRUE))
  mean <- (outer(totals, totals) * spec$weights)[cells] / (2 * sum(totals))
  list(cells = cells, mean = mean, rank = sum(occurs), alleles = sum(occurs))
}

# With a few alleles, a Markov basis is quick to find, and its moves can leap through large counts.
table_few_alleles <- 6

table_genotype_sampler <- function(problem, method) {
  is_free <- table_is_unrestricted(problem) && is.null(problem$supplied)
  if (!is_free || !isTRUE(problem$alleles > 1)) {
    return(NULL)
  }
  people <- sum(problem$point)
  cells <- length(problem$cells)
  if (method %in% c("auto", "direct")) {
    sweep <- cells * if (is.null(problem$larger)) 1 else 30
    return(list(method = "direct", kind = "pairings", thin = 1, sweep = sweep))
  }
  if (problem$alleles > table_few_alleles && people <= 40 * cells) {
    list(
      method = "walk", kind = "allele_swaps", sweep = 2 * people,
      reason = "Two people exchange an allele at each step, which reaches every pairing."
    )
  }
}

# The effect size is Wright's inbreeding coefficient.
table_heterozygote_rows <- function(problem, call) {
  if (is.null(problem$spec$is_genotypes)) {
    raise_error("statistic", "{.val heterozygotes} needs {.fn model_hardy_weinberg}.", call)
  }
  is_mixed <- as.numeric(problem$spec$weights[problem$cells] == 2)
  expected <- sum(is_mixed * problem$mean)
  about <- list(effects = c(inbreeding = 1 - sum(is_mixed * problem$point) / expected))
  if (!is.null(problem$alleles) && table_is_unrestricted(problem)) {
    alleles <- 2 * sum(problem$point)
    about$centre <- expected * alleles / (alleles - 1)
  }
  table_linear_rows(problem, "heterozygotes", is_mixed, "both", about)
}

# As fiber_split(), for a data frame with a row for each marker and a column of counts for each
# genotype; or NULL for any other data.
fiber_split_markers <- function(x, by, model, call) {
  if (!all(is.data.frame(x), table_is_genotype_model(model), NROW(x) > 0)) {
    return(NULL)
  }
  by <- fiber_check_by(by %||% setdiff(names(attr(x, "groups")), ".rows"), names(x), call)
  columns <- lapply(.subset(x, !names(x) %in% by), table_numbers)
  pairs <- table_split_genotypes(names(columns))
  is_complete <- !anyNA(pairs) && length(columns) == choose(length(unique(c(pairs))) + 1, 2)
  if (!all(is_complete, length(columns) >= 3, vapply(columns, rlang::is_bare_numeric, TRUE))) {
    return(NULL)
  }
  group <- fiber_group_numbers(.subset(x, by), call)
  counts <- do.call(rbind, columns)[, order(group), drop = FALSE]
  starts <- cumsum(c(1, tabulate(group)))
  keys <- tibble::new_tibble(.subset(x, by), nrow = nrow(x))[match(seq_len(max(group)), group), ]
  table <- function(group) {
    own <- counts[, seq(starts[group], starts[group + 1] - 1), drop = FALSE]
    stats::setNames(c(own), rep_len(names(columns), length(own)))
  }
  list(keys = keys, table = table, stack = function() {
    list(
      model = model, shape = table_from_array(counts[, 1], call), count = c(counts),
      group = rep(sort(group), each = nrow(counts)), cell = c(row(counts))
    )
  })
}
