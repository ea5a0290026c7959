// Generic syntax with every kind of builtin type, attribute and location. Each piece is a module.
"t.a"() {a = 340282366920938463463374607431768211455 : i128,
       b = -170141183460469231731687303715884105728 : si128,
       c = 0xFFFFFFFFFFFFFFFFFF : ui72,
       d = 0 : i0,
       e = -1 : i1,
       f = 1 : ui1,
       g = -1 : si1,
       h = 18446744073709551615 : ui64,
       i = -9223372036854775808 : index,
       j = 18446744073709551615} : () -> ()
// -----
"t.a"() {a = 1.5 : f4E2M1FN,
       b = 0.125 : f6E2M3FN,
       c = 28.0 : f6E3M2FN,
       d = 0x7F : f8E4M3FN,
       e = 0x80 : f8E4M3FNUZ,
       f = 0.1 : f8E4M3B11FNUZ,
       g = 4.0 : f8E8M0FNU,
       h = 0.3 : f8E3M4,
       i = 0.3 : f8E4M3,
       j = 1.0e10 : f8E5M2,
       k = -0.0 : f8E5M2FNUZ,
       l = 0.1 : tf32,
       m = 0.1 : f80,
       n = 0.1 : f128,
       o = 0.1 : bf16,
       p = 0x7FFF0000000000000000000000000001 : f128,
       q = 4.9e-324,
       r = 1.0e400,
       s = 0x7FF8000000000001 : f64,
       t = 0x7FFFC000000000000001 : f80,
       u = 1.0e4000 : f128, v=1.,
       w = 1.e3 : f16} : () -> ()
// -----
"t.a"() {a = dense<> : tensor<0xi32>,
       b = dense<[[], []]> : tensor<2x0xf32>,
       c = dense<"0x0102"> : tensor<2xi8>,
       d = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i7>>,
       e = dense<(1.0, 2.0)> : tensor<complex<f16>>,
       f = dense<["a", "b\00\n"]> : tensor<2x!t.s>,
       g = dense<"x"> : tensor<3x!t.s>,
       h = dense<1> : vector<[4]xi1>,
       i = dense<[1, 2]> : vector<2xindex>,
       j = dense<0> : tensor<2xi0>,
       k = dense<7> : memref<2xi32>,
       l = dense<1> : tensor<0xi8>} : () -> ()
// -----
"t.a"() {a = dense<"0x05"> : tensor<3xi1>,
       b = dense<"0xFF"> : tensor<20xi1>,
       c = dense<"0x0501"> : tensor<9xi1>,
       d = dense<"0x010203040506"> : tensor<2xi17>,
       e = dense<"0x0102"> : tensor<2xf4E2M1FN>,
       f = dense<"0x0000803F"> : tensor<7xf32>} : () -> ()
// -----
"t.a"() {g = dense<[0.1, 0x7FC00 ]> : tensor<2xtf32>,
       h = dense<[0.1, 0.2]> : tensor<2xf80>,
       i = dense<[(true, false), (false, false)]> : tensor<2xcomplex<i1>>} : () -> ()
// -----
"t.a"() {a = sparse<[[0, 1], [1, 0]], [1.0, 2.0]> : tensor<2x2xf32>,
       b = sparse<> : tensor<2xi8>,
       c = sparse<1, 5> : tensor<2x2xi8>,
       d = sparse<[0, 1], ["a", "b"]> : tensor<3x!t.s>,
       e = sparse<[[0]], "0x01"> : tensor<1xi8>,
       f = sparse<[[]], [1]> : tensor<i8>, g= sparse<[[1],[1]], [2, 2]> : vector<4xi8>} : () -> ()
// -----
"t.a"() {a = array<i1: true, false>,
       b = array<i8: -1, 255>,
       c = array<f32: 1.0, 0x7FC00000>,
       d = array<i64>,
       e = array<bf16: 1.0>,
       f = array<ui16: 65535>,
       g = array<i128: -1>,
       h = array<f80: 1.5>} : () -> ()
