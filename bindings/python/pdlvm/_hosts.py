"""Modules of other libraries, which go to and fro as generic text with locations.

Nothing here imports a library unless it is given one of its modules.
"""

from __future__ import annotations

import importlib
import io
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, TypeAlias

from ._errors import Error


class _MlirModule(Protocol):
    @property
    def operation(self) -> Any: ...
    def dump(self) -> None: ...


class _XdslModule(Protocol):
    @property
    def ops(self) -> Any: ...


HostModule: TypeAlias = _MlirModule | _XdslModule


class Host(NamedTuple):
    library: str
    export: Callable[[Any], str]
    parse: Callable[[str, Any], Any]  # takes the text, and the module that was exported

    @property
    def name(self) -> str:
        """What errors cite as the file."""
        return f"<{self.library} module>"

    def read_back(self, text: str, original: Any) -> Any:
        try:
            return self.parse(text, original)
        except MemoryError:
            raise
        except Exception as error:
            raise Error(f"{self.library} refuses the rewritten module: {error}") from error


def _export_mlir(module: Any) -> str:
    return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def _parse_mlir(text: str, original: Any) -> Any:
    return type(original).parse(text, original.context)


def _export_xdsl(module: Any) -> str:
    stream = io.StringIO()
    printer = importlib.import_module("xdsl.printer").Printer(
        stream, print_generic_format=True, print_debuginfo=True
    )
    printer.print_op(module)
    printer.print_metadata([importlib.import_module("xdsl.dialects.builtin").Builtin])
    return stream.getvalue()


def _subclasses(base: Any) -> Iterator[type]:
    for each in base.__subclasses__():
        yield each
        yield from _subclasses(each)


def _xdsl_context(original: Any) -> Any:
    """A module of xDSL does not know its context, so this makes one with every class there is.

    Of two with one name, the one in the module counts, and then the user's.
    """
    ir = importlib.import_module("xdsl.ir")
    dialects = importlib.import_module("xdsl.dialects").get_all_dialects()
    defined = [*_subclasses(ir.Operation), *_subclasses(ir.Attribute)]
    used = {type(op): None for op in original.walk()}
    own: list[Any] = [
        each
        for each in [*defined, *used]
        if each.__module__.partition(".")[0] != "xdsl"
        and "." in str(vars(each).get("name", ""))
        and "get_irdl_definition" in vars(each)
    ]
    for name in {each.name.partition(".")[0] for each in own} & dialects.keys():
        extended = dialects.pop(name)()
        own = [*extended.operations, *extended.attributes, *own]
    context = importlib.import_module("xdsl.context").Context(allow_unregistered=True)
    for name, load in dialects.items():
        context.register_dialect(name, load)
    roles = (ir.Operation, ir.TypeAttribute)
    by_name = {(each.name, *(issubclass(each, role) for role in roles)): each for each in own}
    for (_, is_op, _), each in by_name.items():
        (context.load_op if is_op else context.load_attr_or_type)(each)
    return context


def _parse_xdsl(text: str, original: Any) -> Any:
    parser = importlib.import_module("xdsl.parser").Parser(_xdsl_context(original), text)
    return parser.parse_module()


_MLIR = Host("MLIR", _export_mlir, _parse_mlir)
_XDSL = Host("xDSL", _export_xdsl, _parse_xdsl)


def host_of(module: object) -> Host:
    # Each project that embeds MLIR has its own copy of the bindings, under its own name.
    for each in type(module).__mro__:
        if each.__name__ == "Module" and each.__module__.endswith(("mlir.ir", "mlir_libs.ir")):
            return _MLIR
        if each.__name__ == "ModuleOp" and each.__module__.startswith("xdsl."):
            return _XDSL
    hint = "; call its compiler_ir()" if hasattr(module, "compiler_ir") else ""
    raise TypeError(
        "expected text, a pdlvm.Module, or a module of JAX, MLIR or xDSL, "
        f"not {type(module).__name__}{hint}"
    )
