toric_max_file_bytes <- 1e8

#' Read and write 4ti2's files
#'
#' The program 4ti2 keeps a matrix as text: the numbers of rows and of columns, then the entries row
#' by row. A basis has one move per row.
#'
#' @details
#' Numbers may be separated by any spaces, tabs and line ends. Text after the last entry, such as
#' the names of the columns, is skipped with a warning. Too few entries, too many, and anything else
#' that is not a whole number are errors that name the line. A file may have at most 100 MB, and an
#' entry a size of at most 2,147,483,647. A row may take several lines, and all entries may share
#' one. Other lines that do not fit the header, as when its two numbers are swapped, are an error.
#'
#' The format has no names, so they are not written. A failed write leaves an existing file as it
#' was.
#'
#' @param path A string: the file, such as `"model.mat"` or `"model.mar"`.
#' @param type A string: whether the file holds a `"matrix"` or a `"basis"`.
#' @param x A matrix of whole numbers, which is written as it is, or a set of [moves].
#' @return `read_4ti2()` gives an integer matrix, or a set of [moves]. Nothing in the file proves
#'   that those connect the fibers: ask [is_markov_basis()]. `write_4ti2()` gives `x`, invisibly.
#' @family Markov bases
#' @export
#' @examples
#' path <- tempfile(fileext = ".mar")
#' write_4ti2(markov_basis(rbind(1, 0:3)), path)
#' readLines(path)
#' read_4ti2(path, type = "basis")
#' unlink(path)
read_4ti2 <- function(path, type = c("matrix", "basis")) {
  is_default <- missing(type)
  type <- rlang::arg_match(type)
  text <- toric_scan(read_text(path, toric_max_file_bytes))
  size <- toric_check_text(text, path)
  if (is_default && toric_holds_moves(path)) {
    raise_message("file", c(
      "Read {.file {path}} as a matrix, with one move per row.",
      i = "For a set of moves, use {.code type = \"basis\"}."
    ))
  } else if (type == "basis" && endsWith(path, ".mat")) {
    raise_message("file", "Took the rows of {.file {path}} as moves. 4ti2 keeps the model there.")
  }
  by_column <- matrix(as.integer(text$numbers[-(1:2)]), size[2], size[1])
  if (type == "matrix") t(by_column) else new_moves(toric_entries(by_column), size[2])
}

#' @rdname read_4ti2
#' @export
write_4ti2 <- function(x, path) {
  rows <- if (inherits(x, "exactmarkov_moves")) t(as.matrix(x)) else toric_matrix(x)
  if (ncol(rows) == 0) {
    raise_error("input", "{.arg x} has no columns. It needs one for each cell.")
  }
  line <- function(i) paste(sprintf("%d", rows[i, ]), collapse = " ")
  header <- sprintf("%d %d", nrow(rows), ncol(rows))
  write_text(c(header, vapply(seq_len(nrow(rows)), line, "")), path)
  if (!inherits(x, "exactmarkov_moves") && toric_holds_moves(path)) {
    raise_message("file", c(
      "4ti2 will take each row of {.arg x} as a move.",
      i = "If its moves are columns, as {.fn as.matrix} gives them, write {.code t(x)}."
    ))
  }
  invisible(x)
}

# By the name that 4ti2 gives a Markov, Graver, Groebner or lattice basis.
toric_holds_moves <- function(path) {
  grepl("[.](mar|gra|gro|lat)$", path)
}

# The whole `numbers` up to the first `word` that is not one, and their `counts` on each line.
toric_scan <- function(lines) {
  lines <- gsub("[\t\f\v]", " ", lines, perl = TRUE)
  found <- regexpr("(?<![^ ])(?![+-]?[0-9]++(?![^ ]))[^ ]+", lines, perl = TRUE)
  last <- match(TRUE, found > 0)
  word <- NULL
  if (!is.na(last)) {
    word <- substr(lines[last], found[last], found[last] + attr(found, "match.length")[last] - 1)
    lines <- c(lines[seq_len(last - 1)], substr(lines[last], 1, found[last] - 1))
  }
  connection <- textConnection(lines)
  on.exit(close(connection))
  counts <- utils::count.fields(connection, blank.lines.skip = FALSE)
  list(numbers = scan(text = lines, quiet = TRUE), counts = as.integer(counts), word = word)
}

# Returns the numbers of rows and columns.
toric_check_text <- function(text, path, call = caller_env()) {
  line_of <- function(k) match(TRUE, cumsum(text$counts) >= k, max(1, length(text$counts)))
  fail <- function(line, problem, advice = NULL) {
    where <- "Cannot read line {line} of {.file {path}}."
    raise_error("file", c(where, x = problem, i = advice), call)
  }
  size <- text$numbers[1:2]
  found <- length(text$numbers) - 2
  complete <- isTRUE(found >= prod(size))
  word <- if (!is.null(text$word)) toString(text$word, width = 40)
  if (!is.null(word) && (!complete || grepl("^[+-]?[.]?[0-9]", word))) {
    advice <- "The format has whole numbers alone, with spaces between them."
    fail(line_of(Inf), "{.val {word}} is not a whole number.", advice)
  }
  large <- match(TRUE, abs(text$numbers) > .Machine$integer.max)
  if (!is.na(large)) {
    fail(line_of(large), "A number's size is past the limit of 2,147,483,647.")
  }
  if (!isTRUE(all(size >= 0:1))) {
    fail(line_of(1), "The file must start with its numbers of rows and of columns (at least one).")
  }
  size <- as.integer(size)
  ragged <- toric_ragged_line(text$counts, line_of(2), size[2])
  if (found != prod(size)) {
    fail(
      ragged %||% line_of(min(found, prod(size) + 1) + 2),
      "The header says {size[1]} row{?s} of {size[2]}, but the file has {found} entr{?y/ies}.",
      if (!is.null(ragged)) "This line has {text$counts[line]}."
    )
  }
  if (!is.null(ragged) && !toric_is_wrapped(text$counts, line_of(2), size)) {
    fail(
      ragged, "It has {text$counts[line]} entr{?y/ies}, but the header says {size[1]} row{?s} of
               {size[2]}.", "The header has the number of rows, and then that of columns."
    )
  }
  if (!is.null(word)) {
    raise_warning("file", "Skipped the text after the last entry of {.file {path}}, from line
                           {length(text$counts)} on.")
  }
  size
}

# The first line after the header that has other than a row's worth of entries, or NULL.
toric_ragged_line <- function(counts, header, columns) {
  lines <- which(counts != 0 & counts != columns & seq_along(counts) > header)
  if (length(lines) > 0) lines[1]
}

# Whether lines that are not rows are pieces of rows, or one line has them all. As many lines as the
# header has columns, or as it has rows, are more likely rows themselves.
toric_is_wrapped <- function(counts, header, size) {
  ends <- cumsum(counts) - 2
  lines <- counts[counts > 0 & seq_along(counts) > header]
  is_swapped <- length(lines) == size[2] && all(lines == size[1])
  is_pieces <- length(lines) != size[1] && all((size[2] * seq_len(size[1])) %in% ends)
  !is_swapped && (is_pieces || length(lines) == 1)
}
