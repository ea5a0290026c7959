#!/bin/sh
# Runs a page in an empty folder, where a build stands in for an installed pdlvm.
# Usage: check_page.sh BUILD_FOLDER [--basic] PAGE, with absolute paths. See run_page.sh.
set -eu
tests=$(cd "$(dirname "$0")" && pwd)
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$tests/../patterns" patterns
ln -s "$build" build
ln -s "$build/tests/examples" build-examples
# A sanitizer's own exit status is 1, which would pass for a refusal.
export LC_ALL=C XDG_CACHE_HOME="$work/.cache" ASAN_OPTIONS=exitcode=70 UBSAN_OPTIONS=exitcode=70
PATH=$build:$build/tests/bin:$PATH sh "$tests/run_page.sh" "$@"
