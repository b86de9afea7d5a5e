"""How the blunders that `zermelo review` finds agree with those that a PGN's `%eval` comments imply.

    python benchmarks/review_agreement.py GAMES.pgn [--nodes N]

Both sides are judged by the same thresholds, so only the scores differ. Games without evaluations are passed over, as
is each move that lacks one before or after it. The review never sees the comments.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import chess.pgn
from chess.engine import Limit

from engine.errors import InputError
from zermelo.api import Engine
from zermelo.coach.notation import numbered_san, score_text
from zermelo.coach.review.reviewer import DEFAULT_LIMIT, Reviewer
from zermelo.coach.review.verdicts import FAULT_MARKS, Verdict, judge
from zermelo.formats.pgn import GameRecord, read_games

KINDS = [Verdict.GOOD, *FAULT_MARKS]
COLUMN = 12


def compare(record: GameRecord, limit: Limit) -> Iterator[tuple[Verdict, Verdict]]:
    """The file's verdict and ours on each move, printing those that only one of the two calls a blunder."""
    game = record.game
    with Engine() as engine:
        report = Reviewer(engine, limit).review(game.board(), list(game.mainline_moves()))
    nodes: list[chess.pgn.GameNode] = [game, *game.mainline()]
    for (before, after), (board, move) in zip(pairwise(node.eval() for node in nodes), report.replay(), strict=True):
        if before is None or after is None or not move.verdict.was_a_choice:
            continue
        theirs = judge(before.pov(move.colour), after.pov(move.colour))
        ours = move.verdict if move.verdict.is_fault else Verdict.GOOD
        if (theirs == Verdict.BLUNDER) != (ours == Verdict.BLUNDER):
            scores = [score_text(score.white()) for score in (before, after, move.before, move.after)]
            print(
                f"game {record.number}, {numbered_san(board, move.move)}: "
                f"file {theirs} ({scores[0]} to {scores[1]}), review {ours} ({scores[2]} to {scores[3]})"
            )
        yield theirs, ours


def print_agreement(counts: Counter[tuple[Verdict, Verdict]]) -> None:
    print("\n" + "file/review".ljust(COLUMN) + "".join(f"{kind:>{COLUMN}}" for kind in KINDS))
    for theirs in KINDS:
        print(f"{theirs:<{COLUMN}}" + "".join(f"{counts[theirs, ours]:>{COLUMN}}" for ours in KINDS))
    both = counts[Verdict.BLUNDER, Verdict.BLUNDER]
    implied = sum(counts[Verdict.BLUNDER, ours] for ours in KINDS)
    found = sum(counts[theirs, Verdict.BLUNDER] for theirs in KINDS)
    print(f"\nThe file implies {implied} blunders, the review finds {found}, and {both} are the same moves.")
    print(f"The verdict is the same on {sum(counts[kind, kind] for kind in KINDS)} of {counts.total()} moves.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--nodes", type=int, default=DEFAULT_LIMIT.nodes)
    arguments = parser.parse_args()
    counts: Counter[tuple[Verdict, Verdict]] = Counter()
    games = 0
    for record in read_games(arguments.file):
        if isinstance(record, GameRecord) and any(node.eval() is not None for node in record.game.mainline()):
            counts.update(compare(record, Limit(nodes=arguments.nodes)))
            games += 1
    if not games:
        raise InputError(f"{arguments.file} has no game with %eval comments")
    print_agreement(counts)
    print(f"{games} games, {arguments.nodes:,} nodes a position.")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
