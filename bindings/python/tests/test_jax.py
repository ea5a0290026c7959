"""Models of JAX, rewritten and then run by XLA."""

import jax
import jax.numpy as jnp
import numpy as np
import pdlvm
import pytest
from jax.extend import backend

X, W = np.random.default_rng(0).normal(size=(2, 8, 8)).astype(np.float32)
TABLE = np.random.default_rng(1).normal(size=(8, 500)).astype(np.float32)


def attention(x, w):
    return jax.nn.softmax(jax.nn.gelu(x @ w.T)) @ TABLE


def recurrent_gradient(x, w):
    def loss(w):
        return jax.lax.scan(lambda h, row: (jnp.tanh(w.T @ h + row), None), x[0], x)[0].sum()

    return jax.grad(loss)(w)


def run(module):
    options = backend.get_compile_options(num_replicas=1, num_partitions=1)
    program = backend.get_backend().compile_and_load(str(module), jax.devices()[:1], options)
    return program.execute([jax.device_put(X), jax.device_put(W)])[0]


@pytest.mark.parametrize("model", [attention, recurrent_gradient])
def test_the_libraries_keep_the_numbers(model):
    module = jax.jit(model).lower(X, W).compiler_ir()
    before = str(module)
    rules = pdlvm.Rules("stablehlo_simplify", "stablehlo_recognize")
    result, report = rules.apply_with_report(module)
    assert type(result) is type(module) and report.rewrites > 0 and str(module) == before
    assert np.array_equal(run(result), run(module))


def test_a_native_can_put_an_array_into_a_model():
    def doubled(constant: pdlvm.Attribute) -> pdlvm.Attribute | None:
        array = np.asarray(constant)
        return pdlvm.Attribute(2 * array) if np.array_equal(array, TABLE) else None

    text = """Pattern {
      let root = op<stablehlo.constant> {value = old: Attr};
      let new = doubled(old);
      replace root with op<stablehlo.constant> {value = new};
    }"""
    module = jax.jit(attention).lower(X, W).compiler_ir()
    result = pdlvm.Rules(text, natives={"doubled": doubled}).apply(module)
    assert np.array_equal(run(result), 2 * run(module))


def test_an_error_leads_to_the_line_of_the_model():
    module = jax.jit(attention).lower(X, W).compiler_ir()
    with pytest.raises(pdlvm.Error) as caught:
        pdlvm.Rules("Phase p { Illegal(Op<stablehlo.tanh>); }").apply(module)
    lines = [note.place[:2] for note in caught.value.notes]
    assert (__file__, attention.__code__.co_firstlineno + 1) in lines


def test_a_lowered_function_gets_a_hint():
    with pytest.raises(TypeError, match="compiler_ir"):
        pdlvm.Rules().apply(jax.jit(attention).lower(X, W))
