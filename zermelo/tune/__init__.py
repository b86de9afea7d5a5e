"""Tuning the search's numbers by self-play.

A `run` is the settings and the progress, kept in one file, and the `tuner` takes it to its end. `spsa` chooses what to
try and learns from the result, `trials` plays the games, and `plot` draws how the values have moved.
"""
