"""Matches between two UCI engines.

`settings` says what is to be played and `runner` hands out the games. On a worker, `table` holds the two engines, each
in a `seat`, and the `referee` sees a game through. What comes back goes into the `results` and the PGN `record`.
"""
