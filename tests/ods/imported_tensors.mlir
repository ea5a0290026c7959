// Ops of linalg and sparse_tensor. MLIR turns this into generic syntax first.
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @linalg(%a: tensor<4x4xf32, #csr>, %b: tensor<4x4xf32>, %f: f32,
                  %image: tensor<1x4x4x1xf32>, %window: tensor<1x1xf32>) -> tensor<4x4xf32> {
  %0 = linalg.fill ins(%f : f32) outs(%b : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul ins(%a, %b : tensor<4x4xf32, #csr>, tensor<4x4xf32>)
      outs(%0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.pooling_nhwc_max ins(%image, %window : tensor<1x4x4x1xf32>, tensor<1x1xf32>)
      outs(%image : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  %3 = linalg.transpose ins(%1 : tensor<4x4xf32>) outs(%b : tensor<4x4xf32>) permutation = [1, 0]
  return %3 : tensor<4x4xf32>
}

func.func @sparse(%a: tensor<4x4xf32, #csr>, %f: f32) -> (f32, index) {
  %0 = sparse_tensor.foreach in %a init(%f) : tensor<4x4xf32, #csr>, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %v: f32, %sum: f32):
    %1 = arith.addf %v, %sum : f32
    sparse_tensor.yield %1 : f32
  }
  %2 = sparse_tensor.number_of_entries %a : tensor<4x4xf32, #csr>
  return %0, %2 : f32, index
}
