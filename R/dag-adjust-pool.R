# The posterior of an adjusted effect is a mixture: a t distribution for each regression, and a mass
# at no effect. Ratios are mixed as logs. A mixture is a list of the vectors `weight`, `centre`,
# `scale` and `df`, in which a mass has the scale 0.

# What the core gives for each contrast of each regression. The last regression is for no effect.
adjusted_fields <- c(
  outer(c("centre", "scale", "df"), c("effect", "mean", "reference"), function(a, b) paste(b, a)),
  "strength", "extrapolated", "log_ratio"
)

pooled_columns <- c(
  estimate = 0, std.error = 0, conf.low = 0, conf.high = 0, prob_positive = 0, prob_negative = 0,
  estimate_if_path = 0, estimate_if_first = 0, mc.error = 0, mean = 0, mean_reference = 0,
  extrapolated = 0, prob_path = 0, prob_reverse = 0, prob_first = 0
)

# Regressions that cannot be fitted are passed over up to this weight, which is far inside the tail
# of an interval. Past it the effect is unknown.
most_unknown_weight <- 0.005

# The weight of each regression, if each draw gives its own the `share`, and the rest to no effect.
fit_weights <- function(found, share = found$first) {
  last <- length(found$sizes)
  weights <- (tabulate(found$fit[share > 0], last) + tabulate(found$fit[share == 1], last)) / 2
  replace(weights, last, length(share) - sum(weights)) / length(share)
}

# For each variable, the probability that it is adjusted for if the exposure comes first.
adjustment_shares <- function(found, weights, nodes) {
  first <- sum(weights[-length(weights)])
  own <- factor(found$covariates, seq_along(nodes), nodes)
  as_probability(c(tapply(rep(weights / first, found$sizes), own, sum, default = 0)))
}

# A posterior for each contrast of one pair.
pool_pair <- function(found, chain, request, nodes, is_chance, is_pooled) {
  weights <- fit_weights(found)
  last <- length(weights)
  shares <- adjustment_shares(found, weights, nodes)
  pair <- list(
    weights = weights, path_weights = fit_weights(found, as.double(found$has_path)), chain = chain,
    is_pooled = is_pooled,
    about = list(
      adjusted = sort(shares[shares > 0], decreasing = TRUE), is_chance = is_chance,
      offered = max(0, found$offered[found$offered > found$sizes[-last]])
    )
  )
  size <- length(adjusted_fields)
  values <- array(found$values, c(size, length(found$values) / size / last, last))
  lapply(seq_len(ncol(values)), function(i) {
    fields <- rlang::set_names(asplit(matrix(values[, i, ], size), 1), adjusted_fields)
    pool_contrast(lapply(fields, as.vector), found, pair, request)
  })
}

# The `row` of the result; the mixtures of the `effect` and of the `mean` and `reference` under its
# two settings; the `strength` and `log_ratio` that its sensitivity needs; and `pair$about`.
pool_contrast <- function(fields, found, pair, request) {
  mixture <- function(name, weights = pair$weights) {
    kinds <- c("centre", "scale", "df")
    parts <- rlang::set_names(fields[paste(name, kinds)], kinds)
    new_mixture(weights, if (pair$is_pooled) by_rubins_rules(parts, found, pair$chain) else parts)
  }
  if_first <- function(field, weights = pair$weights) {
    mixture_mean(new_mixture(replace(weights, length(weights), 0), list(centre = fields[[field]])))
  }
  effect <- mixture("effect")
  back <- if (request$scale == "difference") identity else exp
  posterior <- c(
    list(
      effect = effect, mean = mixture("mean"), reference = mixture("reference"),
      strength = if_first("strength"), log_ratio = if_first("log_ratio")
    ),
    pair$about
  )
  posterior$row <- c(
    back(mixture_mean(effect)), mixture_sd(effect), back(mixture_interval(effect, request$level)),
    mixture_signs(effect), back(if_first("effect centre", pair$path_weights)),
    back(if_first("effect centre")), pooled_error(fields[["effect centre"]], effect, found, pair),
    mixture_mean(posterior$mean), mixture_mean(posterior$reference), if_first("extrapolated"),
    mean(found$has_path), found$reversed / length(found$fit), mean(found$first)
  )
  posterior
}

