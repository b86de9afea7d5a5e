"""The mate solver. It is exact: it has no evaluation and no forward pruning."""
