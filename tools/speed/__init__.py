"""Benchmarks of speed and memory, beside a peer."""
