"""Sixteen float32 values that numba kernels handle as one.

LLVM does not vectorise a running sum or a search by itself, and the sampler spends its time
in both. These are plain LLVM vectors, which it lowers to whatever the processor has. Indices are
not checked, and arrays must be flat, contiguous float32.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, WIDTH)
_ZEROS = ir.Constant(_FLOATS, [0.0] * WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _instruction(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            plain = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            emitted = emit(builder, *plain)
            return context.get_dummy_value() if result is types.void else emitted

        typed = result(*arguments), generate
        # numba counts the parameters of this function, so each arity needs its own.
        by_arity = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        return intrinsic(by_arity[len(arguments) - 1])

    return define


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _INT(0))
    return builder.shuffle_vector(first, first, _INTS([0] * WIDTH))


def _address(builder: Any, data: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(data, [start]), _FLOATS.as_pointer())


_ARRAY = types.float32[::1]


@_instruction(_LANES, types.float32)
def repeat(builder: Any, value: Any) -> Any:
    return _repeat(builder, value)


@_instruction(_LANES, _ARRAY, types.int64)
def load(builder: Any, data: Any, start: Any) -> Any:
    return builder.load(_address(builder, data, start), align=4)


@_instruction(types.void, _ARRAY, types.int64, _LANES)
def store(builder: Any, data: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, data, start), align=4)


@_instruction(_LANES, _LANES)
def repeat_last(builder: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(lanes, lanes, _INTS([WIDTH - 1] * WIDTH))


@_instruction(_LANES, _LANES)
def running_sum(builder: Any, lanes: Any) -> Any:
    for step in (1, 2, 4, 8):
        earlier = _INTS([i - step if i >= step else WIDTH for i in range(WIDTH)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, _ZEROS, earlier))
    return lanes


@_instruction(types.int64, _LANES, _LANES)
def count_up_to(builder: Any, lanes: Any, limits: Any) -> Any:
    """How many lanes are at most their limit."""
    within = builder.fcmp_ordered("<=", lanes, limits)
    return builder.zext(builder.ctpop(builder.bitcast(within, ir.IntType(WIDTH))), ir.IntType(64))


@_instruction(_LANES, _LANES, _LANES)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _define_operator(symbol: Any, name: str) -> None:
    apply = _instruction(_LANES, _LANES, _LANES)(lambda builder, a, b: getattr(builder, name)(a, b))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _LANES else None)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
