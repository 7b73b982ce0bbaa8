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


@intrinsic
def match_window(typing: Any, places: Any, letters: Any, length: Any, unmatched: Any, matches: Any) -> Any:
    """Add the entry's matches in one window of the query to `matches[order]`.

    `places[letter]` has a bit for each place of that letter in the window. The entry is `letters[:length]`.
    `unmatched[position]` has a bit for each order whose n-gram ends there and has found no match yet.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = addressing(context, builder, signature, values)
        none, every = _WORDS(None), _WORDS([-1] * MAX_ORDER)
        own_bits = _WORDS([-1 << (64 - WINDOW_STEP)] * MAX_ORDER)
        ends, free = (cgutils.alloca_once_value(builder, start) for start in (none, own_bits))
        with cgutils.for_range(builder, values[2]) as position:
            letter = builder.zext(builder.load(address(1, position.index)), cgutils.intp_t)
            here = builder.insert_element(none, builder.load(address(0, letter)), cgutils.int32_t(0))
            # An n-gram ends here if the one that is a symbol shorter ended one place earlier.
            earlier = builder.shl(builder.load(ends), _WORDS([1] * MAX_ORDER))
            shorter = builder.shuffle_vector(earlier, every, _PICKS([MAX_ORDER, *range(MAX_ORDER - 1)]))
            found = builder.and_(shorter, builder.shuffle_vector(here, none, _PICKS(None)))
            builder.store(found, ends)

            flags = address(3, position.index)
            wanted = builder.bitcast(builder.load(flags), _FLAGS)
            usable = builder.and_(builder.select(wanted, found, none), builder.load(free))
            builder.store(builder.xor(builder.load(free), builder.and_(usable, builder.neg(usable))), free)
            still_wanted = builder.and_(wanted, builder.icmp_unsigned("==", usable, none))
            builder.store(builder.bitcast(still_wanted, ir.IntType(8)), flags)
        taken = builder.xor(builder.load(free), own_bits)
        for order in range(MAX_ORDER):
            count = builder.ctpop(builder.extract_element(taken, cgutils.int32_t(order)))
            builder.store(builder.add(builder.load(address(4, order)), count), address(4, order))

    return types.void(places, letters, types.intp, unmatched, matches), generate
