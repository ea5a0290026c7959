"""Random edits, most of them wrong, raise or succeed. They never crash or outlive a failed rule."""

import contextlib
import random

import pdlvm
import pytest
from pdlvm import Builder, Module, Rules
from samples import BRANCHES

CANONICALIZE = Rules("canonicalize")
RULE = "Pattern { let root = op<arith.addi>; rewrite root with { hook(root); }; }"


class Undo(Exception):
    pass


class Editor:
    """It remembers every part that it has met, so it also uses those that are erased."""

    def __init__(self, module, seed):
        self.module, self.random = module, random.Random(seed)
        self.ops, self.values, self.regions, self.blocks = {}, {}, {}, {}
        self.refused = 0

    def look(self):
        for op in self.module.walk():
            blocks = [block for region in op.regions for block in region]
            arguments = [value for block in blocks for value in block.arguments]
            self.ops[op] = None
            self.values |= dict.fromkeys([*op.results, *arguments])
            self.regions |= dict.fromkeys(op.regions)
            self.blocks |= dict.fromkeys(blocks)

    def edit(self):
        self.look()
        pick, count = self.random.choice, self.random.randrange(3)
        op, value, region, block = (
            pick(list(pool)) for pool in (self.ops, self.values, self.regions, self.blocks)
        )
        values = self.random.choices(list(self.values), k=count)
        builder = Builder(pick([*self.ops, *self.blocks]))
        name = pick(["t.a", "arith.addi", "scf.if", "cf.br", "func.func", "builtin.module"])
        edits = [
            op.erase,
            op.attributes.clear,
            block.erase,
            lambda: op.replace(values),
            lambda: op.set_operand(count, value),
            lambda: op.set_successor(count, block),
            lambda: op.attributes.update({pick(["sym_name", "operandSegmentSizes"]): count}),
            lambda: op.block and op.block.split(op),
            lambda: setattr(op, "operands", values),
            lambda: setattr(value, "type", "f32"),
            lambda: value.replace_uses(pick(list(self.values))),
            lambda: block.add_argument("i32"),
            lambda: block.erase_argument(count),
            lambda: region.add_block("i32"),
            lambda: region.take_blocks(pick(list(self.regions))),
            lambda: builder.create(name, values, ["i32"] * count, regions=pick([0, 1, 2])),
            lambda: builder.create(name, values, successors=[block]),
            lambda: builder.clone(op, dict.fromkeys(values, value)),
            lambda: builder.move(op),
            lambda: builder.inline(block, values),
            lambda: (str(op), op.is_pure, op.lookup("f"), op.location, op.operands),
            lambda: (value.uses, value.constant, block.predecessors, str(self.module)),
            self.module.check_types,
        ]
        try:
            pick(edits)()
        except (pdlvm.Error, IndexError):
            self.refused += 1


def assert_valid_or_refused(module):
    try:
        module.verify()
    except pdlvm.Error:
        with pytest.raises(pdlvm.Error):
            CANONICALIZE.apply(module)
    else:
        assert str(Module(module.to_text(generic=True))) == str(module)
        # The types may be wrong, and then a rule may fail.
        with contextlib.suppress(pdlvm.Error):
            CANONICALIZE.apply_in_place(module)
        module.verify()


@pytest.mark.parametrize("length", [2, 8, 40])
def test_outside_a_run(length):
    refused = 0
    for seed in range(60):
        editor = Editor(Module(BRANCHES), seed)
        for _ in range(length):
            editor.edit()
        assert_valid_or_refused(editor.module)
        refused += editor.refused
    assert 0 < refused < 60 * length


@pytest.mark.parametrize("gives_up", [False, True])
def test_within_a_rewrite(gives_up):
    def hook(root):
        for _ in range(editor.random.randrange(1, 12)):
            editor.edit()
        if gives_up:
            raise Undo

    rules = Rules(RULE, natives={"hook": hook})
    for seed in range(150):
        editor = Editor(Module(BRANCHES), seed)
        with contextlib.suppress(Undo, pdlvm.Error):
            rules.apply_in_place(editor.module, driver="single_walk")
        editor.module.verify()
        assert not gives_up or str(editor.module) == str(Module(BRANCHES))
        for _ in range(5):
            editor.edit()
