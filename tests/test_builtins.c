/* Calls of every built-in, as rows of text.
 *
 * Semicolons part the arguments. Each is an attribute, or starts with a word from `forms`. The
 * answer is "yes", "no", "no: " and part of the reason, the results, or after a "!" part of the
 * error. */
#include "engine.h"
#include "sweep.h"

#include "builtins/builtins.h"
#include "vm/vm.h"

#include <string.h>

typedef struct {
    const char *call, *answer;
} row;

#define I64_MIN "-9223372036854775808"
#define NAN32 "0x7FC00000 : f32"

#define FAST(words) "#arith.fastmath<" words ">"

static const row enum_rows[] = {
    {"enum_case(\"sgt\"; \"arith.cmpi\"; \"predicate\")", "4 : i64"},
    {"enum_case(\"ninf | nnan\"; \"arith.addf\"; \"fastmath\")", FAST("nnan,ninf")},
    {"enum_case(\"sgte\"; \"arith.cmpi\"; \"predicate\")", "!'sgte' is no case of 'predicate'"},
    {"enum_case(\"sgt\"; \"t.unknown\"; \"predicate\")", "no"},
    {"enum_case(4; \"arith.cmpi\"; \"predicate\")", "no"},
    {"case_name(4; \"arith.cmpi\"; \"predicate\")", "\"sgt\""},
    {"case_name(4 : i32; \"arith.cmpi\"; \"predicate\")", "no"},
    {"case_name(" FAST("nnan,nsz") "; \"arith.addf\"; \"fastmath\")", "\"nnan,nsz\""},
    {"case_name(#arith.overflow<nsw>; \"arith.addf\"; \"fastmath\")", "no"},
    {"case_name(4)", "!needs the name of an op"},
    {"has_flags(" FAST("fast") "; \"nnan,ninf\")", "yes"},
    {"has_flags(" FAST("nnan") "; " FAST("nnan,ninf") ")", "no"},
    {"has_flags(" FAST("nnan") "; \"nan\")", "!'nan' does not name flags like #arith.fastmath"},
    {"has_flags(null; " FAST("none") ")", "yes"},
    {"has_flags(null; \"nnan\")", "no"},
    {"has_flags(7 : i32; 5 : i32)", "yes"},
    {"has_flags(7 : i32; \"nsw\")", "!use enum_case"},
    {"has_flags(#t.other<a>; \"a\")", "no"},
    {"with_flags(" FAST("reassoc,nnan,ninf") "; \"nsz,arcp,contract,afn\")", FAST("fast")},
    {"with_flags(null; #arith.overflow<nuw>)", "#arith.overflow<nuw>"},
    {"with_flags(" FAST("nnan") "; #arith.overflow<nsw>)", "no"},
    {"with_flags(1 : i8; 2 : i16)", "no"},
    {"common_flags(" FAST("fast") "; " FAST("nnan") ")", FAST("nnan")},
    {"common_flags(" FAST("fast") "; null)", FAST("none")},
    {"without_flags(#arith.overflow<nsw, nuw>; \"nsw\")", "#arith.overflow<nuw>"},
    {"without_flags(-1 : i8; 1 : i8)", "-2 : i8"},
    {0},
};

static const row dense_rows[] = {
    {"add(dense<[1, 127]> : tensor<2xi8>; dense<[3, 1]> : tensor<2xi8>)",
     "dense<[4, -128]> : tensor<2xi8>"},
    {"sub(10 : i8; dense<[1, 2]> : vector<2xi8>)", "dense<[9, 8]> : vector<2xi8>"},
    {"sub(dense<[1, 2]> : tensor<2xi3>; dense<2> : tensor<2xi3>)", "dense<[-1, 0]> : tensor<2xi3>"},
    {"mul(dense<[1, 2]> : tensor<2xi200>; 0)", "dense<0> : tensor<2xi200>"},
    {"mul(dense<3> : tensor<4611686018427387904xi8>; 2)",
     "dense<6> : tensor<4611686018427387904xi8>"},
    {"div(dense<[6, 7]> : tensor<2xi8>; dense<[2, 3]> : tensor<2xi8>)",
     "dense<[3, 2]> : tensor<2xi8>"},
    {"div(6; dense<[2, 0]> : tensor<2xi8>)", "no: the divisor is zero"},
    {"add(dense<[1, 2]> : tensor<2xi8>; dense<[1, 2]> : vector<2xi8>)", "no: the types differ"},
    {"bit_not(dense<[true, false]> : tensor<2xi1>)", "dense<[false, true]> : tensor<2xi1>"},
    {"mul(dense<[1.0, 3.0]> : tensor<2xbf16>; 0.5)",
     "dense<[5.000000e-01, 1.500000e+00]> : tensor<2xbf16>"},
    {"add(dense<[\"a\", \"b\"]> : tensor<2x!t.s>; 1)", "no: neither a number"},
    {"add(dense_resource<absent> : tensor<2xi8>; 1)", "no: the resource has no data"},
    {"less(dense<[1, 2]> : tensor<2xi8>; 3)", "yes"},
    {"less(dense<[1, 2]> : tensor<2xi8>; 2)", "no"},
    {"is_power_of_two(dense<[1, 2]> : tensor<2xi8>)", "yes"},
    {"is_zero(dense<[0.0, -0.0]> : tensor<2xf32>)", "yes"},
    {"is_multiple_of(dense<[4, 6]> : tensor<2xi8>; 4)", "no"},
    {"compare(\"less\"; 1; dense<[1, 2]> : tensor<2xi8>)", "dense<[false, true]> : tensor<2xi1>"},
    {"compare(\"is_nan\"; dense<[1.0, 0x7FC00000]> : tensor<2xf32>)",
     "dense<[false, true]> : tensor<2xi1>"},
    {"compare(\"less\"; 1)", "!must name a comparison"},
    {"cast(dense<[1.5, -2.5]> : tensor<2xf32>; type tensor<2xi8>)",
     "dense<[1, -2]> : tensor<2xi8>"},
    {"cast(dense<[1, 2]> : tensor<2xi8>; type tensor<3xi16>)", "no: another shape"},
    {"cast(dense<[1, 2]> : tensor<2xi8>; type i16)", "no: another shape"},
    {"number_attr(type tensor<2xi4>; dense<[1, 20]> : tensor<2xi8>)", "no: does not fit"},
    {"dense_elements_attr(type tensor<2xf16>; 0.5; 2)",
     "dense<[5.000000e-01, 2.000000e+00]> : tensor<2xf16>"},
    {"element_count(type tensor<2x3xi8>)", "6 : i64"},
    {"element_count(dense_resource<absent> : tensor<2x0xi8>)", "0 : i64"},
    {"element_count(type tensor<2x?xi8>)", "no: dynamic"},
    {"element_count(type tensor<4294967296x4294967296xi8>)", "no: does not fit"},
    {"element_count(1)", "no: no rank"},
    {"reshape(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; type tensor<3x2xi8>)",
     "dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>"},
    {"reshape(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; type tensor<5xi8>)",
     "no: numbers of elements differ"},
    {"reshape(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; type tensor<6xi16>)",
     "no: element types differ"},
    {"transpose(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; 1; 0)",
     "dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi8>"},
    {"transpose(dense<[[(1, 2), (3, 4)]]> : tensor<1x2xcomplex<i8>>; attrs [1, 0])",
     "dense<[[(1,2)], [(3,4)]]> : tensor<2x1xcomplex<i8>>"},
    {"transpose(dense<1> : tensor<2x1000000000000xi8>; 1; 0)",
     "dense<1> : tensor<1000000000000x2xi8>"},
    {"transpose(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; 1; 1)", "no: no permutation"},
    {"transpose(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; 0)",
     "no: each dimension needs one"},
    {"transpose(dense<1> : vector<2x[2]xi8>; 1; 0)", "no: scalable"},
    {"broadcast(dense<[[1], [2]]> : tensor<2x1xi8>; type tensor<1x2x2xi8>)",
     "dense<[[[1, 1], [2, 2]]]> : tensor<1x2x2xi8>"},
    {"broadcast(7 : i8; type tensor<1000000000000xi8>)", "dense<7> : tensor<1000000000000xi8>"},
    {"broadcast(dense<[1, 2]> : tensor<2xi8>; type tensor<1000000000000x2xi8>)", "!limit of 1 GiB"},
    {"broadcast(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; type tensor<2x6xi8>)",
     "no: only a size of 1"},
    {"slice(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; attrs [0, 2]; attrs [2, 2]; attrs [1, "
     "-2])",
     "dense<[[3, 1], [6, 4]]> : tensor<2x2xi8>"},
    {"slice(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; attrs [2, 0]; attrs [0, 3]; attrs [1, "
     "1])",
     "dense<> : tensor<0x3xi8>"},
    {"slice(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; attrs [0, 1]; attrs [1, 2]; attrs [1, "
     "2])",
     "no: out of range"},
    {"concat(1; dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; dense<9> : tensor<2x2xi8>)",
     "dense<[[1, 2, 3, 9, 9], [4, 5, 6, 9, 9]]> : tensor<2x5xi8>"},
    {"concat(0; dense<> : tensor<0x3xi8>; dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>)",
     "dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>"},
    {"concat(0; dense<1> : tensor<1000000000000xi8>; dense<1> : tensor<1xi8>)",
     "dense<1> : tensor<1000000000001xi8>"},
    {"concat(0; dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; dense<9> : tensor<2x2xi8>)",
     "no: sizes differ"},
    {"extract(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; 1; 0)", "4 : i8"},
    {"extract(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>; 0; 3)", "no: out of range"},
    {"resource_attr(\"w\"; dense<7> : tensor<2xi16>)",
     "dense_resource<w> : tensor<2xi16> {-# dialect_resources: { builtin: { w: "
     "\"0x0200000007000700\" } } #-}"},
    {"resource_attr(\"w\"; 7)", "no: no rank"},
    {0},
};

