// The shipped ops that have no format. MLIR turns this into generic syntax first.
func.func @cf(%c: i1, %i: i32) {
  cf.cond_br %c weights([1, 9]), ^bb1(%i : i32), ^bb2
^bb1(%j: i32):
  cf.switch %j : i32, [default: ^bb2, 4: ^bb1(%i : i32), 5: ^bb2]
^bb2:
  return
}

func.func @scf(%c: i1, %n: index, %f: f32, %t: tensor<8xf32>) {
  scf.if %c {
  }
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %f) -> f32 {
    %1 = scf.execute_region -> f32 {
      cf.br ^bb1
    ^bb1:
      scf.yield %a : f32
    }
    scf.yield %1 : f32
  }
  scf.index_switch %n
  case 2 {
    scf.yield
  }
  default {
  }
  %2 = scf.forall (%i) in (%n) shared_outs(%o = %t) -> tensor<8xf32> {
    %3 = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %3 into %o[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  scf.forall (%i) in (4) {
  }
  return
}

func.func @tensor(%t: tensor<?xf32>, %u: tensor<2xf32>, %at: tensor<2x1xindex>, %n: index, %f: f32) {
  %0 = tensor.pad %t low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  %2 = tensor.insert_slice %u into %t[%n] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %3 = tensor.gather %t[%at] gather_dims([0]) : (tensor<?xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  %4 = tensor.scatter %u into %t[%at] scatter_dims([0]) unique
      : (tensor<2xf32>, tensor<?xf32>, tensor<2x1xindex>) -> tensor<?xf32>
  return
}

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>

func.func @memref(%m: memref<4x8xf32>, %far: memref<4x8xf32, 1>, %tag: memref<1xi32>, %n: index) {
  memref.prefetch %m[%n, %n], read, locality<3>, data : memref<4x8xf32>
  memref.dma_start %m[%n, %n], %far[%n, %n], %n, %tag[%n]
      : memref<4x8xf32>, memref<4x8xf32, 1>, memref<1xi32>
  %0:6 = memref.extract_strided_metadata %m
      : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
  %1 = memref.subview %m[%n, 0] [1, 8] [1, 1]
      : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %2 = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1]
      : memref<4x8xf32> to memref<?xf32>
  %3 = memref.transpose %m (i, j) -> (j, i) : memref<4x8xf32> to memref<8x4xf32, strided<[1, 8]>>
  %4 = memref.expand_shape %2 [[0, 1]] output_shape [%n, 2] : memref<?xf32> into memref<?x2xf32>
  return
}
