"""`tmlens cache`: where results are kept, and a way to clear them."""

from typing import Annotated

import typer


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete every cached result.")] = False,
) -> None:
    """Show or clear the cache of results."""
    from tmcore.cache import MAX_BYTES, cache_folder, cache_size, prune

    if clear:
        prune(0)
    print(f"{cache_folder()}: {cache_size() / 2**20:,.1f} MB of at most {MAX_BYTES // 2**20:,} MB")
