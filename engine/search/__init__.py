"""The parts of the search: transposition table, histories, move picker, pruning, time management and tunables."""
