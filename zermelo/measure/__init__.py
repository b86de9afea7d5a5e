"""Measuring engines: perft checks, tactical suites and matches."""
