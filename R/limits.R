#' Limits and options
#'
#' Input past a limit is refused with an error of class `exactmarkov_error_limit`, before the work
#' starts unless this page says otherwise.
#'
#' # Causal graphs
#'
#' | What | Limit |
#' |---|---|
#' | Variables, and the nodes of any graph | 1,000 |
#' | Observations | 2,147,483,647 |
#' | Columns of mixed data, counting indicators; levels of one of their columns | 4,000; 500 |
#' | [score_auto()] | about 170 bytes for each value against `memory` |
#' | Parent sets in [local_scores()] | 24 to 100 bytes each against `memory` |
#' | Score file | 1 GB |
#' | Clusters | at least 5 |
#' | With `hidden = TRUE`: variables; children of one hidden cause | 53; 8 |
#' | Draws | 10,000,000 |
#' | Data sets from [dag_impute()] | 100 |
#' | Cells in one test of [dag_check()] | 5,000,000 |
#'
#' Past these further limits of an exact sum, [dag_posterior()] samples, unless `method = "exact"`.
#'
#' | What | Limit |
#' |---|---|
#' | Variables | 53 |
#' | Variables in one sum | 31 within 16 GB, and 34 at most |
#' | The same with `tolerance = 0` | 24 within 16 GB, or 25 for edges alone |
#' | Variables with `algorithm = "published"`, which never samples | 20 |
#' | Parent sets | 100 bytes each against `memory` |
#' | Time, by a forecast that counts 5 s for a million parent sets | 100 s on one thread |
#' | Local log scores that matter | within 1e11 of 0, and spanning 3.7e8 in all |
#'
#' One sum covers a set of variables that could form a cycle, so tiers, exogenous variables and
#' forbidden edges split it. A sum over n variables takes 5 * 2^n bytes whatever the data, and more
#' for the sets that survive pruning. Those are forecast in a few seconds. A sum that is close to
#' `memory` starts, and stops if it outgrows it.
#'
#' Decisive data on closely linked variables allow a sum over about 27. Weak data, and variables
#' that are unrelated, leave little to prune: each one past about 18 then takes two to three times
#' as long, and sampling takes over at about 23. With `method = "exact"` and `v_structures = FALSE`,
#' a sum that would not fit holds only part of its weights at a time. That reaches about 30
#' variables, in minutes.
#'
#' The time that sampling takes depends more on the data than on their width. It first scores every
#' set of parents up to the size that takes about five seconds: all sets at 14 variables, four
#' parents at 35, three at 60 and two at 200. The printout gives that size. Beyond it, parents that
#' matter only all together, as in a parity, can be missed. Half of `memory` goes to the draws, and
#' half to lists of likely parent sets. With missing values or under the copula, each temperature of
#' each chain also holds its own latent values.
#'
#' [predict()][predict.exactmarkov_posterior] takes time in proportion to the rows times `n`. Where
#' it must simulate, a row with fewer than 10 effective cases gives `NA`, and such a query is an
#' error.
#'
#' A regression of [dag_effects()] has at most 500 columns of covariates, and half as many as its
#' observations; past that they are selected. Past 1,200 coefficients the effect is `NA`, with a
#' warning. A call whose pairs times rows times squared columns pass 2e12 is refused.
#'
#' # Tables
#'
#' | What | Limit |
#' |---|---|
#' | Cells | 5,000,000 |
#' | Total count | 2,147,483,647 |
#' | Cells, if the model is not decomposable or has zeros, bounds or `against` | 100,000 |
#' | Rows of such a model's design, and its entries | 3,000, and 1,000,000 in size |
#' | Cells with a positive fit, for a walk under scores, a design or quasi-symmetry | 1,500 |
#' | Parameters for `against`, and for `coef()` | 500, and 3,000 |
#' | Statistics in one test | 50,000 |
#' | Tables enumerated, found as it runs | 1e9, or 1e6 under `method = "auto"` |
#' | Operations of a recursion | 1e12, or 1e9 under `method = "auto"` |
#' | Groups for `"kruskal"`; alleles | 1,000; 316 |
#' | Cases in a rank test of two untied numbers | 2,236 |
#' | Tables returned | 1e8 / (cells + 100) |
#' | [design_matrix()] | 100,000 columns and 5e7 entries |
#' | [fiber_glm()] | 500 coefficients, 100,000 patterns, 5e6 of their product, and 1e8 events |
#' | Tables or graphs enumerated by [fiber_estimate()] | 4e6 over the number of statistics |
#' | [fiber_size()] and [fiber_bounds()], found as they run | `effort`, and `time_limit` |
#'
#' # Networks
#'
#' | What | Limit |
#' |---|---|
#' | Nodes | 20,000 |
#' | Classes of equivalent nodes | 2,000; 1,000 in most models for `against` |
#' | Blocks, and estimated blocks | 200, and 20 |
#' | Total of valued ties | 1,000,000 |
#' | Nodes, for results with a row or a cell per dyad | 5,000 |
#' | Nodes, for enumeration and counting; for [fiber_table()] | 2,000; 2,236 |
#' | Pairs of rows, for a statistic on each | 50,000 |
#'
#' # Markov and Graver bases
#'
#' | What | Limit |
#' |---|---|
#' | Matrix | 10,000 columns and 5e7 entries |
#' | Time and memory, found as it runs | `time_limit` and `memory` |
#' | File in 4ti2's format | 100 MB |
#'
#' # Options
#'
#' | Option | Default | Sets |
#' |---|---|---|
#' | `exactmarkov.threads` | option `Ncpus`, then 2 | the threads, when `threads = NULL` |
#' | `exactmarkov.memory` | 16e9, or 3/4 of the machine if less | the bytes, when `memory = NULL` |
#' | `exactmarkov.max_steps` | 2e9 | the steps after which a walk gives up, with a warning |
#' | `exactmarkov.effect_fits` | 4 to 60 | the regressions for each pair in [dag_effects()] |
#' | `exactmarkov.effect_terms` | 65536 | the terms past which an effect is simulated |
#' | `exactmarkov.kernel` | the fastest | `"avx512"`, `"avx2"` or `"portable"`, for sums over DAGs |
#'
#' The machine's memory is the least of what it has and what the process's control group allows.
#'
#' Under a [future::plan()] with workers, the v-structure passes and all chains run on them, and
#' give the same answer. Each worker needs the package, and `memory` applies to each.
#'
#' # Conditions
#'
#' Errors, warnings and messages have the classes `exactmarkov_error`, `exactmarkov_warning` and
#' `exactmarkov_message`, each with a subclass for its cause.
#'
#' @name exactmarkov_limits
#' @examples
#' wide <- matrix(rnorm(40 * 100), 100)
#' try(dag_posterior(wide, method = "exact"))
NULL
