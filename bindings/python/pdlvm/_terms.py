"""Types and attributes. They are values: one of another context is converted where it is needed."""

from __future__ import annotations

import importlib
import math
import numbers
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, SupportsIndex, overload

from . import _core
from ._context import Context, ambient_context
from ._sources import encode, flatten

# In the order of pdlvm_type_kind and pdlvm_attr_kind.
_TYPE_KINDS = [
    "invalid",
    "opaque",
    "integer",
    "index",
    "function",
    "tuple",
    "none",
    "float",
    "complex",
    "vector",
    "tensor",
    "memref",
    "unranked_tensor",
    "unranked_memref",
]
_ATTRIBUTE_KINDS = [
    "invalid",
    "opaque",
    "unit",
    "integer",
    "string",
    "type",
    "array",
    "dictionary",
    "symbol",
    "location",
    "float",
    "dense_array",
    "dense_elements",
    "sparse_elements",
    "dense_resource",
    "affine_map",
    "affine_set",
    "strided",
    "distinct",
]
_SIGNLESS, _SIGNED, _UNSIGNED = range(3)
_DYNAMIC = -(2**63)
_RANKED = ("vector", "tensor", "memref")
_DENSE = ("dense_array", "dense_elements")

_DTYPES = {
    "i1": "bool",
    "index": "int64",
    **{f"si{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
# Of several types with one dtype, the last counts.
_ELEMENT_TYPES = {dtype: type for type, dtype in _DTYPES.items()}


class _Term:
    __slots__ = ("_context", "_id")
    _context: Context
    _id: int

    @classmethod
    def _wrap(cls, context: Context, id: int) -> Self:
        term = object.__new__(cls)
        term._context, term._id = context, id
        return term

    @property
    def text(self) -> str:
        raise NotImplementedError

    def _is_same(self, other: Self) -> bool:
        return self._id == other._id if self._context is other._context else self.text == other.text


class Type(_Term):
    """A type, as in `Type("tensor<?x4xf32>")`.

    It compares equal to its text, and that text may be given wherever a type is expected.
    """

    __slots__ = ()

    def __init__(self, text: str | Type) -> None:
        self._context = ambient_context()
        self._id = type_id(text, self._context)

    @property
    def text(self) -> str:
        """The type as MLIR writes it."""
        return _core.type_print(self._context._core, self._id)

    @property
    def kind(self) -> str:
        """The kind, such as "integer", "float", "tensor" or "tuple"; "opaque" for a dialect's."""
        return _TYPE_KINDS[_core.type_kind(self._context._core, self._id)]

    def _require(self, what: str, *kinds: str) -> _core.Context:
        if self.kind not in kinds:
            raise TypeError(f"the type {self} has no {what}")
        return self._context._core

    def _all(self, ids: list[int]) -> tuple[Type, ...]:
        return tuple(Type._wrap(self._context, id) for id in ids)

    @property
    def width(self) -> int:
        """The number of bits in an integer or a float, or 64 for `index`."""
        return _core.type_width(self._require("width", "integer", "index", "float"), self._id)

    @property
    def shape(self) -> tuple[int | None, ...]:
        """The dimensions of a vector, a tensor or a memref, with None for `?`."""
        dims = _core.type_dims(self._require("shape", *_RANKED), self._id)
        return tuple(None if dim == _DYNAMIC else dim for dim in dims)

    @property
    def element_type(self) -> Type:
        """The element type of a shaped or a complex type."""
        id = _core.type_element(self._context._core, self._id)
        if not id:
            raise TypeError(f"the type {self} has no element type")
        return Type._wrap(self._context, id)

    def with_element_type(self, element: Type | str) -> Type:
        """Returns the same shaped type with another element type."""
        context = self._context
        id = _core.type_with_element(context._core, self._id, type_id(element, context))
        return Type._wrap(context, id)

    @property
    def elements(self) -> tuple[Type, ...]:
        """The elements of a tuple type."""
        return self._all(_core.type_tuple_elements(self._require("elements", "tuple"), self._id))

    @property
    def inputs(self) -> tuple[Type, ...]:
        """The inputs of a function type."""
        return self._all(_core.type_inputs(self._require("inputs", "function"), self._id))

    @property
    def results(self) -> tuple[Type, ...]:
        """The results of a function type."""
        return self._all(_core.type_results(self._require("results", "function"), self._id))

    @property
    def fields(self) -> dict[str, Attribute]:
        """The fields that a dialect file gives the type, if any."""
        return entries(self._context, _core.type_fields(self._context._core, self._id))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Type):
            return self._is_same(other)
        return self.text == other if isinstance(other, str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Type({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Type, (self.text,)


class Attribute(_Term):
    """An attribute, made from a Python value as in `Attribute(3, "i32")`, or by `parse`.

    A number, a splat or a string converts to its Python value, and compares as that. An array or
    dense elements are a sequence of attributes, and a dictionary is indexed by name.
    """

    __slots__ = ()

    def __init__(self, value: object, type: Type | str | None = None) -> None:
        context = self._context = ambient_context()
        if type is None:
            self._id = attribute_id(value, context)
        else:
            self._id = _typed_id(value, Type._wrap(context, type_id(type, context)))

    @staticmethod
    def parse(text: str) -> Attribute:
        """Parses MLIR's syntax, as in `Attribute.parse("array<i32: 1, 2>")`."""
        context = ambient_context()
        return Attribute._wrap(context, _core.attr_parse(context._core, text))

    @staticmethod
    def symbol(*names: str) -> Attribute:
        """Builds a reference to a symbol: `symbol("a", "b")` is `@a::@b`."""
        context = ambient_context()
        return Attribute._wrap(context, _core.attr_symbol(context._core, names))

    @property
    def text(self) -> str:
        """The attribute as MLIR writes it."""
        return _core.attr_print(self._context._core, self._id)

    @property
    def kind(self) -> str:
        """The kind, such as "integer", "string" or "dense_elements"; "opaque" for a dialect's."""
        return _ATTRIBUTE_KINDS[_core.attr_kind(self._context._core, self._id)]

    @property
    def type(self) -> Type | None:
        """The type that is written after the attribute's colon, or None."""
        id = _core.attr_type(self._context._core, self._id)
        found = Type._wrap(self._context, id)
        return found if id and found.kind != "none" else None

    @property
    def fields(self) -> dict[str, Attribute]:
        """The entries of a dictionary, or the fields that a dialect file gives the attribute."""
        if self.kind == "dictionary":
            return entries(self._context, self._id)
        return entries(self._context, _core.attr_fields(self._context._core, self._id))

    @property
    def value(self) -> Any:
        """The nearest Python value: a bool, an int, a float, a str, a Type, a list or a dict.

        Dense elements give a flat list, and a symbol its name. Other kinds give themselves.
        """
        core, kind = self._context._core, self.kind
        if kind == "integer" and self.type == "i1":
            return bool(self._scalar())
        if kind in ("integer", "float", "string"):
            return self._scalar()
        if kind == "type":
            return Type._wrap(self._context, _core.attr_type_value(core, self._id))
        if kind == "symbol":
            return "::".join(_core.attr_symbol_names(core, self._id))
        if kind == "dictionary":
            return {name: each.value for name, each in self.fields.items()}
        if kind == "array" or kind in _DENSE:
            return [self[index].value for index in range(len(self))]
        return self

    def _scalar(self) -> int | float | str | None:
        core = self._context._core
        number = _core.attr_number(core, self._id)
        if number is not None:
            return number
        kind = self.kind
        if kind == "integer":
            return _wide_integer(core, self._id)
        if kind == "string":
            return _core.attr_string_value(core, self._id)
        if kind == "dense_elements" and _core.attr_dense_is_splat(core, self._id) and len(self):
            return self[0]._scalar()
        return None

    def _number(self) -> int | float:
        number = self._scalar()
        if number is None or isinstance(number, str):
            raise TypeError(f"the attribute {self._brief()} is no number")
        return number

    def _brief(self) -> str:
        text = self.text
        return text if len(text) <= 200 else text[:200] + "..."

    def __int__(self) -> int:
        return int(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __index__(self) -> int:
        number = self._number()
        if not isinstance(number, int):
            raise TypeError(f"the attribute {self._brief()} is no integer")
        return number

    def __bool__(self) -> bool:
        scalar = self._scalar()
        if scalar is not None:
            return bool(scalar)
        return self.kind not in ("array", "dictionary", *_DENSE) or len(self) > 0

    def __len__(self) -> int:
        core, kind = self._context._core, self.kind
        if kind == "array":
            return _core.attr_array_count(core, self._id)
        if kind in _DENSE:
            return _core.attr_dense_count(core, self._id)
        if kind == "dictionary":
            return len(self.fields)
        raise TypeError(f"the attribute {self._brief()} has no elements")

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> Attribute: ...
    @overload
    def __getitem__(self, key: slice) -> list[Attribute]: ...
    def __getitem__(self, key: SupportsIndex | str | slice) -> Attribute | list[Attribute]:
        if isinstance(key, str):
            return self.fields[key]
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        kind = self.kind
        if kind == "dictionary":
            raise KeyError(key)
        element = _core.attr_array_element if kind == "array" else _core.attr_dense_element
        index = range(len(self))[key]
        return Attribute._wrap(self._context, element(self._context._core, self._id, index))

    def __iter__(self) -> Iterator[Any]:
        """Gives the elements; or as a dict does, the names of a dictionary."""
        if self.kind == "dictionary":
            return iter(self.fields)
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Lets `numpy.asarray` read a number or a dense constant, which may be read-only."""
        numpy = importlib.import_module("numpy")
        core, type = self._context._core, self.type
        data = _core.attr_data(core, self._id)
        shape: tuple[int | None, ...] = ()
        if self.kind == "dense_array":
            shape = (len(self),)
            type = Type._wrap(self._context, _core.attr_dense_element_type(core, self._id))
        elif type and type.kind in _RANKED:
            shape, type = type.shape, type.element_type
        # NumPy knows bfloat16 only once ml_dtypes is imported.
        if data is not None and _DTYPES.get(str(type)) in numpy.sctypeDict:
            flat = numpy.frombuffer(data, _DTYPES[str(type)])
        elif self.kind in _DENSE:
            is_splat = self._scalar() is not None
            flat = numpy.array([each._number() for each in ([self[0]] if is_splat else self)])
        else:
            return numpy.array(self.value if self.kind == "array" else self._number(), dtype)
        array = numpy.broadcast_to(flat[0], shape) if flat.size == 1 else flat.reshape(shape)
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def _compare(self, other: object, test: Callable[[Any, Any], bool]) -> Any:
        mine = self._scalar()
        theirs = other._scalar() if isinstance(other, Attribute) else other
        if mine is None or not isinstance(theirs, numbers.Real | str):
            return NotImplemented
        return test(mine, theirs)

    def __eq__(self, other: object) -> bool:
        """Two attributes are equal only if their types are too."""
        if isinstance(other, Attribute):
            return self._is_same(other)
        return self._compare(other, operator.eq)  # type: ignore[no-any-return]

    def __lt__(self, other: Attribute | float | str) -> bool:
        return self._compare(other, operator.lt)  # type: ignore[no-any-return]

    def __le__(self, other: Attribute | float | str) -> bool:
        return self._compare(other, operator.le)  # type: ignore[no-any-return]

    def __gt__(self, other: Attribute | float | str) -> bool:
        return self._compare(other, operator.gt)  # type: ignore[no-any-return]

    def __ge__(self, other: Attribute | float | str) -> bool:
        return self._compare(other, operator.ge)  # type: ignore[no-any-return]

    def __hash__(self) -> int:
        scalar = self._scalar()
        is_nan = isinstance(scalar, float) and math.isnan(scalar)
        return hash(self.text if scalar is None or is_nan else scalar)

    def __str__(self) -> str:
        """The contents of a string, and the text of any other kind."""
        return str(self._scalar()) if self.kind == "string" else self.text

    def __repr__(self) -> str:
        return f"Attribute.parse({self._brief()!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Attribute.parse, (self.text,)


def entries(context: Context, dictionary: int) -> dict[str, Attribute]:
    found = _core.attr_dictionary_entries(context._core, dictionary)
    return {name: Attribute._wrap(context, id) for name, id in found}


def _wide_integer(core: _core.Context, id: int) -> int:
    type = _core.attr_type(core, id)
    width = _core.type_width(core, type)
    bits = int.from_bytes(_core.attr_data(core, id) or b"", "little") & (1 << width) - 1
    is_negative = bits >> width - 1 and _core.type_signedness(core, type) != _UNSIGNED
    return bits - (1 << width) if is_negative else bits


def type_id(given: object, context: Context) -> int:
    if isinstance(given, Type) and given._context is context:
        return given._id
    if isinstance(given, Type | str):
        return _core.type_parse(context._core, str(given))
    raise TypeError(f"expected a pdlvm.Type or its text, not {type(given).__name__}")


def _integer_id(value: int, type: Type) -> int:
    core, width = type._context._core, type.width
    signedness = _core.type_signedness(core, type._id)
    least = 0 if signedness == _UNSIGNED else -(1 << width) // 2
    past_most = (1 << width) // 2 if signedness == _SIGNED or type.kind == "index" else 1 << width
    if not least <= value < max(past_most, 1):
        raise OverflowError(f"{value} does not fit in {type}")
    size = _core.type_data_size(core, type._id)
    return _core.attr_from_data(core, type._id, (value % (1 << width)).to_bytes(size, "little"))


def _flat_elements(value: Any, shape: Sequence[int | None]) -> list[Any]:
    if not shape or not isinstance(value, Sequence) or isinstance(value, str):
        return [value]
    is_nested = any(isinstance(each, list | tuple) for each in value)
    if is_nested and len(value) != shape[0]:
        raise ValueError(f"expected {shape[0]} rows, not {len(value)}")
    if not is_nested:
        return list(value)
    rows = [_flat_elements(row, shape[1:]) for row in value]
    if len({len(row) for row in rows}) > 1:
        raise ValueError("the rows differ in length")
    return [element for row in rows for element in row]


def _typed_id(value: Any, type: Type) -> int:
    context, kind = type._context, type.kind
    if isinstance(value, Attribute):
        value = value.value
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if kind in ("integer", "index"):
        return _integer_id(operator.index(value), type)
    if kind == "float" and isinstance(value, numbers.Real):
        return _core.attr_float(context._core, type._id, float(value))
    if kind == "complex" and isinstance(value, numbers.Complex):
        parts = [_typed_id(part, type.element_type) for part in (value.real, value.imag)]
        return _core.attr_array(context._core, parts)
    if kind in _RANKED:
        element = type.element_type
        ids = [_typed_id(each, element) for each in _flat_elements(value, type.shape)]
        return _core.attr_dense_elements(context._core, type._id, ids)
    raise TypeError(f"cannot make an attribute of type {type} from {value!r}")


def _array_id(value: Any, context: Context) -> int:
    """A NumPy scalar becomes a number of its type, and an array becomes dense elements."""
    numpy = importlib.import_module("numpy")
    array = numpy.asarray(value)
    element = _ELEMENT_TYPES.get(array.dtype.name)
    if element is None:
        raise TypeError(f"cannot make an attribute from the dtype {array.dtype}")
    dims = "".join(f"{dim}x" for dim in array.shape)
    type = element if isinstance(value, numpy.generic) else f"tensor<{dims}{element}>"
    data = array.astype(array.dtype.newbyteorder("=")).tobytes()
    return _core.attr_from_data(context._core, type_id(type, context), data)


def attribute_id(value: object, context: Context) -> int:
    core = context._core
    if isinstance(value, Attribute):
        return value._id if value._context is context else _core.attr_parse(core, value.text)
    if isinstance(value, str | bytes):
        return _core.attr_string(core, encode(value) if isinstance(value, str) else value)
    if isinstance(value, int | float):
        name = "i1" if isinstance(value, bool) else "i64" if isinstance(value, int) else "f64"
        if isinstance(value, int) and value >= 2**63:
            raise OverflowError(f"{value} does not fit in i64")
        return _typed_id(value, Type._wrap(context, type_id(name, context)))
    if isinstance(value, Type):
        return _core.attr_of_type(core, type_id(value, context))
    if isinstance(value, Mapping):
        return _core.attr_dictionary(core, named_ids(value, context))
    if isinstance(value, Sequence):
        return _core.attr_array(core, [attribute_id(each, context) for each in value])
    if hasattr(value, "__array__"):
        return _array_id(value, context)
    raise TypeError(f"cannot make an attribute from {type(value).__name__}")


def named_ids(attributes: Mapping[str, object], context: Context) -> list[object]:
    return flatten((name, attribute_id(value, context)) for name, value in attributes.items())
