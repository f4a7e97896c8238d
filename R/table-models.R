#' Log-linear models for tables
#'
#' [fiber_test()] and its family take a model as a formula, as a list of margins, or as one of
#' these objects.
#'
#' # Formulas and margins
#'
#' A formula names the margins that are held fixed: `~ a + b` is independence, `~ a * s + b * s`
#' is independence given `s`, and `~ (a + b + c)^2` has no three-way interaction. A dot stands for
#' all the variables, and `~ 1` makes all cells equally likely. `list(c(1, 3), c(2, 3))` or
#' `list(c("a", "s"), c("b", "s"))` gives the margins as for [loglin()].
#'
#' Every variable is categorical, as in [xtabs()]. `linear(a)` stands for the scores 1, 2, ... of
#' the levels of `a`, so `~ a + b + linear(a):linear(b)` is linear-by-linear association.
#' `linear(a, scores)` takes other scores: a number for each level, matched by name if it has names.
#' There `a` stands for its own levels, so `linear(dose, dose)` scores doses by their values.
#' Fractions are used as they are; other numbers, such as logs, are rounded to three or four digits
#' with a message, in a way that keeps equal sums equal. The test's printout lists the scores.
#' Without scores, three or more words in alphabetical order are an error, unless the variable is an
#' ordered factor; and numbers that are unevenly spaced draw a message.
#'
#' A model must use every dimension of a table; unnamed ones are `Var1`, `Var2` and so on. It may
#' ignore columns of a data frame, whose frequency column goes on the formula's left side.
#'
#' # Square tables
#'
#' * `model_symmetry()` fixes the sum of each cell and its mirror image.
#' * `model_quasi_symmetry()` fixes those sums, and the sums of the rows and columns.
#' * `model_quasi_independence()` fixes the sums of the rows and columns, and the diagonal.
#' * `model_hardy_weinberg()` fixes the allele counts of genotypes.
#'
#' They take a two-way table, or a data frame with two columns besides its frequencies. Rows and
#' columns are paired by their labels, with zeros for a level that only one has. Without labels they
#' are paired by position. It is an error if they have labels but none in common.
#'
#' `model_hardy_weinberg()` also takes named counts of genotypes, or a vector or column of calls.
#' A genotype is written as `AB`, `A/B`, `A|B` or `A1A2`, or as 0, 1 or 2 copies of an allele.
#' Functions of the table, and [fiber_sample()], then see the lower triangle of a square table.
#'
#' A labelled genotype's two alleles may come in either order. In a table without labels, or one
#' that is symmetric, the counts belong in the lower triangle, with 0 or `NA` above it.
#'
#' # Any design
#'
#' `model_design()` fixes `A %*% counts`. Given that, a table's probability is proportional to
#' `prod(weights^counts / factorial(counts))`.
#'
#' When the table has labels, the column names of `A` and the names of `weights` are matched to its
#' cells. They may be those of [design_matrix()], or the cells' levels pasted together. Other names
#' are an error: remove them to go by position.
#'
#' @param A A matrix of whole numbers with a column for each cell. Some combination of its rows
#'   must be positive in every cell, so that the fiber is finite. Unless one is all ones, the counts
#'   are Poisson with no intercept, and the scale of `weights` matters.
#' @param ... Must be empty.
#' @param weights Positive numbers: a vector in the order of the columns of `A`, or an array shaped
#'   like the table. `NULL` gives every cell weight 1.
#' @param cell_order A string: which index of the table changes fastest along the columns of `A`,
#'   and along the rows of supplied `moves`. R's arrays have the first fastest; algstat and most
#'   papers have the last.
#' @returns A model, of class `table_model`.
#' @family models
#' @examples
#' set.seed(1)
#' fiber_test(occupationalStatus[1:4, 1:4], model_quasi_symmetry())
#'
#' fiber_test(c(AA = 12, AB = 3, BB = 5), model_hardy_weinberg(), "probability")
#'
#' # Poisson regression on a dose of 1 to 5.
#' fiber_test(c(4, 2, 7, 3, 12), model_design(rbind(1, 1:5)))
#' @name table_models
#' @aliases linear
NULL

#' @rdname table_models
#' @export
model_symmetry <- function() {
  new_table_model("symmetry", "symmetry")
}

#' @rdname table_models
#' @export
model_quasi_symmetry <- function() {
  new_table_model("quasi_symmetry", "quasi-symmetry")
}

#' @rdname table_models
#' @export
model_quasi_independence <- function() {
  new_table_model("quasi_independence", "quasi-independence")
}

#' @rdname table_models
#' @export
model_hardy_weinberg <- function() {
  new_table_model("hardy_weinberg", "Hardy-Weinberg equilibrium")
}

#' @rdname table_models
#' @export
model_design <- function(A, ..., weights = NULL,
                         cell_order = c("first_fastest", "last_fastest")) {
  rlang::check_dots_empty()
  a <- toric_matrix(A)
  weights <- table_numbers(weights)
  is_positive <- is.numeric(weights) && table_is_array(weights) &&
    all(is.finite(weights) & weights > 0)
  if (!is.null(weights) && !(is_positive && length(weights) == ncol(a))) {
    raise_error("argument", c(
      "{.arg weights} must be {ncol(a)} positive number{?s}, one for each column of {.arg A}.",
      i = "Put a cell that cannot occur in {.arg structural_zeros}."
    ))
  }
  new_table_model(
    "design", sprintf("the model with a %d x %d design matrix", nrow(a), ncol(a)),
    a = a, weights = weights, cell_order = rlang::arg_match(cell_order)
  )
}

new_table_model <- function(kind, description, ...) {
  new_result(list(kind = kind, description = description, ...), "table_model")
}

#' @export
print.table_model <- function(x, ...) {
  writeLines(paste("Model for a table:", x$description))
  invisible(x)
}
