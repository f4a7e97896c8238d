#' Limits and options
#'
#' Input past a limit is refused with an error of class `exactmarkov_error_limit`, before the work
#' starts unless this page says otherwise.
#'
#' # Causal graphs
#'
#' | What | Limit |
#' |---|---|
#' | Variables | 53 |
#' | Variables in one sum | 31 within the default `memory`, and 34 at most |
#' | The same with `tolerance = 0` | 24 within the default `memory`, or 25 for edges alone |
#' | Variables with `algorithm = "published"` | 20 |
#' | Parent sets | 100 bytes each against `memory`; 24 for [local_scores()] alone |
#' | Observations | 2,147,483,647 |
#' | Columns for [score_mixed()], counting indicators | 500 |
#' | Local log scores that matter | within 1e11 of 0, and spanning 3.7e8 in all |
#' | Score file | 1 GB |
#' | Draws | 10,000,000 |
#' | Nodes of a graph for [dag_random()], [dag_simulate()] and [dag_check()] | 1,000 |
#' | Nodes for [dag_compare()] | 200 |
#' | Cells in one test of [dag_check()] | 5,000,000 |
#'
#' One sum covers a set of variables that could form a cycle, so tiers and forbidden edges split
#' it, except in [dag_ancestors()]. A sum over n variables takes 5 * 2^n bytes whatever the data,
#' and that is checked first. It takes more for the sets that survive pruning. Where those might not
#' fit, they are estimated before they are allocated, which can take minutes at 30 variables; a sum
#' that is close to `memory` starts, and stops if it outgrows it. Time depends on the data too.
#' Decisive data on closely linked variables allow 27 or more. Weak data, and variables that are
#' unrelated, leave little to prune: each one past about 18 then takes two to three times as long.
#' Fewer variables, tiers, `v_structures = FALSE` and a larger `tolerance` all help.
#'
#' # Tables
#'
#' | What | Limit |
#' |---|---|
#' | Cells | 5,000,000 |
#' | Total count | 2,147,483,647 |
#' | Cells, if the model is not decomposable or has zeros, bounds or `against` | 100,000 |
#' | Rows of such a model's design, and its entries | 3,000, and 1,000,000 in size |
#' | Cells with a positive fit, for a walk with scores, a design or a square-table model | 1,500 |
#' | Parameters for `against`, and for `coef()` | 500, and 3,000 |
#' | Tables enumerated, found as it runs | 1e9, or 1e6 under `method = "auto"` |
#' | Tables returned | 1e8 / (cells + 100) |
#' | [design_matrix()] | 100,000 columns and 5e7 entries |
#'
#' # Networks
#'
#' | What | Limit |
#' |---|---|
#' | Nodes | 20,000 |
#' | Classes of equivalent nodes, and blocks | 2,000, and 200 |
#' | Nodes, for results with a row or a cell per dyad | 5,000 |
#' | Nodes, for enumeration, and with `against` | 2,000, and 100 |
#'
#' # Markov bases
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
#' | `exactmarkov.memory` | 16e9 | the bytes allowed, when `memory = NULL` |
#' | `exactmarkov.max_steps` | 2e9 | the steps after which a walk gives up, with a warning |
#' | `exactmarkov.kernel` | the fastest | `"avx512"`, `"avx2"` or `"portable"`, for sums over DAGs |
#'
#' The package does not look at how much memory the machine has. On one with less than 16 GB free,
#' set `exactmarkov.memory` lower.
#'
#' Under a [future::plan()] with workers, the v-structure passes and a walk's chains run on them,
#' and give the same answer. Each worker needs the package, and `memory` applies to each.
#'
#' # Conditions
#'
#' Errors, warnings and messages have the classes `exactmarkov_error`, `exactmarkov_warning` and
#' `exactmarkov_message`, each with a subclass for its cause.
#'
#' @name exactmarkov_limits
#' @examples
#' wide <- matrix(rnorm(40 * 100), 100)
#' try(dag_posterior(wide))
NULL
