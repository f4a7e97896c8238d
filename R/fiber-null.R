#' The null distribution of an exact test
#'
#' The distribution of each statistic over the fiber, which is its distribution under the model
#' given the sufficient statistics.
#'
#' The distribution is exact when the fiber was enumerated. After a recursion, this function works
#' it out afresh: exactly if that takes about a second or less, and otherwise from 20,000 draws.
#' After sampling, it is estimated from about 2,000 draws of each chain.
#'
#' Draws are weighted so that the probabilities below, at and above the observed value agree with
#' the test's own. A tail that the draws never reached has no rows. When a statistic takes more than
#' 8,000 values, or fewer in a test of over 60 statistics, neighbouring ones are merged at their
#' mean, though never across the observed value.
#'
#' @param test A result of [fiber_test()].
#' @returns A tibble with a row for each value of each statistic, in increasing order: `measure`,
#'   `statistic`, its `probability`, and the `std.error` of that, which is 0 when it is exact.
#' @family exact tests
#' @examples
#' tea <- matrix(c(3, 1, 1, 3), 2)
#' fiber_null(fiber_test(tea, list(1, 2), c(correct = function(x) x[1, 1])))
#' @export
fiber_null <- function(test) {
  test <- check_class(test, "fiber_test", "a result of `fiber_test()`")
  test$null %||% fiber_summed_law(test$deferred, fiber_control(4, NULL, FALSE, current_env()))
}

# The value of fiber_null(), from the `law` of wrap_census() in the bindings. `size` is each
# statistic's effective number of draws.
fiber_law <- function(law, rows, size = Inf) {
  is_tie <- fiber_side(law, rows) == 0
  probability <- law$probability
  fiber_frame(length(law$row), list(
    measure = rows$measure[law$row],
    statistic = replace(law$value, is_tie, rows$observed[law$row[is_tie]]),
    probability = probability,
    std.error = sqrt(probability * pmax(0, 1 - probability) / rep_len(size, nrow(rows))[law$row])
  ))
}

fiber_side <- function(law, rows) {
  (law$value > rows$high[law$row]) - (law$value < rows$low[law$row])
}

# `values` has a column for each traced draw.
fiber_sampled_law <- function(values, rows, estimates) {
  law <- cpp_fiber_tally(values, rep(1, ncol(values)), rows)$law
  stratum <- 3 * law$row + fiber_side(law, rows) - 1
  shares <- rbind(1 - estimates$greater, estimates$greater + estimates$less - 1, 1 - estimates$less)
  share_of <- function(x, group) x / table_sum_by(x, group, max(group))[group]
  law$probability <- share_of(share_of(law$probability, stratum) * shares[stratum], law$row)
  fiber_law(law, rows, pmin(ncol(values), estimates$ess, na.rm = TRUE))
}

# Sets the adjusted p-values. `values` has a column for each point of the fiber or, when
# `probability` is NULL, for each traced draw.
fiber_adjust <- function(estimates, rows, values, probability, control) {
  adjusted <- estimates$p.value
  error <- estimates$p.std.error
  for (family in unique(rows$family[duplicated(rows$family)])) {
    at <- which(rows$family == family & !estimates$constant)
    p <- estimates$p.value[at]
    joint <- values[at, , drop = FALSE]
    if (is.null(probability)) {
      joint <- cbind(joint, rows$observed[at])
    }
    weights <- probability %||% rep(1 / ncol(joint), ncol(joint))
    size <- if (is.null(probability)) min(ncol(joint), estimates$ess[at], na.rm = TRUE) else Inf
    members <- fiber_take(rows, at)
    found <- run_core(cpp_fiber_step_down, joint, weights, size, members, call = control$call)
    # Holm's method is the cautious one, but it resolves p-values that are too small for the draws.
    holm <- stats::p.adjust(p, "holm")
    rank <- order(p)
    adjusted[at][rank] <- cummax(pmax(p, pmin(found$p, holm))[rank])
    own <- pmax(sqrt(found$p * (1 - found$p) / size), found$play / 4)
    own <- pmax(error[at], ifelse(holm < found$p, error[at] * holm / p, own))
    # An element can inherit the adjusted p-value of one before it, and so its error.
    error[at][rank] <- cummax((own + adjusted[at])[rank]) - adjusted[at][rank]
  }
  columns <- unclass(estimates)
  columns[c("p.adjusted", "p.adjusted.std.error")] <- list(adjusted, error)
  fiber_frame(nrow(rows), columns)
}
