"""Asks another engine whether practice is fair: is each move that it demands good, and is each that it refuses a fault?

python -m tools.library.puzzles GAMES.pgn [--games N] [--judge COMMAND] [--judge-nodes N]
"""

import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

import chess
import typer
from chess.engine import Limit

from tools.engines import simple_engine
from zermelo.formats.pgn import read_games
from zermelo.game_review.reviewer import DEFAULT_LIMIT
from zermelo.game_review.verdicts import judge as verdict_on
from zermelo.library.background import review_stored_game
from zermelo.library.games import Library


def main(file: str, games: int = 10, judge: str = "stockfish", judge_nodes: int = 300_000) -> None:
    counts, limit = Counter[str](), Limit(nodes=judge_nodes)
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "library.sqlite")) as library:
        for game_id in library.add_games(islice(read_games(file), games)).ids:
            review_stored_game(library.path, game_id, DEFAULT_LIMIT, {})
        puzzles = library.query("SELECT position, solution FROM puzzles")
    with simple_engine(judge) as engine:
        for position, solution in puzzles:
            board, line = chess.Board(position), list(map(chess.Move.from_uci, solution.split()))
            counts["puzzles of more than one move"] += len(line) > 1
            for ply, move in enumerate(line):
                others = [other for other in board.legal_moves if other != move]
                if ply % 2 == 0 and others:
                    ours, other = (engine.analyse(board, limit, root_moves=moves) for moves in ([move], others))
                    demanded, refused = ours["score"].relative, other["score"].relative
                    is_good = demanded >= refused or not verdict_on(refused, demanded).is_fault
                    is_alone = demanded.mate() == 1 or (demanded > refused and verdict_on(demanded, refused).is_fault)
                    kind = "later moves" if ply else "first moves"
                    counts.update({kind: 1, f"{kind} that are good": is_good, f"{kind} that alone are good": is_alone})
                    if not is_alone:
                        print(f"{board.epd()}: {move} {demanded}, {other['pv'][0]} {refused} (ply {ply})")
                board.push(move)
    print(f"{len(puzzles)} puzzles", *(f"{count} {name}" for name, count in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    typer.run(main)
