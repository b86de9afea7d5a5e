"""Benchmarks of endgames and mates, against tablebases and known distances."""
