"""What the rules make computes the same as GT4Py does on NumPy arrays, with no passes at all."""

import numpy as np
import pytest
from harness import PIPELINES, SPARE_LEVELS, arguments, assert_agree, compile_and_run, interpret
from programs import FEATURES, all_but_one, in_place

SETTINGS = [{"n": 0, "p": True, "top": 4}, {"n": 2, "p": False, "top": 3}]


@pytest.mark.parametrize("is_static", [False, True])
@pytest.mark.parametrize("name", FEATURES)
def test_a_feature(name, is_static):
    for given in SETTINGS:
        expected = compile_and_run(FEATURES[name], None, **given)
        for pipeline in PIPELINES.values():
            found = interpret(FEATURES[name], pipeline, given if is_static else (), **given)
            assert_agree(found, expected)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_outputs_are_computed_from_the_inputs_as_they_were(pipeline):
    given = SETTINGS[1]
    a, b, c = (arguments(in_place)[name].asnumpy() for name in "abc")
    first, old_a, old_b = SPARE_LEVELS, a.copy(), b.copy()
    a[:, first : first + 3] += old_b[:, first - 1 : first + 2]
    b[:, first + 2] = 2 * old_a[:, first + 2]
    c[1:, first : first + 2] = old_a[1:, first + 1 : first + 3]
    assert_agree(interpret(in_place, PIPELINES[pipeline], **given), map(np.ravel, (a, b, c)))


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_a_condition_that_leaves_out_one_level(pipeline):
    a = arguments(all_but_one)["a"].asnumpy()
    out = a.copy()
    out[:, SPARE_LEVELS + 2] *= -1
    assert_agree(interpret(all_but_one, PIPELINES[pipeline], n=2), map(np.ravel, (a, out)))