static const row math_rows[] = {
    {"sqrt(0.5 : f16)", "7.070310e-01 : f16"},
    {"cbrt(0.5 : f16)", "7.934570e-01 : f16"},
    {"exp(0.5 : f16)", "1.648440e+00 : f16"},
    {"exp2(0.5 : f16)", "1.414060e+00 : f16"},
    {"expm1(0.5 : f16)", "6.489260e-01 : f16"},
    {"log(0.5 : f16)", "-6.933590e-01 : f16"},
    {"log10(0.5 : f16)", "-3.010250e-01 : f16"},
    {"log1p(0.5 : f16)", "4.055180e-01 : f16"},
    {"sin(0.5 : f16)", "4.794920e-01 : f16"},
    {"cos(0.5 : f16)", "8.774410e-01 : f16"},
    {"tan(0.5 : f16)", "5.463870e-01 : f16"},
    {"asin(0.5 : f16)", "5.234380e-01 : f16"},
    {"acos(0.5 : f16)", "1.046880e+00 : f16"},
    {"atan(0.5 : f16)", "4.636230e-01 : f16"},
    {"sinh(0.5 : f16)", "5.209960e-01 : f16"},
    {"cosh(0.5 : f16)", "1.127930e+00 : f16"},
    {"tanh(0.5 : f16)", "4.621580e-01 : f16"},
    {"asinh(0.5 : f16)", "4.812010e-01 : f16"},
    {"atanh(0.5 : f16)", "5.493160e-01 : f16"},
    {"erf(0.5 : f16)", "5.205080e-01 : f16"},
    {"erfc(0.5 : f16)", "4.794920e-01 : f16"},
    {"log2(0.5 : f16)", "-1.000000e+00 : f16"},
    {"acosh(1.5 : f16)", "9.624020e-01 : f16"},
    {"rsqrt(dense<[4.0, 0.25]> : tensor<2xf32>)",
     "dense<[5.000000e-01, 2.000000e+00]> : tensor<2xf32>"},
    {"sqrt(-1.0 : f32)", "0x7FC00000 : f32"},
    {"sqrt(4)", "no: where a float is needed"},
    {"sqrt(4.0 : f128)", "no: not supported"},
    {"floor(-0.5)", "-1.000000e+00 : f64"},
    {"ceil(-0.5)", "-0.000000e+00 : f64"},
    {"trunc(-1.5)", "-1.000000e+00 : f64"},
    {"round(2.5)", "3.000000e+00 : f64"},
    {"round_even(2.5)", "2.000000e+00 : f64"},
    {"atan2(0.0 : f32; 1)", "0.000000e+00 : f32"},
    {"copy_sign(2.0; -0.0)", "-2.000000e+00 : f64"},
    {"rem(-7.5 : f32; 2)", "-1.500000e+00 : f32"},
    {"pow(2.0 : f32; -2)", "2.500000e-01 : f32"},
    {"pow(4097.0 : f32; 2)", "0x4B801000 : f32"},
    {"pow(3 : i8; 5)", "-13 : i8"},
    {"pow(0; 0)", "1 : i64"},
    {"pow(-1; -3)", "-1 : i64"},
    {"pow(2; -1)", "0 : i64"},
    {"pow(0; -1)", "no: zero has no negative power"},
    {"pow(2 : i100; 70)", "1180591620717411303424 : i100"},
    {"is_infinite(0x7F800000 : f32)", "yes"},
    {"is_finite(0x7FFEFFFFFFFFFFFFFFFFFFFFFFFFFFFF : f128)", "yes"},
    {"is_finite(0x7FC00000 : f32)", "no"},
    {"is_normal(0x0400 : f16)", "yes"},
    {"is_normal(0x03FF : f16)", "no"},
    {"greater(1180591620717411303424 : i100; 2.5)", "yes"},
    {0},
};

