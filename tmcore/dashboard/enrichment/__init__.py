"""The parts of the Enrichment page."""
