"""Syzygy tablebases: finding and checking their files, probing them, and choosing moves by them."""
