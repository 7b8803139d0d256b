"""Arithmetic on matrix rows, a cache line at a time.

Numba's own loop vectoriser guards each short loop with overlap checks and a scalar tail, which
cost as much as the arithmetic. These few LLVM vector operations need neither, and compile to
whatever the processor has. Every matrix given to them comes from `aligned_rows`.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from sumparts.arrays import Floats
from sumparts.compiled import inlined

_LINE_BYTES = 64
_REORDERABLE = ("contract", "reassoc")


def aligned_rows(rows: int, dim: int, dtype: DTypeLike) -> Floats:
    """A matrix of zeros whose rows are padded to whole cache lines."""
    row_bytes = -(-dim * np.dtype(dtype).itemsize // _LINE_BYTES) * _LINE_BYTES
    memory = np.zeros(rows * row_bytes + _LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _LINE_BYTES
    return memory[start : start + rows * row_bytes].reshape(rows, row_bytes).view(dtype)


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
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _Line(matrix.dtype)(matrix, row, column), generate


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, line: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, line), generate


def _prefetch(builder: Any, address: Any, *, for_writing: bool) -> None:
    data_needed_soon = [cgutils.int32_t(flag) for flag in (int(for_writing), 3, 1)]
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *data_needed_soon])


@intrinsic
def prefetch_cell(typing: Any, array: Any, row: Any) -> Any:
    """Start fetching the first line of `array[row]`, to read it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = context.make_array(array)(context, builder, arguments[0])
        index = context.cast(builder, arguments[1], row, types.intp)
        offset = builder.mul(index, builder.extract_value(cells.strides, 0))
        address = cgutils.pointer_add(builder, cells.data, offset, cgutils.voidptr_t)
        _prefetch(builder, address, for_writing=False)

    return types.void(array, row), generate


@intrinsic
def claim_line(typing: Any, address: Any) -> Any:
    """Prefetch for writing, so that a line that another core holds makes one trip and not two."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _prefetch(builder, builder.inttoptr(arguments[0], cgutils.voidptr_t), for_writing=True)

    return types.void(types.intp), generate


@intrinsic
def repeat(typing: Any, matrix: Any, value: Any) -> Any:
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


def _define(operation: Any, instruction: str) -> None:
    """Let lines be operands. "contract" fuses a product with the sum that follows it."""

    @type_callable(operation)
    def result_type(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, _Line) and left == right else None

    @lower_builtin(operation, _Line, _Line)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=("contract",))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


@intrinsic
def lane_sum(typing: Any, line: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = context.get_value_type(line.dtype)
        name = f"llvm.vector.reduce.fadd.v{line.lanes}f{line.dtype.bitwidth}"
        return _call(builder, name, element, [element(-0.0), arguments[0]], _REORDERABLE)

    return line.dtype(line), generate


@intrinsic
def registers(typing: Any, matrix: Any, count: Any) -> Any:
    """A matrix of `count` lines of zeros on the stack, which the compiler keeps in registers."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    shape = count.literal_value, _Line(matrix.dtype).lanes

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = ir.ArrayType(context.get_value_type(_Line(matrix.dtype)), shape[0])
        lines = context.make_array(signature.return_type)(context, builder)
        lines.data = builder.bitcast(
            cgutils.alloca_once_value(builder, cells(None)), lines.data.type
        )
        lines.shape = cgutils.pack_array(builder, [cgutils.intp_t(size) for size in shape])
        return lines._getvalue()

    return types.Array(matrix.dtype, 2, "C")(matrix, count), generate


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


@inlined
def columns(matrix: Floats) -> range:
    return range(0, matrix.shape[1], _lanes(matrix))


@inlined
def row_address(matrix: Floats, row: int) -> int:
    return int(np.intp(matrix.ctypes.data) + row * matrix.strides[0])


@inlined
def prefetch(matrix: Floats, row: int) -> None:
    """Start fetching a row that will be changed."""
    for offset in range(0, matrix.strides[0], _LINE_BYTES):
        claim_line(row_address(matrix, row) + offset)


@inlined
def dot(left: Floats, left_row: int, right: Floats, right_row: int) -> float:
    products = repeat(left, 0)
    for column in columns(left):
        products = products + load(left, left_row, column) * load(right, right_row, column)
    total: float = lane_sum(products)
    return total


@inlined
def add_row(target: Floats, row: int, source: Floats, source_row: int, weight: float) -> None:
    """target[row] += weight * source[source_row]"""
    weights = repeat(target, weight)
    for column in columns(target):
        line = load(target, row, column) + weights * load(source, source_row, column)
        store(target, row, column, line)


@inlined
def clear_row(matrix: Floats, row: int) -> None:
    for column in columns(matrix):
        store(matrix, row, column, repeat(matrix, 0))


@inlined
def scale_row(matrix: Floats, row: int, factor: float) -> None:
    factors = repeat(matrix, factor)
    for column in columns(matrix):
        store(matrix, row, column, factors * load(matrix, row, column))
