"""Bit-sliced counters: plane p holds bit p of every lane's count, so one instruction serves 512 lanes.

numba has no vector types, so these two steps are written as LLVM vector code, which runs on any processor.
They are compiled into `scan`, whose cache notices only its own file: touch that after an edit here.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

PLANES = 7
ROWS_PER_ADD = 8
ROWS_PER_DRAIN = 2**PLANES - ROWS_PER_ADD

_BITS = ir.VectorType(ir.IntType(64), 8)
_FLAGS, _BYTES, _COUNTS = (ir.VectorType(ir.IntType(width), 64) for width in (1, 8, 16))


def _addressing(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Returns `address(argument, *indexes)`, a pointer into one of the intrinsic's array arguments."""

    def address(argument: int, *indexes: Any, of: ir.Type | None = None) -> Any:
        kind = signature.args[argument]
        array = context.make_array(kind)(context, builder, values[argument])
        constants = [cgutils.intp_t(index) if isinstance(index, int) else index for index in indexes]
        pointer = cgutils.get_item_pointer(context, builder, kind, array, constants)
        return builder.bitcast(pointer, of.as_pointer()) if of else pointer

    return address


@intrinsic
def add_rows(typing: Any, planes: Any, bits: Any, rows: Any, first: Any, word: Any) -> Any:
    """Add the eight rows `bits[rows[first:]]` to the counters of the 512 lanes from `word` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, (*_, first, word) = _addressing(context, builder, signature, values), values
        chosen = [builder.load(address(2, builder.add(first, first.type(i)))) for i in range(ROWS_PER_ADD)]
        addends = [builder.load(address(1, row, word, of=_BITS), align=8) for row in chosen]
        for plane in range(PLANES):
            pointer = address(0, plane, word, of=_BITS)
            total, carries = builder.load(pointer, align=8), []
            for a, b in zip(addends[::2], addends[1::2] or [_BITS(None)], strict=True):  # full adders
                either = builder.xor(a, b)
                carries.append(builder.or_(builder.and_(a, b), builder.and_(total, either)))
                total = builder.xor(total, either)
            builder.store(total, pointer, align=8)
            addends = carries

    return types.void(planes, bits, rows, types.intp, types.intp), generate


@intrinsic
def drain_planes(typing: Any, planes: Any, word: Any, counts: Any) -> Any:
    """Add the counters of the 64 lanes in `word` to 16-bit `counts`, and clear them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, word = _addressing(context, builder, signature, values), values[1]
        total = _BYTES(None)
        for plane in range(PLANES):
            pointer = address(0, plane, word)
            is_set = builder.bitcast(builder.load(pointer), _FLAGS)
            total = builder.select(is_set, builder.add(total, _BYTES([1 << plane] * 64)), total)
            builder.store(word.type(0), pointer)
        pointer = address(2, builder.mul(word, word.type(64)), of=_COUNTS)
        builder.store(
            builder.add(builder.load(pointer, align=2), builder.zext(total, _COUNTS)), pointer, align=2
        )

    return types.void(planes, types.intp, counts), generate
