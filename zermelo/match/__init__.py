"""Matches between two UCI engines.

`settings` says what is to be played, and `run.MatchRun` plays it. `games` holds the jobs that run on a worker, where
each engine is a `competitor` and the `referee` runs a game. Finished games go into the `results` and the `log`.
"""
