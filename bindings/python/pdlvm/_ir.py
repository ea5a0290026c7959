"""Modules and their parts.

A part is a handle that keeps its module alive. Once the part is erased, using it raises `Error`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Literal, NamedTuple, NoReturn, Self, TypeAlias, TypeVar

from . import _core
from ._context import Context
from ._errors import Error, Place, file_error
from ._hosts import HostModule, host_of
from ._sources import Input, Source, encode
from ._terms import Attribute, Type, attribute_id, entries, named_ids, type_id

_T = TypeVar("_T")

Notation: TypeAlias = Literal["mlir", "gtir"]
Readable: TypeAlias = str | Source | os.PathLike[str] | HostModule

_PRINT_GENERIC, _PRINT_LOCATIONS = 1, 2
_CHECK_EVERY_OP = 1

# No valid text looks like this, unless it is only a comment.
_FILE_NAME = re.compile(r'(?!//)[^\n"#]*\.(?:mlir|gtir)')


def _input_of(source: Readable) -> Input:
    if isinstance(source, str):
        if _FILE_NAME.fullmatch(source):
            raise file_error(source, "a str is read as IR; to read a file, pass a pathlib.Path")
        return "<text>", encode(source)
    if isinstance(source, Source):
        return source.name, encode(source.text)
    if isinstance(source, os.PathLike):
        return os.fspath(source), None
    if isinstance(source, Module):
        raise TypeError("this is a pdlvm.Module already; its copy() gives another")
    host = host_of(source)
    return host.name, encode(host.export(source))


def _is_gtir(notation: str) -> bool:
    if notation not in ("mlir", "gtir"):
        raise ValueError(f"the notation must be 'mlir' or 'gtir', not {notation!r}")
    return notation == "gtir"


class Module:
    """A module of IR that pdlvm holds.

    It is read from text, from the file at a `Path`, or from a module of JAX, MLIR or xDSL. With no
    source it is empty. The default notation is "mlir", or "gtir" for a name that ends in `.gtir`.
    """

    def __init__(
        self,
        source: Readable | None = None,
        *,
        notation: Notation | None = None,
        context: Context | None = None,
    ) -> None:
        if not isinstance(context, Context | None):
            raise TypeError(f"expected a pdlvm.Context, not {type(context).__name__}")
        self._context = context or Context()
        input = None if source is None else _input_of(source)
        if notation is None:
            notation = "gtir" if input and input[0].lower().endswith(".gtir") else "mlir"
        self._notation = notation
        is_gtir, core = _is_gtir(notation), self._context._core
        self._core = _core.read_ir(core, input, is_gtir) if input else _core.create_ir(core)

    @property
    def context(self) -> Context:
        """The context that holds the module's op definitions, types and attributes."""
        return self._context

    @property
    def operation(self) -> Operation:
        """The outermost op, a `builtin.module`."""
        return Operation._wrap(self, _core.ir_root(self._core))

    @property
    def body(self) -> Block:
        """The block of the outermost op."""
        return self.operation.regions[0].blocks[0]

    def walk(self, name: str | None = None, *, post_order: bool = False) -> Iterator[Operation]:
        """Iterates over all ops, as `Operation.walk` does from the outermost op."""
        return self.operation.walk(name, post_order=post_order)

    def lookup(self, symbol: str | Attribute) -> Operation | None:
        """Returns the op in the module's body that has that symbol name, or None."""
        first = self.body._first()
        return first and first.lookup(symbol)

    def copy(self) -> Module:
        """Returns an exact copy, in the same context."""
        copy = object.__new__(Module)
        copy._context, copy._notation = self._context, self._notation
        copy._core = _core.copy_ir(self._core)
        return copy

    def verify(self) -> None:
        """Raises `Error` unless the IR is in valid SSA form and its ops fit their definitions."""
        _core.verify(self._core)

    def check_types(self) -> None:
        """Raises `Error` unless the types of every op fit its definition."""
        _core.check_types(self._core, _CHECK_EVERY_OP)

    def to_text(
        self, *, notation: Notation | None = None, generic: bool = False, locations: bool = False
    ) -> str:
        """Returns the module as text, by default in the notation that it was read from."""
        if not _is_gtir(notation or self._notation):
            return self.operation.to_text(generic=generic, locations=locations)
        if generic or locations:
            raise ValueError("`generic` and `locations` are only for the notation 'mlir'")
        return _core.print_gtir(self._core)

    def lend(self, function: Callable[[object], _T]) -> _T:
        """Calls `function` with a capsule named "pdlvm_ir", for a C extension to use the IR.

        The pointer is valid, and no other thread uses the context, until the function returns. If
        the library has reported an error by then, that is raised as `Error`.
        """
        return _core.lend_ir(self._core, function)

    def __iter__(self) -> Iterator[Operation]:
        return iter(self.body)

    def __copy__(self) -> Module:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Module:
        return self.copy()

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<pdlvm.Module at {id(self):#x}>"


class _Part:
    __slots__ = ("_handle", "_module")
    _module: Module
    _handle: int

    def __init__(self, *unused: NoReturn) -> None:
        raise TypeError(f"a {type(self).__name__} comes from a Module or a Builder")

    @classmethod
    def _wrap(cls, module: Module, handle: int) -> Self:
        part = object.__new__(cls)
        part._module, part._handle = module, handle
        return part

    @classmethod
    def _optional(cls, module: Module, handle: int) -> Self | None:
        return cls._wrap(module, handle) if handle else None

    @classmethod
    def _all(cls, module: Module, handles: Iterable[int]) -> tuple[Self, ...]:
        return tuple([cls._wrap(module, handle) for handle in handles])

    @classmethod
    def _handle_in(cls, module: Module, given: object) -> int:
        if not isinstance(given, cls):
            raise TypeError(f"expected a pdlvm.{cls.__name__}, not {type(given).__name__}")
        if given._module is not module:
            raise Error(f"the {cls.__name__.lower()} is of another module")
        return given._handle

    @property
    def module(self) -> Module:
        """The module that this is a part of."""
        return self._module

    def _ask(self, function: Callable[..., _T], *arguments: object) -> _T:
        return function(self._module._core, self._handle, *arguments)

    def _describe(self) -> str:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._module is other._module and self._handle == other._handle

    def __hash__(self) -> int:
        return hash((id(self._module), self._handle))

    def __repr__(self) -> str:
        try:
            return f"<pdlvm.{type(self).__name__} {self._describe()}>"
        except Error as error:
            return f"<pdlvm.{type(self).__name__}: {error}>"


def _live_ops(module: Module, handles: list[int]) -> Iterator[Operation]:
    return (Operation._wrap(module, op) for op in handles if _core.op_is_live(module._core, op))


class Operation(_Part):
    """An op of a module. Once it is erased, using it raises `Error`."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The op's name, such as "arith.addi"."""
        return self._ask(_core.op_name)

    @property
    def is_erased(self) -> bool:
        """Whether the op has been erased."""
        return not self._ask(_core.op_is_live)

    @property
    def is_pure(self) -> bool:
        """Whether the op's definition shows that it has no effects."""
        return self._ask(_core.op_is_pure)

    @property
    def operands(self) -> tuple[Value, ...]:
        """The values that the op uses. Any number of values may be assigned to it."""
        return Value._all(self._module, self._ask(_core.op_operands))

    @operands.setter
    def operands(self, values: Values) -> None:
        self._ask(_core.op_set_operands, value_handles(self._module, values))

    def set_operand(self, index: int, value: Value | Operation) -> None:
        """Makes the op use another value at that index."""
        index = range(len(self.operands))[index]
        self._ask(_core.op_set_operand, index, Value._handle_in(self._module, value))

    @property
    def results(self) -> tuple[Value, ...]:
        """The values that the op defines."""
        return Value._all(self._module, self._ask(_core.op_results))

    @property
    def result(self) -> Value:
        """The op's only result. It raises `ValueError` if there is not exactly one."""
        results = self.results
        if len(results) != 1:
            raise ValueError(f"'{self.name}' has {len(results)} results, not one")
        return results[0]

    @property
    def attributes(self) -> Attributes:
        """The op's attributes and properties, as a mapping that may be changed."""
        return Attributes(self)

    @property
    def regions(self) -> tuple[Region, ...]:
        """The op's regions."""
        return Region._all(self._module, self._ask(_core.op_regions))

    @property
    def successors(self) -> tuple[Block, ...]:
        """The blocks that the op may branch to."""
        return Block._all(self._module, self._ask(_core.op_successors))

    def set_successor(self, index: int, block: Block) -> None:
        """Makes the op branch to another block at that index."""
        index = range(len(self.successors))[index]
        self._ask(_core.op_set_successor, index, Block._handle_in(self._module, block))

    @property
    def location(self) -> Attribute:
        """The op's `loc(...)`. An attribute, or its text, may be assigned to it."""
        return Attribute._wrap(self._module._context, self._ask(_core.op_location))

    @location.setter
    def location(self, location: Attribute | str) -> None:
        self._ask(_core.op_set_location, _location_id(location, self._module))

    @property
    def place(self) -> Place:
        """Where an error at the op would point."""
        return Place(*self._ask(_core.op_place))

    @property
    def block(self) -> Block | None:
        """The block that contains the op, or None for the outermost op."""
        return Block._optional(self._module, self._ask(_core.op_block))

    @property
    def parent(self) -> Operation | None:
        """The op that contains this op, or None for the outermost op."""
        return Operation._optional(self._module, self._ask(_core.op_parent))

    @property
    def next(self) -> Operation | None:
        """The next op in the same block, or None."""
        return Operation._optional(self._module, self._ask(_core.op_next))

    @property
    def previous(self) -> Operation | None:
        """The previous op in the same block, or None."""
        return Operation._optional(self._module, self._ask(_core.op_previous))

    def walk(self, name: str | None = None, *, post_order: bool = False) -> Iterator[Operation]:
        """Iterates over the op and all ops nested in it, or only over those of that name.

        The IR may be changed on the way. New ops are not visited, and erased ones are skipped.
        """
        return _live_ops(self._module, self._ask(_core.op_walk, bool(post_order), name or ""))

    def lookup(self, symbol: str | Attribute) -> Operation | None:
        """Returns the op that the symbol names in the nearest enclosing symbol table, or None."""
        if isinstance(symbol, str):
            id = _core.attr_symbol(self._module._context._core, [symbol])
        else:
            id = attribute_id(symbol, self._module._context)
        return Operation._optional(self._module, self._ask(_core.lookup_symbol, id))

    def erase(self) -> None:
        """Erases the op and its regions. Its results must be unused."""
        self._ask(_core.op_erase)

    def replace(self, values: Values) -> None:
        """Replaces the op's results with values, or with another op's results, and erases it."""
        self._ask(_core.op_replace, value_handles(self._module, values))

    def to_text(self, *, generic: bool = False, locations: bool = False) -> str:
        """Returns the op and its regions as MLIR text."""
        flags = _PRINT_GENERIC * bool(generic) | _PRINT_LOCATIONS * bool(locations)
        return self._ask(_core.print_op, flags)

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def _describe(self) -> str:
        place = self.place
        return f"{self.name} at {place}" if place.file else self.name


class Attributes(MutableMapping[str, Attribute]):
    """The attributes of an op, with its properties. Python values are converted when stored."""

    __slots__ = ("_op",)

    def __init__(self, op: Operation) -> None:
        self._op = op

    def _entries(self) -> dict[str, Attribute]:
        op, context = self._op, self._op._module._context
        found = entries(context, op._ask(_core.op_attributes))
        return dict(sorted((found | entries(context, op._ask(_core.op_properties))).items()))

    def __getitem__(self, name: str) -> Attribute:
        id = self._op._ask(_core.op_attribute, name) if isinstance(name, str) else 0
        if not id:
            raise KeyError(name)
        return Attribute._wrap(self._op._module._context, id)

    def __setitem__(self, name: str, value: object) -> None:
        self._op._ask(_core.op_set_attribute, name, attribute_id(value, self._op._module._context))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._op._ask(_core.op_set_attribute, name, 0)

    def clear(self) -> None:
        """Removes all attributes. One that has a default value is reset to that."""
        for name in self:
            del self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries())

    def __len__(self) -> int:
        return len(self._entries())

    def __repr__(self) -> str:
        return repr(self._entries())


