"""Type inference: the element type and the dimensions of each node."""

from __future__ import annotations

from collections.abc import Sequence

from gt4py.next.iterator import builtins

from .. import Operation
from ._graph import KERNELS, Node, leaves, post_order, read_of, shifts, snapshot
from ._program import DType, ListOf, Program

MLIR_TYPES = {
    "bool": "i1",
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
    "float32": "f32",
    "float64": "f64",
}
_DTYPES = {type: dtype for dtype, type in MLIR_TYPES.items()}
_INTEGERS = {dtype for dtype in MLIR_TYPES if "int" in dtype}
INDEX: str = builtins.INTEGER_INDEX_BUILTIN
_TESTS = {
    "exists",
    *builtins.BINARY_MATH_COMPARISON_BUILTINS,
    *builtins.UNARY_MATH_FP_PREDICATE_BUILTINS,
}


def divides_integers(node: Node) -> bool:
    """A divisor of zero then ends the process, so it must stay under the `if` that guards it."""
    return node.name in ("divides", "floordiv", "mod") and node.dtype in _INTEGERS


def _element(dtype: DType) -> DType:
    return dtype.element if isinstance(dtype, ListOf) else dtype


def local_dim(dtypes: Sequence[DType]) -> str | None:
    return next((d.local_dim for d in dtypes if isinstance(d, ListOf) and d.local_dim), None)


def _result_of(program: Program, function: Node, given: Sequence[DType]) -> DType:
    if function.name == "builtin":
        return _dtype(program, Node(function.attributes["builtin"]), given)
    if function.name == "reduce":
        return function.operands[1].dtype
    if function.name == "map_list":
        each = _result_of(program, function.operands[0], [_element(dtype) for dtype in given])
        return ListOf(each, local_dim(given))
    if function.name != "lambda":
        return None
    body, *arguments = function.operands
    known = dict(zip(arguments, given, strict=False))
    for node in post_order([body], lambda node: node.operands if node.dtype is None else ()):
        operands = [known.get(operand) for operand in node.operands]
        known.setdefault(node, node.dtype or _dtype(program, node, operands))
    return known[body]


def _dtype(program: Program, node: Node, given: Sequence[DType]) -> DType:
    match node.name, given:
        case "parameter", _:
            return program.parameters[node.attributes["leaf"]].dtype
        case "literal", _:
            return _DTYPES[node.attributes["type"]]
        case "cast_", _:
            return str(node.attributes["to"])
        case name, _ if name in _TESTS:
            return "bool"
        case (("index" | "offset" | "infinity"), _):
            return INDEX
        case "get_domain_range", _:
            return INDEX, INDEX
        case "make_tuple", _:
            return tuple(given)
        case "tuple_get", [tuple(parts)] if node.attributes["index"] < len(parts):
            return parts[int(node.attributes["index"])]
        case (("if_" | "split"), [_, a, b]):
            return b if local_dim([b]) else a
        case "sweep", [_, _, init, *_]:
            return init
        case "neighbors", [_, element]:
            tag = node.operands[0].attributes.get("value", "")
            return ListOf(element, program.connectivity(tag).domain[1].value)
        case "make_const_list", [element]:
            return ListOf(element, None)
        case "list_get", [_, ListOf(element)]:
            return element
        case "call", [_, *arguments]:
            return _result_of(program, node.operands[0], arguments)
    return given[0] if given else None


def _place(program: Program, node: Node, vertical: frozenset[str]) -> None:
    """Finds the node's dimensions, whether it is a field, and whether it varies."""
    name, operands, attributes = node.name, node.operands, node.attributes
    if name == "parameter":
        dims = program.parameters[attributes["leaf"]].dims
        node.is_field = node.varies = dims is not None
        node.dims = dims or frozenset()
        return
    if name == "get_domain_range":
        return
    for operand in operands:
        if operand.varies:
            node.dims |= operand.dims
            node.varies = True
    node.is_field = name in ("if_", "tuple_get") and operands[-1].is_field
    if name == "iterator" or name == "neighbors" and operands[1].name == "iterator":
        read = read_of(program, node)
        offsets = (offset for shift in read.shifts for offset in shift.nodes)
        node.dims = read.dims.union(*(offset.dims for offset in offsets))
        node.varies |= read.is_list
    elif name == "exists":
        node.dims = frozenset([s.source for s in shifts(program, operands) if s.tag][:1])
        node.varies = True
    elif name == "state":
        node.varies = True
    elif name in (*KERNELS, "index", "split"):
        node.is_field = node.varies = True
        if name == "index":
            node.dims = frozenset([operands[0].attributes["axis"]])
        elif name == "split":
            node.dims |= {attributes["axis"]}
        elif "axes" in attributes:
            node.dims = frozenset(dim for dim in attributes["axes"] if not program.is_local(dim))
        elif name == "sweep" and not any(map(program.is_vertical, node.dims)):
            node.dims |= vertical
    if "domain" in attributes:
        node.dims = frozenset(program.domains[attributes["domain"]].ranges)


def typed_snapshot(program: Program, root: Operation) -> list[Node]:
    nodes = snapshot(root)
    # A scan of fields that have no vertical dimension takes that of the statement's target.
    targets = leaves(nodes[-1].operands[0]) if nodes[-1].name == "write" else ()
    written = (program.parameters[t.attributes["leaf"]] for t in targets if t.name == "parameter")
    vertical = frozenset(d for t in written for d in t.dims or () if program.is_vertical(d))
    for node in nodes:
        node.dtype = _dtype(program, node, [operand.dtype for operand in node.operands])
        _place(program, node, vertical)
    return nodes
