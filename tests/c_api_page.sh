#!/bin/sh
# Prints docs/reference/c-api.md from the headers, and fails if a declaration has no comment of its
# own. Run it from the root.
#
# A header's first comment introduces it. A later comment that stands alone starts a section, whose
# title is its first sentence. Any other comment describes the declaration below it.
set -eu
export LC_ALL=C

# In the order in which a user meets them. Any further header follows.
first="core context program run text ir types attributes natives"
headers=$( (printf 'include/pdlvm/%s.h\n' $first && ls include/pdlvm/*.h) |
  awk '!/\/pdlvm\.h$/ && !seen[$0]++')

cat <<'END'
# C API

<!-- Made from include/pdlvm/ by `./dev api-pages`. Change the headers' comments, not this page. -->

This page lists everything that `#include <pdlvm/pdlvm.h>` declares, header by header.
[Embedding](../guides/embedding.md) introduces the API with examples.

END
for header in $headers; do
  name=${header##*/}
  echo "[\`$name\`](#${name%.h}h)"
done | sed '$!s/$/ ·/'

awk '
# Marks the names of the API as code, and links the pages of the manual.
function markdown(text,    parts, count, i, result) {
  count = split(text, parts, "`")
  for (i = 1; i <= count; i++) {
    if (i % 2) {
      gsub(/(pdlvm|PDLVM)_[A-Za-z0-9_]+\*?|FILE \*/, "`&`", parts[i])
      gsub(/docs\/[a-z\/-]+\.md/, "[&](../../&)", parts[i])
    }
    result = result (i > 1 ? "`" : "") parts[i]
  }
  return result
}
function print_comment(    lines, count, i) {
  count = split(comment, lines, "\n")
  if (count) print ""
  for (i = 1; i <= count; i++) print lines[i] ~ /^    / ? lines[i] : markdown(lines[i])
  comment = ""
}
function print_section(    end) {
  end = match(comment, /\.( |\n|$)/)
  print "\n### " substr(comment, 1, end - 1)
  comment = substr(comment, end + 2)
  print_comment()
}
function first_match(text, pattern) { return match(text, pattern) ? substr(text, RSTART, RLENGTH) : "" }
function name_of(code,    name, names, count, i) {
  if (code ~ /^PDLVM_API/) name = first_match(code, "pdlvm_[a-z0-9_]+[(]")
  else if (code ~ /^typedef struct \{/) name = first_match(code, "\n} [a-z0-9_]+")
  else if (code ~ /^typedef/) name = first_match(code, "pdlvm_[a-z0-9_]+[;)]")
  else if (code ~ /^#define/) name = first_match(code, "PDLVM_[A-Z0-9_]+")
  else {
    # An enum is named by the prefix that its constants share.
    name = first_match(code, "PDLVM_[A-Z0-9_]+ =")
    count = split(code, names, "\n")
    for (i = 1; i <= count; i++)
      while (names[i] ~ /^ +PDLVM_/ && !index(names[i], name)) sub(/[^_]*_?$/, "", name)
    if (name ~ /_$/) return name "*"
  }
  gsub(/[^A-Za-z0-9_]/, "", name)
  return name
}
function print_declaration(    name) {
  name = name_of(code)
  if (comment == "") {
    print FILENAME ":" code_line ": " name " needs a comment above it" >"/dev/stderr"
    status = 1
  }
  if (sub(/^PDLVM_API /, "", code)) gsub(/\n          /, "\n", code)
  print "\n#### `" name "`\n\n```c\n" code "\n```"
  print_comment()
  code = ""
}

FNR == 1 { header = FILENAME; sub(/.*\//, "", header); print "\n## `" header "`" }
code != "" && (/^$/ && depth == 0 || /^(PDLVM_API|typedef|#|\/\*)/) { print_declaration() }
/^\/\*/ { in_comment = 1 }
in_comment {
  in_comment = !sub(/ *\*\/$/, "")
  if (!in_comment && $0 == "") next
  sub(/^(\/\*| \*) ?/, "")
  comment = comment (comment == "" ? "" : "\n") $0
  next
}
/^#ifndef/ { print_comment() }
/^$/ && comment != "" && code == "" { print_section() }
code != "" || /^(PDLVM_API|typedef|enum|#define PDLVM_[A-Z_]+ )/ && !/^#define PDLVM_API/ {
  if (code == "") code_line = FNR
  code = code (code == "" ? "" : "\n") $0
  depth += /\{$/ - /^\}/
}
END { exit status }' $headers
