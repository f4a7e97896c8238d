no_table <- "exactmarkov_error_no_table"

# Every table of dimensions `dim` with counts from 0 to `most`, in rows.
all_tables <- function(dim, most) as.matrix(expand.grid(rep(list(0:most), prod(dim))))

named_array <- function(values, dim) {
  array(values, dim, stats::setNames(lapply(dim, seq_len), letters[seq_along(dim)]))
}

margins_of <- function(x, sets) lapply(sets, marginSums, x = x)

found_or_none <- function(code) tryCatch(code, exactmarkov_error_no_table = function(error) NULL)

test_that("a matrix is found just when enumeration has one", {
  withr::local_seed(1)
  tables <- all_tables(c(3, 3), 2)
  sums <- tables %*% t(toric_margins(c(3, 3), list(1, 2)))
  has_table <- replicate(120, {
    upper <- sample(2, 1)
    zeros <- list(matrix(FALSE, 3, 3), diag(3) == 1, matrix(stats::runif(9) < 0.2, 3))
    zeros <- zeros[[sample(3, 1)]]
    totals <- stats::rmultinom(2, 5, rep(1, 3))
    is_member <- colSums(t(sums) != c(totals)) == 0 & colSums(t(tables) > upper * !c(zeros)) == 0
    margins <- list(totals[, 1], totals[, 2])
    x <- found_or_none(fiber_table(margins, upper = upper, structural_zeros = zeros))
    found <- if (is.null(x)) 0 else sum(colSums(t(tables[is_member, , drop = FALSE]) != c(x)) == 0)
    c(any(is_member), found)
  })
  expect_equal(has_table[2, ], has_table[1, ])
  expect_true(mean(has_table) > 0.2 && mean(has_table) < 0.8)
})

test_that("a graph is found just when enumeration has one", {
  withr::local_seed(1)
  for (directed in c(FALSE, TRUE)) {
    size <- 5 - directed
    places <- which(if (directed) diag(size) == 0 else upper.tri(diag(size)))
    ends <- arrayInd(places, c(size, size))
    graphs <- all_tables(length(places), 1)
    out <- graphs %*% diag(size)[ends[, 1], ]
    into <- graphs %*% diag(size)[ends[, 2], ]
    has_graph <- replicate(80, {
      wanted <- stats::rmultinom(2, 10 - 3 * directed, rep(1, size))
      wanted[, 2] <- wanted[, 1 + directed]
      zero <- if (stats::runif(1) < 0.5) sample(length(places), 1)
      degrees <- if (directed) list(wanted[, 1], wanted[, 2]) else wanted[, 1]
      zeros <- replace(matrix(FALSE, size, size), places[zero], TRUE)
      x <- found_or_none(fiber_table(degrees = degrees, structural_zeros = zeros))
      sums <- if (directed) cbind(out, into) else cbind(out + into, out + into)
      is_member <- colSums(t(sums) != c(wanted)) == 0 & rowSums(graphs[, zero, drop = FALSE]) == 0
      c(any(is_member), !is.null(x), is.null(x) || all(
        x %in% 0:1, diag(x) == 0, x[zeros] == 0, c(rowSums(x), colSums(x)) == wanted,
        directed || isSymmetric(x)
      ))
    })
    expect_identical(has_graph[2, ], has_graph[1, ])
    expect_true(all(has_graph[3, ]) && any(has_graph[1, ]) && !all(has_graph[1, ]))
  }
})

