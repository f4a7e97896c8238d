read_score_lines <- function(lines, end = "\n", ...) {
  path <- withr::local_tempfile()
  writeBin(charToRaw(paste0(enc2utf8(lines), end, collapse = "")), path)
  read_local_scores(path, ...)
}

score_lines <- function(x, ...) {
  path <- withr::local_tempfile()
  write_local_scores(x, path, ...)
  readLines(path)
}

two_nodes <- c("2", "a 2", "-3 0", "-2.5 1 b", "b 2", "-4 0", "-3.5 1 a")

test_that("a file is read and written in GOBNILP's layout", {
  scores <- read_score_lines(two_nodes)
  expect_identical(tidy(scores), tibble::tibble(
    node = c("a", "a", "b", "b"), parents = list(character(), "b", character(), "a"),
    log_score = c(-3, -2.5, -4, -3.5)
  ))
  expect_identical(score_lines(scores), two_nodes)
  expect_identical(glance(scores)$n_observations, NA_integer_)
  expect_output(print(scores), "Variables: a, b")
})

test_that("scores, names and constraints survive a round trip to the last bit", {
  odd <- c("a b", "1", "f(x)[1]", "\u8eab\u9577", "50%20", "tab\t{x}\n")
  scores <- local_scores(stats::setNames(swiss, odd),
    max_parents = 3, tiers = list(odd[1:2], odd[3:6]), required = data.frame(from = 1, to = odd[3])
  )
  lines <- score_lines(scores)
  expect_identical(lines[2], "a%20b 2")
  copy <- expect_silent(read_score_lines(lines))
  fields <- c("nodes", "sets", "log_scores", "allowed", "required", "max_parents")
  expect_identical(copy[fields], scores[fields])

  set.seed(1)
  wide <- local_scores(matrix(rnorm(530), 10), max_parents = 1)
  expect_identical(read_score_lines(score_lines(wide))[fields], wide[fields])
})

test_that("sets of weight 0 are not written", {
  scores <- read_score_lines(replace(two_nodes, 3, "-inf 0"))
  expect_identical(tidy(scores)$log_score[1], -Inf)
  expect_identical(score_lines(scores), c("2", "a 1", two_nodes[4:7]))
})

test_that("line ends, tabs, blank lines, a byte-order mark and the sets' order do not matter", {
  wanted <- read_score_lines(two_nodes)
  expect_identical(read_score_lines(two_nodes, "\r\n"), wanted)
  expect_identical(read_score_lines(two_nodes, " \n\n"), wanted)
  expect_identical(read_score_lines(paste(two_nodes, collapse = "\n"), ""), wanted)
  expect_identical(read_score_lines(paste(" ", gsub(" ", "\t", two_nodes))), wanted)
  expect_identical(read_score_lines(c("\ufeff2", two_nodes[-1], "", "\t")), wanted)
  expect_identical(read_score_lines(two_nodes[c(1, 2, 4, 3, 5, 7, 6)]), wanted)
  expect_identical(read_score_lines(replace(two_nodes, 4, "-2.5E+00 1 b")), wanted)
})

test_that("numbered variables are labels, and other programs' percent signs are kept", {
  expect_message(numbered <- read_score_lines(chartr("ab", "10", two_nodes)), "prior_uniform")
  expect_identical(tidy(numbered)$parents[c(2, 4)], list("0", "1"))
  percents <- c("100%", "%zz", "%00", "%ff", "%2", "p%41", "a%2cb")
  for (name in c(percents, "#kids", "caf\u00e9", "#", "NA")) {
    expect_identical(read_score_lines(sub("a", name, two_nodes, fixed = TRUE))$nodes, c(name, "b"))
  }
})

test_that("a pruned or incomplete file is refused unless that is meant, and then noted", {
  scores <- local_scores(swiss, score_bge())
  keep_sets <- function(keep) {
    scores$sets <- Map(`[`, scores$sets, keep)
    scores$log_scores <- Map(`[`, scores$log_scores, keep)
    score_lines(scores)
  }
  beats_subsets <- Map(function(sets, values) {
    mapply(function(set, value) all(values[bitwAnd(sets, set) == sets] <= value), sets, values)
  }, scores$sets, scores$log_scores)
  pruned <- "exactmarkov_error_pruned"
  expect_error(read_score_lines(keep_sets(beats_subsets)), "looks pruned", class = pruned)
  copy <- read_score_lines(keep_sets(beats_subsets), incomplete = TRUE)
  expect_output(print(copy), "looks pruned")
  best <- function(x) dag_class(dag_best(dag_posterior(x, prior = prior_uniform())))$adjacency
  expect_equal(best(copy), best(scores))
  expect_error(read_score_lines(keep_sets(list(-9))), "incomplete: it lacks 6", class = pruned)
  expect_error(read_score_lines(c(two_nodes[1:4], "b 1", "-4 0")), "pruned", class = pruned)
  expect_error(read_score_lines(c(2, "a 1", "-3 0", "b 1", "-4 0")), "pruned", class = pruned)
})

