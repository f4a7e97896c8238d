#' @keywords internal
#' @useDynLib exactmarkov, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||% .data caller_arg caller_env current_env
#' @importFrom tibble tibble
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment
