"""Walking and editing IR."""

import copy

import pdlvm
import pytest
from pdlvm import Attribute, Builder, Module
from samples import BRANCHES, NEGATED_TWICE, TIMES_EIGHT, names, only


def test_walks_in_both_orders():
    module = Module(TIMES_EIGHT)
    inner = ["arith.constant", "arith.muli", "func.return"]
    assert names(module) == ["func.func", *inner]
    assert [op.name for op in module.walk(post_order=True)] == [
        *inner,
        "func.func",
        "builtin.module",
    ]
    assert [op.name for op in module.lookup("f").regions[0].blocks[0]] == inner
    assert module.lookup("g") is None and Module().lookup("f") is None


def test_ops_and_values_know_their_neighbours():
    module = Module(TIMES_EIGHT)
    function = module.lookup("f")
    (block,) = function.regions[0]
    constant, product, end = block.operations
    assert (product.previous, product.next, end.next) == (constant, end, None)
    assert (product.block, product.parent, block.parent) == (block, function, function)
    assert (module.operation.parent, module.operation.block) == (None, None)
    argument, eight = product.operands
    assert (argument, argument.defining_op, argument.constant) == (block.arguments[0], None, None)
    assert (eight.defining_op, eight.constant, eight.type, eight.index) == (constant, 8, "i32", 0)
    assert (eight.uses, eight.users, eight.block) == (((product, 1),), (product,), block)
    assert product.is_pure and not function.is_pure
    assert repr(product) == "<pdlvm.Operation arith.muli at <text>:3:8>"
    assert "arith.muli" in str(product) and "\n" not in str(product)
    with pytest.raises(ValueError, match="0 results"):
        _ = end.result


def test_blocks_know_their_edges():
    entry, left, join = Module(BRANCHES).lookup("f").regions[0]
    assert entry.operations[-1].successors == (left, join)
    assert set(join.predecessors) == {entry, left}


def test_a_function_is_built_from_nothing():
    module = Module()
    signature = {"sym_name": "f", "function_type": pdlvm.Type("(i32) -> i32")}
    function = Builder(module.body).create("func.func", attributes=signature, regions=1)
    block = function.regions[0].add_block("i32")
    builder = Builder(block)
    eight = builder.create("arith.constant", [], "i32", {"value": Attribute(8, "i32")})
    builder.create("func.return", builder.create("arith.muli", [*block.arguments, eight], "i32"))
    module.verify()
    module.check_types()
    assert str(module) == str(Module(TIMES_EIGHT))


def test_replacing_and_erasing():
    module = Module(NEGATED_TWICE)
    first, second = module.walk("arith.negf")
    with pytest.raises(pdlvm.Error, match="use"):
        first.erase()
    second.replace(first.operands)
    first.erase()
    assert names(module) == ["func.func", "func.return"]
    module.verify()


def test_operands_can_be_set():
    module = Module(TIMES_EIGHT)
    product = only(module, "arith.muli")
    argument, eight = product.operands
    product.operands = [eight, argument]
    assert product.operands == (eight, argument)
    product.set_operand(-1, eight)
    assert (argument.uses, eight.users) == ((), (product,))
    eight.replace_uses(argument)
    assert product.operands == (argument, argument)
    with pytest.raises(IndexError):
        product.set_operand(2, eight)


def test_attributes_are_a_mapping():
    constant = only(Module(TIMES_EIGHT), "arith.constant")
    constant.attributes.update(value=Attribute(9, "i32"), note="mine")
    assert dict(constant.attributes) == {"note": "mine", "value": 9}
    assert '<{value = 9 : i32}> {note = "mine"}' in constant.to_text(generic=True)
    del constant.attributes["note"]
    assert list(constant.attributes) == ["value"]
    with pytest.raises(KeyError):
        del constant.attributes["note"]


def test_locations_can_be_set():
    module = Module(TIMES_EIGHT)
    product = only(module, "arith.muli")
    assert product.location.text == 'loc("<text>":3:8)'
    product.location = 'loc("a.py":1:2)'
    Builder(product).create("t.a", location=product.location)
    assert module.to_text(locations=True).count('loc("a.py":1:2)') == 2


def test_cloning_and_moving():
    module = Module(TIMES_EIGHT)
    product = only(module, "arith.muli")
    argument, eight = product.operands
    square = Builder(product).clone(product, {eight: argument})
    assert (square.operands, square.next) == ((argument, argument), product)
    Builder(eight.defining_op).move(square)
    assert square.previous is None
    module.verify()


def test_splitting_a_block_and_joining_it_again():
    module = Module(TIMES_EIGHT)
    product = only(module, "arith.muli")
    head = product.block
    tail = head.split(product)
    product.set_operand(0, tail.add_argument("i32"))
    branch = Builder(head).create("cf.br", head.arguments, successors=[tail])
    module.verify()
    branch.erase()
    Builder(head).inline(tail, head.arguments)
    assert str(module) == str(Module(TIMES_EIGHT))


def test_blocks_can_be_redirected_moved_and_erased():
    module = Module(
        '"t.a"() ({ "t.br"()[^b] : () -> ()\n^b: "t.end"() : () -> () }, {}) : () -> ()'
    )
    first, second = only(module, "t.a").regions
    old, new = first.blocks[1], first.add_block("i1", "f32")
    Builder(new).create("t.other_end")
    only(module, "t.br").set_successor(0, new)
    old.erase()
    new.erase_argument(0)
    second.take_blocks(first)
    module.verify()
    assert (first.blocks, second.blocks[1]) == ((), new)
    assert [each.type for each in new.arguments] == ["f32"]


def test_a_walk_skips_what_is_erased_and_what_is_new():
    module, seen = Module(BRANCHES), []
    for op in module.walk():
        seen.append(op.name)
        if op.name == "scf.if":
            op.replace(Builder(op).create("t.new", results="i32"))
    assert seen[3:] == ["scf.if", "cf.br", "func.return"]


def test_invalid_ir_is_found_before_rules_run():
    module = Module(TIMES_EIGHT)
    Builder(only(module, "arith.constant")).move(only(module, "arith.muli"))
    for check in (module.verify, lambda: pdlvm.Rules("arith").apply(module)):
        with pytest.raises(pdlvm.Error, match="dominate") as caught:
            check()
        assert caught.value.line == 3


def test_wrong_types_are_found():
    module = Module(TIMES_EIGHT)
    only(module, "arith.muli").result.type = "f32"
    with pytest.raises(pdlvm.Error, match="arith.muli"):
        module.check_types()


def test_a_copy_is_apart_from_its_original():
    module = Module(TIMES_EIGHT)
    for other in (module.copy(), copy.copy(module), copy.deepcopy(module)):
        assert other.lookup("f") != module.lookup("f")
        with pytest.raises(pdlvm.Error, match="of another module"):
            Builder(other.body).clone(module.lookup("f"))
        other.lookup("f").erase()
        assert (len(names(other)), len(names(module))) == (0, 4)


def test_gtir_is_printed_in_either_notation():
    module = Module("λ(x) → x + 1", notation="gtir")
    assert str(module) == "λ(x) → x + 1\n"
    assert names(Module(module.to_text(notation="mlir"))) == names(module)
