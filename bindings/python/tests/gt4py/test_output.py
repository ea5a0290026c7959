"""The form of what the rules make."""

import warnings

import gt4py
import pdlvm.gt4py
import pytest
from gt4py.next.iterator import ir
from gt4py.next.iterator.ir_utils import common_pattern_matcher as matcher
from gt4py.next.iterator.ir_utils import ir_makers as im
from harness import CELLS, EDGES, PIPELINES, REFERENCE, TABLES, Edge, K, lower
from programs import FEATURES


def transform(feature, pipeline, static=(), **options):
    source = lower(FEATURES[feature], static, n=2, p=True, top=4)
    return PIPELINES[pipeline](source, offset_provider=TABLES, **options)


def calls(program, builtin):
    return [node for node in program.pre_walk_values() if matcher.is_call_to(node, builtin)]


def fields(program):
    return [node for node in program.pre_walk_values() if matcher.is_applied_as_fieldop(node)]


def test_types_locations_and_domains_arrive():
    source = lower(FEATURES["shifts"])
    text, made = str(source), PIPELINES["fieldview"](source, offset_provider=TABLES)
    stock = REFERENCE(source, offset_provider=TABLES)
    assert str(source) == text
    assert [each.type for each in made.params] == [each.type for each in source.params]
    assert len(fields(made)) == len(fields(stock))
    for field in fields(made):
        assert field.location.filename.endswith("programs.py")
        assert field.annex.domain.as_expr() == field.fun.args[1]
    assert len({field.location for field in fields(made)}) == len(fields(made))


def test_a_literal_keeps_its_type():
    literals = transform("arithmetic", "fused", ["n"]).pre_walk_values().if_isinstance(ir.Literal)
    found = {(each.value, str(each.type)) for each in literals}
    assert {("-1.5", "float64"), ("-3.0", "float64"), ("0", "int32")} <= found


def test_what_is_read_only_at_its_own_point_needs_no_temporary():
    made = transform("arithmetic", "temporaries")
    assert len(made.body) == 1 and not made.declarations


def test_the_work_of_a_branch_is_shared_and_stays_in_it():
    for pipeline in PIPELINES:
        made = transform("scans", pipeline)
        [choice] = [each for each in calls(made, "if_") if calls(each, "exp") and each.args[1:]][
            -1:
        ]
        assert len(calls(made, "exp")) == len(calls(choice.args[1], "exp")) == 1


def test_a_temporary_of_a_branch_is_computed_only_there():
    guarded, last = transform("guarded_division", "temporaries").body
    assert isinstance(guarded, ir.IfStmt) and len(guarded.true_branch) == 1
    assert not guarded.false_branch and isinstance(last, ir.SetAt)


def test_static_bounds_leave_out_the_branches_that_have_no_points():
    counts = [
        len(calls(transform("boundaries", "fieldview", s), "concat_where")) for s in ((), ["n"])
    ]
    source = lower(FEATURES["boundaries"], ["n", "top"], n=2, top=1)
    fewest = calls(PIPELINES["fieldview"](source, offset_provider=TABLES), "concat_where")
    assert 0 < len(fewest) < min(counts)


@pytest.mark.parametrize(
    "options, stop",
    [
        ({}, str(EDGES)),
        ({"use_max_domain_range_on_unstructured_shift": True}, str(EDGES)),
        ({"symbolic_domain_sizes": {"Edge": im.plus("top", 3), "Cell": CELLS}}, "top + 3"),
    ],
)
def test_the_range_of_a_field_that_is_read_through_a_table(options, stop):
    made = transform("reductions", "temporaries", **options)
    ranges = [each.expr.annex.domain.ranges for each in made.body]
    [on_edges] = [each for each in ranges if Edge in each]
    assert (str(on_edges[Edge].stop), str(on_edges[K].stop)) == (stop, "top")


def test_another_version_goes_to_the_stock_passes(monkeypatch):
    monkeypatch.setattr(gt4py, "__version__", "9.0.0")
    source = lower(FEATURES["shifts"])
    with pytest.warns(pdlvm.gt4py.FallbackWarning, match="'shifts', since this is GT4Py 9.0.0"):
        made = PIPELINES["fieldview"](source, offset_provider=TABLES)
    assert made == REFERENCE(source, offset_provider=TABLES)


def test_an_option_that_is_not_covered_goes_to_the_stock_passes():
    with pytest.warns(pdlvm.gt4py.FallbackWarning, match="common subexpressions") as caught:
        transform("shifts", "fused", common_subexpression_elimination=False)
    assert [each.filename for each in caught if each.category is pdlvm.gt4py.FallbackWarning] == [
        __file__
    ]


def test_a_construct_that_is_not_covered_goes_to_the_stock_passes():
    source = lower(FEATURES["shifts"])
    stencil = im.lambda_("it")(
        im.deref(im.lift(im.scan(im.lambda_("s", "x")("s"), True, 0.0))("it"))
    )
    assignment = ir.SetAt(
        expr=im.as_fieldop(stencil)("a"), domain=source.body[0].domain, target=im.ref("out")
    )
    odd = ir.Program(
        id="odd", function_definitions=[], params=source.params, declarations=[], body=[assignment]
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error", pdlvm.gt4py.FallbackWarning)
        with pytest.raises(pdlvm.gt4py.FallbackWarning, match="`scan` is left within a stencil"):
            PIPELINES["fieldview"](odd, offset_provider=TABLES)
