"""Natives that are Python functions."""

from collections.abc import Sequence

import pdlvm
import pytest
from pdlvm import Attribute, Block, Module, Operation, Region, Rules, Type, Value
from samples import ASKS_HOOK, OLD, RUNS_HOOK, names, only


class Trouble(Exception):
    pass


def run(text, hook, ir=OLD):
    return Rules(text, natives={"hook": hook}).apply(Module(ir))


@pytest.mark.parametrize("answer", [True, False, None, 0, 1, [], "yes"])
def test_a_constraint_holds_if_its_answer_is_true(answer):
    assert ("t.new" in names(run(ASKS_HOOK, lambda op: answer))) == bool(answer)


def test_a_lambda_needs_no_declaration():
    rules = Rules(
        "Pattern => erase op<t.old> {n = _: [Attr, small]};",
        natives={"small": lambda a: int(a) < 10},
    )
    assert "t.old" not in rules.apply(OLD)
    assert "t.old" in rules.apply(OLD.replace("7", "17"))


def test_only_an_annotation_gives_a_variable_its_kind():
    def small(a: Attribute) -> bool:
        return a < 10

    text = "Pattern => erase op<t.old> {n = _: small};"
    assert Rules(text, natives={"small": small}).match(OLD)
    with pytest.raises(pdlvm.Error, match=r"takes any kind.* as in `\[Attr, small\]`"):
        Rules(text, natives={"small": lambda a: a < 10})


def test_each_kind_of_argument_arrives():
    text = """Pattern {
      let root = op<t.old>(x: Value<t: Type>, rest: ValueRange) {n = n: Attr} -> (ts: TypeRange);
      let body = region_at(root, 0);
      hook(root, x, t, n, rest, ts, body, entry_block(body));
      erase root;
    }"""
    ir = """%0 = "t.source"() : () -> i32
            %1:2 = "t.old"(%0, %0, %0) ({ "t.end"() : () -> () }) {n = 7}
                : (i32, i32, i32) -> (f32, i1)"""
    seen, module = [], Module(ir)
    Rules(text, natives={"hook": lambda *all: seen.append(all)}).match(module)
    old = only(module, "t.old")
    x, (body,) = old.operands[0], old.regions
    assert seen == [(old, x, Type("i32"), 7, (x, x), ("f32", "i1"), body, body.blocks[0])]
    kinds = [Operation, Value, Type, Attribute, tuple, tuple, Region, Block]
    assert list(map(type, seen[0])) == kinds


def test_annotations_declare_results():
    def hook(op: Operation) -> tuple[int, Sequence[Value], list[Type]] | None:
        return int(op.attributes["n"]) * 2, [*op.operands] * 2, ["f32", Type("i1")]

    text = """Pattern {
      let root = op<t.old>;
      let got = hook(root);
      rewrite root with { op<t.new>(got.1) {n = got.0} -> (got.2); erase root; };
    }"""
    new = only(run(text, hook), "t.new")
    assert (new.attributes["n"], len(new.operands)) == (14, 2)
    assert [result.type for result in new.results] == ["f32", "i1"]


@pytest.mark.parametrize("given", [0, False, "", None])
def test_with_results_only_none_is_no_match(given):
    text = """Constraint hook(op: Op) -> Attr;
      Pattern { let root = op<t.old>; let n = hook(root); replace root with op<t.new> {n = n}; }"""
    made = [op.attributes["n"].value for op in run(text, lambda op: given).walk("t.new")]
    assert made == ([] if given is None else [given])


def test_annotations_refuse_a_wrong_call_at_load():
    def hook(value: Type) -> bool:
        return True

    with pytest.raises(pdlvm.Error, match=r"<rules>\.pdll:1:\d+: error"):
        Rules(ASKS_HOOK, natives={"hook": hook})


def test_a_rewrite_builds_where_the_rule_does():
    def hook(x: Value) -> Value:
        call = pdlvm.current_call()
        assert call.root.name == "t.old"
        return call.create("arith.addi", [x, x], x.type)

    module = run("Pattern => replace op<t.old>(x: Value) with op<t.new>(hook(x));", hook)
    assert names(module) == ["t.source", "arith.addi", "t.new"]
    assert only(module, "t.new").operands == only(module, "arith.addi").results


