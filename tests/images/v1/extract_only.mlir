pdl.pattern : benefit(1) {
  %vs = operands  %v = operand
  %root = operation "t.root"(%vs, %v : !pdl.range<value>, !pdl.value)
  %partner = operation "t.partner"(%vs, %v : !pdl.range<value>, !pdl.value)
  rewrite %root { erase %partner }
}