test_that("blip's comments and Gibby's candidate parents are skipped", {
  read <- function(lines) suppressMessages(tidy(read_score_lines(lines, nodes = c("a", "b"))))
  plain <- chartr("ab", "01", two_nodes)
  wanted <- tidy(read_score_lines(two_nodes))
  expect_identical(read(plain), wanted)
  expect_identical(read(c("# 2", "2", "# Max degree: 3", plain[2:3], " #", plain[-1:-3])), wanted)
  expect_identical(read(c(plain, "# 7")), wanted)
  expect_identical(read(c("2", "0 3", "0 -1 1", plain[-1:-2])), wanted)
  expect_identical(read(plain[c(1, 5:7, 2:4)]), wanted[c(3, 4, 1, 2), ])
  expect_error(read(two_nodes), "numbers from 0", class = "exactmarkov_error_argument")
  expect_error(read_score_lines(plain, nodes = "a"), "the 2 names")
})

test_that("a numbered file with a prior in it gives the same posterior", {
  scores <- local_scores(swiss[1:4])
  odds <- prior_edges(data.frame(from = "Education", to = "Fertility", odds = 9), others = 0.5)
  for (prior in list(prior_fair(), odds)) {
    lines <- score_lines(scores, numbered = TRUE, prior = prior)
    expect_identical(lines[seq(2, 29, 9)], paste(0:3, 8))
    expect_match(lines, "^[-0-9. ]+$")
    copy <- suppressMessages(read_score_lines(lines, nodes = scores$nodes))
    expect_equal(
      dag_edges(dag_posterior(copy, prior = prior_uniform())),
      dag_edges(dag_posterior(scores, prior = prior))
    )
  }
})

test_that("damage is named by its line", {
  damaged <- function(lines, message) {
    expect_error(read_score_lines(lines), message, class = "exactmarkov_error_file")
  }
  changed <- function(line, text, message) {
    damaged(replace(two_nodes, line, text), paste("Line", line, message))
  }
  damaged("", "Line 1 .*empty")
  for (text in c("0", "-1", "2 2", "a,b", "18446744073709551616")) {
    changed(1, text, "should hold the number of variables")
  }
  changed(1, "1001", ".*limit is 1000")
  for (text in c("b", "b 0", "b c 2", "b 1.5")) {
    changed(5, text, "should hold a variable's name")
  }
  for (text in c("NaN 0", "Inf 0", "1e999 0", "-2,5 1 b", "-2", "-2 1", "-2 0 b", "{x} 0")) {
    changed(4, text, "should hold number 2 of the 2 parent sets of \"a\"")
  }
  changed(5, "a 2", "repeats \"a\"")
  changed(4, "-2 0", "repeats the parent set of line 3")
  changed(4, "-2 1 c", "names \"c\"")
  changed(4, "-2 1 a", "makes \"a\" its own parent")
  changed(4, "-2 2 b b", "names \"b\" twice")
  changed(4, paste0("-2 1 x", strrep("\u20ac", 100)), "names")
  damaged(two_nodes[1:6], "Line 6 ends the file after 1 of the 2")
  damaged(two_nodes[1:4], "Line 4 ends the file after 1 of its 2 variables")
  damaged(replace(two_nodes, 5, "b 99999999999999"), "Line 7 ends the file")
  damaged(c(two_nodes, "", "-1 0"), "Line 9 comes after")
  damaged(sub("b", "%2B", chartr("a", "+", two_nodes)), "\"[+]\" in two ways")
  damaged(c("1", "a 1", "-Inf 0"), "no finite score")
})

test_that("a missing file, a binary file and a failed write are errors", {
  path <- withr::local_tempfile()
  expect_error(read_local_scores(path), class = "exactmarkov_error_file")
  expect_error(
    write_local_scores(local_scores(trees), file.path(path, "scores.jkl")),
    class = "exactmarkov_error_file"
  )
  saveRDS(trees, path, compress = FALSE)
  expect_error(read_local_scores(path), class = "exactmarkov_error_file")
  expect_error(write_local_scores(trees, path), class = "exactmarkov_error_argument")
})

test_that("no file is written that is too large to read", {
  scores <- local_scores(Titanic)
  path <- withr::local_tempfile()
  write_local_scores(scores, path)
  chunks <- format_score_file(scores, file.size(path))
  expect_equal(unlist(strsplit(chunks, "\n")), readLines(path))
  expect_error(format_score_file(scores, file.size(path) - 1), class = "exactmarkov_error_limit")
})

test_that("a file whose nodes have default limits of their own is complete", {
  withr::local_seed(1)
  x <- as.data.frame(matrix(stats::rnorm(200 * 15), 200))
  x$V15 <- x$V15 + rowSums(x[1:6])
  scores <- local_scores(x, score_bge())
  expect_gt(length(unique(lengths(scores$log_scores))), 1)
  expect_equal(read_score_lines(score_lines(scores))$log_scores, scores$log_scores)
})
