"""How the trainer lays out the sparse first layer.

Its weights are cut into tiles of PAIRS pairs of columns, and a whole batch goes through one tile before the next, so
that the rows stay in cache. A tile's rows are each king bucket's inputs, then the biases, and in the first few
tiles the threat inputs.
"""

cdef enum:
    PAIRS = 32
    TILE = 2 * PAIRS  # the first of each pair, and then the second
