"""Exact best-match search, and covers of a sentence."""