// -----
"t.a"() {a = dense_resource<blob> : tensor<3xi8>,
       b = dense_resource<"a b"> : tensor<1xi8>,
       c = dense_resource<__elided__> : tensor<9xf32>} : () -> ()
{-# dialect_resources: { builtin: { blob: "0x04000000010203", "a b": "0x0100000007" } }, external_resources: { tool: { a: true, b: "#-}" } } #-}
// -----
{-# dialect_resources: { builtin: { blob: "0x04000000010203" } } #-}
"t.a"() {a = dense_resource<blob> : tensor<3xi8>,
       c = dense_resource<two> : tensor<1xi8>} : () -> ()
{-# dialect_resources: { builtin: { two: "0x0400000001" } } #-}
// -----
"t.a"() {a = affine_map<(i, j)[n] -> (i floordiv 2 + j mod n, -i, i - j * 3, (i + j) ceildiv 4, n * i, 5 - i, -(i + 1) * 2, i mod -3, -9223372036854775807 * i, i floordiv (n * 2), (i mod 4) mod 2, i - (j - n))>,
       b = affine_map<() -> ()>,
       c = affine_set<(i)[n] : (i >= 0, n - i == 0, i <= 5, 2 * i >= n)>,
       d = affine_set<() : ()>,
       e = affine_map<(mod, floordiv) -> (mod mod 2)>} : () -> ()
// -----
"t.a"() : () -> (memref<?x4xf32, strided<[?, 1], offset: ?>>,
    memref<f32, strided<[], offset: 3>, 1>,
    memref<*xf32, "gpu">,
    memref<2xi8, affine_map<(d) -> (d + 1)>, 2>,
    memref<2xmemref<2xi8>>,
    memref<0x0xi8, strided<[-1, 0]>>,
    memref<2xi8, 3 : i32>,
    memref<2xi8, {a}>,
    vector<2x!llvm.ptr>,
    vector<f32>,
    vector<2x[4]x[2]xi1>,
    tensor<*xvector<2xi8>>,
    tensor<2xi8, "enc">,
    tensor<?xi8, [1, 2]>,
    tuple<>,
    tuple<tuple<none>, () -> ()>, complex<si3>, i16777215, tensor<0xf32>,
    tensor<0x0xf32>,
    tensor<2xi8, 0>)
// -----
"t.a"() {a = distinct[0]<42 : i32>,
       b = distinct[1]<42 : i32>,
       c = distinct[0]<42 : i32>,
       d = [distinct[7]<>, distinct[3]<distinct[7]<>>],
       e = #t.x<distinct[7]<>>} : () -> ()
// -----
#m = affine_map<(d) -> (d + 1)>
!t = memref<2xi8, #m>
#n = #t.x<#m, !t>
!u = !t.y<#n, "#m">
"t.a"() {a = #t.z<[#n]> : !u,
       b = #n} : () -> !t.w<!u>
// -----
#a = 5 : i32
#b = [#a]
!s = !llvm.struct<(i32)>
!p = !llvm.array<2 x !s>
"t.a"() {x = #b} : () -> (!p, !llvm.struct<(!p, !s)>)
// -----
"t.a"(%1, %0#1) ({ "t.b"(%1)[^b] : (i8) -> ()
^c: "t.u"(%x) : (i1) -> ()
^b(%x: i1): "t.c"()[^c, ^b] : () -> () }) : (i8, i2) -> ()
%0:2 = "t.b"() : () -> (i1, i2)
%1 = "t.b"(%1) : (i8) -> i8
// -----
"t.a"() : () -> () loc(callsite("f"("a.c":1:2) at fused<"m">["b.c":3:4 to 5:6, "c.c":7:8 to :9, "d.c":3, unknown, "n"]))
// -----
#l0 = loc("z":0:0)
"t.a"() ({ ^b(%a: i8 loc(#l2), %b: i8 loc("x")): "t.b"() {l = loc("a":1:1),
       m = #l0} : () -> () loc(#l1) }) : () -> () loc(#l2)
#l1 = loc("q":1:2)
#l2 = loc(fused[#l1, "r"])
// -----
"t.a"() : () -> () loc(fused[])
"t.a"() : () -> () loc(fused<1>[])
"t.a"() : () -> () loc(fused["a", "a"])
"t.a"() : () -> () loc(fused<[1]>[unknown])
"t.a"() : () -> () loc(""("":0:0))
// -----
"t.a"() {"a b" = "\t\"\\é\FF", "1" = @"x y"::@z,
       t = "s" : i32,
       u = unit,
       v = [unit, {}, [], i32, () -> ()],
       w = #t<"opaque"> : i8,
       x = #t<a -> b>,
       z = #t.a<"x" : (i8) -> i8>} : () -> ()
// -----
"t.a"() <{}> : () -> ()
"t.a"() <[1, 2]> : () -> ()
"t.a"() <5 : i8> {a} : () -> ()
"t.a"() <unit> : () -> ()
"t.a"() <"x"> : () -> ()
// -----
"t.a"() ({}, {^b:}, {^a(%x: i8):}) : () -> () "t.\22q"() : () -> () "nodot"() : () -> ()
// -----
"t.a"() {c = #vector.kind<add>,
       d = #arith<fastmath<nnan, fast>>,
       e = #arith<overflow <nuw , nsw> >,
       f = #llvm.fastmath<nnan, ninf>} : () -> ()
// -----
"t.a"() {a = #sparse_tensor.encoding<{map = (d0, d1) -> (d0 floordiv 2 : dense, d1 : compressed(nonunique), d0 mod 2 : singleton)}>,
       b = #dlti.dl_spec<i32 = dense<32> : vector<2xi64>, "a" = 1>} : () -> ()
// -----
"t.a"() {a = dense<[1.0, -0.0, 0x7F800000, 1.0e-45, 3.4028235e38]> : tensor<5xf32>,
       b = dense<[-1, 1]> : tensor<2xsi2>,
       c = dense<[255]> : tensor<1xi8>,
       d = dense<[1, 0]> : tensor<2xi1>,
       e = dense<true> : tensor<2xui1>,
       f = dense<1.0> : tensor<4294967296x4xf32>,
       g = dense<[1]> : tensor<1xi8, "e">} : () -> ()
// -----
%a.b-c$ = "t.a"() : () -> i8
%-1 = "t.a"(%a.b-c$) : (i8) -> i8
%007 = "t.a"(%-1#0) : (i8) -> i8
%7 = "t.a"(%007) : (i8) -> i8
%99999999999999999999 = "t.a"() : () -> i8
// -----
"t.a"() : () -> (tensor<2 x 3 x f32>,
    vector< 2x [ 3 ] xf32>,
    memref<? x ?xi8>,
    tensor<0x1xf32>,
    tensor<9223372036854775807xi8>,
    !t<"">,
    !t<>,
    !t.a.b<c>)
// -----
"t.a"() {a = #llvm.di_file<"a" in "b">} : () -> () loc(fused<#llvm.di_file<"a" in "b">>["a":1:1])
