#!/usr/bin/env bash
# Checks our C++ with clang-format, clang-tidy and the compiler's warnings.
#   tools/lint-cpp.sh [UNIT...]
set -euo pipefail
cd "$(dirname "$0")/.."

ours() { find src -type f -name "$1" ! -name RcppExports.cpp ! -path 'src/units/*' | sort; }
include() { Rscript -e "cat($1)"; }
flags=(
  -std=c++17 -Isrc -Wall -Wextra -Werror
  -isystem "$(include 'R.home("include")')"
  -isystem "$(include 'system.file("include", package = "Rcpp")')"
  -isystem "$(include 'system.file("include", package = "RcppEigen")')"
)

{ ours '*.cpp'; ours '*.h'; } | xargs clang-format --dry-run --Werror

if { ours '*.cpp'; ours '*.h'; } | grep -v ^src/bindings/ |
  xargs grep -lE '#include <(R[.a-z]|Rcpp)'; then
  echo "Only src/bindings/ may include R's headers." >&2
  exit 1
fi

# A file that has passed is not checked again until it, one of its headers or a tool changes.
export passed=${XDG_CACHE_HOME:-$HOME/.cache}/exactmarkov-ci/linted
mkdir -p "$passed"
tools=$(g++ --version; clang-tidy --version; cat .clang-tidy tools/lint-cpp.sh)
export tools

lint_file() {
  set -euo pipefail
  local file=${*: -1} flags=("${@:1:$#-1}") stamp
  stamp=$passed/$({ echo "$tools"; g++ "${flags[@]}" -w -E -C -dD "$file"; } | sha256sum | cut -c 1-64)
  [ ! -e "$stamp" ] || return 0
  g++ "${flags[@]}" -fsyntax-only "$file"
  clang-tidy --quiet "$file" -- "${flags[@]}" -fno-caret-diagnostics
  touch "$stamp"
}
export -f lint_file
[ $# -gt 0 ] || set -- src/units/*.cpp src/dag/kernel/*.cpp
printf '%s\n' "$@" | xargs -P "$(nproc)" -n 1 bash -c 'lint_file "$@"' lint_file "${flags[@]}"
