"""Sizes past which input is refused. All are far above real use."""

from tmcore.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_ARCHIVE_BYTES = 4 * 1024**3
MAX_SEGMENT_CHARACTERS = 50_000
MAX_LINES = 20_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_FILES = 10_000
MAX_DIRECTIONS = 2_000

# Real text packs to about a fifth. Far more than that, on a large file, is a decompression bomb.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 256 * 1024**2


def unpacked_limit(packed_bytes: int, most: int = MAX_FILE_BYTES) -> int:
    return min(most, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))


def check_unpacked(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} unpacks to more than {limit // 1024**2:,} MB, the limit for its size.")


def check_count(name: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{name} has more than {limit:,} {things}, which is the limit.")
