"""The clipped n-gram matches of one query and one entry, for eight orders at once, without hashing.

The query is cut into overlapping windows of 64 symbols, and a bit stands for an n-gram that ends there. Each
n-gram of the entry takes the lowest free bit that it matches, so none is counted more often than it occurs.
This is compiled into `sketch`, whose cache notices only its own file: touch that after an edit here.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tmcore.retrieval.bitcount import addressing

MAX_ORDER = 8
WINDOW_STEP = 64 - (MAX_ORDER - 1)  # a window starts with the symbols that its first n-grams need

_WORDS = ir.VectorType(ir.IntType(64), MAX_ORDER)
_FLAGS = ir.VectorType(ir.IntType(1), MAX_ORDER)
_PICKS = ir.VectorType(ir.IntType(32), MAX_ORDER)


def _step(builder: Any, places: Any, ends: Any, free: Any, wanted: Any) -> Any:
    """Read one symbol of the entry, which has these `places` in a window. Return what is still `wanted`."""
    none, every = _WORDS(None), _WORDS([-1] * MAX_ORDER)
    here = builder.shuffle_vector(
        builder.insert_element(none, places, cgutils.int32_t(0)), none, _PICKS(None)
    )
    # An n-gram ends here if the one that is a symbol shorter ended one place earlier.
    earlier = builder.shl(builder.load(ends), _WORDS([1] * MAX_ORDER))
    shorter = builder.shuffle_vector(earlier, every, _PICKS([MAX_ORDER, *range(MAX_ORDER - 1)]))
    found = builder.and_(shorter, here)
    builder.store(found, ends)
    usable = builder.and_(builder.select(wanted, found, none), builder.load(free))
    builder.store(builder.xor(builder.load(free), builder.and_(usable, builder.neg(usable))), free)
    return builder.and_(wanted, builder.icmp_unsigned("==", usable, none))


def _matcher_of(count: int) -> Any:
    @intrinsic
    def match(
        typing: Any, places: Any, first: Any, letters: Any, length: Any, unmatched: Any, matches: Any
    ) -> Any:
        """Add the entry's matches in `count` windows of the query, from `first` on, to `matches[order]`.

        `places[window, letter]` has a bit for each place of that letter. The entry is `letters[:length]`.
        `unmatched[position]` has a bit for each order whose n-gram ends there and has found no match yet.
        """

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            address, first = addressing(context, builder, signature, values), values[1]
            own_bits = _WORDS([-1 << (64 - WINDOW_STEP)] * MAX_ORDER)
            ends = [cgutils.alloca_once_value(builder, _WORDS(None)) for _ in range(count)]
            free = [cgutils.alloca_once_value(builder, own_bits) for _ in range(count)]
            starts = [address(0, builder.add(first, first.type(window)), 0) for window in range(count)]
            unmatched_start, letters_start = address(4, 0), address(2, 0)
            with cgutils.for_range(builder, values[3]) as position:
                letter = builder.zext(
                    builder.load(builder.gep(letters_start, [position.index])), cgutils.intp_t
                )
                flags = builder.gep(unmatched_start, [position.index])
                wanted = builder.bitcast(builder.load(flags), _FLAGS)
                for window in range(count):
                    here = builder.load(builder.gep(starts[window], [letter]))
                    wanted = _step(builder, here, ends[window], free[window], wanted)
                builder.store(builder.bitcast(wanted, ir.IntType(8)), flags)
            total = address(5, 0, of=_WORDS)
            for each in free:
                kind = ir.FunctionType(_WORDS, [_WORDS])
                count_bits = cgutils.get_or_insert_function(builder.module, kind, "llvm.ctpop.v8i64")
                taken = builder.call(count_bits, [builder.xor(builder.load(each), own_bits)])
                builder.store(builder.add(builder.load(total, align=8), taken), total, align=8)

        return types.void(places, types.intp, letters, types.intp, unmatched, matches), generate

    return match


# Each step waits for the one before it, so two windows side by side take hardly longer than one.
match_window, match_two_windows = _matcher_of(1), _matcher_of(2)
