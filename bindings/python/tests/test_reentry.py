"""Python code that calls back in while a run is under way."""

import pdlvm
import pytest
from pdlvm import Module, Rules
from samples import ASKS_HOOK, NEGATE, NEGATED_TWICE, NOT_NEGATED, OLD, RUNS_HOOK


def test_a_native_may_load_rules_and_apply_them_elsewhere():
    def hook(op):
        call = pdlvm.current_call()
        results.append(Rules(NEGATE).apply(NEGATED_TWICE))
        results.append(str(Rules(NEGATE).apply(Module(NEGATED_TWICE))))
        return pdlvm.current_call() is call

    results = []
    assert "t.new" in Rules(ASKS_HOOK, natives={"hook": hook}).apply(OLD)
    assert results == [NOT_NEGATED] * 2


def test_a_native_may_apply_its_own_rules():
    def hook(op):
        depths.append(depth := int(op.attributes["n"]))
        inner = OLD.replace("7", str(depth - 1))
        # Every other level shares the context of the one before.
        ir = Module(inner, context=op.module.context) if depth % 2 else inner
        return depth == 0 or "t.new" in str(rules.apply(ir))

    depths, rules = [], Rules(ASKS_HOOK, natives={"hook": hook})
    assert "t.new" in rules.apply(OLD)
    assert depths == [7, 6, 5, 4, 3, 2, 1, 0]


def test_endless_recursion_raises():
    rules = Rules(ASKS_HOOK, natives={"hook": lambda op: rules.apply(OLD)})
    with pytest.raises((RecursionError, pdlvm.Error), match="recursion|stack"):
        rules.apply(OLD)


@pytest.mark.parametrize("text", [ASKS_HOOK, RUNS_HOOK])
@pytest.mark.parametrize("method", ["apply", "apply_in_place", "match", "explain"])
def test_a_second_run_on_the_same_module_is_refused(text, method):
    def hook(op):
        with pytest.raises(pdlvm.Error, match="run"):
            getattr(rules, method)(op.module)
        return pdlvm.current_call().root == op

    rules = Rules(text, natives={"hook": hook})
    assert "t.new" in rules.apply(OLD)


def test_new_rules_cannot_be_loaded_into_a_context_that_is_running():
    def hook(op):
        return Rules(NEGATE).apply(Module(NEGATED_TWICE, context=op.module.context))

    with pytest.raises(pdlvm.Error, match="a run is under way"):
        Rules(ASKS_HOOK, natives={"hook": hook}).apply(OLD)


def test_a_trace_cannot_touch_the_module():
    class Meddler:
        def write(self, text):
            module.body.operations[0].erase()

    module = Module(NEGATED_TWICE)
    with pytest.raises(pdlvm.Error, match="only its natives may use it"):
        Rules(NEGATE).apply_in_place(module, trace=Meddler())
    module.verify()
    assert module.lookup("f")
