# Every response with the observed sums of the columns `fixed`, with its weight. `total` is NULL for
# Poisson counts.
glm_members <- function(design, events, total, fixed, offset = 0) {
  most <- total %||% rep(sum(events), length(events))
  all <- as.matrix(expand.grid(lapply(most, seq, from = 0)))
  others <- design[, fixed, drop = FALSE]
  all <- all[colSums(abs(t(all %*% others) - c(events %*% others))) < 1e-9, , drop = FALSE]
  weight <- apply(all, 1, function(y) {
    prod(exp(offset * y) * if (is.null(total)) 1 / factorial(y) else choose(total, y))
  })
  list(responses = all, weight = weight / sum(weight))
}

# The estimate, limits and p-value of one coefficient, from those.
glm_by_listing <- function(design, events, total, term, offset = 0, mid_p = FALSE) {
  members <- glm_members(design, events, total, colnames(design) != term, offset)
  gap <- round(c(members$responses %*% design[, term]) - sum(events * design[, term]), 9)
  law_values(gap, members$weight, mid_p)
}

# The same from each member's `gap` between its statistic and the observed one, and its `weight`.
law_values <- function(gap, weight, mid_p = FALSE) {
  if (all(gap == 0)) {
    return(rep(NA_real_, 4))
  }
  law <- function(b) proportions(weight * exp(b * gap - max(b * gap)))
  tail <- function(b, side) sum(law(b) * ((side * gap > 0) + (gap == 0) * (1 - mid_p / 2)))
  root <- function(f) uniroot(f, c(-200, 200), tol = 1e-12)$root
  end <- function(side) {
    if (all(side * gap >= 0)) -side * Inf else root(function(b) tail(b, side) - 0.025)
  }
  is_inside <- any(gap > 0) && any(gap < 0)
  estimate <- root(function(b) if (is_inside) sum(law(b) * gap) else sum(law(b)[gap == 0]) - 0.5)
  c(estimate, end(1), end(-1), min(1, 2 * tail(0, 1), 2 * tail(0, -1)))
}

# The rows of fiber_glm() or fiber_estimate().
glm_rows_of <- function(fit) {
  if (is.data.frame(fit)) fit else tidy(fit)
}

glm_values <- function(fit, term = 1) {
  rows <- glm_rows_of(fit)
  row <- if (is.character(term)) match(term, rows$term) else term
  unlist(rows[row, c("estimate", "conf.low", "conf.high", "p.value")], use.names = FALSE)
}

# How many Monte Carlo errors each finite number of a walked fit is from the exact one.
glm_deviations <- function(walked, exact) {
  values <- c("estimate", "conf.low", "conf.high", "p.value")
  errors <- glm_rows_of(walked)[c(paste0(values[1:3], ".mc.error"), "p.std.error")]
  gaps <- unlist(glm_rows_of(walked)[values]) - unlist(glm_rows_of(exact)[values])
  is_same <- unlist(glm_rows_of(walked)[values]) == unlist(glm_rows_of(exact)[values])
  (gaps / unlist(errors))[!is_same]
}
