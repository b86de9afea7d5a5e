"""Judges each move of a game, and writes the result for a terminal, as PGN, as JSON and as a web page.

`batch` is the way in. `reviewer` searches a game into a `GameAnalysis`, which is all that needs storing; `report`
derives the verdicts from it; `outputs` shows them.
"""
