"""What `Rules` can be made from."""

import copy
import pickle

import pdlvm
import pytest
from samples import NEGATE, NEGATED_TWICE, NOT_NEGATED, OLD, TIMES_EIGHT, run_python

PDL = """\
// A comment may come first.
pdl.pattern @Drop : benefit(1) {
  %operands = operands
  %root = operation "t.old"(%operands : !pdl.range<value>)
  rewrite %root { erase %root }
}
"""
DIALECT = "version 2; op t.source { result r; traits pure; }"
DROP = "Pattern Drop => erase op<t.old>;"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def compile_image(*arguments):
    done = run_python("-m", "pdlvm", "compile", *arguments, "-o", "rules.pdlbc")
    assert done.returncode == 0, done.stderr


def test_a_file_is_named_by_a_str_or_a_path(tmp_path):
    (tmp_path / "negate.pdll").write_text(NEGATE)
    for source in ("negate.pdll", "negate", "./negate.pdll", tmp_path / "negate.pdll"):
        assert pdlvm.Rules(source).apply(NEGATED_TWICE) == NOT_NEGATED


@pytest.mark.parametrize("name", [*pdlvm.libraries(), "stablehlo/layout"])
def test_each_library_loads(name):
    defines = {"intrinsics": ["sum"]} if name == "align_intrinsics" else {}
    assert pdlvm.Rules(name, defines=defines).names


def test_a_file_hides_a_library_of_its_name(tmp_path):
    assert "MulToShift" in pdlvm.Rules("arith").names
    (tmp_path / "arith.pdll").write_text(NEGATE)
    assert pdlvm.Rules("arith").names == ("DoubleNegation",)


@pytest.mark.parametrize(
    "text", [DROP, PDL, "\ufeff" + DROP, "\ufeff" + PDL, pdlvm.Source(DROP, "mine.pdll")]
)
def test_text_is_pdll_or_pdl(text):
    rules = pdlvm.Rules(text)
    assert rules.names == ("Drop",)
    assert "t.old" not in rules.apply(OLD)


def test_a_lone_include_is_text():
    assert "arith.shli" in pdlvm.Rules('#include "arith.pdll"').apply(TIMES_EIGHT)


def test_the_earlier_source_wins_a_tie():
    first, second = (f"Pattern => replace op<t.old> with op<t.{name}>;" for name in "ab")
    assert '"t.a"' in pdlvm.Rules(first, second).apply(OLD)
    assert '"t.b"' in pdlvm.Rules([second, first]).apply(OLD)


def test_an_image_is_a_file_or_bytes(tmp_path):
    compile_image("arith")
    expected = pdlvm.Rules("arith").apply(TIMES_EIGHT)
    image = (tmp_path / "rules.pdlbc").read_bytes()
    (tmp_path / "renamed").write_bytes(image)
    for source in ("rules.pdlbc", "renamed", image):
        assert pdlvm.Rules(source).apply(TIMES_EIGHT) == expected
    with pytest.raises(pdlvm.Error, match="explain"):
        pdlvm.Rules(image).explain(TIMES_EIGHT)
    with pytest.raises(pdlvm.Error, match=r"<rules>\.pdlbc: error"):
        pdlvm.Rules(image[:-9])


def test_an_explainable_image_explains():
    compile_image("arith", "--explainable")
    (told,) = pdlvm.Rules("rules.pdlbc").explain(TIMES_EIGHT, 3, rule="MulToShift")
    assert told.verdict == "wins"


def test_include_folders_are_searched(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/negate.pdll").write_text(NEGATE)
    for source in ('#include "negate.pdll"', "negate"):
        assert pdlvm.Rules(source, include_dirs="more").names == ("DoubleNegation",)


def test_a_prelude_defines_what_is_declared():
    text = "Constraint Small(a: Attr); Pattern => erase op<t.old> {n = _: Small};"
    assert "t.old" not in pdlvm.Rules(text, preludes="Constraint Small(a: Attr) { a < 8; }").apply(
        OLD
    )
    assert "t.old" in pdlvm.Rules(text, preludes="Constraint Small(a: Attr) { a < 7; }").apply(OLD)


def test_a_dialect_serves_text_and_modules():
    assert "t.source" in pdlvm.Rules(DROP).apply(OLD)
    rules = pdlvm.Rules(DROP, dialects=DIALECT)
    assert "t.source" not in rules.apply(OLD)
    assert "t.source" not in str(rules.apply(pdlvm.Module(OLD)))


def test_a_module_gets_custom_syntax_from_a_context():
    dialect = "version 2; op t.old { format attr-dict; }"
    rules = pdlvm.Rules(DROP, dialects=dialect)
    for context in (rules.new_context(), pdlvm.Context(dialects=dialect)):
        assert rules.apply_in_place(pdlvm.Module("t.old", context=context)).rewrites == 1
    with pytest.raises(pdlvm.Error, match="custom syntax"):
        pdlvm.Module("t.old")


def test_files_are_read_only_once(tmp_path):
    files = {tmp_path / "drop.pdll": DROP, tmp_path / "t.dialect": DIALECT}
    for file, text in files.items():
        file.write_text(text)
    rules = pdlvm.Rules("drop.pdll", dialects="t.dialect")
    for file in files:
        file.unlink()
    assert list(rules.apply(pdlvm.Module(OLD))) == []


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_line_ends_marks_and_accents_make_no_difference(tmp_path, start, line_end):
    def write(name, text):
        file = tmp_path / f"größe λ{name}"
        file.write_bytes((start + ("// é\n" + text).replace("\n", line_end)).encode())
        return file

    rules = write(".pdll", 'Pattern => replace op<t.old> with op<t.new> {s = "naïve"};\n')
    loaded = pdlvm.Rules(rules, dialects=write(".dialect", DIALECT + "\n"))
    ir = write(".mlir", OLD)
    for source in (ir, ir.read_bytes().decode()):
        (op,) = pdlvm.Module(loaded.apply(source))
        assert (op.name, op.attributes["s"]) == ("t.new", "naïve")
    assert loaded.match(ir)[0].op.place == (str(ir), 3, 1)


def test_rules_can_be_pickled_and_copied():
    rules = pdlvm.Rules("Pattern => erase op<t.old> {n = _: [Attr, big]};", natives={"big": bool})
    for other in (pickle.loads(pickle.dumps(rules)), copy.copy(rules), copy.deepcopy(rules)):
        assert other.apply(OLD) == rules.apply(OLD)
        assert "t.old" not in other.apply(OLD)
