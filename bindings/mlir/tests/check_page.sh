#!/bin/sh
# Runs docs/guides/mlir.md, which must print what it shows.
set -eu
root=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$root/build" build
sh "$root/tests/run_page.sh" "$root/docs/guides/mlir.md"
