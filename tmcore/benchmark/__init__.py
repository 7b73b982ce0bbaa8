"""Many studies at once: the directions of a benchmark, or any studies that the user names."""
