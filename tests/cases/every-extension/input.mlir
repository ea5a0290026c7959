func.func @f(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %z = "t.zero"() : () -> i32
  %0 = "t.total"(%a, %b, %z) {scale = 3, note = "kept"} : (i32, i32, i32) -> i32
  %k = arith.constant 0 : i32
  %1 = arith.addi %k, %a : i32
  %2 = "t.product"(%a, %z, %b) : (i32, i32, i32) -> i32
  %3 = "t.repeat"(%a) ({
  ^bb0(%x: i32):
    %y = "t.step"(%x) ({ "t.use"(%x) : (i32) -> () }) : (i32) -> i32
    "t.yield"(%y) : (i32) -> ()
  }) {times = 2} : (i32) -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}
