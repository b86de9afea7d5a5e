"""Matches between two UCI engines.

`settings` says what is to be played and `runner` hands out the games. On a worker each engine is a `competitor`, and
the `referee` sees a game through. What comes back goes into the `results` and the PGN `record`.
"""
