// Every op of builtin and func.
builtin.module @outer attributes {my.flag, sym_visibility = "private"} {
  func.func private @"a b"(i32 {my.in}, f32) -> (i32 {my.out = 1 : i8}) attributes {no_inline}
  func.func nested @maker() -> ((i32) -> i32)
  func.func public @nothing() -> () { func.return {note} }
  func.func @f(%a: i32 {my.in}, %x: f32 loc("x")) -> (i32, i64) {
    %r = func.call @"a b"(%a, %x) {arg_attrs = [{my.in}, {}], no_inline} : (i32, f32) -> (i32)
    %maker = constant @maker : () -> ((i32) -> i32)
    %again = func.constant {note} @nothing : () -> ()
    %made = call_indirect %maker() : () -> ((i32) -> i32)
    %s = func.call_indirect %made(%r) {note} : (i32) -> i32
    %wide, %narrow = builtin.unrealized_conversion_cast %s : i32 to i64, i8
    %none = builtin.unrealized_conversion_cast to i1 {note}
    return %s, %wide : i32, i64
  }
  module {}
}