class Use(NamedTuple):
    """A use of a value: the operand at index `operand` of the op `user`."""

    user: Operation
    operand: int


class Value(_Part):
    """A result of an op, or an argument of a block.

    Wherever a value is expected, an op with one result may be given in its place.
    """

    __slots__ = ()

    @classmethod
    def _handle_in(cls, module: Module, given: object) -> int:
        return super()._handle_in(module, given.result if isinstance(given, Operation) else given)

    @property
    def type(self) -> Type:
        """The value's type. A type, or its text, may be assigned to it."""
        return Type._wrap(self._module._context, self._ask(_core.value_type))

    @type.setter
    def type(self, type: Type | str) -> None:
        self._ask(_core.value_set_type, type_id(type, self._module._context))

    @property
    def defining_op(self) -> Operation | None:
        """The op whose result the value is, or None for a block argument."""
        return Operation._optional(self._module, self._ask(_core.value_defining_op))

    @property
    def block(self) -> Block:
        """The block whose argument the value is, or that contains its defining op."""
        return Block._wrap(self._module, self._ask(_core.value_block))

    @property
    def index(self) -> int:
        """The value's index among its op's results or its block's arguments."""
        return self._ask(_core.value_index)

    @property
    def constant(self) -> Attribute | None:
        """The attribute that the value equals if its op is a constant, and otherwise None."""
        id = self._ask(_core.value_constant)
        return Attribute._wrap(self._module._context, id) if id else None

    @property
    def uses(self) -> tuple[Use, ...]:
        """The value's uses, the most recently added first."""
        uses = self._ask(_core.value_uses)
        return tuple(Use(Operation._wrap(self._module, user), operand) for user, operand in uses)

    @property
    def users(self) -> tuple[Operation, ...]:
        """The ops that use the value, each listed once."""
        return tuple(dict.fromkeys(use.user for use in self.uses))

    def replace_uses(self, value: Value | Operation) -> None:
        """Makes all users of this value use another one."""
        self._ask(_core.value_replace_uses, Value._handle_in(self._module, value))

    def _describe(self) -> str:
        op = self.defining_op
        source = f"result {self.index} of {op.name}" if op else f"argument {self.index}"
        return f"{source} : {self.type}"


