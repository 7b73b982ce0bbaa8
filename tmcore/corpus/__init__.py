"""Files to parallel text."""

from tmcore.corpus.loading import load_corpus, read_lines, read_pairs
from tmcore.corpus.model import Corpus, Pairs

__all__ = ["Corpus", "Pairs", "load_corpus", "read_lines", "read_pairs"]
