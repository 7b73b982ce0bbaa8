"""Studies in a shorthand that says which text lies where.

`test.en=S` is a text file, and `t.csv=source:S,mt:A` a table. S and R are the test source and its reference,
R2 a second reference, F a translation into another language, and A, B and C outputs. ts and tt are the sides
of train, us and ut those of more training data, ds and dt those of dev, and os and ot those of another
test set.
"""

import json
import random

from tests.corpus.writers import delimited, parquet, workbook
from tmcore.corpus import AmbiguousRoles, load_corpus

_SIZES = {"t": 20, "u": 15, "d": 9, "o": 7}
_TEST_SIZE = 12


def lines_of(symbol):
    """`S+ts` joins two texts, and `S~` is a tokenised, lower-cased copy."""
    if "+" in symbol:
        return [line for part in symbol.split("+") for line in lines_of(part)]
    if symbol.endswith("~"):
        return [line.lower().replace(".", " .") for line in lines_of(symbol[:-1])]
    special = {"": [], "N": list(map(str, range(_TEST_SIZE))), "L": ["news", "talk"] * (_TEST_SIZE // 2)}
    if symbol in special:
        return special[symbol]
    chance = random.Random(symbol)
    return [
        " ".join("".join(chance.choices("aeioklmnprst", k=5)) for _ in range(6)).capitalize() + "."
        for _ in range(_SIZES.get(symbol[0], _TEST_SIZE))
    ]


def _table(name, columns):
    headers, cells = zip(*(column.rsplit(":", 1) for column in columns.split(",")), strict=True)
    headers, rows = (
        [header.replace("·", " ") for header in headers],
        list(zip(*map(lines_of, cells), strict=True)),
    )
    records = [dict(zip(headers, row, strict=True)) for row in rows]
    if name.endswith((".jsonl", ".json")):
        return "".join(json.dumps(record) + "\n" for record in records)
    if name.endswith(".parquet"):
        return parquet(records)
    rows = [headers, *rows] if any(headers) else rows
    return (
        workbook({"Sheet1": rows})
        if name.endswith(".xlsx")
        else delimited(rows, "," if name.endswith(".csv") else "\t")
    )


def files_of(layout):
    files = {}
    for entry in layout.split():
        name, _, content = entry.partition("=")
        files[name] = (
            _table(name, content) if ":" in content else "".join(f"{line}\n" for line in lines_of(content))
        )
    return files


_SYMBOLS = ["S", "R", "R2", "F", "A", "B", "C", "L", "ts", "tt", "us", "ut", "ds", "dt", "os", "ot"]


def symbol_of(lines):
    starts = {lines_of(s)[0]: s for symbol in _SYMBOLS for s in (f"{symbol}~", symbol)}
    symbol = "+".join(dict.fromkeys(starts[line] for line in lines if line in starts))
    return "-" if not any(lines) else symbol if lines_of(symbol) == list(lines) else "?"


def described(corpus, names=False):
    """`ts>tt S>R ref=R2 A B`: the splits, the further references and the outputs."""
    found = [f"{symbol_of(pairs.source)}>{symbol_of(pairs.target)}" for pairs in corpus.splits.values()]
    found += [f"ref={symbol_of(lines)}" for lines in corpus.extra_references]
    found += sorted(f"{name}=" * names + symbol_of(lines) for name, lines in corpus.systems.items())
    return " ".join(found + [f"labels={symbol_of(lines)}" for lines in corpus.labels.values()])


def outcome(paths, *languages, names=False, **options):
    """Describe what loads. Where it asks, `asks:` comes before the best guess."""
    try:
        return described(load_corpus(paths, *languages, **options), names)
    except AmbiguousRoles:
        return "asks: " + described(load_corpus(paths, *languages, accept_guess=True, **options), names)
