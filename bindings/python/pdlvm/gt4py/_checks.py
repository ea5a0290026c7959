"""Makes sure that the rules have left only what the later steps understand."""

from __future__ import annotations

from gt4py.next.iterator import builtins

from ._coverage import NotCovered
from ._graph import KERNELS, Node, leaves, post_order, stencil_of

_SCALARS = {"literal", "cast_", "if_", "make_tuple", "tuple_get", *builtins.ARITHMETIC_BUILTINS}
_IN_STENCILS = _SCALARS | {
    *("iterator", "deref", "exists", "state", "offset", "cartesian_offset"),
    *("neighbors", "list_get", "make_const_list", "map_list", "reduce"),
    *("call", "lambda", "argument", "builtin"),
}


def _refuse(node: Node, where: str) -> NotCovered:
    what = node.attributes.get("leaf") or f"a `{node.name}`"
    return NotCovered(f"{what} is left {where}")


def check_scalar(scalar: Node) -> None:
    for node in post_order([scalar], lambda n: () if n.name == "get_domain_range" else n.operands):
        if node.name == "get_domain_range":
            if [operand.name for operand in node.operands] != ["parameter", "axis"]:
                raise NotCovered(
                    "`get_domain_range` is asked about something other than a parameter"
                )
        elif node.is_field or node.name not in _SCALARS and node.name != "parameter":
            raise _refuse(node, "where a scalar is needed")


def _check_stencil(kernel: Node) -> None:
    for node in [kernel, *stencil_of(kernel)]:
        if node is not kernel and (node.name not in _IN_STENCILS or node.is_field):
            raise _refuse(node, "within a stencil")
        reads = [at for at, operand in enumerate(node.operands) if operand.name == "iterator"]
        if reads != {"deref": [0], "neighbors": [1]}.get(node.name, []):
            raise NotCovered(f"it is not clear which field a `{node.name}` reads")
        if node.name == "call" and node.operands[0].name not in ("reduce", "map_list"):
            raise _refuse(node.operands[0], "to be called within a stencil")
        if node.name == "iterator" and not node.operands[0].is_field:
            check_scalar(node.operands[0])


def check_statement(nodes: list[Node]) -> None:
    for target in leaves(nodes[-1].operands[0]):
        if target.name != "parameter" or not target.is_field:
            raise _refuse(target, "as a target")
    for node in nodes:
        if node.name in KERNELS:
            _check_stencil(node)
        if node.name == "sweep":
            scalars = node.operands[1:3]
        elif node.name == "split" or node.name == "if_" and node.is_field:
            scalars = [node.operands[0], *(each for each in node.operands[1:] if not each.is_field)]
        else:
            continue
        for scalar in scalars:
            check_scalar(scalar)
