"""Timings beside peer tools. Run `python -m benchmarks --help`."""
