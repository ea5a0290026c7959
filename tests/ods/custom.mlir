// Each format of math, cf, scf, tensor and memref.
func.func @math(%f: f32, %i: i32, %v: vector<4xf32>) {
  %0 = math.ctpop %i : i32
  %1 = math.sqrt %f : f32
  %2 = math.exp %v fastmath<fast> : vector<4xf32>
  %3, %4 = math.sincos %f : f32
  %5 = math.isnan %v : vector<4xf32>
  %6 = math.isinf %f {fastmath = #arith.fastmath<nnan>} : f32
  %7 = math.ipowi %i, %i : i32
  %8 = math.powf %f, %f fastmath<nnan,ninf> : f32
  %9 = math.fpowi %f, %i : f32, i32
  %10 = math.fma %f, %f, %f : f32
  %11 = math.clampf %f to [%1, %f] : f32
  return
}

func.func @cf(%c: i1, %i: i32) {
  cf.assert %c, "holds"
  cf.cond_br %c, ^bb1(%i : i32), ^bb2
^bb1(%j: i32):
  cf.br ^bb2
^bb2:
  cf.br ^bb1(%i : i32)
}

func.func @scf(%c: i1, %n: index, %f: f32) {
  %0 = "scf.while"(%f) ({
  ^bb0(%a: f32):
    scf.condition(%c) %a : f32
  }, {
  ^bb0(%a: f32):
    scf.yield %a : f32
  }) : (f32) -> f32
  %1 = "scf.parallel"(%n, %n, %n, %f) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
  ^bb0(%i: index):
    "scf.reduce"(%f) ({
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }) : (f32) -> ()
  }) : (index, index, index, f32) -> f32
  return
}

func.func @tensor(%t: tensor<4x?xf32>, %n: index, %f: f32, %s: tensor<1xi32>) {
  %0 = tensor.empty(%n) : tensor<?x2xf32>
  %1 = tensor.empty() : tensor<2xf32>
  %2 = tensor.from_elements %f, %f : tensor<2xf32>
  %3 = tensor.splat %f : tensor<2xf32>
  %4 = tensor.splat %f[%n] : tensor<?xf32>
  %5 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32>
  %6 = tensor.concat dim(0) %2, %3 : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %7 = tensor.dim %t, %n : tensor<4x?xf32>
  %8 = tensor.rank %t : tensor<4x?xf32>
  %9 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %10 = tensor.reshape %t(%s) : (tensor<4x?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %11 = tensor.collapse_shape %t [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  %12 = tensor.extract %t[%n, %n] : tensor<4x?xf32>
  %13 = tensor.insert %f into %t[%n, %n] : tensor<4x?xf32>
  return
}

"memref.global"() <{sym_name = "table", type = memref<2xf32>}> : () -> ()

func.func @memref(%m: memref<4x?xf32>, %n: index, %f: f32, %b: memref<64xi8>, %s: memref<1xi32>) {
  %0 = memref.alloc(%n) {alignment = 16 : i64} : memref<?xf32>
  %1 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.realloc %0(%n) : memref<?xf32> to memref<?xf32>
  memref.dealloc %2 : memref<?xf32>
  %3 = memref.get_global @table : memref<2xf32>
  %4 = memref.load %m[%n, %n] : memref<4x?xf32>
  memref.store %f, %m[%n, %n] {nontemporal = true} : memref<4x?xf32>
  memref.copy %m, %m : memref<4x?xf32> to memref<4x?xf32>
  %5 = memref.atomic_rmw maxnumf %f, %3[%n] : (f32, memref<2xf32>) -> f32
  memref.dma_wait %s[%n], %n : memref<1xi32>
  %6 = memref.dim %m, %n : memref<4x?xf32>
  %7 = memref.rank %m : memref<4x?xf32>
  %8 = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32> -> index
  %9 = memref.assume_alignment %m, 16 : memref<4x?xf32>
  %10:2 = memref.distinct_objects %m, %3 : memref<4x?xf32>, memref<2xf32>
  %11 = memref.memory_space_cast %3 : memref<2xf32> to memref<2xf32, 1>
  %12 = memref.view %b[%n][%n] : memref<64xi8> to memref<?xf32>
  %13 = memref.reshape %m(%s) : (memref<4x?xf32>, memref<1xi32>) -> memref<?xf32>
  %14 = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32> into memref<?xf32>
  %15 = "memref.generic_atomic_rmw"(%3, %n) ({
  ^bb0(%a: f32):
    memref.atomic_yield %a : f32
  }) : (memref<2xf32>, index) -> f32
  %16 = "memref.alloca_scope"() ({
    memref.alloca_scope.return %f : f32
  }) : () -> f32
  return
}
