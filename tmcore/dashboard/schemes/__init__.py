"""The parts of the Schemes page."""
