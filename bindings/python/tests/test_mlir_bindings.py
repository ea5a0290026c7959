"""Modules of MLIR's Python bindings: the copy in jaxlib, and upstream's if that is installed."""

import pdlvm
import pytest
from samples import NEGATE, OLD

FUNCTION = """\
"t.wrap"() ({
^entry(%a: f32):
  %0 = "t.negate"(%a) : (f32) -> f32
  %1 = "t.negate"(%0) : (f32) -> f32 loc("model.py":3:4)
  "t.end"(%1) {s = "é", d = dense_resource<k> : tensor<1xi8>} : (f32) -> () loc("model.py":5:6)
}) : () -> ()
{-# dialect_resources: {builtin: {k: "0x0100000007"}} #-}
"""
RULES = NEGATE.replace("arith.negf", "t.negate")


@pytest.fixture(params=["jaxlib.mlir.ir", "mlir.ir"])
def parse(request):
    ir = pytest.importorskip(request.param)
    context = ir.Context()
    context.allow_unregistered_dialects = True
    return lambda text: ir.Module.parse(text, context)


def test_a_module_gives_a_new_one_in_its_context(parse):
    module = parse(FUNCTION)
    before = str(module)
    result, report = pdlvm.Rules(RULES).apply_with_report(module)
    assert type(result) is type(module) and result.context is module.context
    assert result.operation.verify() and str(module) == before
    assert report.rewrites == 1 and '"t.end"(%arg0)' in str(result)


def test_locations_strings_and_resources_stay(parse):
    text = pdlvm.Rules(RULES).apply(parse(FUNCTION)).operation.get_asm(enable_debug_info=True)
    for kept in ('"model.py":5:6', r'"\C3\A9"', '"0x0100000007"'):
        assert kept in text


def test_it_can_be_read_matched_and_explained(parse):
    module, rules = parse(FUNCTION), pdlvm.Rules(RULES)
    assert len(list(pdlvm.Module(module).walk("t.negate"))) == 2
    assert [match.op.location.text for match in rules.match(module)] == ['loc("model.py":3:4)']
    assert [each.verdict for each in rules.explain(module)] == ["fails", "wins"]


def test_an_error_leads_to_the_source(parse):
    with pytest.raises(pdlvm.Error) as caught:
        pdlvm.Rules("Phase p { Illegal(Op<t.end>); }").apply(parse(FUNCTION))
    assert ("model.py", 5, 6) in [note.place for note in caught.value.notes]


def test_a_result_that_mlir_refuses_is_an_error(parse):
    module = parse(OLD)
    module.context.allow_unregistered_dialects = False
    with pytest.raises(pdlvm.Error, match="MLIR refuses the rewritten module"):
        pdlvm.Rules().apply(module)
