# Every condition has the classes `exactmarkov_<type>_<kind>` and `exactmarkov_<type>`.
# `message` is a cli template: users' text goes in through `{.val {x}}`, never through paste().

raise_error <- function(kind, message, call = caller_env(), envir = caller_env()) {
  cli::cli_abort(message, class = condition_classes("error", kind), call = call, .envir = envir)
}

raise_warning <- function(kind, message, envir = caller_env()) {
  cli::cli_warn(message, class = condition_classes("warning", kind), .envir = envir)
}

raise_message <- function(kind, message, envir = caller_env()) {
  cli::cli_inform(message, class = condition_classes("message", kind), .envir = envir)
}

condition_classes <- function(type, kind) {
  paste0("exactmarkov_", type, c(paste0("_", kind), ""))
}
