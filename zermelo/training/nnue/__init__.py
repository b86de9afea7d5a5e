"""The network's trainer."""
