# Lists of sets of nodes. Only src/bindings/dag/sets.h knows how they are held.
# Members are positions among the nodes.

# The sets of the given `sizes`, whose `members` follow one another, in increasing order in each.
new_sets <- function(members, sizes) {
  call_core(cpp_new_sets, as.integer(members), as.integer(sizes))
}

count_sets <- function(sets) {
  call_core(cpp_count_sets, sets)
}

set_sizes <- function(sets) {
  call_core(cpp_set_sizes, sets)
}

# The integer vectors `set` and `member`, with an element for each member of each set.
set_members <- function(sets) {
  sizes <- set_sizes(sets)
  list(set = rep.int(seq_along(sizes), sizes), member = call_core(cpp_set_members, sets))
}

# The members of each set, as a list of character vectors.
sets_to_names <- function(sets, nodes) {
  call_core(cpp_set_names, sets, nodes)
}

# The sets at the given positions, or where `at` is TRUE.
sets_at <- function(sets, at) {
  call_core(cpp_sets_at, sets, if (is.logical(at)) which(at) else as.integer(at))
}

# One list of the sets in several.
join_sets <- function(lists) {
  call_core(cpp_join_sets, lists)
}

# For each set, the position of the first that equals it.
match_sets <- function(sets) {
  call_core(cpp_match_sets, sets)
}

# For each set, the sum of `values` over its members.
sum_over_members <- function(sets, values) {
  call_core(cpp_sum_over_members, sets, as.double(values))
}

# Which sets hold every `required` node, only `allowed` ones, and at most `max_size`.
sets_between <- function(sets, required, allowed, max_size = Inf) {
  sum_over_members(sets, required) == sum(required) & sum_over_members(sets, !allowed) == 0 &
    set_sizes(sets) <= max_size
}
