"""The neural network: its file, its inputs, and the accumulators that follow a search."""
