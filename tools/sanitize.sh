#!/usr/bin/env bash
# Runs the tests with the C++ built under g++'s sanitizers, on Linux.
#   tools/sanitize.sh [PATTERN [SANITIZERS...]]
# PATTERN picks test files. SANITIZERS default to "address,undefined" and "thread".
set -euo pipefail
cd "$(dirname "$0")/.."

pattern=${1:-.}
builds=("${@:2}")
[ ${#builds[@]} -gt 0 ] || builds=(address,undefined thread)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for sanitizers in "${builds[@]}"; do
  echo "-- $sanitizers"
  build=$work/${sanitizers/,/-}
  mkdir -p "$build/library" "$build/source"
  git ls-files -z | xargs -0 cp --parents -t "$build/source"
  flags="-O1 -g1 -fsanitize=$sanitizers -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  printf '%s\n' "CXX17 = ${CXX:-g++}" "CXX17FLAGS = $flags" "LDFLAGS = -fsanitize=$sanitizers" \
    > "$build/Makevars"
  R_MAKEVARS_USER=$build/Makevars MAKEFLAGS=-j$(nproc) \
    R CMD INSTALL --no-docs --no-test-load -l "$build/library" "$build/source" > "$build/log" 2>&1 ||
    { cat "$build/log"; exit 1; }

  # R is not built with the sanitizer, so its runtime is loaded first, into R's own binary alone.
  # R frees little at exit, so only leaks from our code count.
  [ "$sanitizers" = thread ] && runtime=libtsan.so || runtime=libasan.so
  preload="$(g++ -print-file-name=$runtime) $(g++ -print-file-name=libstdc++.so)"
  R_LIBS=$build/library${R_LIBS:+:$R_LIBS} \
    ASAN_OPTIONS="detect_leaks=1:leak_check_at_exit=1:allocator_may_return_null=1" \
    LSAN_OPTIONS="exitcode=0:log_path=$build/leaks" \
    TSAN_OPTIONS="halt_on_error=1:die_after_fork=0:allocator_may_return_null=1" \
    R CMD setarch -R env LD_PRELOAD="$preload" "$(R RHOME)/bin/exec/R" --no-echo --vanilla \
    -f tools/sanitize.R --args "$pattern" "$build/finished" || true
  if grep -sE 'exactmarkov(::|[.]so)' "$build"/leaks.* || [ ! -e "$build/finished" ]; then
    cat "$build"/leaks.* 2> /dev/null | head -n 100
    exit 1
  fi
done
