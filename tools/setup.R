# Installs the package from this checkout into the user's library, with what it needs from CRAN.

# The packages that DESCRIPTION's `fields` name, each with its least version.
declared_packages <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>= *|\\)", "", entries), "0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

is_missing <- function(package, version) {
  !nzchar(system.file(package = package)) || utils::packageVersion(package) < version
}

# `extras` are suggested packages that the caller needs too.
install_exactmarkov <- function(extras = character()) {
  if (!file.exists("src/bindings/session.h")) {
    stop("Run this from the root of the exactmarkov checkout.", call. = FALSE)
  }
  library <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
  dir.create(library, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(library, .libPaths()))
  cores <- min(8, parallel::detectCores(), na.rm = TRUE)
  Sys.setenv(MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-j", cores)))
  # testthat needs fs, which needs either cmake or the system's libuv headers.
  if (nzchar(Sys.which("cmake"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")

  needed <- c(declared_packages(c("Imports", "LinkingTo")), declared_packages("Suggests")[extras])
  missing <- function() unique(names(needed)[mapply(is_missing, names(needed), needed)])
  if (length(missing()) > 0) {
    message("Installing ", toString(missing()), " into ", library)
    if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1, local.only = TRUE)
    utils::install.packages(missing(), library, quiet = TRUE, Ncpus = cores)
  }
  if (length(missing()) > 0) {
    stop("Could not install ", toString(missing()), ".", call. = FALSE)
  }

  message("Building exactmarkov into ", library)
  log <- tempfile()
  arguments <- c("CMD", "INSTALL", "--strip", "-l", shQuote(library), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments, stdout = log, stderr = log) != 0) {
    writeLines(readLines(log))
    stop("Could not build exactmarkov.", call. = FALSE)
  }
}
