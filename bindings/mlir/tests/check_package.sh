#!/bin/sh
# Installs the adapter, and uses it outside the checkout: the example compiler, and the plugin.
# Usage: check_package.sh BUILD_FOLDER
set -eu
build=$(cd "$1" && pwd)
mlir=$(sed -n 's/^MLIR_DIR:[A-Z]*=//p' "$build/CMakeCache.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix staged >/dev/null
mv staged prefix
example=prefix/share/doc/pdlvm/docs/examples/mlir
cmake -S $example -B example -DCMAKE_PREFIX_PATH="$work/prefix" -DMLIR_DIR="$mlir" >/dev/null
cmake --build example >/dev/null
example/compiler mlir $example/input.mlir >theirs
example/compiler pdlvm $example/input.mlir >ours
diff theirs ours
[ "$(grep -c arith.shli ours)" = 1 ]

cat >user.pdll <<'END'
Constraint IsPowerOfTwo(value: Attr);
Pattern with benefit(10) =>
  replace op<arith.muli>(x: Value, op<arith.constant> {value = _: IsPowerOfTwo}) with op<arith.divui>(x, x);
END
example/compiler pdlvm $example/input.mlir user.pdll | grep -q arith.divui

"$mlir/../../../bin/mlir-opt" --load-pass-plugin="$(find prefix -name pdlvm-mlir.so)" \
  --pass-pipeline='builtin.module(pdlvm{patterns=arith})' $example/input.mlir | grep -q arith.shli
echo "The installed adapter gives what MLIR's engine gives, and the plugin finds its libraries."
