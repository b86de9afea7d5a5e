"""What builds record for profile-guided optimisation: each hot path, in about the share that users give it.

It runs before the dependencies are installed, so it may import only the core. Its limits are in nodes, so that every
build records much the same counts.
"""

from engine.board import Board, perft
from engine.eval.nnue._network import available_kernels
from engine.eval.nnue.loading import load_network
from engine.searcher.bench import POSITIONS, bench
from engine.threads.pool import ThreadPool

NETWORK_NODES = 100_000
HCE_NODES = 30_000
PERFT_DEPTH = 4


def main() -> None:
    list(bench(ThreadPool(load_network("", available_kernels()[-1])), nodes=NETWORK_NODES))
    list(bench(ThreadPool(None), nodes=HCE_NODES))
    for fen in POSITIONS:
        perft(Board(fen), PERFT_DEPTH)


if __name__ == "__main__":
    main()
