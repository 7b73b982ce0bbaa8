"""From files to a plan. docs/inputs.md states the rules."""
