"""Benchmarks of the model of people and of the levels."""
