"""How the verdicts of `zermelo review` agree with the judgements that Lichess wrote into games as ?!, ? and ??.

    python -m tools.review.agreement GAMES.pgn [--games N] [--every N] [--skip N] [--nodes N] [--stockfish COMMAND]

It passes over games without judgements, and those rated highly enough for the curve to have been fitted to them. The
review never sees the judgements. It also counts the faults that get a reason. With --stockfish, a random 100 of the
reasons are checked as `truth` describes.
"""

import random
import sys
import time
from collections import Counter
from functools import partial
from itertools import islice
from typing import NamedTuple

import typer
from chess.engine import Limit, SimpleEngine

from tools.review.truth import Trial
from zermelo.formats.pgn import GameRecord, GameText, TokenType, parse_game, read_game_texts
from zermelo.game_review.annotation import FAULT_GLYPHS
from zermelo.game_review.batch import review_game
from zermelo.game_review.report import GameReport
from zermelo.game_review.reviewer import DEFAULT_NODES
from zermelo.game_review.verdicts import Verdict
from zermelo.jobs import open_executor, stream
from zermelo.training.curves.people import LEAST_RATING, is_rated_from

KINDS = [Verdict.GOOD, *FAULT_GLYPHS]
SERIOUS = (Verdict.MISTAKE, Verdict.BLUNDER)
COLUMN = 12
CHECKED_REASONS = 100


class Comparison(NamedTuple):
    theirs: list[Verdict]
    report: GameReport
    seconds: float


def is_wanted(text: GameText) -> bool:
    is_judged = any(token.type is TokenType.GLYPH for token in text.tokens)
    return is_judged and not is_rated_from(text, LEAST_RATING)


def compare(text: GameText, limit: Limit) -> Comparison:
    record = parse_game(text)
    assert isinstance(record, GameRecord), record
    started = time.process_time()
    report = review_game(record.game, limit).report
    reviewed = time.process_time()
    theirs = [
        next((verdict for verdict, glyph in FAULT_GLYPHS.items() if glyph in node.nags), Verdict.GOOD)
        for node in record.game.mainline()
    ]
    return Comparison(theirs, report, reviewed - started)


def print_agreement(games: list[Comparison]) -> None:
    counts = Counter(
        (theirs, move.verdict if move.verdict.is_fault else Verdict.GOOD)
        for game in games
        for theirs, move in zip(game.theirs, game.report.moves, strict=True)
    )
    print("file/review".ljust(COLUMN) + "".join(f"{kind:>{COLUMN}}" for kind in KINDS))
    for theirs in KINDS:
        print(f"{theirs:<{COLUMN}}" + "".join(f"{counts[theirs, ours]:>{COLUMN}}" for ours in KINDS))
    in_file = {ours: counts[Verdict.BLUNDER, ours] for ours in KINDS}
    in_review = {theirs: counts[theirs, Verdict.BLUNDER] for theirs in KINDS}
    for whose, where, blunders in (("file", "here", in_file), ("review", "there", in_review)):
        total = sum(blunders.values())
        share = sum(blunders[kind] for kind in SERIOUS) / max(1, total)
        print(f"Of the {whose}'s {total} blunders, {share:.1%} are a blunder or a mistake {where}.")
    print(f"The verdict is the same on {sum(counts[kind, kind] for kind in KINDS)} of {counts.total()} moves.")


def print_reasons(games: list[Comparison]) -> None:
    for verdict in FAULT_GLYPHS:
        faults = [move for game in games for move in game.report.moves if move.verdict == verdict]
        print(f"{verdict}: {sum(bool(move.reason) for move in faults)} of {len(faults)} have a reason.")
    seconds, nodes = sum(game.seconds for game in games), sum(game.report.analysis.nodes for game in games)
    print(f"A game takes {seconds / len(games):.1f} s of processor time, and {nodes // len(games):,} nodes.")


def print_findings(games: list[Comparison]) -> None:
    moves = [move for game in games for move in game.report.moves]
    faults = sum(move.verdict.is_fault for move in moves)
    lengths = [len(move.solution) for move in moves if move.solution]
    print(f"{len(lengths)} of {faults} faults have a clear answer, {lengths.count(1)} of them of one move.")
    print(f"Only moves: {sum(move.is_only_move for move in moves)}. Book moves: {sum(move.is_book for move in moves)}.")


def print_truth(games: list[Comparison], command: str) -> None:
    told = [(board.copy(), move, move.reason) for game in games for board, move in game.report.replay() if move.reason]
    sample, held = random.Random(0).sample(told, min(len(told), CHECKED_REASONS)), 0
    with SimpleEngine.popen_uci(command) as stockfish:
        for board, move, reason in sample:
            if objection := Trial(stockfish, board, move.move, move.better, reason).objection():
                print(f"{board.fen()}, {board.san(move.move)}{move.verdict.mark} {reason.text} ({objection})")
            held += not objection
    print(f"Of {len(sample)} reasons, {held} hold.")


def main(
    file: str,
    games: int = 100,
    every: int = 500,
    skip: int = 0,
    nodes: int = DEFAULT_NODES,
    jobs: int = 1,
    stockfish: str = "",
) -> None:
    """Takes one game in EVERY, since neighbours in a file are often one player's games. SKIP shifts the sample."""
    texts = islice(filter(is_wanted, islice(read_game_texts(file), skip, None, every)), games)
    with open_executor(jobs) as executor:
        compared = list(stream(executor, partial(compare, limit=Limit(nodes=nodes)), texts))
    if not compared:
        sys.exit(f"{file} has no game with judgements")
    print(f"{len(compared)} games, {nodes:,} nodes a position.")
    print_agreement(compared)
    print_reasons(compared)
    print_findings(compared)
    if stockfish:
        print_truth(compared, stockfish)


if __name__ == "__main__":
    typer.run(main)
