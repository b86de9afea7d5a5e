"""A fixed search. Its node count is the signature of the search's behaviour, and its speed that of the machine."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.board import Board
from engine.search._clock import Control
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request

DEPTH = 13
# From the opening to the ending of six games that Zermelo played against itself.
POSITIONS = (
    "r1bqkbnr/3p1ppp/p1n1p3/1p6/4P3/1Bp2N2/PP3PPP/RNBQ1RK1 w kq - 0 8",
    "2rq1rk1/1b1pbppp/p3p3/1p1NP3/2n5/P3BN1P/1PB1QPP1/R4RK1 b - - 0 16",
    "4rbk1/7p/p4pp1/1p1R4/1P3B2/P6P/2r2PP1/R5K1 b - - 1 28",
    "8/5k2/1r5p/Rp6/1P3pPp/P6K/5P2/8 b - - 1 48",
    "r1bq1rk1/ppp1bppp/2n1pn2/8/2BP4/2N1PN2/PP3PPP/R1BQ1RK1 b - - 2 8",
    "r2q1rk1/1bp1bpp1/1n2p3/p3P2p/1n1P4/2N2N2/1P1BBPPP/R2QR2K w - - 0 17",
    "r4rk1/2pq4/1nn1p3/4PpBp/p2PN1pP/3Q4/1P3PP1/R3R1K1 w - f6 0 29",
    "3n4/5k2/8/3qp2p/4N1pP/2Q5/5PP1/4R1K1 w - - 0 49",
    "rnbq1rk1/p1p1bppp/8/1B1n4/3P1p2/5N2/PPP3PP/RNBQ1RK1 w - - 0 9",
    "rn1q1r2/p1p1bpk1/8/1B1bN1p1/2PP1p2/8/1RP3P1/2BQR1K1 b - - 0 17",
    "3r1nk1/4Pp2/8/pB4pr/2P2p2/2B5/2P3P1/4R1K1 b - - 0 29",
    "2r5/2P1k3/8/5R2/5Bp1/3P4/6P1/6K1 b - - 0 49",
    "r2qk2r/ppp2ppp/3p1n2/2bNp1B1/2PnP1b1/P2P1N2/1P2BPPP/R2QK2R b KQkq - 6 9",
    "r2q1kr1/1pp2p2/3p1p1p/4p3/p1P1P1B1/Pn1PP3/1P2Q1PP/1R3RK1 w - - 3 18",
    "3r4/1pq1kp2/2pp1p1r/4pB1p/p1PPP2P/Pn1RP1P1/1PQ5/5R1K w - - 3 30",
    "3r3r/1p3pk1/1qpp1p2/2nPpB1p/p1P1P2P/P2QP1P1/1PR4K/5R2 w - - 27 50",
    "r3kb1r/pp1b1ppp/1qn1p3/3pPn2/3P3P/2N2N2/PP2BPP1/R1BQK2R w KQkq - 1 10",
    "r1bq1rk1/ppp1ppbp/6p1/4N2n/2P3P1/2N4P/PP3P2/R1BQKB1R b KQ - 0 10",
    "3r2k1/1pp1p3/4bpp1/p7/2P5/4B2P/PP3P1b/R2NKB2 w Q - 0 19",
    "8/2p1pk2/1p1b1pp1/p7/2P2P2/1P5r/P1K1N3/3R2B1 w - - 2 31",
    "8/8/1B4p1/2Pk1p2/1K6/8/3r4/5R2 w - - 1 51",
)


def bench(
    pool: ThreadPool, control: Control | None = None, fens: Iterable[str] = POSITIONS, **limits: Any
) -> Iterator[PvLine]:
    """The best line of each position, searched with an empty table. Stopping `control` ends it after one more."""
    for fen in fens:
        if control and control.stopped:
            break
        pool.clear()
        yield pool.search(Request(Board(fen), Control(), **(limits or {"depth": DEPTH})))[0]


def totals(lines: list[PvLine]) -> tuple[int, int]:
    """Nodes, and nodes a second."""
    nodes, seconds = sum(line.nodes for line in lines), sum(line.seconds for line in lines)
    return nodes, int(nodes / seconds) if seconds else 0
