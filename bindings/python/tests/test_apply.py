"""Applying rules, with the options and the report of a run."""

import io

import pdlvm
import pytest
from samples import FLIP, NEGATE, NEGATED_TWICE, NOT_NEGATED, OLD, TIMES_EIGHT, names, run_python

COUNT_DOWN = """
Parameter floor = 0;
Phase count {
  Pattern Down {
    let root = op<t.old>(x: Value) {n = n: Attr};
    n > cast(floor, type<"i32">);
    replace root with op<t.old>(x) {n = n - 1};
  }
}
Phase tidy with clean_up {}
"""


def count_in(text):
    return int(next(pdlvm.Module(text).walk("t.old")).attributes["n"])


def test_text_gives_text(tmp_path):
    file = tmp_path / "in.mlir"
    file.write_text(NEGATED_TWICE)
    for source in (NEGATED_TWICE, file, pdlvm.Source(NEGATED_TWICE, "in.mlir")):
        assert pdlvm.Rules(NEGATE).apply(source) == NOT_NEGATED


def test_a_module_gives_a_new_module():
    module = pdlvm.Module(NEGATED_TWICE)
    before = str(module)
    result = pdlvm.Rules(NEGATE).apply(module)
    assert isinstance(result, pdlvm.Module)
    assert (str(module), str(result)) == (before, NOT_NEGATED)


def test_in_place_within_one_op():
    module = pdlvm.Module(NEGATED_TWICE + NEGATED_TWICE.replace("@f", "@g"))
    assert pdlvm.Rules(NEGATE).apply_in_place(module.lookup("g")).rewrites == 1
    assert names(module.lookup("f")) == ["arith.negf", "arith.negf", "func.return"]
    assert names(module.lookup("g")) == ["func.return"]


@pytest.mark.parametrize(
    "library, example",
    [
        ("canonicalize", "arith.mlir"),
        ("unroll_tuple_maps", "tuple_maps.gtir"),
        ("pooling", "pooling.mlir"),
    ],
)
def test_the_result_and_the_report_are_the_commands(library, example):
    file = pdlvm.get_patterns_dir() / "examples" / example
    done = run_python("-m", "pdlvm", "apply", "--stats", "-p", library, file)
    text, report = pdlvm.Rules(library).apply_with_report(file)
    assert report.rewrites > 0
    assert text == done.stdout
    fired = done.stderr.partition("never fired")[0]
    assert sorted(str(report).splitlines()) == sorted(fired.splitlines())


def test_notations_and_ways_to_print():
    assert pdlvm.Rules("unroll_tuple_maps").apply("{a, b}[1]", notation="gtir") == "b\n"
    rules = pdlvm.Rules(NEGATE)
    assert '"func.return"(' in rules.apply(NEGATED_TWICE, generic=True)
    assert 'loc("<text>":4:3)' in rules.apply(NEGATED_TWICE, locations=True)


def test_the_report_counts_rules_and_phases():
    rules = pdlvm.Rules(COUNT_DOWN)
    unused = "%a = arith.constant 1 : i8\n"
    _, report = rules.apply_with_report(OLD + unused)
    assert (report.changed, report.rewrites, report.dead_ops) == (True, 7, 1)
    assert report.rules == {"Down": 7}
    assert [(phase.name, phase.rewrites) for phase in report.phases] == [("count", 7), ("tidy", 0)]
    assert rules.phases == ("count", "tidy")
    assert not rules.apply_with_report("")[1].changed


def test_a_run_may_set_parameters():
    rules = pdlvm.Rules(COUNT_DOWN, defines={"floor": 2})
    # There are more settings than a context keeps programs.
    for floor in [*range(-20, 8), -20]:
        assert count_in(rules.apply(OLD, defines={"floor": floor})) == floor
    assert count_in(rules.apply(OLD)) == count_in(str(rules.apply(pdlvm.Module(OLD)))) == 2


@pytest.mark.parametrize("value", [True, 1.5, 'a "b"', [1, "c"], pdlvm.Attribute(3, "i8")])
def test_a_parameter_takes_python_values(value):
    text = "Parameter p; Pattern => replace op<t.old> with op<t.new> {p = p};"
    module = pdlvm.Rules(text, defines={"p": value}).apply(pdlvm.Module(OLD))
    assert next(module.walk("t.new")).attributes["p"] == pdlvm.Attribute(value)


def test_a_single_walk_visits_no_new_op():
    assert count_in(pdlvm.Rules(COUNT_DOWN).apply(OLD, driver="single_walk")) == 6


def test_clean_up_takes_all_steps_or_those_named():
    text = "func.func private @unused()\n" + TIMES_EIGHT
    rules = pdlvm.Rules()
    assert "@unused" in rules.apply(text)
    assert "@unused" in rules.apply(text, clean_up=["cse"])
    assert "@unused" not in rules.apply(text, clean_up="cse, symbols")
    assert "@unused" not in rules.apply(text, clean_up=True)


def test_stopping_early_warns_of_the_next_rule():
    with pytest.warns(pdlvm.DiagnosticWarning, match="'Down' would fire next") as caught:
        text, report = pdlvm.Rules(COUNT_DOWN).apply_with_report(OLD, stop_after=3)
    assert (count_in(text), report.stopped_early) == (4, True)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("budget", ["max_rewrites", "max_edits", "max_steps"])
def test_a_budget_stops_rules_that_never_settle(budget):
    with pytest.raises(pdlvm.Error, match="100"):
        pdlvm.Rules(FLIP).apply(OLD, **{budget: 100})


def test_types_are_checked_unless_that_is_put_off():
    rules = pdlvm.Rules(
        "Pattern => replace op<arith.muli>(x: Value, _: Value) with op<arith.negf>(x);"
    )
    with pytest.raises(pdlvm.Error, match="arith.negf"):
        rules.apply(TIMES_EIGHT)
    wrong = rules.apply(TIMES_EIGHT, check_types="none", generic=True)
    assert "arith.negf" in rules.apply(wrong)
    with pytest.raises(pdlvm.Error, match="arith.negf"):
        rules.apply(wrong, check_types="all")


def test_a_trace_shows_each_rewrite():
    trace = io.StringIO()
    pdlvm.Rules(COUNT_DOWN).apply(OLD, trace=trace)
    assert trace.getvalue().count("Down") == 7


def test_jobs_give_the_same_result():
    text = "".join(TIMES_EIGHT.replace("@f", f"@f{number}") for number in range(300))
    rules = pdlvm.Rules("arith")
    result, report = rules.apply_with_report(text, jobs=3)
    assert (result, report.rewrites, report.why_one_thread) == (rules.apply(text), 300, None)


def test_one_text_leaves_nothing_for_the_next():
    use = '"t.a"() {x = dense_resource<k> : tensor<1xi8>} : () -> ()\n'
    rules = pdlvm.Rules()
    for blob in ("0x0100000007", "0x0100000008"):
        resources = '{-# dialect_resources: {builtin: {k: "' + blob + '"}} #-}'
        assert f'k: "{blob}"' in rules.apply(use + resources)
    assert "0x01" not in rules.apply(use)
