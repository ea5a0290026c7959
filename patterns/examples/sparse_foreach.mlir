// The sum of the entries stored in a matrix of compressed columns, and the last row to have one.
#csc = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>
func.func @scan(%matrix: tensor<?x8xf64, #csc>, %zero: f64, %none: index) -> (f64, index) {
  %0:2 = "sparse_tensor.foreach"(%matrix, %zero, %none) ({
  ^bb0(%row: index, %column: index, %entry: f64, %sum: f64, %last: index):
    %new_sum = arith.addf %sum, %entry : f64
    %new_last = arith.maxui %last, %row : index
    "sparse_tensor.yield"(%new_sum, %new_last) : (f64, index) -> ()
  }) : (tensor<?x8xf64, #csc>, f64, index) -> (f64, index)
  return %0#0, %0#1 : f64, index
}
