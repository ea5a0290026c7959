"""Modules of xDSL."""

import pdlvm
import pytest
from samples import BRANCHES, TIMES_EIGHT
from xdsl.context import Context
from xdsl.dialects import arith, builtin, cf, func, scf
from xdsl.ir import ParametrizedAttribute, TypeAttribute
from xdsl.irdl import IRDLOperation, irdl_attr_definition, irdl_op_definition, result_def
from xdsl.parser import Parser


@irdl_attr_definition
class Token(ParametrizedAttribute, TypeAttribute):
    name = "mine.token"


@irdl_op_definition
class Old(IRDLOperation):
    name = "mine.old"
    token = result_def(Token)


@irdl_op_definition
class New(IRDLOperation):
    name = "mine.new"
    token = result_def(Token)


def parse(text):
    context = Context(allow_unregistered=True)
    for dialect in (arith.Arith, builtin.Builtin, cf.Cf, func.Func, scf.Scf):
        context.load_dialect(dialect)
    return Parser(context, text).parse_module()


def test_a_module_gives_a_new_one():
    module = parse(TIMES_EIGHT)
    result = pdlvm.Rules("arith").apply(module)
    result.verify()
    shifted = TIMES_EIGHT.replace("constant 8", "constant 3").replace("muli", "shli")
    assert result.is_structurally_equivalent(parse(shifted))
    assert module.is_structurally_equivalent(parse(TIMES_EIGHT))


def test_blocks_and_regions_come_back():
    assert pdlvm.Rules().apply(parse(BRANCHES)).is_structurally_equivalent(parse(BRANCHES))


def test_the_users_classes_come_back():
    module = builtin.ModuleOp([Old(result_types=[Token()])])
    (op,) = pdlvm.Rules("Pattern => replace op<mine.old> with op<mine.new>;").apply(module).ops
    assert isinstance(op, New) and op.token.type == Token()


def test_a_rule_may_bring_in_another_dialect():
    rule = "Pattern => replace op<arith.muli>(x: Value, y: Value) with op<math.ipowi>(x, y);"
    assert "math.ipowi" in [op.name for op in pdlvm.Rules(rule).apply(parse(TIMES_EIGHT)).walk()]


def test_an_error_leads_to_the_source():
    module = parse('"t.a"() : () -> () loc("model.py":3:4)')
    with pytest.raises(pdlvm.Error) as caught:
        pdlvm.Rules("Phase p { Illegal(Op<t.a>); }").apply(module)
    assert caught.value.file == "<xDSL module>"
    assert ("model.py", 3, 4) in [note.place for note in caught.value.notes]