static const row affine_rows[] = {
    {"dim_expr(1)", "affine_map<(d0, d1) -> (d1)>"},
    {"dim_expr(65536)", "no: past the limit"},
    {"symbol_expr(0)", "affine_map<()[s0] -> (s0)>"},
    {"constant_expr(-3)", "affine_map<() -> (-3)>"},
    {"add(affine_map<(d0, d1) -> (d1)>; affine_map<(d0) -> (d0)>)",
     "affine_map<(d0, d1) -> (d0 + d1)>"},
    {"sub(3; affine_map<(d0) -> (d0)>)", "affine_map<(d0) -> (-d0 + 3)>"},
    {"sub(affine_map<(d0, d1) -> (d1)>; affine_map<(d0, d1) -> (d1)>)", "affine_map<() -> (0)>"},
    {"neg(affine_map<(d0) -> (d0)>)", "affine_map<(d0) -> (-d0)>"},
    {"mul(affine_map<()[s0] -> (s0)>; affine_map<(d0) -> (d0)>)",
     "affine_map<(d0)[s0] -> (d0 * s0)>"},
    {"mul(affine_map<(d0) -> (d0)>; affine_map<(d0, d1) -> (d1)>)", "no: both factors"},
    {"div(affine_map<(d0) -> (d0 * 4 + 1)>; 2)", "affine_map<(d0) -> (d0 * 2)>"},
    {"div(affine_map<(d0) -> (d0)>; 0)", "no: the divisor is zero"},
    {"floor_div(2; affine_map<(d0) -> (d0)>)", "no: depends on a dimension"},
    {"ceil_div(affine_map<(d0) -> (d0)>; 2)", "affine_map<(d0) -> (d0 ceildiv 2)>"},
    {"rem(affine_map<() -> (-1)>; 4)", "affine_map<() -> (3)>"},
    {"rem(affine_map<(d0) -> (d0)>; -4)", "no: the modulus is negative"},
    {"min(affine_map<(d0) -> (d0)>; 1)", "no: do not have this operation"},
    {"add(affine_map<(d0) -> (d0, d0)>; 1)", "no: a map with one result"},
    {"expr_kind(affine_map<(d0) -> (d0 mod 2)>)", "\"mod\""},
    {"expr_value(affine_map<(d0, d1) -> (d1)>)", "1 : i64"},
    {"expr_value(affine_map<(d0) -> (d0 + 1)>)", "no: no constant, dimension or symbol"},
    {"expr_operands(affine_map<(d0) -> (d0 + 1)>)",
     "affine_map<(d0) -> (d0)>, affine_map<() -> (1)>"},
    {"map_dim_count(affine_map<(d0, d1) -> (d1)>)", "2 : i64"},
    {"map_symbol_count(affine_map<()[s0] -> ()>)", "1 : i64"},
    {"map_result_count(affine_map<(d0, d1) -> (d1)>)", "1 : i64"},
    {"map_result_count(1)", "no: no affine map"},
    {"map_results(affine_map<(i, j, k) -> (j, i)>)",
     "affine_map<(d0, d1) -> (d1)>, affine_map<(d0) -> (d0)>"},
    {"is_identity(affine_map<(i, j)[n] -> (i, j)>)", "yes"},
    {"is_identity(affine_map<(i, j) -> (j, i)>)", "no"},
    {"is_permutation(affine_map<(i, j) -> (j, i)>)", "yes"},
    {"is_permutation(affine_map<(d0, d1) -> (d1)>)", "no"},
    {"is_projected_permutation(affine_map<(d0, d1) -> (d1)>)", "yes"},
    {"is_projected_permutation(affine_map<(i, j) -> (j, j)>)", "no"},
    {"affine_map(3; 1; affine_map<(d0, d1) -> (d1)>; 0)",
     "affine_map<(d0, d1, d2)[s0] -> (d1, 0)>"},
    {"affine_map(1; 0; affine_map<(d0, d1) -> (d1)>)", "no: that the map lacks"},
    {"identity_map(2)", "affine_map<(d0, d1) -> (d0, d1)>"},
    {"permutation_map(1; 2; 0)", "affine_map<(d0, d1, d2) -> (d1, d2, d0)>"},
    {"permutation_map(1; 1)", "no: no permutation"},
    {"inverse_permutation(affine_map<(i, j, k) -> (j, k, i)>)",
     "affine_map<(d0, d1, d2) -> (d2, d0, d1)>"},
    {"inverse_permutation(affine_map<(i, j) -> (i + j, j, j, i)>)",
     "affine_map<(d0, d1, d2, d3) -> (d3, d1)>"},
    {"inverse_permutation(affine_map<(d0, d1) -> (d1)>)", "no: not among the results"},
    {"compose(affine_map<(i, j)[n] -> (i + n, j * 2)>; affine_map<(k)[m] -> (k * m, k + 1)>)",
     "affine_map<(d0)[s0, s1] -> (d0 * s1 + s0, (d0 + 1) * 2)>"},
    {"compose(affine_map<(d0, d1) -> (d1)>; affine_map<(d0) -> (d0)>)",
     "no: a dimension for each result"},
    {"evaluate(affine_map<(i)[n] -> (i floordiv n, i mod n, i ceildiv n)>; -7; 2 : index)",
     "-4 : i64, 1 : i64, -3 : i64"},
    {"evaluate(affine_map<(i)[n] -> (i floordiv n)>; 1; 0)", "no: divides by zero"},
    {"evaluate(affine_map<(i) -> (i * 2)>; 9223372036854775807)", "no: overflows"},
    {"evaluate(affine_map<(d0, d1) -> (d1)>; 1)", "no: needs one value"},
    {0},
};

static const row integer_rows[] = {
    {"add(200 : ui8; 100 : ui8)", "44 : ui8"},
    {"add(2 : index; -5)", "-3 : index"},
    {"sub(1; 3 : i8)", "-2 : i8"},
    {"add(1 : i8; 1 : i16)", "no"},
    {"add(1 : i8; 1 : index)", "no"},
    {"add(1 : i8; 1 : si64)", "no"},
    {"add(\"1\"; 1)", "no"},
    {"add(1 : i8; 255)", "0 : i8"},
    {"add(1 : i8; 256)", "no"},
    {"add(1 : i8; -128)", "-127 : i8"},
    {"add(1 : i8; -129)", "no"},
    {"add(1 : si8; 128)", "no"},
    {"add(1 : ui8; -1)", "no"},
    {"add(1 : ui64; -1)", "no"},
    {"add(1 : i200; -2)", "-1 : i200"},
    {"add(0 : i0; 0)", "0 : i0"},
    {"add(0 : i0; 1)", "no"},
    {"add(true; 1)", "false"},
    {"mul(dense<3> : vector<4xi8>; dense<50> : vector<4xi8>)", "dense<-106> : vector<4xi8>"},
    {"mul(2; dense<3> : tensor<2xi64>)", "dense<6> : tensor<2xi64>"},
    {"mul(dense<3> : vector<[4]xi8>; 2)", "dense<6> : vector<[4]xi8>"},
    {"mul(dense<3> : vector<4xi8>; dense<3> : vector<2xi8>)", "no"},
    {"mul(dense<3> : vector<4xi8>; 3 : i8)", "dense<9> : vector<4xi8>"},
    {"mul(dense<[1, 2]> : vector<2xi8>; 2)", "dense<[2, 4]> : vector<2xi8>"},
    {"mul(dense<(1, 2)> : tensor<2xcomplex<i8>>; 2)", "no"},
    {"mul(dense<> : tensor<0xi8>; 2)", "no"},
    {"mul(-3 : i65536; -5)", "15 : i65536"},
    {"mul(3 : i65537; 5)", "no"},
    {"div(-7; 2)", "-3 : i64"},
    {"div(7; 0)", "no"},
    {"div(" I64_MIN "; -1)", "no"},
    {"div(100 : i8; 200)", "no"},
    {"div(200 : ui8; 2)", "100 : ui8"},
    {"div(6 : i65537; 2)", "no"},
    {"is_multiple_of(6 : i65537; 2)", "!cannot be divided"},
    {"div_unsigned(-1 : i8; 200)", "1 : i8"},
    {"rem(-7; 2)", "-1 : i64"},
    {"rem_unsigned(-7 : i8; 10)", "9 : i8"},
    {"ceil_div(7; 2)", "4 : i64"},
    {"ceil_div_unsigned(-1 : i8; 2)", "-128 : i8"},
    {"floor_div(-7; 2)", "-4 : i64"},
    {"min(-1 : i8; 1)", "-1 : i8"},
    {"min_unsigned(-1 : i8; 1)", "1 : i8"},
    {"max(true; false)", "false"},
    {"max_unsigned(true; false)", "true"},
    {"neg(-128 : i8)", "-128 : i8"},
    {"abs(-5 : i8)", "5 : i8"},
    {"abs(200 : ui8)", "200 : ui8"},
    {"bit_and(-1 : i8; 240)", "-16 : i8"},
    {"bit_or(5; 3)", "7 : i64"},
    {"bit_xor(5; 3)", "6 : i64"},
    {"bit_not(5 : ui4)", "10 : ui4"},
    {"shift_left(1; 7 : i8)", "-128 : i8"},
    {"shift_left(1 : i8; 8)", "no"},
    {"shift_right(-8 : i8; 2)", "-2 : i8"},
    {"shift_right(-8 : i8; -1)", "no"},
    {"shift_right_unsigned(-8 : i8; 2)", "62 : i8"},
    {"log2(dense<9> : vector<2xi32>)", "dense<3> : vector<2xi32>"},
    {"log2(0)", "no"},
    {"leading_zeros(0 : i8)", "8 : i8"},
    {"trailing_zeros(0 : i8)", "8 : i8"},
    {"popcount(-1 : i100)", "100 : i100"},
    {"equal(5 : i8; 5)", "yes"},
    {"equal(true; 1)", "yes"},
    {"not_equal(5 : i8; 5)", "no"},
    {"less(1 : i8; 200)", "yes"},
    {"less(-1 : i8; 255)", "yes"},
    {"less(-300; 1 : i8)", "yes"},
    {"less(1 : ui8; -1)", "no"},
    {"greater(1 : ui8; -1)", "yes"},
    {"less_unsigned(-1 : i8; 256)", "yes"},
    {"not_equal(0 : i8; 256)", "yes"},
    {"equal(0 : i8; 256)", "no"},
    {"is_multiple_of(0 : i8; 256)", "yes"},
    {"is_multiple_of(256; 2 : i8)", "yes"},
    {"compare(\"less\"; 300; dense<1> : vector<2xi8>)", "dense<false> : vector<2xi1>"},
    {"greater(1 : i8; 200)", "no"},
    {"less(1 : ui8; 200)", "yes"},
    {"less_unsigned(1 : i8; 200)", "yes"},
    {"less_equal(2; 2)", "yes"},
    {"less_equal_unsigned(-1; 2)", "no"},
    {"greater_unsigned(-1; 2)", "yes"},
    {"greater_equal(-1; 2)", "no"},
    {"greater_equal_unsigned(2; 2)", "yes"},
    {"compare(\"less\"; true; false)", "true"},
    {"compare(\"less_unsigned\"; true; false)", "false"},
    {"compare(\"equal\"; dense<4> : tensor<3xi8>; 4)", "dense<true> : tensor<3xi1>"},
    {"compare(\"equal\"; 1 : i8; 1 : i16)", "no"},
    {"compare(\"is_zero\"; 1; 1)", "!must name a comparison"},
    {"is_zero(dense<0> : vector<2xi8>)", "yes"},
    {"is_zero(\"\")", "no"},
    {"is_one(true)", "yes"},
    {"is_one(0x10000000000000001 : i128)", "no"},
    {"is_all_ones(255 : ui8)", "yes"},
    {"is_all_ones(127 : i8)", "no"},
    {"is_power_of_two(-128 : i8)", "yes"},
    {"is_multiple_of(" I64_MIN "; -1)", "yes"},
    {"is_multiple_of(0; 0)", "no"},
    {"is_multiple_of_unsigned(-1 : i8; 5)", "yes"},
    {0},
};