@pytest.mark.parametrize("kind", [Trouble, KeyboardInterrupt, SystemExit, StopIteration])
@pytest.mark.parametrize("method", ["apply", "match", "explain"])
def test_an_exception_comes_through(kind, method):
    raised = kind("mine")

    def hook(op):
        raise raised

    with pytest.raises(kind) as caught:
        getattr(Rules(ASKS_HOOK, natives={"hook": hook}), method)(OLD)
    assert caught.value is raised and caught.traceback[-1].name == "hook"
    assert "<text>:2:1" in raised.__notes__[0] and "<rules>.pdll:1" in raised.__notes__[0]


def test_an_exception_undoes_the_rewrite():
    made = []

    def hook(op):
        made.append(pdlvm.current_call().create("t.extra"))
        op.attributes["n"] = 0
        raise Trouble

    module = Module(OLD)
    with pytest.raises(Trouble):
        Rules(RUNS_HOOK, natives={"hook": hook}).apply_in_place(module)
    assert str(module) == str(Module(OLD))
    assert made[0].is_erased


@pytest.mark.parametrize(
    "given, kind", [(3, TypeError), (only(Module(OLD), "t.source"), pdlvm.Error)]
)
def test_a_wrong_result_names_the_native(given, kind):
    text = "Rewrite hook() -> Value; Pattern => replace op<t.old> with op<t.new>(hook());"
    with pytest.raises(kind) as caught:
        run(text, lambda: given)
    assert "the native 'hook' returned" in caught.value.__notes__[0]


def test_false_in_a_rewrite_fails_the_run():
    assert "t.new" in names(run(RUNS_HOOK, lambda op: None))
    with pytest.raises(pdlvm.Error, match="hook"):
        run(RUNS_HOOK, lambda op: False)


def test_a_constraint_cannot_change_the_ir_even_if_it_hides_the_error():
    refusals = []

    def hook(op):
        try:
            op.erase()
        except pdlvm.Error as error:
            refusals.append(error.message)
        return True

    with pytest.raises(pdlvm.Error) as caught:
        run(ASKS_HOOK, hook)
    assert refusals[0] in str(caught.value)


def test_a_native_may_do_more_work_than_lies_between_two_checks_for_signals():
    def hook(op: Operation) -> Sequence[Value]:
        call = pdlvm.current_call()
        for _ in range(5):
            call.clone(only(call.module, "t.big")).erase()
        return op.operands * 100_000

    big = '"t.big"() ({' + '"t.a"() : () -> ()\n' * 20_000 + "}) : () -> ()"
    module = run(
        "Pattern { let r = op<t.old>; replace r with op<t.new>(hook(r)); }", hook, OLD + big
    )
    assert len(only(module, "t.new").operands) == 100_000


def test_a_native_may_warn():
    with pytest.warns(pdlvm.DiagnosticWarning, match="look here") as caught:
        run(ASKS_HOOK, lambda op: pdlvm.current_call().warn("look here"))
    assert [each.message.place for each in caught] == [("<text>", 2, 1)]


def test_a_native_may_wait_for_the_other_rules():
    answers = []
    run(ASKS_HOOK, lambda op: answers.append(pdlvm.current_call().has_settled))
    assert (answers[0], answers[-1]) == (False, True)


def test_a_call_ends_with_its_native():
    calls = []
    run(RUNS_HOOK, lambda op: calls.append(pdlvm.current_call()))
    with pytest.raises(pdlvm.Error, match="the native has returned"):
        calls[0].create("t.late")
    with pytest.raises(pdlvm.Error, match="no native is running"):
        pdlvm.current_call()


def test_rules_on_one_module_keep_their_own_natives():
    module = Module(OLD)
    yes = Rules(ASKS_HOOK, natives={"hook": lambda op: True})
    no = Rules(ASKS_HOOK, natives={"hook": lambda op: False})
    assert [len(rules.match(module)) for rules in (yes, no, yes, no)] == [1, 0, 1, 0]


def test_a_native_hides_a_built_in_only_from_its_own_rules():
    text, module = "Pattern => erase op<t.old> {n = _: [Attr, is_zero]};", Module(OLD)
    assert Rules(text, natives={"is_zero": lambda a: True}).match(module)
    assert not Rules(text).match(module)
