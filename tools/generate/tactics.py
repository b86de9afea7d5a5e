"""Makes the built-in tactical suite: `python -m tools.generate.tactics > zermelo/suites/tactics.epd`.

Stockfish plays itself carelessly from seeded random openings. A position is kept when a long search finds one move far
better than every other, unless that move just takes material on offer. Needs Stockfish, and about three minutes.
"""

import random
from collections import Counter
from collections.abc import Iterator

import chess
import chess.engine

from tools.engines import simple_engine

SEED = 1913
WANTED = Counter(mate=10, win=16, save=4)
RANDOM_PLIES = 6
LONGEST_GAME = 100
SHARE_OF_SECOND_BEST_MOVES = 0.4
SCREENING = chess.engine.Limit(nodes=1500)
VERIFYING = chess.engine.Limit(nodes=300_000)
MATE_DISTANCES = (2, 3)
MATE_CENTIPAWNS = 100_000
DECISIVE = 250
LEVEL = 60

Lines = list[chess.engine.InfoDict]


def main() -> None:
    found: Counter[str] = Counter()
    rng = random.Random(SEED)
    with simple_engine("stockfish") as engine:
        print(f"# Positions from games that {engine.id['name']} played against itself, labelled by the same engine.")
        print("# Made by tools/generate/tactics.py.")
        while found != WANTED:
            for board, lines in _game(engine, rng):
                kind = _kind(board, lines)
                if not kind or found[kind] == WANTED[kind]:
                    continue
                lines = engine.analyse(board, VERIFYING, multipv=2)
                if _kind(board, lines) == kind:
                    found[kind] += 1
                    mate = f" dm {lines[0]['score'].relative.mate()};" if kind == "mate" else ""
                    print(f'{board.epd()} bm {board.san(lines[0]["pv"][0])};{mate} id "{kind}.{found[kind]:02}";')
                break  # One try a game, since neighbouring positions share the idea.


def _game(engine: chess.engine.SimpleEngine, rng: random.Random) -> Iterator[tuple[chess.Board, Lines]]:
    board = chess.Board()
    while board.ply() < LONGEST_GAME and not board.is_game_over():
        if board.ply() < RANDOM_PLIES:
            board.push(rng.choice(list(board.legal_moves)))
            continue
        position = chess.Board(board.epd())
        lines = engine.analyse(position, SCREENING, multipv=2)
        yield position, lines
        board.push(lines[-1 if rng.random() < SHARE_OF_SECOND_BEST_MOVES else 0]["pv"][0])


def _kind(board: chess.Board, lines: Lines) -> str | None:
    """What the one good move achieves; None when there is no such move, or it is plain to see."""
    if board.is_check() or len(lines) == 1 or _takes_what_is_on_offer(board, lines[0]["pv"][0]):
        return None
    if (mate := lines[0]["score"].relative.mate()) is not None:
        return "mate" if mate in MATE_DISTANCES and not lines[1]["score"].is_mate() else None
    best, second = (line["score"].relative.score(mate_score=MATE_CENTIPAWNS) for line in lines)
    if best >= DECISIVE and second <= LEVEL:
        return "win"
    return "save" if best >= -LEVEL and second <= -DECISIVE else None


def _takes_what_is_on_offer(board: chess.Board, move: chess.Move) -> bool:
    victim, taker = board.piece_type_at(move.to_square), board.piece_type_at(move.from_square)
    if victim is None or taker is None:
        return False
    # A bishop for a knight is an even trade.
    even_or_better = victim >= (chess.KNIGHT if taker == chess.BISHOP else taker)
    return even_or_better or not board.is_attacked_by(not board.turn, move.to_square)


if __name__ == "__main__":
    main()
