"""Does Zermelo, without tables, win the endings that are won? The defender has the tables.

python -m tools.endgames.conversions FOLDER
"""

import argparse
from itertools import islice

import chess
import chess.engine
import chess.syzygy

from tools.endgames.families import BASIC_MATES, TEXTBOOK, positions, result
from tools.engines import simple_engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", help="with the tables of three and four pieces")
    parser.add_argument("--zermelo", default="zermelo", help="the attacker's command; this environment's by default")
    parser.add_argument("--nodes", type=int, default=10_000, help="for each of the attacker's moves")
    parser.add_argument("--games", type=int, default=5, help="of each family")
    parser.add_argument("--seed", type=int, default=5)
    flags = parser.parse_args()
    print("| | Mated | Most moves |\n|---|--:|--:|")
    with (
        chess.syzygy.open_tablebase(flags.folder) as tables,
        simple_engine(flags.zermelo) as attacker,
        simple_engine(options={"SyzygyPath": flags.folder}) as defender,
    ):
        for family in (family for family in (*BASIC_MATES, *TEXTBOOK) if family.pieces != "NN"):
            wins = (board for board in positions(family, flags.seed) if result(tables, board) == 1)
            lengths = []
            for board in islice(wins, flags.games):
                strong, start = board.turn, board.fen()
                while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                    engine, nodes = (attacker, flags.nodes) if board.turn == strong else (defender, 1000)
                    move = engine.play(board, chess.engine.Limit(nodes=nodes), game=start).move
                    assert move is not None
                    board.push(move)
                if board.is_checkmate() and board.turn != strong:
                    lengths.append((len(board.move_stack) + 1) // 2)
            print(f"| {family.name} | {len(lengths)} of {flags.games} | {max(lengths, default='')} |", flush=True)


if __name__ == "__main__":
    main()
