"""Writes the models of this folder, as JAX lowers them, in generic syntax.

The files are kept so that measuring needs no JAX. After `./dev jax`, run this with
build-jax/bin/python.
"""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp

Weights = dict[str, Any]

WIDTH, HEADS, LAYERS = 256, 4, 12
CHANNELS, BLOCKS_PER_STAGE = (64, 128, 256, 512), (3, 4, 6, 3)


def tensor(*shape: int) -> Any:
    return jax.ShapeDtypeStruct(shape, jnp.float32)


def normalise(x: Any, weights: tuple[Any, Any], axes: tuple[int, ...]) -> Any:
    scale, bias = weights
    centred = x - x.mean(axes, keepdims=True)
    variance = (centred * centred).mean(axes, keepdims=True)
    return centred * jax.lax.rsqrt(variance + 1e-5) * scale + bias


def attend(x: Any, layer: Weights) -> Any:
    q, k, v = ((x @ layer[name]).reshape(*x.shape[:2], HEADS, -1).transpose(0, 2, 1, 3)
               for name in "qkv")
    scores = jax.nn.softmax(q @ k.transpose(0, 1, 3, 2) / (WIDTH // HEADS) ** 0.5)
    return (scores @ v).transpose(0, 2, 1, 3).reshape(x.shape) @ layer["out"]


def transformer(layers: list[Weights], x: Any) -> Any:
    for layer in layers:
        x += attend(normalise(x, layer["before"], (-1,)), layer)
        hidden = normalise(x, layer["between"], (-1,)) @ layer["up"] + layer["up_bias"]
        x += jax.nn.gelu(hidden) @ layer["down"] + layer["down_bias"]
    return (x * x).mean()


def transformer_layer() -> Weights:
    norm = tensor(WIDTH), tensor(WIDTH)
    return {name: tensor(WIDTH, WIDTH) for name in ("q", "k", "v", "out")} | {
        "before": norm, "between": norm,
        "up": tensor(WIDTH, 4 * WIDTH), "up_bias": tensor(4 * WIDTH),
        "down": tensor(4 * WIDTH, WIDTH), "down_bias": tensor(WIDTH)}


def convolve(x: Any, weights: tuple[Any, Any, Any], stride: int = 1) -> Any:
    kernel, scale, bias = weights
    y = jax.lax.conv_general_dilated(x, kernel, (stride, stride), "SAME",
                                     dimension_numbers=("NHWC", "HWIO", "NHWC"))
    return normalise(y, (scale, bias), (0, 1, 2))


def resnet(blocks: list[Weights], x: Any) -> Any:
    for block in blocks:
        stride = 2 if "shortcut" in block else 1
        y = convolve(jax.nn.relu(convolve(x, block["first"], stride)), block["second"])
        x = jax.nn.relu(y + (convolve(x, block["shortcut"], stride) if stride > 1 else x))
    return -jax.nn.log_softmax(x.mean((1, 2))).mean()


def resnet_blocks() -> list[Weights]:
    def convolution(size: int, inputs: int, outputs: int) -> tuple[Any, Any, Any]:
        return tensor(size, size, inputs, outputs), tensor(outputs), tensor(outputs)

    widths = [width for width, count in zip(CHANNELS, BLOCKS_PER_STAGE, strict=True)
              for _ in range(count)]
    return [{"first": convolution(3, before, width), "second": convolution(3, width, width)}
            | ({"shortcut": convolution(1, before, width)} if before != width else {})
            for before, width in zip([CHANNELS[0], *widths], widths, strict=False)]


def export_gradient(loss: Callable[[list[Weights], Any], Any], *arguments: Any) -> None:
    module: Any = jax.jit(jax.grad(loss)).lower(*arguments).compiler_ir()
    text = module.operation.get_asm(print_generic_op_form=True)
    path = Path(__file__).with_name(f"{loss.__name__}.mlir.gz")
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    export_gradient(transformer, [transformer_layer()] * LAYERS, tensor(8, 128, WIDTH))
    export_gradient(resnet, resnet_blocks(), tensor(8, 56, 56, CHANNELS[0]))