Values: TypeAlias = Value | Operation | Iterable[Value | Operation]


def value_handles(module: Module, values: Any) -> list[int]:
    if isinstance(values, Operation):
        values = values.results
    elif isinstance(values, Value):
        values = [values]
    return [Value._handle_in(module, value) for value in values]


def _location_id(location: Attribute | str, module: Module) -> int:
    if isinstance(location, str):
        return _core.attr_parse(module._context._core, location)
    return attribute_id(location, module._context)


class Block(_Part):
    """A list of ops, with arguments. The IR may be changed while iterating over the ops."""

    __slots__ = ()

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The block's arguments."""
        return Value._all(self._module, self._ask(_core.block_arguments))

    @property
    def operations(self) -> tuple[Operation, ...]:
        """The block's ops, in order."""
        return Operation._all(self._module, self._ask(_core.block_ops))

    @property
    def region(self) -> Region:
        """The region that contains the block."""
        return Region._wrap(self._module, self._ask(_core.block_region))

    @property
    def parent(self) -> Operation:
        """The op that contains the block."""
        return self.region.parent

    @property
    def predecessors(self) -> tuple[Block, ...]:
        """The blocks that branch to this one, listed once for each edge."""
        return Block._all(self._module, self._ask(_core.block_predecessors))

    def _first(self) -> Operation | None:
        return Operation._optional(self._module, self._ask(_core.block_first_op))

    def add_argument(self, type: Type | str) -> Value:
        """Appends an argument of that type, and returns it. Branches are not changed."""
        id = type_id(type, self._module._context)
        return Value._wrap(self._module, self._ask(_core.block_add_argument, id))

    def erase_argument(self, index: int) -> None:
        """Erases the argument at that index, which must be unused. Branches are not changed."""
        self._ask(_core.block_erase_argument, range(len(self.arguments))[index])

    def split(self, op: Operation) -> Block:
        """Moves `op` and the ops after it to a new block, and returns that. No branch is added."""
        handle = Operation._handle_in(self._module, op)
        if op.block != self:
            raise ValueError("the op is not in this block")
        return Block._wrap(self._module, self._ask(_core.block_split, handle))

    def erase(self) -> None:
        """Erases the block with its ops. Nothing else may branch to it or use its values."""
        self._ask(_core.block_erase)

    def __iter__(self) -> Iterator[Operation]:
        return _live_ops(self._module, self._ask(_core.block_ops))

    def _describe(self) -> str:
        return f"{self.region.blocks.index(self)} of {self.parent.name}"


