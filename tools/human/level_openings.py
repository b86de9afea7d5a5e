"""A level's first four plies beside people's: each move that they play at least a tenth of the time."""

from collections import Counter, defaultdict

from engine.board import START_FEN
from tools.human.sample import RATINGS, Decision, games_of, level, move_of, parser_for, peers

PLIES = 4
COMMON = 0.1
ALLOWED = 0.1


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=100, help="the fewest that must have reached a position")
    parser.add_argument("--draws", type=int, default=500, help="of the level's move in each position")
    arguments = parser.parse_args()
    games = [game for game in games_of(arguments) if game.fen == START_FEN]
    gaps = []
    for rating in RATINGS:
        searcher = level(rating)
        reached: dict[bytes, list[Decision]] = defaultdict(list)
        for game in games:
            for ply in range(min(PLIES, len(game.moves))):
                if game.rating_at(ply) in peers(rating):
                    reached[game.moves[:ply].tobytes()].append(Decision(game, ply))
        for faced in reached.values():
            if len(faced) < arguments.games:
                continue
            board, shown = faced[0].board(), []
            drawn = Counter(move_of(searcher, board) for _ in range(arguments.draws))
            for move, count in Counter(decision.played for decision in faced).most_common():
                ours, theirs = drawn[move] / arguments.draws, count / len(faced)
                if theirs >= COMMON:
                    gaps.append(abs(ours - theirs))
                    shown.append(f"{board.move_text(move)} {ours:.0%}/{theirs:.0%}{' MISSED' * (gaps[-1] > ALLOWED)}")
            line = " ".join(map(board.move_text, faced[0].game.moves[: faced[0].ply])) or "start"
            print(f"{rating} {line} ({len(faced)} games), level/people: {', '.join(shown)}", flush=True)
    within = sum(gap <= ALLOWED for gap in gaps)
    print(f"{within} of {len(gaps)} moves are within 10 points; the widest gap is {100 * max(gaps):.1f}.")


if __name__ == "__main__":
    main()
