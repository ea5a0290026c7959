#!/bin/sh
# Usage: run.sh [TARGET] [SECONDS] [LIBFUZZER_FLAG]...
# Fuzzes until the time is up or something is found. `./dev fuzz` builds what this runs.
set -eu
programs=build-fuzz/tests/fuzz work=build-fuzz/work all="mlir pdll gtir dialect image"
chosen=all seconds=600
case ${1:-} in [a-z]*) chosen=$1 && shift ;; esac
case ${1:-} in [0-9]*) seconds=$1 && shift ;; esac
[ "$chosen" != all ] || chosen=$all

for target in $all; do
  mkdir -p $work/$target/seeds $work/$target/corpus $work/$target/findings
  : >$work/$target/words
done
$programs/fuzz_seeds $work

for target in $chosen; do
  echo "== $target, for $seconds seconds"
  # The target keeps its own watch on time and leaks. The entropic schedule costs more than it gives.
  FUZZ_TARGET=$target $programs/fuzzer -max_total_time="$seconds" -max_len=32768 -timeout=0 \
    -detect_leaks=0 -entropic=0 -print_final_stats=1 -dict=$work/$target/words \
    -artifact_prefix=$work/$target/findings/ "$@" $work/$target/corpus $work/$target/seeds
done
