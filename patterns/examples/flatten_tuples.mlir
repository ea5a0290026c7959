func.func private @double(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// Doubles both numbers of a pair three times, and gives the second: 7 becomes 56.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = arith.constant 5 : i32
  %b = arith.constant 7 : i32
  %start = "tuple.make"(%a, %b) : (i32, i32) -> tuple<i32, i32>
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%pair = %start) -> tuple<i32, i32> {
    %next = "tuple.map"(%pair) <{callee = @double}> : (tuple<i32, i32>) -> tuple<i32, i32>
    scf.yield %next : tuple<i32, i32>
  }
  %second = "tuple.get"(%end) <{index = 1}> : (tuple<i32, i32>) -> i32
  return %second : i32
}
