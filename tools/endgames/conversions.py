"""Does Zermelo win the endings that are won? python-chess, with the Syzygy tables, defends and judges.

python -m tools.endgames.conversions FOLDER [--nodes N] [--games N] [--with-tables]

FOLDER holds the tables of three and four pieces. The nodes are for each move, and the games for each family. As many
drawn positions get one move, which must hold the draw. `--with-tables` gives Zermelo the tables too, and leaves it only
four plies to spare under the fifty-move rule. It exits with 1 on a miss.
"""

import sys
from itertools import islice

import chess.engine
import chess.syzygy
import typer

from tools.endgames.families import BASIC_MATES, FIFTY_MOVES, TEXTBOOK, after, positions, result
from tools.engines import simple_engine
from zermelo.api.history import outcome

SPARE_PLIES = 4
MOST_TRIED = 200  # positions of a family, since some have no win or no draw


def longest_defence(tables: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    def merit(move: chess.Move) -> tuple[int, int]:
        reached = after(board, move)
        reached.castling_rights = chess.BB_EMPTY  # which the tables do not know
        return -tables.probe_wdl(reached), reached.halfmove_clock and reached.halfmove_clock + tables.probe_dtz(reached)

    return max(board.legal_moves, key=merit)


def main(folder: str, nodes: int = 10_000, games: int = 5, seed: int = 5, with_tables: bool = False) -> None:
    def our_move(board: chess.Board) -> chess.Move:
        move = engine.play(board, chess.engine.Limit(nodes=nodes), game=board.root().fen()).move
        return move or sys.exit(f"no move in {board.fen()}")

    def moves_to_mate(board: chess.Board) -> int | None:
        winner = board.turn
        board.halfmove_clock = FIFTY_MOVES - SPARE_PLIES - tables.probe_dtz(board) if with_tables else 0
        while not (ending := outcome(board)):
            board.push(our_move(board) if board.turn == winner else longest_defence(tables, board))
        return (len(board.move_stack) + 1) // 2 if ending.winner == winner else None

    print("| | Mated | Most moves | Draws held |\n|---|--:|--:|--:|")
    misses, options = 0, {"SyzygyPath": folder} if with_tables else {}
    with chess.syzygy.open_tablebase(folder) as tables, simple_engine(options=options) as engine:
        for family in (family for family in (*BASIC_MATES, *TEXTBOOK) if not (with_tables and family.castles)):
            judged = [(board, result(tables, board)) for board in islice(positions(family, seed), MOST_TRIED)]
            wins, draws = ([board for board, value in judged if value == wanted][:games] for wanted in (1, 0))
            mates = list(filter(None, map(moves_to_mate, wins)))
            held = sum(result(tables, after(board, our_move(board))) == 0 for board in draws)
            misses += len(wins) - len(mates) + len(draws) - held
            cells = family.name, f"{len(mates)} of {len(wins)}", max(mates, default=""), f"{held} of {len(draws)}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    sys.exit(misses > 0)


if __name__ == "__main__":
    typer.run(main)