static const row float_rows[] = {
    {"add(1.5 : f32; 2)", "3.500000e+00 : f32"},
    {"add(1.5 : f32; 16777217)", "no"},
    {"add(1.5; 9223372036854775807)", "no"},
    {"add(1.5 : f32; 1.5)", "3.000000e+00 : f32"},
    {"add(1.5 : f32; 1.5 : f16)", "no"},
    {"add(2048.0 : f16; 1)", "2.048000e+03 : f16"},
    {"add(2048.0 : f16; 3)", "2.052000e+03 : f16"},
    {"add(1.0 : f80; 1.0 : f80)", "no"},
    {"add(1.0 : f4E2M1FN; 1.0 : f4E2M1FN)", "no"},
    {"sub(1.0 : f8E8M0FNU; 2.0 : f8E8M0FNU)", "no"},
    {"sub(dense<1.0> : vector<2xbf16>; 3)", "dense<-2.000000e+00> : vector<2xbf16>"},
    {"mul(256.0 : f16; 256)", "0x7C00 : f16"},
    {"mul(256.0 : f8E4M3FN; 2)", "0x7F : f8E4M3FN"},
    {"div(1.0; 3)", "0.33333333333333331 : f64"},
    {"div(-1.0 : f32; 0)", "0xFF800000 : f32"},
    {"div(0.0 : f32; 0)", NAN32},
    {"div_unsigned(1.0; 1.0)", "no"},
    {"floor_div(1.0; 1.0)", "no"},
    {"neg(0.0)", "-0.000000e+00 : f64"},
    {"neg(" NAN32 ")", "no"},
    {"abs(-0.0)", "0.000000e+00 : f64"},
    {"abs(2.0)", "2.000000e+00 : f64"},
    {"min(0.0; -0.0)", "-0.000000e+00 : f64"},
    {"min(-0.0; 0.0)", "-0.000000e+00 : f64"},
    {"max(-0.0; 0.0)", "0.000000e+00 : f64"},
    {"max(1.0; 2)", "2.000000e+00 : f64"},
    {"max(1; " NAN32 ")", NAN32},
    {"equal(-0.0; 0)", "yes"},
    {"equal(" NAN32 "; " NAN32 ")", "no"},
    {"not_equal(" NAN32 "; " NAN32 ")", "yes"},
    {"greater_equal(" NAN32 "; 0)", "no"},
    {"less(1.0 : f4E2M1FN; 2.0 : f4E2M1FN)", "yes"},
    {"less_unsigned(1.0; 2.0)", "no"},
    {"compare(\"greater\"; 2.5; 2)", "true"},
    {"is_zero(-0.0 : f16)", "yes"},
    {"is_zero(0x00000000000000000000000000000001 : f128)", "no"},
    {"is_one(dense<1.0> : tensor<2xf32>)", "yes"},
    {"is_nan(" NAN32 ")", "yes"},
    {"is_zero(-0.0 : f128)", "yes"},
    {"is_one(1.0 : f80)", "yes"},
    {"is_one(0x3FFF0000000000000000000000000001 : f128)", "no"},
    {"is_nan(0x7FFF0000000000000000000000000001 : f128)", "yes"},
    {"less(0x3FFF0000000000000000000000000001 : f128; 2)", "yes"},
    {"less(0x7FFE0000000000000000000000000001 : f128; 2.0 : f128)", "no"},
    {"less(1.0 : f80; 2.0 : f80)", "yes"},
    {"equal(2.0 : f128; 2)", "yes"},
    {"less(0x3FFF0000000000000000000000000001 : f128; 1)", "!still differ"},
    {"less(1.0 : f16; 100000)", "yes"},
    {"less(1.0 : f4E2M1FN; 2)", "yes"},
    {"less(16777216.0 : f32; 16777217)", "yes"},
    {"less(9007199254740992.0; 9007199254740993)", "yes"},
    {"equal(9007199254740993; 9007199254740992.0)", "no"},
    {"less(9223372036854775807; 9223372036854775808.0)", "yes"},
    {"is_nan(1)", "no"},
    {"is_multiple_of(4.0; 2.0)", "no"},
    {0},
};

static const row conversion_rows[] = {
    {"cast(true; type i100)", "-1 : i100"},
    {"cast(200 : ui8; type i32)", "200 : i32"},
    {"cast(0x1FF; type i8)", "-1 : i8"},
    {"bitcast(-2.0 : f16; type i16)", "-16384 : i16"},
    {"bitcast(32257 : i16; type f16)", "0x7E01 : f16"},
    {"bitcast(dense<[0, 15360]> : vector<2xi16>; type vector<2xf16>)",
     "dense<[0.000000e+00, 1.000000e+00]> : vector<2xf16>"},
    {"bitcast(0.0 : f128; type i128)", "0 : i128"},
    {"bitcast(1 : i8; type f16)", "no"},
    {"cast_unsigned(-1 : i8; type index)", "255 : index"},
    {"cast(dense<-1> : vector<2xi8>; type vector<2xi16>)", "dense<-1> : vector<2xi16>"},
    {"cast(1; type tensor<?xi8>)", "no"},
    {"cast(1; type none)", "no"},
    {"cast(1.0; type complex<f32>)", "no"},
    {"cast(-3 : i8; type f32)", "-3.000000e+00 : f32"},
    {"cast_unsigned(-1 : i8; type f16)", "2.550000e+02 : f16"},
    /* Just above a tie, by a bit that a double cannot hold. */
    {"cast(0x4000004000000001; type f32)", "4.61168657E+18 : f32"},
    {"cast(0x4000004000000000; type f32)", "4.61168602E+18 : f32"},
    {"cast(0x40000000000000000000000000000000 : i128; type f16)", "0x7C00 : f16"},
    {"cast(1; type f128)", "no"},
    {"cast(0.1; type f32)", "1.000000e-01 : f32"},
    {"cast(-2.9; type i8)", "-2 : i8"},
    {"cast(-128.9; type i8)", "-128 : i8"},
    {"cast(-129.0; type i8)", "no"},
    {"cast(128.0; type i8)", "no"},
    {"cast(1.0e20; type i128)", "100000000000000000000 : i128"},
    {"cast(" NAN32 "; type i2000)", "no"},
    {"cast_unsigned(255.9; type i8)", "-1 : i8"},
    {"cast_unsigned(256.0; type i8)", "no"},
    {"cast_unsigned(-0.5; type i8)", "0 : i8"},
    {"cast_unsigned(-1.0; type i8)", "no"},
    {"number_attr(type index; 3 : i8)", "3 : index"},
    {"number_attr(type i8; 300)", "no"},
    {"number_attr(type i1; 1)", "true"},
    {"number_attr(type tensor<2xf32>; 0)", "dense<0.000000e+00> : tensor<2xf32>"},
    {"number_attr(type tensor<*xf32>; 0)", "no"},
    {"number_attr(type f16; 0.5)", "5.000000e-01 : f16"},
    {"number_attr(type f16; 0.1)", "no"},
    {"number_attr(type vector<1xf32>; " NAN32 ")", "dense<0x7FC00000> : vector<1xf32>"},
    {"splat_value(dense<[2, 2]> : tensor<2xi8>)", "2 : i8"},
    {"splat_value(dense<[2, 3]> : tensor<2xi8>)", "no"},
    {"splat_value(2)", "no"},
    {"splat_attr(type vector<2xi8>; 2)", "dense<2> : vector<2xi8>"},
    {"splat_attr(type vector<2xi8>; 2 : i16)", "no"},
    {"splat_attr(type i8; 2)", "no"},
    {0},
};

