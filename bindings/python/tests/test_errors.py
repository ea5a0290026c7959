"""What bad input gets."""

import pickle
import traceback
from pathlib import Path

import pdlvm
import pytest
from pdlvm import Module, Rules
from samples import FLIP, NEGATE, NEGATED_TWICE, NOT_NEGATED, OLD


def error_of(function, *arguments, **options):
    with pytest.raises(pdlvm.Error) as caught:
        function(*arguments, **options)
    return caught.value


def test_an_error_in_rules_has_its_place_and_line(tmp_path):
    file = tmp_path / "typo.pdll"
    file.write_text(NEGATE.replace("(inner)", "(iner)"))
    error = error_of(Rules, file)
    assert (error.file, error.line, error.column) == error.place == (str(file), 3, 26)
    assert error.message == "unknown name 'iner'; did you mean 'inner'?"
    assert str(error).splitlines() == [
        f"{file}:3:26: error: {error.message}",
        "  replace op<arith.negf>(iner) with x;",
        " " * 25 + "^",
    ]
    assert traceback.format_exception_only(error)[0].startswith("pdlvm.Error: ")


def test_texts_are_told_apart():
    assert error_of(Rules, "Pattern => erase op<a.b>").place == ("<rules>.pdll", 1, 25)
    assert error_of(Rules, NEGATE, "Pattern {").file == "<rules 2>.pdll"
    assert error_of(Rules, dialects="version 2; oops").place == ("<dialect>", 1, 12)
    assert error_of(Module, pdlvm.Source("\n  ?", "mine.mlir")).place == ("mine.mlir", 2, 3)


def test_rules_still_work_after_bad_ir():
    rules = Rules(NEGATE)
    assert error_of(rules.apply, NEGATED_TWICE.replace("%a :", "%b :")).place == ("<text>", 2, 19)
    assert rules.apply(NEGATED_TWICE) == NOT_NEGATED


def test_notes_lead_to_the_rules_and_survive_pickling():
    error = error_of(Rules("Phase p {\n  Illegal(Op<t.old>);\n}").apply, OLD)
    for each in (error, pickle.loads(pickle.dumps(error))):
        assert each.place == ("<text>", 2, 1)
        assert [note.place for note in each.notes] == [("<rules>.pdll", 2, 3)]
        assert str(each) == str(error)


@pytest.mark.parametrize(
    "load, file, cause",
    [
        (Rules, "aritth", "the libraries are align_intrinsics, arith, "),
        (Rules, "missing/a.pdll", "No such file"),
        (Rules, ".", "Is a directory"),
        (lambda file: Rules(dialects=file), "missing.dialect", "No such file"),
        (lambda file: Module(Path(file)), "missing.mlir", "No such file"),
        (Module, "some folder/in.mlir", "pass a pathlib.Path"),
        (lambda file: Rules().apply(file), "in.gtir", "pass a pathlib.Path"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(load, file, cause):
    error = error_of(load, file)
    assert error.place == (file, 0, 0)
    assert str(error).startswith(f"{file}: error: ") and cause in error.message


def test_a_comment_may_name_a_file():
    assert list(Module("// in.mlir")) == []


def test_bytes_that_are_no_text_are_located(tmp_path):
    file = tmp_path / "in.mlir"
    file.write_bytes(b"\n\xff\x00\xfe")
    assert error_of(Module, file).line == 2


def test_limits_hold_for_what_the_rules_read():
    nested = "module { module { module { } } }"
    assert "region-depth" in str(error_of(Rules(limits={"region-depth": 2}).apply, nested))
    assert "out of memory" in str(error_of(Rules, "arith", limits={"memory": 1000}))
    assert "'depht'" in str(error_of(pdlvm.Context, limits={"depht": 1}))


def test_a_failed_run_leaves_valid_ir():
    module = Module(OLD)
    assert error_of(Rules(FLIP).apply_in_place, module, max_rewrites=5).notes
    module.verify()
    assert [op.name for op in module] == ["t.source", "t.new"]


@pytest.mark.parametrize(
    "kind, words, call",
    [
        (TypeError, "not bytes", lambda: Rules().apply(b"")),
        (TypeError, "apply_in_place", lambda: Rules().apply(Module().operation)),
        (TypeError, "not str", lambda: Rules().apply_in_place("")),
        (TypeError, "'jobz'; the options are", lambda: Rules().apply("", jobz=2)),
        (TypeError, "'generic'", lambda: Rules().apply(Module(), generic=True)),
        (TypeError, "trace must be", lambda: Rules().apply("", trace=True)),
        (TypeError, "'f' is not callable", lambda: Rules(natives={"f": 3})),
        (TypeError, "natives must map", lambda: Rules(natives=[len])),
        (TypeError, "Module already", lambda: Module(Module())),
        (TypeError, "pdlvm.Context", lambda: Module(context=3)),
        (TypeError, "comes from a Module", pdlvm.Operation),
        (ValueError, "jobs must be", lambda: Rules().apply("", jobs=0)),
        (ValueError, "max_steps must be", lambda: Rules().match("", max_steps=1e6)),
        (ValueError, "greedy, top_down", lambda: Rules().apply("", driver="fast")),
        (ValueError, "cse, constants", lambda: Rules().apply("", clean_up="dce")),
        (ValueError, "stop_after", lambda: Rules().apply("", stop_after=1, max_rewrites=1)),
        (ValueError, "notation", lambda: Module("", notation="llvm")),
        (ValueError, "'memory' must be", lambda: Rules(limits={"memory": "1G"})),
    ],
)
def test_a_wrong_argument_says_what_is_wanted(kind, words, call):
    with pytest.raises(kind, match=words):
        call()
