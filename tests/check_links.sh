#!/bin/sh
# Checks that each relative link in the Markdown files under the current folder leads to a file, and
# each #anchor to a heading of that file.
set -eu
export LC_ALL=C

pages=$(find . \( -name '.?*' -o -path './build*' \) -prune -o -name '*.md' -print | cut -c3- | sort)
awk '
# The anchor that GitHub gives a heading.
function anchor_of(heading) {
  sub(/^#+ +/, "", heading)
  gsub(/\]\([^)]*\)/, "", heading)
  gsub(/[^A-Za-z0-9 _-]/, "", heading)
  gsub(/ /, "-", heading)
  return tolower(heading)
}
function resolve(from, path) {
  if (path == "") return from
  sub(/[^\/]*$/, "", from)
  while (path ~ /^\.\.\// && sub(/[^\/]+\/$/, "", from)) path = substr(path, 4)
  return from path
}
function refuse(link, cause) { print places[link] ": " cause >"/dev/stderr"; status = 1 }

FNR == 1 { in_code = 0; is_page[FILENAME] }
/^ *```/ { in_code = !in_code; next }
in_code { next }
/^#+ / {
  anchor = FILENAME "#" anchor_of($0)
  repeats = anchors[anchor]++
  if (repeats) anchors[anchor "-" repeats]++
}
{
  gsub(/`[^`]*`/, "")
  while (match($0, /\]\([^) ]+\)/)) {
    target = substr($0, RSTART + 2, RLENGTH - 3)
    $0 = substr($0, RSTART + RLENGTH)
    if (target ~ /^[a-z]+:/) continue
    split(target, parts, "#")
    places[++links] = FILENAME ":" FNR
    files[links] = resolve(FILENAME, parts[1])
    headings[links] = parts[2]
  }
}
END {
  for (i = 1; i <= links; i++)
    if (!(files[i] in is_page) && system("test -e \047" files[i] "\047"))
      refuse(i, "there is no file " files[i])
    else if (headings[i] != "" && !((files[i] "#" headings[i]) in anchors))
      refuse(i, files[i] " has no heading #" headings[i])
  exit status
}' $pages