static const row attribute_rows[] = {
    {"has_attr(op t.pair; \"property\")", "yes"},
    {"has_attr(op t.pair; \"other\")", "no"},
    {"has_attr({a}; \"a\\00b\")", "no"},
    {"get_attr(op t.pair; \"plain\")", "2 : i64"},
    {"get_attr({a = 1}; \"a\")", "1 : i64"},
    {"get_attr([1]; \"a\")", "no"},
    {"get_attr_or({a = 1}; \"a\"; 2)", "1 : i64"},
    {"get_attr_or(op t.pair; \"a\"; 2)", "2 : i64"},
    {"get_attr_or(null; \"a\"; 2)", "2 : i64"},
    {"get_attr_or({}; null; 2)", "no"},
    {"get_attr_or({}; \"a\"; null)", "no"},
    {"or_default(1; 2)", "1 : i64"},
    {"or_default(null; 2)", "2 : i64"},
    {"or_default(null; null)", "no"},
    {"with_attr({b, c}; \"a\"; \"x\")", "{a = \"x\", b, c}"},
    {"with_attr({a, b}; \"a\"; true)", "{a = true, b}"},
    {"with_attr({a}; \"\"; true)", "no"},
    {"with_attr([]; \"a\"; true)", "no"},
    {"fields(#my.dims<rank = 2>)", "{rank = 2 : i8, scale = 1 : i8}"},
    {"fields(#my.other<rank = 2>)", "no: no fields"},
    {"dialect_attr(\"my.dims\"; {rank = 2, scale = 1})", "#my.dims<rank = 2>"},
    {"dialect_attr(\"my.dims\"; {})", "!the field 'rank' of 'my.dims' is missing"},
    {"dialect_type(\"my.box\"; {element = 1})", "!the field 'element' of 'my.box'"},
    {"without_attr({a, b}; \"a\")", "{b}"},
    {"without_attr({a}; \"b\")", "{a}"},
    {"attr_type(1 : i8)", "i8"},
    {"attr_type([])", "no"},
    {"type_attr(type i8)", "i8"},
    {"type_value(f32)", "f32"},
    {"type_value(1)", "no"},
    {"symbol_attr(\"a\"; attrs [\"b c\"])", "@a::@\"b c\""},
    {"symbol_attr()", "no"},
    {"symbol_attr(1)", "no"},
    {"symbol_name(@a::@b)", "\"b\""},
    {"symbol_name(\"a\")", "no"},
    {"item_count(dense<1> : tensor<2x3xi8>)", "6 : i64"},
    {"item_count({a})", "1 : i64"},
    {"item_count(1)", "no"},
    {"item([1, \"a\"]; 1)", "\"a\""},
    {"item(array<i32: 4, 5>; 1 : index)", "5 : i32"},
    {"item([1]; 1)", "no"},
    {"item([1]; -1)", "no"},
    {"items(dense<1> : tensor<2xi64>)", "1 : i64, 1 : i64"},
    {"items({b = 1 : i8, a = true})", "true, 1 : i8"},
    {"items([])", ""},
    {"items(\"a\")", "no"},
    {"items(dense<1> : tensor<4000000000x4000000000xi8>)", "!outgrown the limit"},
    {"keys({b, a})", "\"a\", \"b\""},
    {"keys([])", "no"},
    {"keys({\"a\\00b\"})", "!holds a NUL"},
    {"without_attr({\"a\\00b\"}; \"c\")", "!holds a NUL"},
    {"permutation(affine_map<(i, j, k) -> (k, i, j)>)", "2 : i64, 0 : i64, 1 : i64"},
    {"permutation(affine_map<(i, j) -> (i, i)>)", "no"},
    {"permutation(affine_map<(i, j) -> (i)>)", "no"},
    {"permutation(affine_map<(i) -> (i + 1)>)", "no"},
    {"permutation(affine_map<(i)[s] -> (i)>)", "no"},
    {"permutation([])", "no"},
    {"sequence(-1; 2 : index)", "-1 : i64, 0 : i64, 1 : i64"},
    {"sequence(2; 1)", ""},
    {"sort_order(9; -4; 7 : index; -4)", "1 : i64, 3 : i64, 2 : i64, 0 : i64"},
    {"sort_order()", ""},
    {"sort_order(1; 2.0)", "no"},
    {"sequence(" I64_MIN "; 9223372036854775807)", "!at most 1048576"},
    {"array_attr(1; attrs [2, 3]; \"a\")", "[1, 2, 3, \"a\"]"},
    {"array_attr()", "[]"},
    {"dictionary_attr(\"b\"; true; attrs [\"a\", unit])", "{a, b = true}"},
    {"dictionary_attr(\"a\")", "no"},
    {"dictionary_attr(1; 2)", "no"},
    {"dictionary_attr(\"a\"; 1; \"a\"; 2)", "!given twice"},
    {"dense_array_attr(type i32; 1; 2 : i32)", "array<i32: 1, 2>"},
    {"dense_array_attr(type i8; 300)", "no"},
    {"dense_elements_attr(type tensor<2x1xi8>; attrs [1, 2])",
     "dense<[[1], [2]]> : tensor<2x1xi8>"},
    {"dense_elements_attr(type tensor<3xi8>; 1; 2)", "no"},
    {"dense_elements_attr(type tensor<?xi8>; 1)", "no"},
    {0},
};

#define ENCODING(fields) "sparse_encoding(#sparse_tensor.encoding<{" fields "}>)"

static const row sparse_rows[] = {
    {"sparse_indices(sparse<[[0, 2], [1, 0]], 7> : tensor<2x3xi8>)",
     "dense<[[0, 2], [1, 0]]> : tensor<2x2xi64>"},
    {"sparse_values(sparse<[[0, 2], [1, 0]], 7> : tensor<2x3xi8>)", "dense<7> : tensor<2xi8>"},
    {"sparse_values(sparse<> : tensor<2xi8>)", "dense<> : tensor<0xi8>"},
    {"sparse_indices(dense<1> : tensor<2xi8>)", "no"},
    {"sparse_values([1, 2, 3])", "no"},
    {ENCODING("map=(row,i8)->(i8:dense,(row):compressed),crdWidth=0x10,"),
     "{crdWidth = 16 : i64, levels = [\"dense\", \"compressed\"], "
     "map = affine_map<(d0, d1) -> (d1, d0)>}"},
    {ENCODING(" posWidth = 8, // first, then: map\n map = ( i ) -> ( i : compressed ( a , b ) ) "),
     "{levels = [\"compressed(a,b)\"], map = affine_map<(d0) -> (d0)>, posWidth = 8 : i64}"},
    {ENCODING("map = {a, b} (i = a * 4 + b) -> (a = i floordiv 4 : dense, "
              "b = i mod 4 : structured[2, 4])"),
     "{levels = [\"dense\", \"structured[2,4]\"], "
     "map = affine_map<(d0) -> (d0 floordiv 4, d0 mod 4)>}"},
    {ENCODING("map = [n](i) -> (i * n : dense), explicitVal = #complex.number<:f32 1.0, 0.0>"),
     "{explicitVal = #complex.number<:f32 1.0, 0.0>, levels = [\"dense\"], "
     "map = affine_map<(d0)[s0] -> (d0 * s0)>}"},
    {ENCODING("map = (i : #sparse_tensor<slice(1, ?, 2)>) -> (i : dense)"),
     "{is_slice, levels = [\"dense\"], map = affine_map<(d0) -> (d0)>}"},
    {ENCODING("map = (i) -> (j : dense)"), "!the sparse encoding is malformed"},
    {ENCODING("map = (i) -> (i)"), "no"},
    {ENCODING("map = (i) -> (i : \"dense\")"), "no"},
    {ENCODING("posWidth = 8"), "no"},
    {ENCODING("lvlTypes = [\"dense\"]"), "no"},
    {"sparse_encoding(#t.encoding<{map = (i) -> (i : dense)}>)", "no"},
    {"sparse_encoding(\"#sparse_tensor.encoding<{map = (i) -> (i : dense)}>\")", "no"},
    {0},
};

