"""Fits of the curves from a score to winning chances."""
