"""Turns GT4Py's nodes into ops of the dialect `gt`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from gt4py.next import common
from gt4py.next.iterator import builtins, ir
from gt4py.next.iterator.ir_utils.domain_utils import SymbolicDomain
from gt4py.next.type_system import type_specifications as ts

from .. import Attribute, Block, Builder, Module, Operation, Value
from ._coverage import NotCovered
from ._program import DType, ListOf, Parameter, Program
from ._types import MLIR_TYPES

_ANY = "!gt.any"
_Scope: TypeAlias = Mapping[str, Value]


def statements(body: Sequence[ir.Stmt]) -> Iterator[ir.Stmt]:
    """Each statement, before those that it holds. This is the order of their ops."""
    for statement in body:
        yield statement
        if isinstance(statement, ir.IfStmt):
            yield from statements([*statement.true_branch, *statement.false_branch])


def _dtype(given: ts.TypeSpec | None) -> DType:
    if isinstance(given, ts.ListType):
        return ListOf(
            _dtype(given.element_type), given.offset_type.value if given.offset_type else None
        )
    if isinstance(given, ts.ScalarType) and given.kind.name.lower() in MLIR_TYPES:
        return str(given.kind.name.lower())
    raise NotCovered(f"it has a value of type {given}")


def _literal_attribute(literal: ir.Literal) -> Attribute:
    dtype = str(_dtype(literal.type))
    try:
        if dtype == "bool":
            return Attribute({"True": True, "False": False}[literal.value])
        read = float if dtype.startswith("float") else int
        return Attribute(read(literal.value), MLIR_TYPES[dtype])
    except (KeyError, ValueError, OverflowError):
        raise NotCovered(f"the literal {literal.value} is no {dtype}") from None


def _type_of_temporary(temporary: ir.Temporary) -> ts.TypeSpec:
    if not isinstance(temporary.domain, ir.FunCall) or temporary.dtype is None:
        raise NotCovered(f"the temporary {temporary.id} has no explicit domain and type")
    dims = list(SymbolicDomain.from_expr(temporary.domain).ranges)

    def field_of(dtype: ts.TypeSpec) -> ts.TypeSpec:
        if isinstance(dtype, ts.TupleType):
            return ts.TupleType(types=[field_of(each) for each in dtype.types])
        return ts.FieldType(dims=dims, dtype=dtype)

    return field_of(temporary.dtype)


class Importer:
    """Adds a `gt.statement` to the module for each statement of the source."""

    def __init__(self, source: ir.Program, program: Program, module: Module) -> None:
        self._program, self._module = program, module
        self._functions = {str(each.id): each for each in source.function_definitions}
        self._types = {str(each.id): each.type for each in source.params}
        self._types |= {str(each.id): _type_of_temporary(each) for each in source.declarations}
        self._literals: dict[tuple[str, int], Attribute] = {}

    def add_statement(self, statement: ir.Stmt) -> Operation:
        if isinstance(statement, ir.SetAt):
            parts = [statement.target, statement.domain, statement.expr]
            return self._add("gt.assign", parts, statement)
        if isinstance(statement, ir.IfStmt):
            return self.add_scalar(statement.cond)
        raise NotCovered(f"it has a statement of the kind {type(statement).__name__}")

    def add_scalar(self, scalar: ir.Expr) -> Operation:
        return self._add("gt.yield", [scalar], scalar)

    def _add(self, terminator: str, operands: list[ir.Expr], origin: ir.Node) -> Operation:
        statement = Builder(self._module.body).create("gt.statement", regions=1)
        block = statement.regions[0].add_block()
        # A parameter or a function is imported when it is first used, and goes before this op.
        self._front = Builder(block).create("gt.make_tuple", results=_ANY)
        self._globals: dict[str, Value] = {}
        self._finish(block, terminator, operands, {}, origin)
        return statement

    def _finish(
        self, block: Block, terminator: str, operands: list[ir.Expr], scope: _Scope, origin: ir.Node
    ) -> None:
        at = Builder(block)
        values = [self._expression(at, operand, scope) for operand in operands]
        at.create(terminator, values, location=self._location(origin))

    def _location(self, node: ir.Node) -> str | None:
        where = node.location
        return f'loc("{self._program.locations.add(id(where), where)}")' if where else None

    def _create(
        self, at: Builder, name: str, origin: ir.Node, *operands: Value, **attributes: Any
    ) -> Value:
        location = self._location(origin)
        return at.create(f"gt.{name}", operands, _ANY, attributes, location=location).result

    def _axis(self, axis: ir.AxisLiteral) -> str:
        return self._program.name_dimension(common.Dimension(axis.value, axis.kind))

    def _expression(self, at: Builder, node: ir.Expr, scope: _Scope) -> Value:
        # A let needs no op, as a value can be used many times.
        while type(node) is ir.FunCall and type(node.fun) is ir.Lambda:
            if len(node.args) != len(node.fun.params):
                raise NotCovered("a lambda is called with the wrong number of arguments")
            values = [self._expression(at, argument, scope) for argument in node.args]
            names = [each.id for each in node.fun.params]
            scope, node = {**scope, **dict(zip(names, values, strict=True))}, node.fun.expr
        match node:
            case ir.SymRef():
                return scope.get(node.id) or self._global(node)
            case ir.FunCall():
                return self._call(at, node, scope)
            case ir.Lambda():
                return self._function(at, node, scope)
            case ir.Literal():
                key = node.value, node.type.kind
                if key not in self._literals:
                    self._literals[key] = _literal_attribute(node)
                return self._create(at, "literal", node, value=self._literals[key], text=node.value)
            case ir.OffsetLiteral():
                return self._create(at, "offset", node, value=node.value)
            case ir.AxisLiteral():
                return self._create(at, "axis", node, axis=self._axis(node))
            case ir.CartesianOffset():
                ends = {"from": self._axis(node.domain), "to": self._axis(node.codomain)}
                return self._create(at, "cartesian_offset", node, **ends)
            case ir.InfinityLiteral():
                return self._create(at, "infinity", node, is_positive=node.name == "POSITIVE")
        raise NotCovered(f"it has an expression of the kind {type(node).__name__}")

    def _is_builtin(self, name: str) -> bool:
        return name in builtins.BUILTINS and name not in self._types and name not in self._functions

    def _call(self, at: Builder, call: ir.FunCall, scope: _Scope) -> Value:
        name = call.fun.id if isinstance(call.fun, ir.SymRef) else ""
        operands, attributes = call.args, dict[str, object]()
        match name, operands:
            case _ if name in scope or not self._is_builtin(name):
                name, operands = "call", [call.fun, *call.args]
            case "tuple_get", [ir.Literal(value=index), whole]:
                operands, attributes = [whole], {"index": int(index)}
            case "cast_", [value, ir.SymRef(id=dtype)]:
                operands, attributes = [value], {"to": dtype}
        values = [self._expression(at, operand, scope) for operand in operands]
        return self._create(at, name, call, *values, **attributes)

    def _function(
        self, at: Builder, node: ir.Lambda | ir.FunctionDefinition, scope: _Scope
    ) -> Value:
        op = at.create("gt.lambda", results=_ANY, regions=1, location=self._location(node))
        block = op.regions[0].add_block(*[_ANY] * len(node.params))
        inner = {
            **scope,
            **dict(zip([str(p.id) for p in node.params], block.arguments, strict=True)),
        }
        front = self._front
        if type(node) is ir.FunctionDefinition:
            self._front = op
        self._finish(block, "gt.yield", [node.expr], inner, node)
        self._front = front
        return op.result

    def _global(self, reference: ir.SymRef) -> Value:
        name = str(reference.id)
        if name not in self._globals:
            if name in self._functions:
                value = self._function(Builder(self._front), self._functions[name], {})
            elif name in self._types:
                value = self._parameter(reference, (), self._types[name])
            elif name in builtins.BUILTINS:
                value = self._create(Builder(self._front), "builtin", reference, builtin=name)
            else:
                raise NotCovered(f"{name} is not defined")
            self._globals[name] = value
        return self._globals[name]

    def _parameter(
        self, reference: ir.SymRef, path: tuple[int, ...], given: ts.TypeSpec | None
    ) -> Value:
        if isinstance(given, ts.COLLECTION_TYPE_SPECS):
            parts = [self._parameter(reference, (*path, i), t) for i, t in enumerate(given.types)]
            return self._create(Builder(self._front), "make_tuple", reference, *parts)
        program, dims = self._program, None
        if isinstance(given, ts.FieldType):
            dims, dtype = frozenset(map(program.name_dimension, given.dims)), _dtype(given.dtype)
            for local in filter(program.is_local, dims):
                dims, dtype = dims - {local}, ListOf(dtype, local)
        else:
            dtype = _dtype(given)
        leaf = reference.id + "".join(f"[{index}]" for index in path)
        program.parameters[leaf] = Parameter(reference.id, path, dims, dtype)
        return self._create(Builder(self._front), "parameter", reference, leaf=leaf)