static const row string_rows[] = {
    {"text_of(#t.x<dense, 1>)", "\"#t.x<dense, 1>\""},
    {"text_of(type !t.y)", "\"!t.y\""},
    {"join(\"_\"; \"f\"; 2; types [i8, f32]; 3 : i8)", "\"f_2_i8_f32_3 : i8\""},
    {"join(\"\")", "\"\""},
    {"join(1; 2)", "no"},
    {"split(\"a, b, \"; \", \")", "\"a\", \"b\", \"\""},
    {"split(\"\"; \",\")", "\"\""},
    {"split(\"a\"; \"\")", "no"},
    {"fill_attr(\"affine_map<(i, k) -> (i * %0 + k * %1)>\"; 2; 3)",
     "affine_map<(d0, d1) -> (d0 * 2 + d1 * 3)>"},
    {"fill_attr(\"{%0 = [%1]}\"; \"a b\"; attrs [1, 2])", "{\"a b\" = [1, 2]}"},
    {"fill_type(\"tensor<%0x?x%1>\"; 4; type f32)", "tensor<4x?xf32>"},
    {"fill_attr(\"[%0, %0]\"; 1 : i8)", "[1 : i8, 1 : i8]"},
    {"fill_attr(\"[%0]\"; \"a\\22, 1, \\22%0\")", "[\"a\\22, 1, \\22%0\"]"},
    {"fill_attr(\"[\\22%0\\5C\\22%0\\22, %0]\"; \"a\")", "[\"%0\\22%0\", \"a\"]"},
    {"fill_attr(\"// \\22\\0A\\22%0\\22\"; \"a\")", "\"%0\""},
    {"fill_attr(\"#t.x<%0 %% 2>\"; 5)", "#t.x<5 % 2>"},
    {"fill_attr(\"%1\"; 5)", "!the number of a value in: %1"},
    {"fill_attr(\"%99999999999999999999999\"; 5)", "!the number of a value"},
    {"fill_attr(\"1%\"; 5)", "!the number of a value"},
    {"fill_type(\"%0\"; \"i8\")", "!the filled literal does not parse: \"i8\""},
    {"fill_type(1)", "no"},
    {"error(\"has \"; 2; \" of \"; null; types [i1, i8])", "!'t.root': has 2 of i1, i8"},
    {0},
};

static const row type_rows[] = {
    {"is_integer(type ui8)", "yes"},
    {"is_integer(type index)", "no"},
    {"is_index(type index)", "yes"},
    {"is_float(type bf16)", "yes"},
    {"is_float(type vector<2xf32>)", "no"},
    {"is_complex(type complex<f32>)", "yes"},
    {"is_tensor(type tensor<*xf32>)", "yes"},
    {"is_tensor(type memref<f32>)", "no"},
    {"is_vector(type vector<2xf32>)", "yes"},
    {"is_memref(type memref<*xf32>)", "yes"},
    {"is_shaped(type vector<2xf32>)", "yes"},
    {"is_shaped(type complex<f32>)", "no"},
    {"is_tuple(type tuple<>)", "yes"},
    {"is_function(type () -> ())", "yes"},
    {"is_signless(type i8)", "yes"},
    {"is_signless(type f32)", "no"},
    {"is_signed(type si8)", "yes"},
    {"is_unsigned(type si8)", "no"},
    {"bit_width(type index)", "64 : i64"},
    {"bit_width(type vector<2xi8>)", "no"},
    {"integer_type(16777215)", "i16777215"},
    {"integer_type(16777216)", "no"},
    {"complex_element(type complex<f16>)", "f16"},
    {"complex_element(type tensor<2xf16>)", "no"},
    {"tuple_elements(type tuple<i1, i8>)", "i1, i8"},
    {"tuple_element(type tuple<i1, i8>; 1)", "i8"},
    {"tuple_element(type tuple<i1, i8>; 2)", "no"},
    {"tuple_type(type i1; types [i8, f32])", "tuple<i1, i8, f32>"},
    {"function_inputs(type (i1, i8) -> f32)", "i1, i8"},
    {"function_inputs(type i8)", "no"},
    {"function_results(type (i1, i8) -> f32)", "f32"},
    {"function_type(types [i1, i8]; type f32)", "(i1, i8) -> f32"},
    {"type_size(type tuple<i1, tuple<i1, f32>>)", "5 : i64"},
    {"type_depth(type tuple<i1, tuple<i1, f32>>)", "2 : i64"},
    {"contains_type(type tuple<i1, (i8) -> tensor<2xf32>>; type f32)", "yes"},
    {"contains_type(type f32; type f32)", "yes"},
    {"contains_type(type tuple<i1, tuple<i8>>; type f32)", "no"},
    {"contains_type(type !t.box<f32>; type f32)", "no"},
    {"has_static_shape(type tensor<f32>)", "yes"},
    {"has_static_shape(type tensor<*xf32>)", "no"},
    {"has_static_shape(type vector<[2]xf32>)", "no"},
    {"rank(type memref<?x2xf32>)", "2 : i64"},
    {"rank(type tensor<*xf32>)", "no"},
    {"dim(type tensor<?x2xf32>; 1)", "2 : i64"},
    {"dim(type tensor<?x2xf32>; 0)", "no"},
    {"dim(type tensor<?x2xf32>; 2)", "no"},
    {"dims(type tensor<3x2xf32>)", "3 : i64, 2 : i64"},
    {"dims(type tensor<?x2xf32>)", "no"},
    {"shape(type tensor<?x2xf32>)", I64_MIN " : i64, 2 : i64"},
    {"shape(type f32)", "no"},
    {"dim_is_dynamic(type tensor<?x2xf32>; 0)", "yes"},
    {"dim_is_dynamic(type tensor<?x2xf32>; 1)", "no"},
    {"dim_is_between(type tensor<4xf32>; 0; 4; 4)", "yes"},
    {"dim_is_between(type tensor<4xf32>; 0; 5; 9)", "no"},
    {"dim_is_between(type tensor<4xf32>; 0; 0; 3)", "no"},
    {"dim_is_between(type tensor<?xf32>; 0; " I64_MIN "; 9)", "no"},
    {"dim_is_multiple_of(type tensor<12xf32>; 0; 4)", "yes"},
    {"dim_is_multiple_of(type tensor<12xf32>; 0; 5)", "no"},
    {"dim_is_multiple_of(type tensor<12xf32>; 0; 0)", "no"},
    {"dim_is_multiple_of(type tensor<?xf32>; 0; 4)", "no"},
    {"element_type(type tensor<*xi8>)", "i8"},
    {"element_type(type complex<f32>)", "complex<f32>"},
    {"encoding(type tensor<2xi8, #t.e>)", "#t.e"},
    {"encoding(type tensor<2xi8>)", "no"},
    {"with_element(type tensor<?xi8, #t.e>; type f32)", "tensor<?xf32, #t.e>"},
    {"with_element(type i8; type f32)", "f32"},
    {"tensor_type(type f32; " I64_MIN "; attrs [2, 0])", "tensor<?x2x0xf32>"},
    {"tensor_type(type f32; -1)", "no"},
    {"tensor_type(type tuple<>; 1)", "!a tensor holds numbers"},
    {"vector_type(type i8; 4)", "vector<4xi8>"},
    {"vector_type(type i8; 0)", "no"},
    {"memref_type(type i8)", "memref<i8>"},
    {0},
};

