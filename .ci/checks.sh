# The checks that .ci/run makes. Each starts in its own copy of the tracked files; `root` is the
# checkout and `work` a temporary folder.

# The copy is a repository, since the tools list their files with git.
copy_source() {
  mkdir -p "$work/$1/exactmarkov"
  (cd "$root" && git ls-files -z | xargs -0 cp --parents -t "$work/$1/exactmarkov")
  cd "$work/$1/exactmarkov"
  git init -q && git add -Af
}

build() {
  R CMD INSTALL --no-docs -l "$1" . > ../build.log 2>&1 || { tail -n 100 ../build.log; return 1; }
}

# Later installations go to a library of this check's own, with these lines of Makevars added.
own_build() {
  printf '%s\n' "$@" | cat "$R_MAKEVARS_USER" - > ../Makevars
  export R_MAKEVARS_USER=$PWD/../Makevars R_LIBS_USER=$PWD/../library
}

check_tests() {
  own_build
  Rscript tools/test.R | tee ../tests.out
  # What testthat says when it skips a test for want of a package.
  ! grep -E 'cannot be loaded|is not installed' ../tests.out
}

check_generated() {
  Rscript tools/generate.R
  git add -AN
  git diff --exit-code
}

check_r_lints() {
  Rscript tools/lint.R
}

check_cpp_lints() {
  bash tools/lint-cpp.sh
}

check_package() {
  cd ..
  R CMD build --no-manual exactmarkov
  R CMD check --no-manual --no-tests --no-vignettes exactmarkov_*.tar.gz
  # Notes on the size of the library and on links to absent packages depend on the machine.
  ! grep -E '(NOTE|WARNING|ERROR)$' exactmarkov.Rcheck/00check.log |
    grep -vE '^Status|(installed package size|package dependencies|Rd cross-references).*NOTE'
}

# macOS users build with clang++.
check_clang() {
  own_build 'CXX17 = ccache clang++'
  Rscript tools/test.R
}

# The code of the AVX-512 kernel, at its width, on any processor.
check_wide_vectors() {
  own_build 'dag/kernel/portable.o: CXX17FLAGS = -O1 -Wno-psabi -DEXACTMARKOV_PORTABLE_WIDTH=8'
  Rscript tools/test.R dag-sums
}

check_sanitizers() {
  CXX="ccache g++" bash tools/sanitize.sh faults
}