# A few imputations understate the spread between all possible ones. So each regression loses its
# own imputation's offset, and gains the variance and degrees of freedom of Rubin's rules.
by_rubins_rules <- function(parts, found, imputation) {
  is_first <- found$first > 0
  means <- tapply(parts$centre[found$fit[is_first]], imputation[is_first], mean)
  between <- (1 + 1 / length(means)) * stats::var(means)
  if (!isTRUE(between > 0)) {
    return(parts)
  }
  at <- which(parts$scale > 0 & seq_along(parts$scale) %in% found$fit[is_first])
  own <- imputation[is_first][match(at, found$fit[is_first])]
  parts$centre[at] <- parts$centre[at] - means[as.character(own)] + mean(means)
  parts$scale[at] <- sqrt(parts$scale[at]^2 + between)
  share <- between / parts$scale[at]^2
  parts$df[at] <- 1 / ((1 - share)^2 / parts$df[at] + share^2 / (length(means) - 1))
  parts
}

# The error from the draws, and that from letting some regressions stand in for others.
pooled_error <- function(centres, effect, found, pair) {
  if (is.null(effect)) {
    return(NA_real_)
  }
  centres[is.na(centres)] <- mixture_mean(effect)
  each <- found$first * centres[found$fit]
  stand_ins <- which(found$is_stand_in)
  sampled <- 0
  if (length(stand_ins) > 0) {
    sampled <- stats::var(centres[stand_ins]) * sum(pair$weights[stand_ins]^2)
  }
  sqrt(draws_std_error(each, pair$chain)^2 + sampled)
}

# NULL, for which each summary is NA, if the `parts` are unknown.
new_mixture <- function(weights, parts) {
  is_kept <- weights > 0 & is.finite(parts$centre)
  if (any(is_kept) && sum(weights[!is_kept]) <= most_unknown_weight * sum(weights)) {
    c(list(weight = proportions(weights[is_kept])), lapply(parts, `[`, is_kept))
  }
}

mixture_mean <- function(x) {
  if (is.null(x)) NA_real_ else sum(x$weight * x$centre)
}

# One rare regression on two degrees of freedom would make the variance infinite, so fewer than
# three count as three here. The intervals use the true number.
mixture_sd <- function(x) {
  if (is.null(x)) {
    return(NA_real_)
  }
  within <- x$scale^2 / (1 - 2 / pmax(x$df, 3))
  sqrt(sum(x$weight * (within + (x$centre - mixture_mean(x))^2)))
}

# The probability below `value`, or above it.
mixture_tail <- function(x, value, is_lower = TRUE) {
  z <- (value - x$centre) / x$scale
  sum(x$weight * stats::pt(z, x$df, lower.tail = is_lower), na.rm = TRUE)
}

mixture_signs <- function(x) {
  if (is.null(x)) rep(NA_real_, 2) else c(mixture_tail(x, 0, FALSE), mixture_tail(x, 0))
}

mixture_quantile <- function(x, probability) {
  ends <- range(x$centre + ifelse(x$scale > 0, x$scale * stats::qt(probability, x$df), 0))
  if (probability %in% 0:1) {
    return(ends[probability + 1])
  }
  excess <- function(value) mixture_tail(x, value) - probability
  for (value in c(x$centre[x$scale == 0], ends)) {
    mass <- sum(x$weight[x$scale == 0 & x$centre == value])
    if (ends[1] == ends[2] || abs(excess(value) + mass / 2) <= mass / 2 + 1e-12) {
      return(value)
    }
  }
  stats::uniroot(excess, ends, tol = 1e-9 * diff(ends), extendInt = "upX")$root
}

mixture_interval <- function(x, level) {
  if (is.null(x)) {
    return(rep(NA_real_, 2))
  }
  vapply(c(1 - level, 1 + level) / 2, mixture_quantile, numeric(1), x = x)
}

# The mixture given that the exposure comes first.
without_no_effect <- function(x) {
  new_mixture(x$weight * (x$scale > 0 | x$centre != 0), x[c("centre", "scale", "df")])
}

# The interval of a mean. That of a chance is taken on the log odds, to stay within 0 and 1.
mean_interval <- function(x, level, is_chance) {
  if (!is_chance || is.null(x) || any(x$centre %in% 0:1)) {
    return(mixture_interval(x, level))
  }
  x$scale <- x$scale / (x$centre * (1 - x$centre))
  x$centre <- stats::qlogis(x$centre)
  stats::plogis(mixture_interval(x, level))
}
