// The address of a field, in an array of 8-byte items that wraps after 64 of them.
func.func @address(%base: index, %i: index) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : i32
  %size = arith.muli %c2, %c4 : index
  %count = arith.index_castui %c64 : i32 to index
  %slot = arith.remui %i, %count : index
  %offset = arith.muli %size, %slot overflow<nuw> : index
  %item = arith.addi %base, %offset : index
  %field = arith.addi %item, %c0 : index
  return %field : index
}
