max_score_file_bytes <- 1e9

#' Read and write local scores
#'
#' Exchanges local scores with other programs in GOBNILP's text format, which is also known as
#' Jaakkola's, or by the extension `.jkl`. A file keeps only the names, the parent sets and their
#' scores; [saveRDS()] keeps everything.
#'
#' @section Format:
#' The first line gives the number of variables. Each variable then has a line with its name and
#' its number of parent sets, and a line for each set: the log score, the number of parents and
#' their names.
#'
#' ```
#' 2
#' rain 2
#' -69.3 0
#' -51.2 1 wet%20grass
#' wet%20grass 2
#' -67.3 0
#' -49.2 1 rain
#' ```
#'
#' Spaces or tabs separate the words. Blank lines are skipped, and so are comments, which start with
#' `#`. Names are percent-encoded, as in URLs; one that this package would not have written so, such
#' as `p%41` or `100%`, is read as it stands. A set that is not listed has weight 0, so sets that
#' score `-Inf` are not written. A file can have 1,000 variables and 1 GB, and a larger one is
#' neither read nor written. A damaged one is an error that gives the line.
#'
#' @section Other programs:
#' | Program | Reads | Writes |
#' |---|---|---|
#' | GOBNILP | names or numbers | pruned scores, unless `gobnilp/scoring/prune` is `FALSE` |
#' | blip | `numbered = TRUE` | pruned scores, numbered, with comments |
#' | Gibby | `numbered = TRUE`, in a file named `*.jkl` | scores plus its prior, numbered |
#'
#' Gibby's lists of candidate parents are skipped.
#'
#' @section A prior in the file:
#' The format does not say whether its scores already hold a prior. Gibby's do: by default that of
#' [prior_fair()]. Pass `prior = prior_uniform()` to [dag_posterior()] with such a file, or the
#' prior counts twice. The other way round, these programs add no prior to the scores that they
#' read, so give `write_local_scores()` the `prior` that they should use.
#'
#' @section Pruned files:
#' Programs that search for the best graph usually drop each parent set that scores less than one of
#' its subsets. The best graph survives, but sums over graphs do not, so probabilities from such a
#' file are wrong. A file that lacks sets is therefore an error, unless a limit on parents and
#' forbidden or required edges account for them and pruning does not. Pass `incomplete = TRUE` if
#' the missing sets are ruled out; if they are negligible, as after Gibby's pruning; or if you want
#' only [dag_best()], under the prior that the file was pruned for.
#'
#' @param path A string: the file's path.
#' @param x A result of [local_scores()] or `read_local_scores()`.
#' @param ... Must be empty.
#' @param nodes A character vector of names for the variables of a numbered file: the first for
#'   variable 0, and so on. `NULL` keeps the file's labels.
#' @param incomplete `TRUE` to accept a file that lacks parent sets, which get weight 0.
#' @param numbered `TRUE` to write the variables as the numbers from 0, in their order, and not by
#'   name.
#' @param prior A [prior][priors] to add to the scores, or `NULL` for none.
#' @returns `read_local_scores()` returns the same kind of object as [local_scores()].
#'   `write_local_scores()` returns `x`, invisibly; it replaces an existing file only once the new
#'   one is whole, and keeps its mode and any symbolic link to it.
#' @family local scores
#' @examples
#' path <- tempfile(fileext = ".jkl")
#' write_local_scores(local_scores(Titanic), path)
#' readLines(path, 5)
#' read_local_scores(path)
#'
#' write_local_scores(local_scores(trees), path, numbered = TRUE, prior = prior_fair())
#' dag_posterior(read_local_scores(path, nodes = names(trees)), prior = prior_uniform())
#' @export
read_local_scores <- function(path, ..., nodes = NULL, incomplete = FALSE) {
  rlang::check_dots_empty()
  check_flag(incomplete)
  call <- current_env()
  lines <- read_text(path, max_score_file_bytes)
  found <- run_core(cpp_parse_scores, enc2utf8(lines))
  if (!is.null(found$problem)) {
    raise_error("file", c(
      "Cannot read local scores from {.file {path}}.",
      x = "Line {found$line} {found$problem}.",
      i = "See {.help read_local_scores} for the format."
    ))
  }
  field <- function(name) lapply(found$sections, `[[`, name)
  labels <- unlist(field("name"))
  is_numbered <- setequal(labels, seq_along(labels) - 1L)
  nodes <- if (is.null(nodes)) {
    decode_score_names(labels, path, call)
  } else {
    name_numbered_nodes(labels, is_numbered, nodes, call)
  }
  constraints <- constraints_of_sets(field("sets"), nodes)
  impossible <- nodes[vapply(field("log_scores"), max, numeric(1)) == -Inf]
  if (length(impossible) > 0) {
    raise_error("file", "{.file {path}} has no finite score for {.field {impossible}}.")
  }
  constraints$notes <- check_missing_sets(
    field("sets"), constraints, found$has_dominated_set, incomplete, path, call
  )
  if (is_numbered) {
    note <- "If the file's scores hold a prior, as Gibby's do, fit them with prior_uniform()."
    raise_message("file_prior", note)
    constraints$notes <- c(constraints$notes, note)
  }
  new_local_scores(nodes, field("sets"), field("log_scores"), constraints)
}

