#!/bin/sh
# Installs the package in each way that pip offers, and uses it outside the checkout.
# It compiles the library several times, so let ccache help: set CMAKE_C_COMPILER_LAUNCHER.
set -eu
source=$(realpath "$(dirname "$0")/../../..")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
export CCACHE_BASEDIR="$work" TMPDIR="$work"

fail() {
  cat log >&2
  echo "check_installs.sh: $*" >&2
  exit 1
}

quietly() { "$@" >log 2>&1 || fail "this failed: $*"; }
pip_install() { env/bin/python -m pip install --config-settings build-dir=build "$@"; }

# Takes pip's arguments.
check() {
  echo "pip install $*"
  quietly pip_install "$@"
  mv checkout hidden
  [ "$1" != --editable ] || mv hidden checkout
  quietly env/bin/pdlvm apply -p arith "$source/patterns/examples/arith.mlir"
  grep -q arith.shli log || fail "the command rewrote nothing"
  mv log expected
  quietly env/bin/python -c 'import pdlvm, sys
print(pdlvm.Rules("arith").apply(sys.stdin.read()), end="")' <"$source/patterns/examples/arith.mlir"
  cmp -s log expected || fail "the module and the command differ"
  quietly env/bin/python -m pip uninstall --yes pdlvm
  [ -d checkout ] || mv hidden checkout
}

# Takes a header to hide from CMake, and the package that the error must name.
check_without() {
  echo "pip install, with no $1"
  rm -rf sysroot checkout/build
  mkdir -p sysroot/usr/include
  touch sysroot/usr/include/xxhash.h sysroot/usr/include/jansson.h
  rm "sysroot/usr/include/$1"
  options="-DCMAKE_FIND_ROOT_PATH=$work/sysroot;-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
  ! pip_install --config-settings "cmake.args=$options" ./checkout >log 2>&1 || fail "it installed"
  grep -q "$2" log || fail "the error does not name $2"
}

# A repository of its own has the changes that are not yet committed.
git init --quiet --initial-branch=main checkout
tar -C "$source" -c --exclude=./.git --exclude=./build --exclude='./build-*' . | tar -x -C checkout
git -C checkout add --all
git -C checkout -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m test
"${PYTHON:-python3}" -m venv env
quietly env/bin/python -m pip install build==1.6.1

check ./checkout
check --editable ./checkout
check "git+file://$work/checkout"
quietly env/bin/python -m build --sdist --wheel --config-setting build-dir=build --outdir made checkout
check made/*.whl
check made/*.tar.gz
check_without xxhash.h libxxhash-dev
check_without jansson.h libjansson-dev
echo "Each way to install works."
