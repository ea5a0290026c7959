#!/bin/sh
# Runs a page of the manual in the current folder, and fails unless it prints what the page shows.
# Usage: run_page.sh [--basic] PAGE
#
# A fenced block that starts with `// NAME.pdll`, or the like, is saved under that name. In a
# `console` block, each line that starts with `$ ` is a command, and the rest is their output.
# A block whose fence says more, as in `console needs=mlir`, is left out by --basic.
set -eu
basic=0
if [ "$1" = --basic ]; then
  basic=1
  shift
fi
awk -v basic=$basic '
  /^```/ { language = substr($1, 4); is_run = !(basic && NF > 1); file = ""; is_first = 1; next }
  is_first && language != "" && /^\/\/ [a-z_0-9]+\.(pdll|mlir|dialect|c|td)$/ { file = $2 }
  language == "pdll" && file == "" { print FILENAME ":" NR ": a block without a name"; exit 1 }
  { is_first = 0 }
  file != "" { print >file }
  language == "console" && is_run { print >"shown" }
' "$1"
grep '^\$ ' shown >commands
while IFS= read -r line; do
  printf '%s\n' "$line"
  sh -c "${line#\$ }" </dev/null 2>&1 || [ $? = 1 ] || echo "(it crashed, or was misused)"
done <commands >printed
diff -u shown printed >&2
for file in *.pdll *.c; do
  [ ! -e "$file" ] || grep '^\$ ' "$1" | grep -qF "$file" || grep -qF "#include \"$file\"" ./*.pdll || {
    echo "no command uses $file" >&2
    exit 1
  }
done