name_numbered_nodes <- function(labels, is_numbered, nodes, call) {
  if (!is_numbered) {
    raise_error("argument", c(
      "{.arg nodes} is for a file whose variables are the numbers from 0.",
      x = "This one has {.val {setdiff(labels, seq_along(labels) - 1L)}}."
    ), call)
  }
  if (!is.character(nodes) || length(nodes) != length(labels)) {
    stop_argument(nodes, paste("the", length(labels), "names of the variables"), "nodes", call)
  }
  check_graph_labels(nodes, "nodes", call)
  unname(nodes[as.integer(labels) + 1L])
}

# The edges that some set has and that every set has, and the size of the largest.
constraints_of_sets <- function(sets, nodes) {
  shares <- vapply(sets, function(x) {
    tabulate(set_members(x)$member, length(nodes)) / count_sets(x)
  }, numeric(length(nodes)))
  list(
    allowed = no_edges(nodes) | shares > 0, required = no_edges(nodes) | shares == 1,
    max_parents = max(vapply(sets, function(x) max(set_sizes(x)), integer(1)))
  )
}

#' @rdname read_local_scores
#' @export
write_local_scores <- function(x, path, ..., numbered = FALSE, prior = NULL) {
  rlang::check_dots_empty()
  scores <- check_class(x, "exactmarkov_local_scores", "a result of `local_scores()`")
  check_string(path)
  if (!is.null(prior)) {
    check_class(prior, "exactmarkov_prior", "a prior such as `prior_fair()`")
    terms <- prior_terms(prior, scores$nodes)
    scores$log_scores <- lapply(seq_along(scores$nodes), function(node) {
      scores$log_scores[[node]] + set_log_priors(scores$sets[[node]], terms, node)
    })
    check_nodes_possible(scores$log_scores, scores$nodes, "Relax the prior.", current_env())
  }
  if (check_flag(numbered)) {
    scores$nodes <- as.character(seq_along(scores$nodes) - 1L)
  }
  lines <- format_score_file(scores, max_score_file_bytes)
  write_text(lines, path)
  invisible(x)
}

format_score_file <- function(x, max_bytes, call = caller_env()) {
  names <- encode_score_names(x$nodes)
  has_returns <- .Platform$OS.type == "windows"
  sections <- list(as.character(length(names)))
  bytes <- nchar(sections[[1]]) + 1 + has_returns
  for (i in seq_along(names)) {
    require_intact(count_sets(x$sets[[i]]) == length(x$log_scores[[i]]))
    listed <- x$log_scores[[i]] > -Inf
    kept <- sets_at(x$sets[[i]], listed)
    sets <- call_core(cpp_format_sets, kept, x$log_scores[[i]][listed], names)
    sections[[i + 1]] <- c(paste(names[i], sum(listed)), sets)
    bytes <- bytes + sum(nchar(sections[[i + 1]], "bytes") + 1) + has_returns * (sum(listed) + 1)
    if (bytes > max_bytes) {
      raise_error("limit", c(
        "The file would pass {format_bytes(max_bytes)}, the limit of {.fn read_local_scores}.",
        i = "Use {.fn saveRDS}, a smaller {.arg max_parents}, or shorter names."
      ), call)
    }
  }
  unlist(sections)
}

encode_score_names <- function(names) {
  unname(utils::URLencode(enc2utf8(names), reserved = TRUE, repeated = TRUE))
}

# Other programs do not encode, so a name is decoded only if encoding gives it back.
decode_score_names <- function(names, path, call) {
  has_stray_sign <- grepl("%(00|(?![0-9A-F]{2}))", names, perl = TRUE)
  for (i in which(grepl("%", names, fixed = TRUE) & !has_stray_sign)) {
    decoded <- utils::URLdecode(names[i])
    Encoding(decoded) <- "UTF-8"
    if (validUTF8(decoded) && encode_score_names(decoded) == names[i]) {
      names[i] <- decoded
    }
  }
  if (anyDuplicated(names)) {
    repeated <- "{.file {path}} spells {.val {names[anyDuplicated(names)]}} in two ways."
    raise_error("file", c(repeated, i = "Give each variable a name of its own."), call)
  }
  names
}

# Returns a note for the printout if sets are missing and `incomplete` allows that.
check_missing_sets <- function(sets, constraints, has_dominated_set, incomplete, path, call) {
  n <- length(sets)
  n_sets <- vapply(sets, count_sets, 0)
  # The default limit differs between nodes.
  constraints$limits <- vapply(sets, function(x) max(set_sizes(x), least_default_limit), 0)
  limit <- max(constraints$max_parents, 1)
  n_missing <- n * sum(choose(n - 1, 0:limit)) - sum(as.double(n_sets))
  if (n_missing == 0 || (has_dominated_set && all(n_sets == count_parent_sets(constraints)))) {
    return(character())
  }
  verdict <- if (has_dominated_set) "is incomplete" else "looks pruned for optimisation"
  if (incomplete) {
    return(paste0("The score file ", verdict, ". The parent sets that it lacks have weight 0."))
  }
  raise_error("pruned", c(
    "{.file {path}} {verdict}: it lacks {big_number(n_missing)} of the sets of at most {limit}
     parent{?s}, and probabilities are sums over all of them.",
    i = "Write the file again with pruning turned off, or use {.fn local_scores}.",
    i = "If those sets are ruled out or negligible, pass {.code incomplete = TRUE}."
  ), call)
}
