"""Arithmetic on matrix rows, a cache line at a time.

Numba's own loop vectoriser guards each short loop with overlap checks and a scalar tail, which
cost as much as the arithmetic. These few LLVM vector operations need neither, and compile to
whatever the processor has. Every matrix given to them comes from `aligned_rows`.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel

_LINE_BYTES = 64
_REORDERABLE = ("contract", "reassoc")


def aligned_rows(rows: int, dim: int, dtype: DTypeLike) -> Floats:
    """A matrix of zeros whose rows are padded to whole cache lines."""
    row_bytes = -(-dim * np.dtype(dtype).itemsize // _LINE_BYTES) * _LINE_BYTES
    memory = np.zeros(rows * row_bytes + _LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _LINE_BYTES
    return memory[start : start + rows * row_bytes].reshape(rows, row_bytes).view(dtype)


def random_rows(rows: int, dim: int, reach: float, random: np.random.Generator) -> Floats:
    """Aligned float32 rows, uniform within `reach` of zero."""
    matrix = aligned_rows(rows, dim, np.float32)
    for block in np.array_split(matrix[:, :dim], 16):
        block[:] = (random.random(block.shape, np.float32) * 2 - 1) * reach
    return matrix


class _Line(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.lanes = dtype, 8 * _LINE_BYTES // dtype.bitwidth
        super().__init__(f"Line({dtype})")


@register_model(_Line)
class _LineModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, line: _Line) -> None:
        element = manager.lookup(line.dtype).get_value_type()
        super().__init__(manager, line, ir.VectorType(element, line.lanes))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix_type = signature.args[0]
    matrix = context.make_array(matrix_type)(context, builder, arguments[0])
    index = [context.cast(builder, arguments[n], signature.args[n], types.intp) for n in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, matrix_type, matrix, index)
    return builder.bitcast(pointer, context.get_value_type(_Line(matrix_type.dtype)).as_pointer())


@intrinsic
def _load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _Line(matrix.dtype)(matrix, row, column), generate


@intrinsic
def _store(typing: Any, matrix: Any, row: Any, column: Any, line: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, line), generate


@intrinsic
def prefetch_cell(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(
            _address(context, builder, signature, arguments), cgutils.voidptr_t
        )
        for_reading_data_soon = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *for_reading_data_soon])

    return types.void(matrix, row, column), generate


@intrinsic
def _repeat(typing: Any, matrix: Any, value: Any) -> Any:
    """A line of the matrix's type with `value` in every lane."""
    line = _Line(matrix.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = context.get_value_type(line)(None)
        scalar = context.cast(builder, arguments[1], value, line.dtype)
        first = builder.insert_element(empty, scalar, cgutils.int32_t(0))
        return builder.shuffle_vector(
            first, empty, ir.VectorType(cgutils.int32_t, line.lanes)(None)
        )

    return line(matrix, value), generate


@intrinsic
def _multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[0], arguments[1], flags=("contract",))
        return builder.fadd(product, arguments[2], flags=("contract",))

    return left(left, right, addend), generate


@intrinsic
def _total(typing: Any, line: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = context.get_value_type(line.dtype)
        name = f"llvm.vector.reduce.fadd.v{line.lanes}f{line.dtype.bitwidth}"
        return _call(builder, name, element, [element(-0.0), arguments[0]], _REORDERABLE)

    return line.dtype(line), generate


@intrinsic
def _lanes(typing: Any, matrix: Any) -> Any:
    """A constant, where `matrix.itemsize` would cost each loop an integer division."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant(types.intp, _Line(matrix.dtype).lanes)

    return types.intp(matrix), generate


def _call(builder: Any, name: str, result: Any, arguments: Any, flags: tuple[str, ...] = ()) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, fastmath=flags)


@kernel
def _columns(matrix: Floats) -> range:
    return range(0, matrix.shape[1], _lanes(matrix))


@kernel
def prefetch(matrix: Floats, row: int) -> None:
    for column in _columns(matrix):
        prefetch_cell(matrix, row, column)


@kernel
def dot(left: Floats, left_row: int, right: Floats, right_row: int) -> float:
    products = _repeat(left, 0)
    for column in _columns(left):
        products = _multiply_add(
            _load(left, left_row, column), _load(right, right_row, column), products
        )
    total: float = _total(products)
    return total


@kernel
def squared_distance(points: Floats, first: int, second: int) -> float:
    squares, minus_one = _repeat(points, 0), _repeat(points, -1)
    for column in _columns(points):
        gap = _multiply_add(_load(points, first, column), minus_one, _load(points, second, column))
        squares = _multiply_add(gap, gap, squares)
    total: float = _total(squares)
    return total


@kernel
def add_row(target: Floats, row: int, source: Floats, source_row: int, weight: float) -> None:
    """target[row] += weight * source[source_row]"""
    weights = _repeat(target, weight)
    for column in _columns(target):
        line = _multiply_add(_load(source, source_row, column), weights, _load(target, row, column))
        _store(target, row, column, line)


@kernel
def blend_rows(
    target: Floats, row: int, keep: float, source: Floats, rows: Integers, weights: Floats
) -> None:
    """target[row] = keep * target[row] + weights @ source[rows]"""
    zero, kept = _repeat(target, 0), _repeat(target, keep)
    for column in _columns(target):
        line = _multiply_add(_load(target, row, column), kept, zero)
        for term in range(len(rows)):
            line = _multiply_add(
                _load(source, rows[term], column), _repeat(target, weights[term]), line
            )
        _store(target, row, column, line)
