"""Judges each move of a game, and writes the result for a terminal, as PGN, as JSON and as a web page."""
