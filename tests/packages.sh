#!/bin/sh
# Uses what is installed and packaged as users would, outside the checkout.
# Usage, from the root and after cpack: packages.sh BUILD_FOLDER
set -eu
source=$PWD
build=$(cd "$1" && pwd)
version=$("$build/pdlvm" --version)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "packages.sh: $*" >&2
  exit 1
}

quietly() {
  "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log" && echo "this failed: $*")"
}

# Takes a text, and a command that must succeed and print it.
expect() {
  wanted=$1
  shift
  quietly "$@"
  grep -qF -- "$wanted" "$work/log" || fail "no '$wanted' from $*: $(cat "$work/log")"
}

# Takes a command, and the prefix where it must find its rules.
check_command() {
  examples=$2/share/pdlvm/patterns/examples
  expect '{n[0][0] + n[0][1], n[1][0] + n[1][1]}' \
    "$1" apply -p unroll_tuple_maps "$examples/tuple_maps.gtir"
  expect '"tuple.make"(%7, %8)' "$1" apply -p unroll_tuple_maps "$examples/tuple_maps.mlir"
  echo '#include "arith.pdll"' >mine.pdll
  expect arith.shli "$1" apply -p mine.pdll "$examples/arith.mlir"
  echo 'Pattern => erase op<a.b>;' >"$2/share/pdlvm/patterns/only_here.pdll"
  quietly "$1" check only_here
}

# Takes a folder with the built examples. The installed tutorial and guides must print what they show.
check_guides() (
  libraries=$(dirname "$(find "$prefix" -name libpdlvm.a)")
  export LC_ALL=C CPATH="$prefix/include" LIBRARY_PATH="$libraries" LD_RUN_PATH="$libraries"
  docs=$prefix/share/doc/pdlvm/docs
  grep -l '^...console$' "$docs"/start/*.md "$docs"/guides/*.md >"$work/pages"
  while read -r page; do
    cd "$(mktemp -d -p "$work")"
    ln -s "$work/$1" build-examples
    sh "$source/tests/run_page.sh" --basic "$page"
  done <"$work/pages"
  cd "$(mktemp -d -p "$work")"
  sh "$source/tests/run_page.sh" "$docs/guides/proving.md"
)

needs_shared_library() { readelf --dynamic "$1" | grep -q 'NEEDED.*\[libpdlvm\.so\.0\]'; }
list_files() { (cd "$1" && find . ! -type d | sort); }

echo "The Debian package, the tarball and DESTDIR hold the same files"
dpkg-deb --extract "$build"/packages/*.deb deb
mkdir tarball
tar -xzf "$build"/packages/*.tar.gz -C tarball --strip-components=1
quietly env DESTDIR="$work/staged" cmake --install "$build" --prefix /opt/pdlvm
list_files tarball >files
list_files deb/usr | diff files -
list_files staged/opt/pdlvm | diff files -
expect libjansson dpkg-deb --field "$build"/packages/*.deb Depends
expect ldconfig dpkg-deb --info "$build"/packages/*.deb postinst
expect MulToShift cat tarball/share/doc/pdlvm/docs/libraries/../../patterns/arith.pdll
expect '.SH OPTIONS' cat tarball/share/man/man1/pdlvm.1
if grep -rlF -e "$source/" -e "$build/" tarball; then
  fail "these files name the checkout"
fi

echo "The command finds its rules: unpacked, moved, and through a link"
check_command deb/usr/bin/pdlvm deb/usr
mv staged/opt/pdlvm "with a space"
check_command "with a space/bin/pdlvm" "with a space"
prefix=$work/moved
mv tarball "$prefix"
mkdir links
ln -s ../moved/bin/pdlvm links/pdlvm
PATH=$work/links:$PATH
check_command pdlvm "$prefix"
sources=$prefix/share/doc/pdlvm/docs/examples

echo "find_package, static and shared"
quietly cmake -S "$sources" -B static -DCMAKE_PREFIX_PATH="$work/with a space"
quietly cmake -S "$sources" -B shared -DCMAKE_PREFIX_PATH="$prefix" -DBUILD_SHARED_LIBS=ON
(cd deb && ln -s usr/lib* .) # as on Debian, where CMake may look in /lib first
quietly cmake -S "$sources" -B linked -DCMAKE_PREFIX_PATH="$work/deb"
for kind in static shared linked; do
  quietly cmake --build $kind
  check_guides $kind
done
needs_shared_library shared/build_ir || fail "BUILD_SHARED_LIBS gave the static library"
! needs_shared_library static/build_ir || fail "the default is not the static library"

echo "pkg-config, shared and static"
PKG_CONFIG_LIBDIR=$(find "$prefix" -name pkgconfig)
export PKG_CONFIG_LIBDIR
expect "${version#pdlvm }" pkg-config --modversion pdlvm
patterns="-DPATTERNS_DIR=\"$(pkg-config --variable=patternsdir pdlvm)\""
cflags=$(pkg-config --cflags pdlvm)
libs=$(pkg-config --libs pdlvm)
static_libs=$(pkg-config --libs --static pdlvm)
${CC:-cc} $cflags "$patterns" "$sources/build_ir.c" $libs -o with_shared
${CC:-cc} $cflags "$patterns" "$sources/build_ir.c" -static $static_libs -o with_static
needs_shared_library with_shared || fail "pkg-config gave the static library"
expect arith.shli env LD_LIBRARY_PATH="$(pkg-config --variable=libdir pdlvm)" ./with_shared
expect arith.shli ./with_static

echo "FetchContent builds one library, leaks no flags and installs nothing"
# A repository of its own has the changes that are not yet committed.
git init --quiet --initial-branch=main repository
tar -C "$source" -c --exclude=./.git --exclude=./build --exclude='./build-*' . | tar -x -C repository
git -C repository add --all
git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m test
cp -r "$source/tests/parent_project" .
quietly env -u CXXFLAGS cmake -S parent_project -B fetched -DURL="file://$work/repository" \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
quietly cmake --build fetched
expect "$version" fetched/parent
check_guides fetched/examples
built=$(find fetched/_deps/pdlvm-build ! -type d \( -name pdlvm -o -name 'libpdlvm*' \))
[ "$built" = fetched/_deps/pdlvm-build/libpdlvm.a ] || fail "it built: $built"
flags=$(grep '"command".*parent\.cpp' fetched/compile_commands.json | grep -o ' -[^ ]*' | tr -d '\n')
[ "$flags" = " -I$work/fetched/_deps/pdlvm-src/include -o -c" ] || fail "the parent got:$flags"
quietly cmake --install fetched --prefix "$work/parent_prefix"
[ ! -e parent_prefix ] || fail "it installed: $(list_files parent_prefix)"

echo "In a fresh checkout, the demo builds all that is installed"
quietly env CCACHE_BASEDIR="$work/repository" repository/dev demo
quietly cmake --install repository/build --prefix "$work/after_demo"
list_files after_demo | diff files -

echo "The packages work."
