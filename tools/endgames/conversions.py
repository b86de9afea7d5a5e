"""Does Zermelo, without tables, win the endings that are won? The defender has the tables.

python -m tools.endgames.conversions FOLDER [--nodes N] [--games N]

FOLDER holds the Syzygy tables of three and four pieces. The nodes are for each of the attacker's moves, and the games
for each family.
"""

from itertools import islice

import chess.engine
import chess.syzygy
import typer

from tools.endgames.families import BASIC_MATES, TEXTBOOK, positions, result
from tools.engines import simple_engine
from zermelo.api.history import outcome


def main(folder: str, zermelo: str = "zermelo", nodes: int = 10_000, games: int = 5, seed: int = 5) -> None:
    print("| | Mated | Most moves |\n|---|--:|--:|")
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        simple_engine(zermelo) as attacker,
        simple_engine(options={"SyzygyPath": folder}) as defender,
    ):
        for family in (family for family in (*BASIC_MATES, *TEXTBOOK) if family.pieces != "NN"):
            wins = (board for board in positions(family, seed) if result(tables, board) == 1)
            lengths = []
            for board in islice(wins, games):
                strong, start = board.turn, board.fen()
                while not (ending := outcome(board)):
                    engine, limit = (attacker, nodes) if board.turn == strong else (defender, 1000)
                    move = engine.play(board, chess.engine.Limit(nodes=limit), game=start).move
                    assert move is not None
                    board.push(move)
                if ending.winner == strong:
                    lengths.append((len(board.move_stack) + 1) // 2)
            print(f"| {family.name} | {len(lengths)} of {games} | {max(lengths, default='')} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
