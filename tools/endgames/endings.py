"""Does an engine without tables tell won endings from drawn ones? The Syzygy tables are the judge.

    python -m tools.endgames.endings FOLDER

Each engine searches seeded positions of four pieces: some of any material, and some of each of the textbook's families.
A score of a pawn or more calls a position won. It exits with 1 if Zermelo makes more errors of a kind than the peer.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import chess
import chess.engine
import chess.syzygy

from tools.engines import simple_engine

PAWN_SCORE = 100
WIN = 2
ERRORS = ("draws called won", "wins missed")
PAWN_SQUARES = chess.BB_ALL & ~chess.BB_BACKRANKS
ROOK_FILES = chess.BB_FILE_A | chess.BB_FILE_H


class Family(NamedTuple):
    """White's pieces are in capitals, and `?` is any piece of either side. Half of the positions swap the colours."""

    name: str
    pieces: str
    pawn_squares: chess.Bitboard = PAWN_SQUARES
    # The king that stands within two steps of the last pawn, as it does when the ending is in doubt.
    close_king: chess.Color | None = None


RANDOM = Family("Any four pieces", "??")
TEXTBOOK = (
    Family("Pawn", "P"),
    Family("Two pawns", "PP", close_king=chess.BLACK),
    Family("Two rook's pawns", "PP", PAWN_SQUARES & ROOK_FILES),
    Family("Pawn against pawn", "Pp"),
    Family("Bishop and rook's pawn", "BP", PAWN_SQUARES & ROOK_FILES),
    Family("Knight and rook's pawn", "NP", ROOK_FILES & (chess.BB_RANK_6 | chess.BB_RANK_7), chess.BLACK),
    Family("Queen against a pawn on the seventh", "Qp", chess.BB_RANK_2, chess.BLACK),
    Family("Rook against pawn", "Rp", close_king=chess.BLACK),
    Family("Bishop against pawn", "Bp", close_king=chess.BLACK),
    Family("Knight against pawn", "Np", close_king=chess.BLACK),
    Family("Rook against bishop", "Rb"),
    Family("Rook against knight", "Rn"),
    Family("Queen against rook", "Qr"),
    Family("Two knights", "NN"),
)


def positions(family: Family, seed: int) -> Iterator[chess.Board]:
    """Legal positions in which the game is not over, without end."""
    dice = random.Random(f"{seed} {family.name}")
    while True:
        board = chess.Board(None)
        board.turn = dice.choice(chess.COLORS)
        symbols = "Kk" + "".join(dice.choice("PNBRQpnbrq") if symbol == "?" else symbol for symbol in family.pieces)
        squares = [
            dice.choice(list(chess.SquareSet(family.pawn_squares))) if symbol in "Pp" else dice.randrange(64)
            for symbol in symbols
        ]
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, symbols), strict=True)))
        if len(set(squares)) < len(squares) or not board.is_valid() or board.is_game_over():
            continue
        if family.close_king is None or chess.square_distance(squares[not family.close_king], squares[-1]) <= 2:
            yield dice.choice([board, board.mirror()])


def error(result: int, score: int) -> str | None:
    """What is wrong with a score in centipawns, given the tables' result. Both are for the side to move."""
    if abs(result) < WIN:
        return ERRORS[0] if abs(score) >= PAWN_SCORE else None
    return ERRORS[1] if (score if result > 0 else -score) < PAWN_SCORE else None


def scorer(engine: chess.engine.SimpleEngine, nodes: int) -> Callable[[chess.Board], int]:
    def score(board: chess.Board) -> int:
        info = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=object(), info=chess.engine.INFO_SCORE)
        return info["score"].relative.score(mate_score=100_000)

    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", help="with the WDL tables of three and four pieces")
    parser.add_argument("--zermelo", default="zermelo", help="the command; this environment's by default")
    parser.add_argument("--peer", default="stockfish")
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--positions", type=int, default=100, help="of each family, and ten times as many random ones")
    parser.add_argument("--seed", type=int, default=5, help="the rules were worked out on seeds 1 to 4")
    parser.add_argument("--show", action="store_true", help="print each of Zermelo's errors on stderr")
    flags = parser.parse_args()
    sides = ("Zermelo", flags.peer)
    columns = ["draws", *((ERRORS[0], side) for side in sides), "wins", *((ERRORS[1], side) for side in sides)]

    def print_row(name: str, counts: Counter[object]) -> None:
        print(f"| {name} | {' | '.join(str(counts[column]) for column in columns)} |", flush=True)

    print(f"| | Draws | Called won by Zermelo | by {flags.peer} | Wins | Missed by Zermelo | by {flags.peer} |")
    print("|---" + "|--:" * len(columns) + "|")
    totals = {"random": Counter[object](), "textbook": Counter[object]()}
    with (
        chess.syzygy.open_tablebase(flags.folder) as tables,
        simple_engine(flags.zermelo, {"Hash": 1}) as ours,
        simple_engine(flags.peer, {"Hash": 1}) as theirs,
    ):
        scorers = dict(zip(sides, (scorer(ours, flags.nodes), scorer(theirs, flags.nodes)), strict=True))
        for family in (*TEXTBOOK, RANDOM):
            counts = Counter[object]()
            for board in islice(positions(family, flags.seed), flags.positions * (10 if family is RANDOM else 1)):
                result = tables.probe_wdl(board)
                counts["wins" if abs(result) == WIN else "draws"] += 1
                for side, score in scorers.items():
                    if kind := error(result, score(board)):
                        counts[kind, side] += 1
                        if flags.show and side == sides[0]:
                            print(f"{kind}: {board.fen()}", file=sys.stderr)
            if family is RANDOM:
                print_row("**All of the textbook's**", totals["textbook"])
            totals["random" if family is RANDOM else "textbook"] += counts
            print_row(family.name, counts)
    sys.exit(any(total[kind, sides[0]] > total[kind, sides[1]] for total in totals.values() for kind in ERRORS))


if __name__ == "__main__":
    main()
