#!/bin/sh
# Runs the tests in build-coverage/, and fails if they reach under 90% of the library's lines.
# The page build-coverage/report/index.html shows which. It needs gcc and gcovr.
set -eu
cd "$(dirname "$0")/.."
folder=build-coverage
jobs=$(getconf _NPROCESSORS_ONLN)

cmake -S . -B $folder -DCMAKE_BUILD_TYPE=Coverage \
  -DCMAKE_C_FLAGS='--coverage -fprofile-update=atomic -DPDLVM_FAILURE_POINTS' >/dev/null
cmake --build $folder --parallel "$jobs"
find $folder -name '*.gcda' -delete
# Here the libraries also export the functions of gcov.
ctest --test-dir $folder --parallel "$jobs" --output-on-failure --exclude-regex public_interface

# gcov derives a few negative counts of branches, which gcovr cannot read. Lines do not need them.
cd $folder
mkdir -p report
gcovr --root .. --filter ../bytecode/ --filter ../src/ --exclude '../src/(cli|lsp|ods)/' --sort-percentage \
  --gcov-ignore-parse-errors --txt --html-details report/index.html --fail-under-line 90 \
  CMakeFiles/pdlvm_objects.dir