static const char module[] =
    "func.func private @f(i1, i8) -> f32\n"
    "%c = arith.constant 7 : i32\n"
    "%k = \"other.const\"() {value = 8} : () -> i32\n"
    "%v = \"t.variable\"() {value = 9} : () -> i32\n"
    "%p:2 = \"t.pair\"(%c, %c, %k) <{property}> {plain = 2} : (i32, i32, i32) -> (i32, i32)\n"
    "\"t.outer\"(%p#1) ({\n"
    "^bb0(%a: i32, %b: i32):\n"
    "  \"t.middle\"(%b) ({ \"t.inner\"() : () -> () }) : (i32) -> ()\n"
    "}) : (i32) -> ()\n"
    "%t = \"t.true\"() : () -> i1\n"
    "%nine = arith.constant 9 : i32  %nine_too = arith.constant 9 : i32\n"
    "%sum = arith.addi %nine, %v : i32  %sum_too = arith.addi %nine_too, %v : i32\n"
    "%swapped = arith.addi %v, %nine : i32\n"
    "\"t.again\"(%sum_too) : (i32) -> ()  \"t.swapped\"(%swapped) : (i32) -> ()\n"
    "%less = \"arith.cmpi\"(%v, %v) <{predicate = 2}> : (i32, i32) -> f16\n"
    "\"scf.if\"(%t) ({ \"scf.yield\"() : () -> () }, {}) : (i1) -> ()\n"
    "\"scf.execute_region\"() ({\n"
    "  \"t.effect\"() : () -> ()  \"scf.yield\"() : () -> ()\n"
    "}) : () -> ()\n"
    "\"t.root\"() : () -> ()\n";

static const row ir_rows[] = {
    {"use_count(result arith.constant)", "2 : i64"},
    {"use_count(op t.pair)", "1 : i64"},
    {"is_unused(result t.pair)", "yes"},
    {"is_unused(results t.pair)", "no"},
    {"has_one_use(op t.pair)", "yes"},
    {"has_one_use(op arith.constant)", "no"},
    {"is_block_argument(operand t.middle)", "yes"},
    {"is_block_argument(operand t.outer)", "no"},
    {"argument_index(operand t.middle)", "1 : i64"},
    {"argument_index(operand t.outer)", "no"},
    {"result_index(operand t.outer)", "1 : i64"},
    {"result_index(operand t.middle)", "no"},
    {"constant_value(result arith.constant)", "7 : i32"},
    {"constant_value(result other.const)", "8 : i64"},
    {"constant_value(result t.variable)", "no"},
    {"constant_value(operand t.middle)", "no"},
    {"are_distinct(op arith.constant; result arith.constant; results t.pair; 1; type i8)", "yes"},
    {"are_distinct(results t.pair; operand t.outer)", "no"},
    {"is_pure(op arith.constant)", "yes"},
    {"is_pure(op other.const)", "no"},
    {"is_pure(op scf.if)", "yes"},
    {"is_pure(op scf.execute_region)", "no"},
    {"are_equivalent(result t.variable; result t.variable)", "yes"},
    {"are_equivalent(result arith.addi; operand t.again)", "yes"},
    {"are_equivalent(result arith.addi; operand t.swapped)", "no"},
    {"are_equivalent(result t.pair; operand t.outer)", "no"},
    {"inferred_type(result arith.cmpi)", "i1"},
    {"inferred_type(result t.variable)", "no"},
    {"inferred_type(operand t.middle)", "no"},
    {"is_before(op t.pair; op t.root)", "yes"},
    {"is_before(op t.pair; op t.inner)", "yes"},
    {"is_before(op t.root; op t.inner)", "no"},
    {"is_before(op t.outer; op t.inner)", "no"},
    {"is_before(op t.pair; op t.pair)", "no"},
    {"encloses(op t.outer; op t.inner)", "yes"},
    {"encloses(op t.inner; op t.outer)", "no"},
    {"encloses(op t.outer; op t.outer)", "no"},
    {"enclosing(op t.inner; \"t.outer\")", "t.outer"},
    {"enclosing(op t.outer; \"t.outer\")", "no"},
    {"holds_only(op t.outer; 0; \"t.middle\")", "yes"},
    {"holds_only(op t.outer; 0; \"t.inner\")", "no"},
    {"holds_only(op scf.execute_region; 0; \"scf.yield\"; \"t.effect\")", "yes"},
    {"is_left_over(op t.root)", "no"},
    {"lookup_symbol(op t.root; @f)", "func.func"},
    {"lookup_symbol(op t.root; @g)", "no"},
    {"unique_symbol_name(op t.root; \"g\")", "\"g\""},
    {"unique_symbol_name(op t.root; \"f\")", "\"f_1\""},
    {"unique_symbol_name(op t.root; \"\")", "no"},
    {"symbol_signature(op t.root; @f)", "i1, i8; f32"},
    {"length(results t.pair)", "2 : i64"},
    {0},
};

static const row *const all_rows[] = {dense_rows,   math_rows,   affine_rows,     enum_rows,
                                      integer_rows, float_rows,  conversion_rows, attribute_rows,
                                      sparse_rows,  string_rows, type_rows,       ir_rows};

/* The text after the word is read by `reader`. If there is a `step`, it goes on from there. */
typedef struct {
    const char *word, *kind, *reader, *step, *ending;
} form;

static const form forms[] = {
    {"op ", "operation", NULL, NULL, NULL},
    {"result ", "value", NULL, "get_result 0 of", ""},
    {"operand ", "value", NULL, "get_operand 0 of", ""},
    {"results ", "range<value>", NULL, "get_results of", " : !pdl.range<value>"},
    {"type ", "type", "create_type", NULL, NULL},
    {"types ", "range<type>", "create_types", NULL, NULL},
    {"attrs ", "range<attribute>", "create_attribute", "apply_constraint \"items\"(",
     " : !pdl.attribute) : !pdl.range<attribute> ->"},
    {"null", "attribute", "get_attribute \"absent\" of %op", NULL, NULL},
    {"", "attribute", "create_attribute", NULL, NULL},
};

/* Defines %a and that number, and gives its kind. A form without a reader names an op. */
static const char *add_argument(buffer *rules, size_t number, const char *text, int size) {
    const form *found = forms;
    while (strncmp(text, found->word, strlen(found->word)) != 0)
        found++;
    text += strlen(found->word);
    size -= (int)strlen(found->word);
    char first = found->step ? 's' : 'a';
    if (found->reader)
        buffer_add(rules, "%%%c%zu = pdl_interp.%s %.*s\n", first, number, found->reader, size,
                   text);
    else
        buffer_add(rules,
                   "%%name%zu = pdl_interp.create_attribute \"%.*s\"\n"
                   "%%%c%zu = pdl_interp.apply_constraint \"find\"(%%name%zu : !pdl.attribute)"
                   " : !pdl.operation -> ^found%zu, ^end ^found%zu:\n",
                   number, size, text, first, number, number, number, number);
    if (found->step)
        buffer_add(rules, "%%a%zu = pdl_interp.%s %%s%zu%s\n", number, found->step, number,
                   found->ending);
    if (found->step && strstr(found->ending, "->"))
        buffer_add(rules, "^items%zu, ^end ^items%zu:\n", number, number);
    return found->kind;
}

static pdlvm_status find(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_string name = pdlvm_attr_string_value(pdlvm_call_context(call), pdlvm_call_attr(call, 0));
    return pdlvm_call_set_op(call, 0, op_named(pdlvm_call_ir(call), name.data));
}

static pdlvm_status record(pdlvm_call *call, void *answer) {
    const pdlvm_context *context = pdlvm_call_context(call);
    buffer_clear(answer);
    buffer_add(answer, "%s", pdlvm_call_argument_count(call) ? "" : "yes");
    for (size_t argument = 0; argument < pdlvm_call_argument_count(call); argument++)
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++) {
            pdlvm_kind kind = pdlvm_call_argument_kind(call, argument) & ~PDLVM_KIND_RANGE;
            buffer_add(answer, "%s", i ? ", " : argument ? "; " : "");
            pdlvm_status status = PDLVM_OK;
            if (kind == PDLVM_KIND_OP)
                buffer_add(answer, "%s",
                           pdlvm_op_name(pdlvm_call_ir(call), pdlvm_call_op(call, argument)));
            else if (kind == PDLVM_KIND_TYPE)
                status = pdlvm_type_print(context, pdlvm_call_type_at(call, argument, i),
                                          buffer_write, answer);
            else
                status = pdlvm_attr_print(context, pdlvm_call_attr_at(call, argument, i),
                                          buffer_write, answer);
            if (status != PDLVM_OK)
                return status;
        }
    return PDLVM_OK;
}

