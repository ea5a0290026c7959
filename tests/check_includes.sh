#!/bin/sh
# Holds each #include to the table of folders in docs/internals/architecture.md: a folder includes only from
# those above it. One whose row says "public API only" includes only that API and other such folders.
# The big integers and the hash stand alone, so any folder may use them. Run it from the root.
set -eu

awk -F'`' '
function key_of(folder) { sub(/^(src|include)\//, "", folder); sub(/\/.*/, "", folder); return folder }
function refuse(cause) { print FILENAME ":" FNR ": " cause >"/dev/stderr"; status = 1 }
FILENAME ~ /\.md$/ {
  if (/^\| `[a-z\/]*\/` \|/) {
    row[key_of($2)] = ++rows
    public_only[key_of($2)] = /public API only/
  }
  next
}
FNR == 1 && !((own = key_of(FILENAME)) in row) { refuse("its folder is not in the table") }
own in row && /^# *include *("|<[a-z]*\/)/ {
  path = $0
  sub(/^[^"<]*./, "", path)
  if (path ~ /^base\/(bigint|hash)\.h/) next
  used = path ~ /\// ? key_of(path) : own
  if (used in row ? row[used] > row[own] || (public_only[own] && !public_only[used] && used != "pdlvm") : /"/)
    refuse(own " may not include from " used)
}
END { exit status }' docs/internals/architecture.md include/pdlvm/* bytecode/* src/*/*
