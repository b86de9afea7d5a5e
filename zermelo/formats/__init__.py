"""Positions, moves, suites and games as people write them.

A reader is a generator. It yields each record, or a `Skipped` in place of one that cannot be used, and raises
`InputError` for a file that holds nothing usable. `text` turns bytes into lines, `kinds` tells what they hold,
and `pgn`, `epd` and `tables` read them.
"""
