// x + 0 becomes x. `is_zero` is a built-in.
pdl.pattern @add_zero : benefit(1) {
  %type = type
  %value = attribute
  %constant = operation "arith.constant" {"value" = %value} -> (%type : !pdl.type)
  apply_native_constraint "is_zero"(%value : !pdl.attribute)
  %x = operand
  %zero = result 0 of %constant
  %add = operation "arith.addi"(%x, %zero : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  rewrite %add {
    replace %add with (%x : !pdl.value)
  }
}
