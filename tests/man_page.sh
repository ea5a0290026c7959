#!/bin/sh
# Checks that the man page has an entry for each command and option of the help, which fails if the
# help takes a shape that cmake/ManPage.cmake cannot read. Usage: man_page.sh COMMAND PAGE
set -eu
entries=$(sed -n '/^\.TP$/ { n; s/\\f[BIR]//g; s/\\-/-/g; s/^-., //; s/ .*//; p; }' "$2")
commands=$("$1" --help | sed -n 's/^  *pdlvm \([a-z-]*\)  *[^a-z ].*/\1/p')
options=$(for command in '' $commands; do "$1" $command --help; done | grep -o -- '--[a-z][a-z-]*')
for word in apply --patterns $commands $options; do
  printf '%s\n' "$entries" | grep -qxF -- "$word" || {
    echo "the man page has no entry for $word" >&2
    exit 1
  }
done

# The examples must run too. Standard input stands in for what mlir-opt would print.
examples=$(sed -n '/^\.EX$/,/^\.EE$/ { s/\\-/-/g; s/\\(aq/'"'"'/g; /pdlvm /p; }' "$2")
PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp patterns/examples/arith.mlir "$work/input.mlir"
cd "$work"
echo '#include "arith.pdll"' >rules.pdll
sh -ec "${examples:?}" <input.mlir >/dev/null
