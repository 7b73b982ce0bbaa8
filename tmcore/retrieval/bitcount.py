"""Bit-sliced counters: plane p holds bit p of every lane's count, so one instruction serves 512 lanes.

numba has no vector types, so these steps are written as LLVM vector code, which runs on any processor.
They are compiled into `scan` and `sketch`, whose caches notice only their own files: touch those after an
edit here.
"""

from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

PLANES = 7
ROWS_PER_ADD = 8
ROWS_PER_DRAIN = 2**PLANES - ROWS_PER_ADD
SUM_PLANES = 11
PLAIN_ROWS, CHAINED_ROWS = 3, 4
POSITIONS_PER_STEP = 4
MAX_SUMMED_POSITIONS = 340  # times six addends, this fits the planes

_ODD, _MOST = 0x96, 0xE8  # truth tables of three bits
_BITS = ir.VectorType(ir.IntType(64), 8)
_FLAGS, _BYTES, _COUNTS = (ir.VectorType(ir.IntType(width), 64) for width in (1, 8, 16))


def addressing(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Returns `address(argument, *indexes)`, a pointer into one of the intrinsic's array arguments."""

    def address(argument: int, *indexes: Any, of: ir.Type | None = None) -> Any:
        kind = signature.args[argument]
        array = context.make_array(kind)(context, builder, values[argument])
        constants = [cgutils.intp_t(index) if isinstance(index, int) else index for index in indexes]
        pointer = cgutils.get_item_pointer(context, builder, kind, array, constants)
        return builder.bitcast(pointer, of.as_pointer()) if of else pointer

    return address


def _full_adder(context: Any, builder: Any, a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """Return the sum and the carry. AVX-512 has one instruction for each, which LLVM does not find itself."""
    if "+avx512f" in context.codegen().magic_tuple()[2].split(","):
        kind = ir.FunctionType(_BITS, [_BITS, _BITS, _BITS, cgutils.int32_t])
        logic = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.pternlog.q.512")
        odd, most = (builder.call(logic, [a, b, c, cgutils.int32_t(table)]) for table in (_ODD, _MOST))
        return odd, most
    either = builder.xor(a, b)
    return builder.xor(c, either), builder.or_(builder.and_(a, b), builder.and_(c, either))


def _add_to_plane(context: Any, builder: Any, plane: Any, addends: list[Any]) -> list[Any]:
    """Add rows to one plane. Returns the carries, which are half as many."""
    waiting, carries = [*addends, builder.load(plane, align=8)], []
    while len(waiting) > 2:  # as a tree, so that the adders need not wait for each other
        total, carry = _full_adder(context, builder, *waiting[:3])
        waiting = [*waiting[3:], total]
        carries.append(carry)
    if len(waiting) == 2:
        carries.append(builder.and_(*waiting))
        waiting = [builder.xor(*waiting)]
    builder.store(waiting[0], plane, align=8)
    return carries


def _as_bytes(builder: Any, words: list[Any]) -> Any:
    """The counts of 64 lanes, from their words in up to eight planes."""
    total = _BYTES(None)
    for plane, word in enumerate(words):
        added = builder.add(total, _BYTES([1 << plane] * 64))
        total = builder.select(builder.bitcast(word, _FLAGS), added, total)
    return builder.zext(total, _COUNTS)


@intrinsic
def add_rows(typing: Any, planes: Any, bits: Any, rows: Any, first: Any, word: Any) -> Any:
    """Add the eight rows `bits[rows[first:]]` to the counters of the 512 lanes from `word` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, (*_, first, word) = addressing(context, builder, signature, values), values
        chosen = [builder.load(address(2, builder.add(first, first.type(i)))) for i in range(ROWS_PER_ADD)]
        addends = [builder.load(address(1, row, word, of=_BITS), align=8) for row in chosen]
        for plane in range(PLANES):
            addends = _add_to_plane(context, builder, address(0, plane, word, of=_BITS), addends)

    return types.void(planes, bits, rows, types.intp, types.intp), generate


@intrinsic
def drain_planes(typing: Any, planes: Any, word: Any, counts: Any) -> Any:
    """Add the counters of the 64 lanes in `word` to 16-bit `counts`, and clear them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, word = addressing(context, builder, signature, values), values[1]
        planes = [address(0, plane, word) for plane in range(PLANES)]
        total = _as_bytes(builder, [builder.load(plane) for plane in planes])
        for plane in planes:
            builder.store(word.type(0), plane)
        pointer = address(2, builder.mul(word, word.type(64)), of=_COUNTS)
        builder.store(builder.add(builder.load(pointer, align=2), total), pointer, align=2)

    return types.void(planes, types.intp, counts), generate


@intrinsic
def sum_rows(typing: Any, bits: Any, rows: Any, first: Any, end: Any, sums: Any) -> Any:
    """Set the planes `sums` to a sum over the positions from `first` to `end`, which is kept in registers.

    Each position names rows of `bits` in `rows[:, position]`. The PLAIN_ROWS are added as they are. Of the
    CHAINED_ROWS that follow, each but the first is added, in the lanes where all before it are set.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, (_, _, first, end, _) = addressing(context, builder, signature, values), values

        def row(kind: int, position: Any) -> Any:
            number = builder.zext(builder.load(address(1, kind, position)), position.type)
            return builder.load(builder.gep(address(0, 0, 0, of=_BITS), [number]), align=8)

        planes = [cgutils.alloca_once_value(builder, _BITS(None)) for _ in range(SUM_PLANES)]
        with cgutils.for_range_slice(builder, first, end, first.type(POSITIONS_PER_STEP)) as (step, _):
            addends = []
            for position in (builder.add(step, step.type(i)) for i in range(POSITIONS_PER_STEP)):
                named = [row(kind, position) for kind in range(PLAIN_ROWS + CHAINED_ROWS)]
                addends += named[:PLAIN_ROWS] + list(accumulate(named[PLAIN_ROWS:], builder.and_))[1:]
            for plane in planes:
                addends = _add_to_plane(context, builder, plane, addends)
        for number, plane in enumerate(planes):
            builder.store(builder.load(plane), address(4, number, 0, of=_BITS), align=8)

    return types.void(bits, rows, types.intp, types.intp, sums), generate


@intrinsic
def read_planes(typing: Any, planes: Any, first: Any, end: Any, counts: Any) -> Any:
    """Set 512 `counts` of one byte from the up to eight planes `planes[first:end]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, (_, first, end, _) = addressing(context, builder, signature, values), values
        totals = [cgutils.alloca_once_value(builder, _BYTES(None)) for _ in range(_BITS.count)]
        worth = cgutils.alloca_once_value(builder, _BYTES([1] * 64))
        with cgutils.for_range_slice(builder, first, end, first.type(1)) as (plane, _):
            for word, total in enumerate(totals):
                is_set = builder.load(address(0, plane, word, of=_FLAGS), align=8)
                added = builder.add(builder.load(total), builder.load(worth))
                builder.store(builder.select(is_set, added, builder.load(total)), total)
            builder.store(builder.add(builder.load(worth), builder.load(worth)), worth)
        for word, total in enumerate(totals):
            builder.store(builder.load(total), address(3, 64 * word, of=_BYTES), align=1)

    return types.void(planes, types.intp, types.intp, counts), generate


@intrinsic
def flags_as_word(typing: Any, flags: Any, first: Any) -> Any:
    """One bit for each of the 64 bytes from `flags[first]` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = addressing(context, builder, signature, values)
        flags = builder.load(address(0, values[1], of=_BYTES), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", flags, _BYTES(None)), ir.IntType(64))

    return types.uint64(flags, types.intp), generate


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.intp(types.uint64), generate