test_that("tables of several variables are found from named margins in any layout", {
  withr::local_seed(1)
  models <- list(
    list(1, 2, 3, 4), list(1:2, 3:4, 3:2), list(c(4, 1, 2), 2:3), list(1:2, 2:3, 3:4, c(4, 1)),
    combn(4, 2, simplify = FALSE)
  )
  for (sets in models) {
    x <- named_array(stats::rpois(72, 1), c(3, 2, 4, 3))
    margins <- margins_of(x, sets)
    found <- aperm(fiber_table(margins), letters[1:4])
    expect_equal(lapply(margins_of(found, sets), c), lapply(margins, c))
    expect_gte(min(found), 0)
  }
  turned <- list(marginSums(Titanic, 1:2), marginSums(Titanic, c(4, 1))[, 4:1])
  expect_equal(marginSums(fiber_table(turned), 1:2), turned[[1]])
  expect_equal(marginSums(fiber_table(turned), c(3, 1))[, 4:1], turned[[2]])
  expect_equal(fiber_table(list(c(0, 0), 0)), matrix(0, 2, 1))
  expect_equal(sum(fiber_table(list(c(3, NA), c(2, 5)))[2, ]), 4)
})

test_that("margins that no table has are refused, and those that disagree are named", {
  # Each pair agrees, but a = b, b = c and a != c cannot all hold.
  pair <- function(values, names) array(values, c(2, 2), stats::setNames(list(1:2, 1:2), names))
  odd <- Map(pair, list(diag(2), diag(2), 1 - diag(2)), strsplit(c("ab", "bc", "ac"), ""))
  expect_error(fiber_table(odd), "No table", class = no_table)
  odd[[3]][1] <- 1
  expect_error(fiber_table(odd), "a:b.*a:c.*a=1 is 1 .* 2", class = no_table)
  expect_error(fiber_table(list(rows = 1:2, columns = 1:3)), "rows.*columns", class = no_table)
  expect_error(fiber_table(degrees = c(3, 3, 1, 1)), "No graph", class = no_table)
  expect_error(fiber_table(list(c(1.5, 1.5), 3)), "Var1=1", class = "exactmarkov_error_counts")
  expect_error(fiber_table(list(diag(2), 2)), "names", class = "exactmarkov_error_margins")
  for (wrong in list(list(), 1:3, list("a"), mtcars)) {
    expect_error(fiber_table(wrong), class = "exactmarkov_error_argument")
  }
  expect_error(fiber_table(list(1, 1), degrees = 0), "either")
  expect_error(fiber_table(degrees = list(1:2, 1:3)), class = "exactmarkov_error_argument")
})

test_that("the bounds of suppressed cells are their ranges over all completions", {
  withr::local_seed(1)
  completions <- all_tables(6, 3)
  for (case in 1:30) {
    dim <- if (case %% 2 == 0) c(3, 3) else c(2, 2, 3)
    sets <- if (case %% 2 == 0) list(1, 2) else list(1:2, 3)
    least <- case %% 3 %/% 2
    x <- named_array(stats::rpois(prod(dim), 5), dim)
    hidden <- sort(sample(length(x), 6))
    x[hidden] <- sample(least:3, 6, TRUE)
    margins <- margins_of(x, sets)
    margins[[2]][if (case %% 5 == 0) 1:2] <- NA
    a <- toric_margins(dim, sets)[!is.na(unlist(margins)), hidden]
    fits <- colSums(a %*% t(completions) != c(a %*% x[hidden])) == 0
    fiber <- completions[fits & rowSums(completions < least) == 0, , drop = FALSE]
    rows <- fiber_bounds(replace(x, hidden, NA), sets, margins = margins, lower = least, upper = 3)
    expect_equal(rbind(rows$lower, rows$upper)[, hidden], unname(apply(fiber, 2, range)))
    expect_equal(c(rows$lower[-hidden], rows$upper[-hidden]), rep(x[-hidden], 2))
    expect_identical(which(rows$hidden), hidden)
  }
})

test_that("a lower bound narrows the fiber of a whole table", {
  x <- named_array(c(2, 1, 3, 1, 4, 1, 1, 2), c(2, 2, 2))
  for (sets in list(list(1, 2:3), combn(3, 2, simplify = FALSE))) {
    fiber <- count_solutions(toric_margins(dim(x), sets), x)
    wanted <- apply(fiber[, colSums(fiber < 1) == 0, drop = FALSE], 1, range)
    margins <- margins_of(x, sets)
    for (rows in list(
      fiber_bounds(x, sets, lower = 1), fiber_bounds(margins = margins, lower = 1),
      fiber_bounds(x, sets, margins = rev(margins), lower = 1)
    )) {
      expect_equal(rbind(rows$lower, rows$upper), wanted)
    }
  }
  expect_error(fiber_bounds(x, list(1, 2:3), lower = 2), "a=2,b=1,c=1", class = "exactmarkov_error")
})

