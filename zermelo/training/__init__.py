"""Positions in, weights out: labelled data from a teacher engine, and the fitting of the evaluations to it."""
