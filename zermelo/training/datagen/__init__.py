"""Labelled positions: the games that make them, and the shards that hold them."""
