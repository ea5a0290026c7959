#!/bin/sh
# Sets an editor up as docs/guides/editors.md says, with an installed pdlvm, and has it edit the
# page's example. Usage, from the root: check.sh neovim|vscode BUILD_FOLDER
set -eu
tests=$PWD/tests/editors
page=$PWD/docs/guides/editors.md
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cmake --install "$2" --prefix "$work/prefix" >/dev/null
export PATH="$work/prefix/bin:$PATH" XDG_CONFIG_HOME="$work/config" XDG_DATA_HOME="$work/data" \
  XDG_STATE_HOME="$work/state" XDG_CACHE_HOME="$work/cache"

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && exit 1; }; }

# Prints the page's first block in that language.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`\`\`/!p;}" "$page"; }

mkdir "$work/my rules"
block pdll >"$work/my rules/try.pdll"

check_neovim() {
  mkdir -p "$XDG_CONFIG_HOME/nvim"
  block lua >"$XDG_CONFIG_HOME/nvim/init.lua"
  quietly timeout 120 nvim --headless -n "$work/my rules/try.pdll" -S "$tests/neovim.lua"
}

# code-server is VS Code in a browser. A second extension drives it, and writes the verdict. Both
# programs would call their makers, so they get a network of their own, which has only loopback.
check_vscode() {
  isolated="unshare --map-root-user --net --pid --mount-proc --kill-child"
  code="code-server --extensions-dir $work/extensions"
  for extension in "$work/prefix/share/pdlvm/vscode" "$tests/vscode"; do
    copy=$(mktemp -d -p "$work")
    cp -r "$extension/." "$copy"
    (cd "$copy" && quietly sh -ec "$(block sh | sed "s|^code |$isolated $code |")")
  done
  mkdir "$work/my rules/.vscode"
  echo "{\"pdlvm.path\": \"$(command -v pdlvm)\", \"pdlvm.arguments\": [\"-I\", \"lib\"]}" \
    >"$work/my rules/.vscode/settings.json"
  mkdir "$work/my rules/lib"
  : >"$work/my rules/lib/other.pdll"
  mkfifo "$work/verdict"
  verdict=$(VERDICT=$work/verdict EXTENSIONS_GALLERY='{}' timeout -s KILL 120 $isolated sh -ec "
    ip link set lo up
    $code --auth none --bind-addr 127.0.0.1:8080 --disable-telemetry --disable-update-check \
      --disable-workspace-trust >'$work/log' 2>&1 &
    until grep -qs 'listening on http' '$work/log'; do sleep 0.2; done
    chromium --headless --no-sandbox --remote-debugging-port=0 --user-data-dir='$work/browser' \
      'http://127.0.0.1:8080/?folder=$work/my%20rules' >/dev/null 2>&1 &
    cat '$work/verdict'" || echo "VS Code gave no verdict")
  [ "$verdict" = passed ] || { echo "$verdict" >&2 && exit 1; }
}

"check_$1"
echo "The set-up for $1 works."
