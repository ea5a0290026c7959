func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %same = arith.addi %x, %zero : i32
  %next = arith.addi %same, %one : i32
  return %next : i32
}
