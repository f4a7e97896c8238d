# markov_basis() beside `4ti2-markov -p64`, on the reference matrices with their rows and columns
# shuffled. `paths$markov` is 4ti2's program; by default it is the one on the PATH.
bench_bases <- function(paths) {
  folder <- file.path(paths$reference, "bases")
  cases <- utils::read.csv(file.path(folder, "expected.csv"))
  program <- if (is.null(paths$markov)) "4ti2-markov" else paths$markov
  set.seed(1)
  rows <- lapply(cases$name[which(cases$cpu_seconds > 0.1)], function(name) {
    a <- exactmarkov::read_4ti2(file.path(folder, paste0(name, ".mat")))
    race_bases(name, a[sample(nrow(a)), sample(ncol(a))], program)
  })
  do.call(rbind, rows)
}

race_bases <- function(name, a, program) {
  project <- file.path(tempfile(), name)
  dir.create(dirname(project))
  on.exit(unlink(dirname(project), recursive = TRUE))
  exactmarkov::write_4ti2(a, paste0(project, ".mat"))
  peer <- seconds(stopifnot(system2(program, c("-q", "-p64", shQuote(project))) == 0))
  ours <- vapply(1:2, function(threads) {
    seconds(exactmarkov::markov_basis(a, threads = threads, progress = FALSE), times = 3)
  }, 0)

  theirs <- exactmarkov::read_4ti2(paste0(project, ".mar"), type = "basis")
  degrees <- function(moves) sort(colSums(pmax(as.matrix(moves), 0)))
  stopifnot(identical(degrees(exactmarkov::markov_basis(a, progress = FALSE)), degrees(theirs)))
  detail <- sprintf(
    "%d moves: %.3f s on 2 threads, %.3f s on 1; 4ti2 %.2f s",
    length(degrees(theirs)), ours[2], ours[1], peer
  )
  figure(paste("Markov basis,", name), peer / ours[2], "times 4ti2", detail, at_least = 1)
}
