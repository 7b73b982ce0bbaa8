"""Sufficient statistics, scores and significance tests."""
