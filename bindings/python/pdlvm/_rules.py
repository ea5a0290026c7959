"""Rule sets.

Rules are compiled once, and kept as an image. That is loaded into the context of each module that
they meet. So a module needs no tie to any rules, and its memory goes when it does.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar, Unpack, cast, overload

from . import _core
from ._context import Context
from ._errors import Error, Place
from ._hosts import HostModule, host_of
from ._ir import Module, Notation, Operation, Readable
from ._natives import Native, Natives
from ._options import (
    ApplyOptions,
    RunOptions,
    budget,
    define_words,
    refuse_unknown,
    run_arguments,
    trace_writer,
)
from ._paths import get_patterns_dir
from ._results import Explanation, Match, PhaseReport, Report
from ._sources import (
    Input,
    Source,
    SourceLike,
    StrPath,
    as_list,
    dialect_source,
    flatten,
    is_image,
    rules_input,
)

_Host = TypeVar("_Host", bound=HostModule)
_Text: TypeAlias = str | Source | os.PathLike[str]
Plugin: TypeAlias = StrPath | Callable[[object], object]

# These follow pdlvm/program.h and pdlvm/explain.h.
_EXPLAINABLE, _KEEP_FOLDERS = 4, 8
_VERDICTS: Any = ("wins", "loses", "fails", "elsewhere")

# A context never frees a constant, so one that serves for text is replaced after this much of it.
_TEXT_PER_CONTEXT = 4 << 20
_MOST_IDLE_CONTEXTS = 16
_MOST_PROGRAMS_PER_CONTEXT = 16


class _Loaded(NamedTuple):
    program: _core.Program
    plugin_states: list[object]


class Rules:
    """A compiled rule set. Threads may share it.

    Each source is a file, the name of a rule library, an image, or the text of PDLL or `pdl`.
    At equal benefit, a rule of an earlier source wins.
    """

    def __init__(
        self,
        *sources: SourceLike | Iterable[SourceLike],
        natives: Mapping[str, Native] | None = None,
        defines: Mapping[str, object] | None = None,
        include_dirs: StrPath | Iterable[StrPath] = (),
        preludes: SourceLike | Iterable[SourceLike] = (),
        dialects: StrPath | Source | Iterable[StrPath | Source] = (),
        plugins: Plugin | Iterable[Plugin] = (),
        limits: Mapping[str, int] | None = None,
    ) -> None:
        self._natives = Natives(natives or {})
        self._dialects = [dialect_source(each) for each in as_list(dialects)]
        self._plugins = [
            each if callable(each) else os.path.abspath(each) for each in as_list(plugins)
        ]
        self._limits = dict(limits or {})
        folders = [os.fspath(each) for each in as_list(include_dirs)]
        inputs = _inputs([each for given in sources for each in as_list(given)], folders, "rules")
        context = Context(limits=self._limits)
        loaded = self._load(
            context,
            inputs,
            define_words(defines),
            _KEEP_FOLDERS | (0 if any(map(is_image, inputs)) else _EXPLAINABLE),
            _inputs(as_list(preludes), folders, "prelude"),
            [*folders, "", os.fspath(get_patterns_dir())],
        )
        self._image = _core.save_program(context._core, loaded.program)
        self._rule_names = tuple(_core.rule_names(context._core, loaded.program))
        self._phase_names = tuple(_core.phase_names(context._core, loaded.program))
        context._programs[self] = {(): loaded}
        # Contexts that no thread is using, and how much text each has seen.
        self._idle = [(context, 0)]

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the rules, as written. One without a name is called `file:line`."""
        return self._rule_names

    @property
    def phases(self) -> tuple[str, ...]:
        """The names of the phases. Rules outside any `Phase` are in one named ""."""
        return self._phase_names

    def new_context(self) -> Context:
        """Returns a context with the rules' dialects and limits, to read a `Module` in."""
        return self._take_context()[0]

    @overload
    def apply(self, ir: _Text, /, **options: Unpack[ApplyOptions]) -> str: ...
    @overload
    def apply(self, ir: Module, /, **options: Unpack[RunOptions]) -> Module: ...
    @overload
    def apply(self, ir: _Host, /, **options: Unpack[RunOptions]) -> _Host: ...
    def apply(self, ir: Any, /, **options: Any) -> Any:
        """Returns the rewritten IR, in the same form as `ir`, which is left unchanged."""
        return self.apply_with_report(ir, **options)[0]

    @overload
    def apply_with_report(
        self, ir: _Text, /, **options: Unpack[ApplyOptions]
    ) -> tuple[str, Report]: ...
    @overload
    def apply_with_report(
        self, ir: Module, /, **options: Unpack[RunOptions]
    ) -> tuple[Module, Report]: ...
    @overload
    def apply_with_report(
        self, ir: _Host, /, **options: Unpack[RunOptions]
    ) -> tuple[_Host, Report]: ...
    def apply_with_report(self, ir: Any, /, **options: Any) -> tuple[Any, Report]:
        """Works as `apply` does, and also returns a report of what the rules did."""
        if isinstance(ir, Module):
            copy = ir.copy()
            return copy, self.apply_in_place(copy, **options)
        if isinstance(ir, str | Source | os.PathLike):
            refuse_unknown(options, ApplyOptions.__annotations__)
            notation = options.pop("notation", None)
            printing = {name: options.pop(name, False) for name in ("generic", "locations")}
            return self._apply_to_text(ir, notation, printing, options)
        if isinstance(ir, Operation):
            raise TypeError("a pdlvm.Operation can be rewritten only by apply_in_place")
        host = host_of(ir)
        source = Source(host.export(ir), host.name)
        printing = {"generic": True, "locations": True}
        text, report = self._apply_to_text(source, "mlir", printing, options)
        return host.read_back(text, ir), report

    def apply_in_place(self, ir: Module | Operation, /, **options: Unpack[RunOptions]) -> Report:
        """Rewrites a module, or the ops nested in one op, and returns a report.

        After a failure, the rewrite that failed is undone and earlier ones remain.
        """
        refuse_unknown(options, RunOptions.__annotations__)
        if not isinstance(ir, Module | Operation):
            raise TypeError(f"expected a pdlvm.Module or Operation, not {type(ir).__name__}")
        module, scope = self._scope_of(ir, None)
        numbers, trace = run_arguments(options), trace_writer(options)
        loaded = self._loaded_in(module.context, options.get("defines"))
        counts, by_rule, by_phase, *rest = _core.apply(
            module._core,
            loaded.program,
            partial(self._natives.dispatch, module),
            scope,
            *numbers,
            trace,
        )
        if options.get("check_types") == "all":
            module.check_types()
        rules = Counter[str]()
        for name, count in zip(self._rule_names, by_rule, strict=True):
            if count:
                rules[name] += count
        phases = zip(by_phase, self._phase_names, strict=True)
        stopped_early, why_one_thread = cast(tuple[bool, str | None], rest)
        return Report(
            *counts,
            rules,
            tuple(PhaseReport(*share, name) for share, name in phases),
            stopped_early,
            why_one_thread,
        )

    def match(
        self,
        ir: Readable | Module | Operation,
        /,
        *,
        notation: Notation | None = None,
        defines: Mapping[str, object] | None = None,
        max_steps: int | None = None,
    ) -> list[Match]:
        """Lists every match, and changes nothing. An op's winning match comes first."""
        module, scope = self._scope_of(ir, notation)
        loaded = self._loaded_in(module.context, defines)
        dispatch, steps = partial(self._natives.dispatch, module), budget("max_steps", max_steps)
        found = _core.match(module._core, loaded.program, dispatch, scope, steps)
        return [
            Match(Operation._wrap(module, op), self.names[rule], benefit, self.phases[phase])
            for op, rule, benefit, phase in found
        ]

    def explain(
        self,
        ir: Readable | Module | Operation,
        /,
        line: int | None = None,
        *,
        rule: str | None = None,
        notation: Notation | None = None,
        defines: Mapping[str, object] | None = None,
        max_steps: int | None = None,
    ) -> list[Explanation]:
        """Says why each rule does or does not match an op, or the ops that start on `line`.

        Given a module and no line, it explains every op. Rules for ops of other names are left out,
        unless `rule` names one.
        """
        if rule is not None and rule not in self.names:
            raise Error(f"no rule is called '{rule}'")
        module, _ = self._scope_of(ir, notation)
        top = ir if isinstance(ir, Operation) else module.operation
        within = list(top.walk())[1:] if line is not None or top is not ir else [top]
        ops = [op for op in within if line is None or op.place.line == line]
        if line is not None and not ops:
            raise Error(f"no op starts on line {line}")
        loaded = self._loaded_in(module.context, defines)
        dispatch, steps = partial(self._natives.dispatch, module), budget("max_steps", max_steps)
        told = [
            self._explanation(op, *each)
            for op in ops
            for each in _core.explain(module._core, loaded.program, dispatch, op._handle, steps)
        ]
        return [
            each for each in told if (each.rule == rule if rule else each.verdict != "elsewhere")
        ]

    def __getstate__(self) -> dict[str, object]:
        """The image stands for the contexts, which cannot be pickled."""
        return vars(self) | {"_idle": []}

    def __repr__(self) -> str:
        return f"<pdlvm.Rules with {len(self.names)} rule{'' if len(self.names) == 1 else 's'}>"

    def _explanation(
        self,
        op: Operation,
        rule: int,
        verdict: int,
        benefit: int,
        reason: str,
        in_rules: tuple[str | None, int, int],
        subject: int,
        phase: int,
    ) -> Explanation:
        return Explanation(
            op,
            self.names[rule],
            _VERDICTS[verdict],
            benefit,
            reason,
            Place(*in_rules),
            Operation._wrap(op.module, subject),
            self.phases[phase],
        )

    def _scope_of(
        self, ir: Readable | Module | Operation, notation: Notation | None
    ) -> tuple[Module, int]:
        if isinstance(ir, Operation):
            return ir.module, ir._handle
        if isinstance(ir, Module):
            return ir, 0
        return Module(ir, notation=notation, context=self.new_context()), 0

    def _apply_to_text(
        self, source: _Text, notation: Notation | None, printing: Any, options: Any
    ) -> tuple[str, Report]:
        context, seen = self._take_context()
        module = Module(source, notation=notation, context=context)
        report = self.apply_in_place(module, **options)
        text = module.to_text(**printing)
        seen += _size_of(source) + len(text)
        if seen < _TEXT_PER_CONTEXT and len(self._idle) < _MOST_IDLE_CONTEXTS:
            self._idle.append((context, seen))
        return text, report

    def _take_context(self) -> tuple[Context, int]:
        try:
            return self._idle.pop()
        except IndexError:
            context = Context(limits=self._limits)
            self._loaded_in(context, None)
            return context, 0

    def _loaded_in(self, context: Context, defines: Mapping[str, object] | None) -> _Loaded:
        words = define_words(defines)

        def find_or_load(unused: object) -> _Loaded:
            known: dict[tuple[str, ...], _Loaded] = context._programs.setdefault(self, {})
            loaded = known.pop(words, None)
            known[words] = loaded = loaded or self._load(context, [("<rules>", self._image)], words)
            if len(known) > _MOST_PROGRAMS_PER_CONTEXT:
                del known[next(iter(known))]
            return loaded

        return context.lend(find_or_load)

    def _load(
        self,
        context: Context,
        inputs: Sequence[Input],
        defines: Sequence[str],
        flags: int = 0,
        preludes: Sequence[Input] = (),
        include_dirs: Sequence[str] = (),
    ) -> _Loaded:
        """The natives are registered only meanwhile, so that other rules never bind to them."""
        core = context._core
        if _core.is_running(core):
            raise Error("rules cannot be loaded into a context while a run is under way in it")
        context._load_dialects(self._dialects)
        try:
            states = [_start_plugin(context, plugin) for plugin in self._plugins]
            self._natives.register(context)
            program = _core.load_program(
                core, flatten(inputs), flatten(preludes), include_dirs, defines, flags
            )
        finally:
            _core.unregister_natives(core)
        return _Loaded(program, states)


def _inputs(sources: Sequence[SourceLike], folders: Sequence[str], noun: str) -> list[Input]:
    return [
        rules_input(source, folders, f"<{noun} {number}>" if len(sources) > 1 else f"<{noun}>")
        for number, source in enumerate(sources, 1)
    ]


def _size_of(source: _Text) -> int:
    if isinstance(source, os.PathLike):
        return _TEXT_PER_CONTEXT  # a pipe has no size, so none is asked for
    return len(source.text if isinstance(source, Source) else source)


def _start_plugin(context: Context, plugin: str | Callable[[object], object]) -> object:
    if callable(plugin):
        return context.lend(plugin)
    _core.load_plugin(context._core, plugin)
    return None