test_that("a publication may be a frame, or a table with its totals", {
  x <- marginSums(HairEyeColor, 1:2)
  published <- replace(x, x < 15, NA)
  margins <- list(rowSums(x), colSums(x))
  rows <- fiber_bounds(published, list(1, 2), margins = margins)
  printed <- stats::addmargins(x)
  printed[1:4, 1:4] <- published
  expect_identical(fiber_bounds(printed), rows)
  expect_identical(fiber_bounds(printed, ~ Hair + Eye), rows)
  frame <- as.data.frame(published)[16:1, ]
  expect_identical(fiber_bounds(frame, Freq ~ Hair + Eye, margins = margins), rows)
  expect_identical(fiber_bounds(published, ~ Eye + Hair, margins = rev(margins)), rows)
  pinned <- sum(rows$hidden & rows$lower == rows$upper)
  expect_output(print(rows), sprintf("%d of these %d hidden", pinned, sum(x < 15)))
  expect_error(fiber_bounds(published, list(1, 2)), "margins", class = "exactmarkov_error_margins")
  expect_error(fiber_bounds(published, list(1, 2), margins = margins[1]), "2 margins")
  wrong <- replace(published, 1, 200)
  expect_error(fiber_bounds(wrong, list(1, 2), margins = margins), "Hair=Black", class = no_table)
  open <- fiber_bounds(matrix(c(NA, 1, 2, 3), 2), list(1, 2), margins = list(c(NA, 4), c(NA, 5)))
  expect_identical(open$upper, c(Inf, 1, 2, 3))
})

test_that("totals over one variable alone disclose no cell", {
  x <- rbind(a = c(NA, NA), b = c(NA, NA), Total = c(6, 9))
  rows <- fiber_bounds(x)
  expect_equal(rbind(rows$lower, rows$upper), rbind(0, c(6, 6, 9, 9)))
  rows <- fiber_bounds(as.table(c(a = NA, b = NA, Total = 5)))
  expect_equal(rbind(rows$lower, rows$upper), rbind(0, c(5, 5)))
  expect_equal(fiber_bounds(x[-1, ])$lower, c(6, 9))
  expect_error(fiber_bounds(as.data.frame(x)), "numeric matrix", class = "exactmarkov_error")
  rownames(x) <- c("E", "W", "N")
  expect_error(fiber_bounds(x, list(1, 2)), "Total", class = "exactmarkov_error_margins")
})

test_that("named degrees are read by their names, or refused", {
  out <- c(0, 1, 2)
  expect_equal(rowSums(fiber_table(degrees = data.frame(In = rev(out), Out = out))), out)
  expect_equal(rowSums(fiber_table(degrees = list(deg_out = out, deg_in = rev(out)))), out)
  expect_error(fiber_table(degrees = list(to = rev(out), from = out)), "which")
})

test_that("bounds that the time limit cuts short are missing, and the others are right", {
  withr::local_seed(1)
  x <- array(0, c(10, 10, 10))
  x[1:2, 1:2, 1:2] <- c(3, 1, 1, 3, 2, 2, 4, 1)
  x[3:10, 3:10, 3:10] <- stats::rpois(512, 1)
  equations <- problem_equations(fiber_problem(~ .^2, x, list(progress = FALSE), NULL), NULL)
  local_time_limit(0.01)
  control <- fiber_control(1, 1, FALSE, NULL)
  expect_warning(found <- bounds_by_search(equations, control), "time_limit")
  expect_true(anyNA(found$lower) && !all(is.na(found$lower)))
  expect_true(all(found$lower <= equations$point & equations$point <= found$upper, na.rm = TRUE))
})
