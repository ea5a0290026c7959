"""Types and attributes."""

import pickle

import numpy as np
import pdlvm
import pytest
from pdlvm import Attribute, Module, Type
from samples import OLD, only

TYPES = {
    "i7": "integer",
    "index": "index",
    "(i1) -> f32": "function",
    "tuple<i1, f32>": "tuple",
    "none": "none",
    "bf16": "float",
    "complex<f32>": "complex",
    "vector<4xf32>": "vector",
    "tensor<?x4xf32>": "tensor",
    "memref<4xf32>": "memref",
    "tensor<*xf32>": "unranked_tensor",
    "memref<*xf32>": "unranked_memref",
    "!my.box<3>": "opaque",
}
ATTRIBUTES = {
    "#my.mode<x>": "opaque",
    "unit": "unit",
    "3 : i8": "integer",
    '"a"': "string",
    "f32": "type",
    '["a"]': "array",
    "{a}": "dictionary",
    "@a::@b": "symbol",
    "loc(unknown)": "location",
    "1.500000e+00 : f32": "float",
    "array<i32: 1, 2>": "dense_array",
    "dense<[1, 2]> : tensor<2xi8>": "dense_elements",
    "sparse<0, 1> : tensor<2xi8>": "sparse_elements",
    "dense_resource<k> : tensor<2xi8>": "dense_resource",
    "affine_map<(d0) -> (d0)>": "affine_map",
    "affine_set<(d0) : (d0 >= 0)>": "affine_set",
    "strided<[1]>": "strided",
}


@pytest.mark.parametrize("make, table", [(Type, TYPES), (Attribute.parse, ATTRIBUTES)])
def test_each_kind_is_read_printed_and_pickled(make, table):
    for text, kind in table.items():
        term = make(text)
        assert (term.text, term.kind) == (text, kind)
        assert {pickle.loads(pickle.dumps(term))} == {term}


def test_the_parts_of_types():
    tensor = Type("tensor<?x4xf32>")
    assert (tensor.shape, tensor.element_type, tensor.element_type.width) == ((None, 4), "f32", 32)
    assert tensor.with_element_type("i1") == "tensor<?x4xi1>"
    assert Type("tuple<i1, f32>").elements == ("i1", "f32")
    function = Type("(i1, i2) -> f32")
    assert (function.inputs, function.results) == (("i1", "i2"), ("f32",))
    with pytest.raises(TypeError, match="i32 has no shape"):
        _ = Type("i32").shape


def test_a_dialect_gives_fields():
    mode = Attribute.parse("#stablehlo.dot<lhs_contracting_dimensions = [1]>")
    assert list(mode["lhs_contracting_dimensions"]) == [1]
    assert Type("i32").fields == {}


@pytest.mark.parametrize(
    "value", [True, False, -(2**63), 0.1, "é\0\udcff", Type("f32"), [1, ["a"]], {"b": {"c": 2.5}}]
)
def test_python_values_come_back(value):
    back = Attribute(value).value
    assert (back, type(back)) == (value, type(value))


@pytest.mark.parametrize(
    "value, type", [(2**64 - 1, "ui64"), (-(2**100), "i128"), (-128, "si8"), (-1, "index")]
)
def test_integers_of_any_width_come_back(value, type):
    assert int(Attribute(value, type)) == value
    assert Attribute(value, type) == Attribute.parse(f"{value} : {type}")


@pytest.mark.parametrize("value, type", [(256, "i8"), (128, "si8"), (-1, "ui8"), (2**63, None)])
def test_an_integer_must_fit(value, type):
    with pytest.raises(OverflowError, match="does not fit"):
        Attribute(value, type)


def test_attributes_compare_as_their_values():
    three = Attribute(3, "i8")
    assert three == 3 and 2 < three <= 3.5 and "abcd"[three] == "d" and float(three) == 3
    assert three != Attribute(3, "i16") and three != "3" and {3: "found"}[three] == "found"
    assert Attribute.parse("dense<2> : tensor<4xi8>") == 2
    assert not Attribute(0) and not Attribute([]) and Attribute.parse("unit")
    assert (str(Attribute("a")), Attribute.symbol("a", "b").value) == ("a", "a::b")
    with pytest.raises(TypeError, match="is no number"):
        int(Attribute("3"))


def test_dense_elements_are_a_flat_sequence():
    dense = Attribute([[1, 2], [3, 4]], "tensor<2x2xi8>")
    assert (dense.value, dense[-1], dense[1:3], dense.type) == (
        [1, 2, 3, 4],
        4,
        [2, 3],
        "tensor<2x2xi8>",
    )
    with pytest.raises(ValueError, match="differ in length"):
        Attribute([[1, 2, 3], [4]], "tensor<2x2xi8>")
    with pytest.raises(pdlvm.Error, match="3 elements"):
        Attribute([1, 2, 3], "tensor<2x2xi8>")


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float16", ">f4", "complex128"])
@pytest.mark.parametrize("shape", [(), (0, 2), (3, 5)])
def test_arrays_come_back(dtype, shape):
    array = np.random.default_rng(0).integers(0, 3, shape).astype(dtype).T
    back = np.asarray(Attribute.parse(Attribute(array).text))
    assert (back.shape, back.dtype.name) == (array.shape, array.dtype.name)
    assert np.array_equal(back, array)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("dense<1> : tensor<2x1xi32>", [[1], [1]]),
        ("dense<1> : tensor<2x1xi4>", [[1], [1]]),
        ("dense<[[1], [-2]]> : tensor<2x1xi4>", [[1], [-2]]),
        ("dense<[1.5, 2.0]> : tensor<2xf8E5M2>", [1.5, 2]),
        ("dense<[1.5, 2.0]> : tensor<2xbf16>", [1.5, 2]),
        ("array<i1: true, false>", [True, False]),
    ],
)
def test_an_array_has_the_shape_of_its_constant(text, expected):
    assert np.asarray(Attribute.parse(text)).tolist() == expected


def test_terms_pass_between_contexts():
    here, there = only(Module(OLD), "t.old"), only(Module(OLD.replace("7", "8")), "t.old")
    assert here.attributes["n"] != there.attributes["n"]
    here.attributes["n"] = there.attributes["n"]
    assert here.attributes["n"] == there.attributes["n"] == 8
    assert {here.operands[0].type, there.operands[0].type} == {"i32"}
