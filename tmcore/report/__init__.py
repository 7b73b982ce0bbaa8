"""The single-file report, and exports."""
