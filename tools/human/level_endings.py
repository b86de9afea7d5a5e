"""How often a level wins the won endings that people of its rating reached, beside how often they won them.

Each is played on from the person's position, against the level of the defender's rating, which resigns as levels do.
Games that the person neither won nor finished on the board are left out: most of them ran out of time.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from engine.board import Board
from engine.human.resignation import resignation_chance
from engine.searcher import Control, Request, Searcher
from tools.human.sample import Z_95, Decision, half_of, level, parser_for
from zermelo.game_review.verdicts import SOLVED_PIECES, SOLVED_WIN
from zermelo.training.human.games import RatedGame

ENDINGS = ["KQK", "KRK", "KPK", "KQKP", "KRKP", "KBNK"]
BANDS = [range(1, 1000), range(1000, 1200), range(1200, 1600), range(1600, 2000), range(2000, 4000)]


def material(board: Board) -> str:
    """Such as KRKP, with the side to move first."""
    *kinds, white, black = board.bitboards
    sides = (white, black) if board.white_to_move else (black, white)
    named = list(zip("KQRBNP", reversed(kinds), strict=True))
    return "".join(letter * (kind & side).bit_count() for side in sides for letter, kind in named)


def endings_of(game: RatedGame, judge: Searcher) -> Iterator[tuple[str, Decision, bool]]:
    """Each won ending of the game, its first position with the winning side to move, and whether that side won."""
    board, first = game.board_at(len(game.moves)), {}
    finished = board.ending() is not None
    for ply in reversed(range(len(game.moves))):
        board.pop()
        if board.piece_count > SOLVED_PIECES:
            break
        first[material(board)] = Decision(game, ply)
    for name, decision in first.items():
        board = decision.board()
        won = game.result == ("1-0" if board.white_to_move else "0-1")
        if (won or finished) and judge.search(Request(board, Control(), nodes=100))[0].centipawns >= SOLVED_WIN.score():
            yield name, decision, won


def level_wins(decision: Decision, levels: Searcher, judge: Searcher, rng: random.Random) -> bool:
    board = decision.board()
    white = board.white_to_move
    levels.new_game()
    while not (ending := board.ending()):
        elo = max(400, min(decision.game.ratings[not board.white_to_move], 2800))
        if board.white_to_move != white and rng.random() < resignation_chance(board, elo, judge.pool):
            return True
        levels.set_option("UCI_Elo", elo)
        board.push(levels.search(Request(board, Control()))[0].moves[0])
    return ending == "checkmate" and board.white_to_move != white


def share(wins: list[bool]) -> str:
    """With Agresti and Coull's margin, which holds for few games too."""
    padded = (sum(wins) + 2) / (len(wins) + 4)
    return f"{fmean(wins):.0%} ± {Z_95 * (padded * (1 - padded) / (len(wins) + 4)) ** 0.5:.0%} of {len(wins)}"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--endings", nargs="+", default=ENDINGS)
    parser.add_argument("--games", type=int, default=50, help="that the level plays, for each ending and band")
    arguments = parser.parse_args()
    levels, judge, rng, reached = level(1500), Searcher(), random.Random(0), defaultdict(list)
    judge.set_option("Hash", 1)
    for game in half_of(arguments):
        for name, decision, won in endings_of(game, judge):
            reached[name].append((decision, won))
    for name, band in itertools.product(arguments.endings, BANDS):
        if inside := [(decision, won) for decision, won in reached[name] if decision.rating in band]:
            starts = itertools.islice(itertools.cycle(inside), arguments.games)
            ours = [level_wins(decision, levels, judge, rng) for decision, _ in starts]
            print(
                f"{name} from {band.start}: level {share(ours)}, people {share([won for _, won in inside])}", flush=True
            )


if __name__ == "__main__":
    main()