class Region(_Part):
    """A list of blocks."""

    __slots__ = ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The region's blocks, the entry block first."""
        return Block._all(self._module, self._ask(_core.region_blocks))

    @property
    def parent(self) -> Operation:
        """The op that contains the region."""
        return Operation._wrap(self._module, self._ask(_core.region_op))

    def add_block(self, *argument_types: Type | str) -> Block:
        """Appends an empty block with arguments of those types, and returns it."""
        ids = [type_id(type, self._module._context) for type in argument_types]
        block = Block._wrap(self._module, self._ask(_core.region_add_block))
        for id in ids:
            block._ask(_core.block_add_argument, id)
        return block

    def take_blocks(self, region: Region) -> None:
        """Moves all blocks of another region to the end of this one."""
        self._ask(_core.region_take_blocks, Region._handle_in(self._module, region))

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)

    def _describe(self) -> str:
        return f"{self.parent.regions.index(self)} of {self.parent.name}"


class Builder:
    """Inserts ops before an op, or at the end of a block."""

    def __init__(self, where: Operation | Block) -> None:
        if not isinstance(where, Operation | Block):
            raise TypeError(f"expected an Operation or a Block, not {type(where).__name__}")
        self._module = where._module
        self._where = (where._handle, 0) if isinstance(where, Block) else (0, where._handle)

    @property
    def module(self) -> Module:
        """The module that the builder inserts into."""
        return self._module

    def _position(self) -> tuple[int, int]:
        return self._where

    def create(
        self,
        name: str,
        operands: Values = (),
        results: Type | str | Iterable[Type | str] = (),
        attributes: Mapping[str, object] | None = None,
        *,
        successors: Iterable[Block] = (),
        regions: int = 0,
        location: Attribute | str | None = None,
    ) -> Operation:
        """Creates an op whose results have the types `results`. Its regions start empty."""
        module, context = self._module, self._module._context
        types = [results] if isinstance(results, Type | str) else results
        created = _core.op_create(
            module._core,
            *self._position(),
            name,
            value_handles(module, operands),
            [type_id(type, context) for type in types],
            named_ids(attributes or {}, context),
            [Block._handle_in(module, block) for block in successors],
            regions,
            0 if location is None else _location_id(location, module),
        )
        return Operation._wrap(module, created)

    def clone(self, op: Operation, mapping: Mapping[Value, Value] | None = None) -> Operation:
        """Inserts a copy of an op and its regions. `mapping` replaces values from outside it."""
        module = self._module
        pairs = value_handles(module, [each for pair in (mapping or {}).items() for each in pair])
        original = Operation._handle_in(module, op)
        return Operation._wrap(
            module, _core.op_clone(module._core, original, *self._position(), pairs)
        )

    def move(self, op: Operation) -> None:
        """Moves an op and its regions here."""
        module = self._module
        _core.op_move(module._core, Operation._handle_in(module, op), *self._position())

    def inline(self, block: Block, arguments: Values = ()) -> None:
        """Moves a block's ops here, replaces its arguments with those values, and erases it."""
        module = self._module
        handle, values = Block._handle_in(module, block), value_handles(module, arguments)
        _core.block_merge(module._core, handle, *self._position(), values)
