"""Finding out what rules would do."""

import pdlvm
import pytest
from samples import NEGATE, NEGATED_TWICE, OLD, only

RIVALS = """\
Pattern Low with benefit(1) => erase op<t.old>;
Pattern High with benefit(5) => erase op<t.old>;
Pattern Eight => erase op<t.old> {n = attr<"8 : i32">};
Pattern Other => erase op<t.other>;
"""


def test_matches_come_winner_first_and_change_nothing():
    module = pdlvm.Module(OLD)
    before, old = str(module), only(module, "t.old")
    assert pdlvm.Rules(RIVALS).match(module) == [
        pdlvm.Match(old, "High", 5, ""),
        pdlvm.Match(old, "Low", 1, ""),
    ]
    assert str(module) == before


def test_matches_in_text_have_live_ops():
    (match,) = pdlvm.Rules(NEGATE).match(NEGATED_TWICE)
    assert match.op.place == ("<text>", 3, 8)
    assert match.op.operands[0].defining_op.name == "arith.negf"


def test_an_op_limits_the_search():
    module = pdlvm.Module(NEGATED_TWICE + NEGATED_TWICE.replace("@f", "@g"))
    (match,) = pdlvm.Rules(NEGATE).match(module.lookup("g"))
    assert match.op.parent == module.lookup("g")


def test_each_rule_gets_a_verdict():
    module = pdlvm.Module(OLD)
    rules = pdlvm.Rules(RIVALS)
    told = {each.rule: each for each in rules.explain(module, 2)}
    verdicts = {rule: each.verdict for rule, each in told.items()}
    assert verdicts == {"Low": "loses", "High": "wins", "Eight": "fails"}
    assert str(told["High"]) == "<rules>.pdll:2:1: rule 'High' matches, with benefit 5"
    assert "7 : i32" in told["Eight"].reason and told["Eight"].in_rules.line == 3
    assert rules.explain(only(module, "t.old")) == rules.explain(module) == list(told.values())
    assert [each.verdict for each in rules.explain(module, 2, rule="Other")] == ["elsewhere"]


def test_the_subject_is_the_op_that_a_test_looked_at():
    rules = pdlvm.Rules("Pattern => erase op<t.old>(op<t.source> {missing});")
    (told,) = rules.explain(OLD)
    assert (told.op.name, told.subject.name) == ("t.old", "t.source")


def test_what_cannot_be_explained_is_an_error():
    with pytest.raises(pdlvm.Error, match="no op starts on line 9"):
        pdlvm.Rules(RIVALS).explain(OLD, 9)
    with pytest.raises(pdlvm.Error, match="no rule is called 'Hihg'"):
        pdlvm.Rules(RIVALS).explain(OLD, rule="Hihg")
