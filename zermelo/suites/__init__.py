"""Checks of an engine on sets of positions: perft, tactical suites, and what each search technique saves."""
