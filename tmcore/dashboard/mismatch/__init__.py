"""The tabs of the Mismatch page."""