static bool is_call_of(const char *call, const char *name) {
    return strncmp(call, name, strlen(name)) == 0 && call[strlen(name)] == '(';
}

#define FOR_EACH_BUILTIN(each)                                          \
    for (const builtin *const *table = builtin_tables; *table; table++) \
        for (const builtin *(each) = *table; (each)->name; (each)++)

/* What follows the arrow of the called built-in's signature. */
static const char *results_of(const char *call) {
    FOR_EACH_BUILTIN(each) {
        const char *arrow = strstr(each->signature, "-> ");
        if (arrow && is_call_of(call, each->name))
            return arrow + strlen("-> ");
    }
    return "";
}

/* By a signature's results: how a call names them, their types, and their use. */
typedef struct {
    const char *signature, *names, *types, *uses;
} result_form;

static const result_form result_forms[] = {
    {"", "", "", ""},
    {"op", "%r =", ": !pdl.operation", "%r"},
    {"type", "%r =", ": !pdl.type", "%r"},
    {"attr", "%r =", ": !pdl.attribute", "%r"},
    {"types", "%r =", ": !pdl.range<type>", "%r"},
    {"attrs", "%r =", ": !pdl.range<attribute>", "%r"},
    {"types, types", "%r, %s =", ": !pdl.range<type>, !pdl.range<type>", "%r, %s"},
};

static const result_form *result_form_of(const char *call) {
    for (size_t i = 0; i < LENGTH_OF(result_forms); i++)
        if (strcmp(result_forms[i].signature, results_of(call)) == 0)
            return &result_forms[i];
    return NULL;
}

static void add_matcher(buffer *rules, const char *call) {
    buffer names = {0}, kinds = {0};
    buffer_add(rules, "pdl_interp.func @matcher(%%op: !pdl.operation) {\n"
                      "pdl_interp.check_operation_name of %%op is \"t.root\" -> ^root, ^end\n"
                      "^root:\n");
    const char *open = call + strcspn(call, "("), *close = call + strlen(call) - 1;
    size_t count = 0;
    for (const char *at = open + 1; at < close; count++) {
        size_t size = strcspn(at, ";");
        size -= at + size > close;
        const char *kind = add_argument(rules, count, at, (int)size);
        buffer_add(&names, "%s%%a%zu", count ? ", " : "", count);
        buffer_add(&kinds, "%s !pdl.%s", count ? "," : ":", kind);
        at += size + (at + size < close ? strlen("; ") : 0);
    }
    const result_form *results = result_form_of(call);
    assert_non_null(results);
    buffer_add(rules,
               "%s pdl_interp.apply_constraint \"%.*s\"(%s %s) %s -> ^holds, ^end\n"
               "^holds: pdl_interp.apply_constraint \"record\"(%s %s) -> ^end, ^end\n"
               "^end: pdl_interp.finalize }\n"
               "module @rewriters {}",
               results->names, (int)(open - call), call, buffer_text(&names), buffer_text(&kinds),
               results->types, results->uses, results->types);
    buffer_clear(&names);
    buffer_clear(&kinds);
}

static pdlvm_status match_afresh(const engine *run, buffer *answer) {
    buffer_clear(answer);
    buffer_add(answer, "no");
    run->vm->reason = NULL;
    return pdlvm_match(run->vm, run->ir, NULL, NULL, NULL);
}

/* The answer is the one given after memory has run out wherever it can. */
static pdlvm_status evaluate(fixture *test, const char *call, buffer *answer, const char **reason) {
    buffer rules = {0};
    add_matcher(&rules, call);
    assert_ok(test, pdlvm_register_constraint(test->context, "find", find, NULL, NULL));
    assert_ok(test, pdlvm_register_constraint(test->context, "record", record, answer, NULL));
    engine run = engine_open(test, buffer_text(&rules), module);
    buffer_clear(&rules);
    pdlvm_status status = match_afresh(&run, answer);
    SWEEP_FOR(test, status, match_afresh(&run, answer));
    *reason = run.vm->reason;
    engine_close(&run);
    return status;
}

/* Whatever could have given a result must say why it did not. The VM speaks for null arguments. */
static bool is_as_wanted(row wanted, const char *answer, const char *reason) {
    if (strcmp(answer, "no") != 0)
        return strcmp(answer, wanted.answer) == 0;
    if (strncmp(wanted.answer, "no: ", 4) == 0)
        return reason && strstr(reason, wanted.answer + 4);
    return strcmp(wanted.answer, "no") == 0 &&
           (reason || !*results_of(wanted.call) || strstr(wanted.call, "null"));
}

static bool answers(fixture *test, row wanted) {
    buffer answer = {0};
    const char *reason;
    pdlvm_status status = evaluate(test, wanted.call, &answer, &reason);
    const char *reported = buffer_text(&test->diagnostics);
    bool agrees = *wanted.answer == '!' ? status != PDLVM_OK && strstr(reported, wanted.answer + 1)
                                        : status == PDLVM_OK && !*reported &&
                                              is_as_wanted(wanted, buffer_text(&answer), reason);
    if (!agrees)
        print_error("%s gives %s (%s), not %s\n%s", wanted.call, buffer_text(&answer),
                    reason ? reason : "no reason", wanted.answer, reported);
    buffer_clear(&answer);
    buffer_clear(&test->diagnostics);
    return agrees;
}

static void every_row_gives_its_answer(void **state) {
    fixture *test = *state;
    pdlvm_input dialect = text_input(
        "my.dialect", "version 2; type my.box { field element as type; format `<` $element `>`; }\n"
                      "attribute my.dims { field rank : i8; field scale : i8 default 1; format `<` "
                      "struct `>`; }");
    assert_ok(test, pdlvm_dialect_load(test->context, &dialect));
    size_t wrong = 0;
    for (size_t i = 0; i < LENGTH_OF(all_rows); i++)
        for (const row *each = all_rows[i]; each->call; each++)
            wrong += !answers(*state, *each);
    assert_int_equal(wrong, 0);
}

static void a_null_argument_is_no_match(void **state) {
    static const char *const calls[] = {
        "add(1; null)",           "array_attr(1; null)",      "are_distinct(null)",
        "fill_attr(\"1\"; null)", "is_unused(result t.root)", "is_block_argument(operand t.root)",
    };
    for (size_t i = 0; i < LENGTH_OF(calls); i++)
        assert_true(answers(*state, (row){calls[i], "no"}));
}

static bool has_row(const char *name) {
    for (size_t i = 0; i < LENGTH_OF(all_rows); i++)
        for (const row *each = all_rows[i]; each->call; each++)
            if (is_call_of(each->call, name))
                return true;
    return false;
}

/* PDLL takes a call's type from the signature. It has no use for `element_at`. */
static void every_builtin_is_documented_tested_and_of_exact_kind(void **state) {
    fixture *test = *state;
    static const char *const pages[] = {"docs/reference/builtins.md",
                                        "docs/reference/numbers.md",
                                        "docs/reference/dense-constants.md",
                                        "docs/reference/affine-maps.md",
                                        "docs/guides/blocks.md",
                                        "docs/guides/conversion.md"};
    buffer block_cases = {0};
    assert_true(add_file(&block_cases, "tests/tables/pdll_blocks.cases"));
    assert_true(add_file(&block_cases, "tests/tables/type_conversion.cases"));
    for (size_t i = 0; i < LENGTH_OF(pages); i++)
        assert_true(add_file(&test->output, pages[i]));
    FOR_EACH_BUILTIN(each) {
        char call[64];
        snprintf(call, sizeof call, "`%s(", each->name);
        assert_contains(buffer_text(&test->output), call);
        /* The rows are written in `pdl_interp`, which has no blocks and no phases. */
        if (strcmp(each->name, "element_at") == 0 || strstr(block_cases.data, call + 1))
            continue;
        assert_non_null(result_form_of(call + 1));
        if (each->role != REWRITE && strcmp(each->name, "warning") != 0 && !has_row(each->name))
            fail_msg("no row calls %s", each->name);
    }
    buffer_clear(&block_cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_row_gives_its_answer),
        FIXTURE_TEST(a_null_argument_is_no_match),
        FIXTURE_TEST(every_builtin_is_documented_tested_and_of_exact_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
