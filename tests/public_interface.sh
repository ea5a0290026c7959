#!/bin/sh
# Checks that both libraries export the functions that the headers declare and nothing else, and
# that C++ can use the headers. Usage, from the root: public_interface.sh STATIC SHARED
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# A plugin defines pdlvm_plugin_init.
cat include/pdlvm/*.h | grep -v '^#' | tr '\n' ' ' | grep -o 'PDLVM_API [^(]*(' |
  grep -o 'pdlvm_[a-z0-9_]*($' | tr -d '(' | grep -vx pdlvm_plugin_init | sort >"$folder/declared"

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
