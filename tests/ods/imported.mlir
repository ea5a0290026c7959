// Ops of dialects that are not shipped. MLIR turns this into generic syntax first.

func.func @affine_and_vector(%m: memref<16xf32>, %v: vector<4xf32>, %f: f32, %n: index) -> f32 {
  %0 = affine.for %i = 0 to %n iter_args(%sum = %f) -> f32 {
    %1 = affine.load %m[%i + 1] : memref<16xf32>
    affine.if affine_set<(d) : (d - 2 >= 0)>(%i) {
      affine.store %1, %m[%i] : memref<16xf32>
    }
    %2 = vector.transfer_read %m[%i], %f : memref<16xf32>, vector<4xf32>
    %3 = vector.fma %2, %v, %v : vector<4xf32>
    %4 = vector.reduction <add>, %3, %sum : vector<4xf32> into f32
    %5 = vector.insert %4, %v[1] : f32 into vector<4xf32>
    vector.store %5, %m[%i] : memref<16xf32>, vector<4xf32>
    affine.yield %4 : f32
  }
  vector.print %0 : f32
  return %0 : f32
}

func.func @tosa(%t: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %0 = tosa.maximum %t, %t : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %1 : tensor<2x1xf32>
}

func.func @others(%n: index, %f: f32, %i: i32) -> (f32, index, i32) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.barrier
    gpu.terminator
  }
  %0 = complex.create %f, %f : complex<f32>
  %1 = complex.abs %0 : complex<f32>
  %2 = index.add %n, %n
  %3 = arith.addi %i, %i overflow<nsw> : i32
  return %1, %2, %3 : f32, index, i32
}
