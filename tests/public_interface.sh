#!/bin/sh
# Checks that the headers say what tests/public_interface.txt promises, that both libraries export
# its functions and nothing else, and that C++ can use the headers.
# Usage, from the root: public_interface.sh STATIC SHARED
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

promised=tests/public_interface.txt
sh tests/describe_interface.sh | diff $promised - || {
  echo "The API has changed. Add each new line (>) to $promised;" \
    "a line that is changed or gone (<) breaks compiled hosts."
  exit 1
}

# A plugin defines pdlvm_plugin_init.
sed -n 's/^function [^(]*\(pdlvm_[a-z0-9_]*\)(.*/\1/p' $promised |
  grep -vx pdlvm_plugin_init | sort >"$folder/declared"

expect_declared() {
  nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort | diff "$folder/declared" -
}
expect_declared --extern-only "$1"
expect_declared --dynamic "$2"

compile_as_cplusplus() {
  ${CXX:-c++} -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -Iinclude -x c++ "$@"
}
# Each header is a translation unit of its own here.
compile_as_cplusplus include/pdlvm/*.h
${CC:-cc} -std=c99 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c include/pdlvm/*.h

# Declaring a function again with C linkage is an error unless it had that linkage.
{
  echo '#include <pdlvm/pdlvm.h>'
  sed 's/.*/extern "C" decltype(&) &;/' "$folder/declared"
} | compile_as_cplusplus -
