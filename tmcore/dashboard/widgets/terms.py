"""Text in which each term of the glossary explains itself where it first appears."""

import html
import re

from tmcore.analysis.glossary import terms_in

_REST_OF_THE_TERM = re.compile(r"\w*(?: \((?:dev|train|all)\))?")  # "leak" goes on, and so does "TM (dev)"
_QUOTED = re.compile("“[^“”]{1,40}”")  # a name or a word of the user's, short enough to keep on one line


def _escaped(text: str) -> str:
    return _QUOTED.sub(r'<span class="quoted">\g<0></span>', html.escape(text))


def explained(text: str) -> str:
    """Escape `text`, and give the first use of each term its meaning as a tooltip."""
    ours = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)  # the "dev" of “model-dev” is no term
    uses = [(found, term) for term in terms_in(ours) if (found := re.search(term.pattern, ours))]
    parts, done = [], 0
    for found, term in sorted(uses, key=lambda use: use[0].start()):
        if found.start() >= done and (rest := _REST_OF_THE_TERM.match(text, found.end())):
            meaning, word = f"{term.name} {term.meaning}", text[found.start() : rest.end()]
            parts.append(_escaped(text[done : found.start()]))
            parts.append(
                f'<abbr tabindex="0" data-meaning="{html.escape(meaning)}">{html.escape(word)}</abbr>'
            )
            done = rest.end()
    return "".join(parts) + _escaped(text[done:])
