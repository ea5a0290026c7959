"""No order of dropping or erasing things can crash the interpreter."""

import gc
import itertools
import weakref
from pathlib import Path

import pdlvm
import pytest
from pdlvm import Builder, Module, Rules
from samples import ASKS_HOOK, BRANCHES, NEGATE, NEGATED_TWICE, OLD, RUNS_HOOK, only, run_python


def owners_and_checks():
    """Gives a list of objects that lean on each other, and a way to use each."""
    rules = Rules(ASKS_HOOK, natives={"hook": lambda op: True})
    context = rules.new_context()
    module = Module(OLD, context=context)
    (match,) = rules.match(module)
    return [
        (rules, lambda rules: "t.new" in rules.apply(OLD)),
        (context, lambda context: "t.old" in str(Module(OLD, context=context))),
        (module.copy(), lambda module: "t.old" in str(module)),
        (match.op, lambda op: op.operands[0].defining_op.name == "t.source"),
        (match.op.attributes["n"], lambda attribute: attribute.text == "7 : i32"),
    ]


def test_what_is_left_works_in_every_order_of_dropping():
    for order in itertools.permutations(range(5)):
        left = dict(enumerate(owners_and_checks()))
        context = weakref.ref(left[1][0])
        for dropped in order:
            assert all(check(owner) for owner, check in left.values())
            del left[dropped]
        assert context() is None


def test_a_cycle_is_collected_in_every_order():
    class Witness:
        def __del__(self):
            verdicts.append(all(check(owner) for owner, check in self.cycle[:5]))

    verdicts, contexts = [], []
    for order in itertools.permutations(range(5)):
        owners, witness = owners_and_checks(), Witness()
        contexts.append(weakref.ref(owners[1][0]))
        witness.cycle = [*(owners[index] for index in order), witness]
    del owners, witness
    gc.collect()
    assert verdicts == [True] * 120
    assert not any(context() for context in contexts)


def test_a_native_that_holds_its_rules_and_ops_is_collected():
    def make():
        kept = []
        kept.append(Rules(ASKS_HOOK, natives={"hook": kept.append}))
        kept[0].apply(OLD)
        return weakref.ref(kept[0]), weakref.ref(kept[1].module)

    references = make()
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_a_module_does_not_keep_the_rules_that_ran_on_it():
    module, rules = Module(NEGATED_TWICE), Rules(NEGATE)
    rules.apply_in_place(module)
    reference = weakref.ref(rules)
    del rules
    assert reference() is None


def test_a_native_may_drop_everything():
    def hook(op):
        held.clear()
        gc.collect()
        return True

    held = {"rules": Rules(ASKS_HOOK, natives={"hook": hook}), "module": Module(OLD)}
    assert held["rules"].apply_in_place(held["module"]).rewrites == 1


def test_each_property_of_an_erased_part_raises():
    module = Module(BRANCHES)
    op = only(module, "scf.if")
    parts = [op, op.result, op.regions[0], op.block, op.parent.regions[0].blocks[0].arguments[0]]
    builders, attributes = [Builder(op), Builder(op.block)], op.attributes
    module.lookup("f").erase()
    # New parts take the slots of the old.
    for _ in range(30):
        Builder(module.body).create("t.a", results="i1", regions=1).regions[0].add_block("i1")
    assert op.is_erased
    for part in parts:
        assert "has been erased" in repr(part)
        for name, member in vars(type(part)).items():
            if isinstance(member, property) and name not in ("is_erased", "attributes"):
                with pytest.raises(pdlvm.Error, match="has been erased"):
                    getattr(part, name)
    with pytest.raises(pdlvm.Error, match="has been erased"):
        dict(attributes)
    for builder in builders:
        with pytest.raises(pdlvm.Error):
            builder.create("t.b")
    with pytest.raises(pdlvm.Error):
        Builder(module.body).create("t.b", parts[1])


def test_an_op_that_a_rule_erased_raises():
    seen = []
    Rules(RUNS_HOOK, natives={"hook": seen.append}).apply(OLD)
    with pytest.raises(pdlvm.Error, match="has been erased"):
        seen[0].erase()


@pytest.mark.parametrize(
    "first", ["", "version 2; op t.old { operand a; format $a attr-dict `:` type($a); }"]
)
def test_a_definition_that_does_not_fit_an_older_module_is_an_error(first):
    later = """version 2; op t.old {
      operand a; operand b; operand c; region body; result r = type_of($c); attribute m;
      format $a `,` $b `,` $c $m $body attr-dict `:` type($a) `,` type($b) `,` type($c);
    }"""
    module = Module(OLD)
    Rules(dialects=[first] if first else []).apply_in_place(module)
    with pytest.raises(pdlvm.Error, match="t.old"):
        Rules(
            "Pattern { let r = op<t.old>; replace r with op<t.new>; }", dialects=later
        ).apply_in_place(module)
    assert '"t.old"(%0)' in str(module)


def test_the_interpreter_exits_with_things_in_use():
    script = """
import threading, pdlvm, samples
class Started:
    event = threading.Event()
    def write(self, text):
        self.event.set()
cycle = [pdlvm.Rules(samples.FLIP), pdlvm.Module(samples.OLD)]
cycle += [cycle, cycle[1].operation, pdlvm.Type("i1")]
for run in (
    lambda: cycle[0].apply(samples.OLD, **samples.ENDLESS),
    lambda: cycle[0].apply_in_place(cycle[1], trace=Started(), **samples.ENDLESS),
):
    threading.Thread(target=run, daemon=True).start()
Started.event.wait()
"""
    done = run_python("-c", script, cwd=Path(__file__).parent)
    assert (done.returncode, done.stderr) == (0, "")
