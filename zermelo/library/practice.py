"""Practice on a player's own faults: rounds of puzzles, the judging of tries, and the schedule (FSRS).

A round is in the library from its start, so it outlasts a reload. The solution is given out only when a puzzle is over.
"""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import chain
from typing import Any

import chess
import fsrs

from engine.errors import InputError
from zermelo.formats.moves import parse_move
from zermelo.game_review.player_game import PHASES
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.library.database import NotFoundError, encoded
from zermelo.library.games import Library

ROUND_SIZE = 10
LARGEST_ROUND = 100
ROUNDS_LISTED = 20
# A failed puzzle comes back so soon, until it is solved without help. From then on FSRS spaces it out by days.
AFTER_A_FAILURE = timedelta(minutes=10)
SCHEDULER = fsrs.Scheduler(learning_steps=[AFTER_A_FAILURE], relearning_steps=[AFTER_A_FAILURE], enable_fuzzing=False)

Data = dict[str, Any]
# Of a position, a move that is tried there, and the solution's move.
Comparison = Callable[[chess.Board, chess.Move, chess.Move], bool]

# One row for each position, whose other columns are those of its costliest occurrence. A game in which the player's
# side is unknown gives both sides' faults, but only if it is asked for, or if the side is unknown in all the games.
_PUZZLES = """
SELECT puzzles.id, phase, puzzles.opening, themes, due, is_learned, max(priority), sum(priority) AS gain
FROM puzzles JOIN games ON games.id = game LEFT JOIN cards USING (position)
WHERE (puzzles.side = games.side
        OR games.side IS NULL AND (:game IS NOT NULL OR NOT EXISTS (SELECT 1 FROM games WHERE side IS NOT NULL)))
    AND (:game IS NULL OR game = :game)
    AND (:theme = '' OR instr(themes, json_quote(:theme)))
    AND (:phase = '' OR lower(phase) = lower(:phase))
    AND (:opening = '' OR lower(puzzles.opening) = lower(:opening))
GROUP BY position ORDER BY gain DESC, puzzles.id DESC
"""
_ATTEMPTS = """
SELECT attempts.*, game, ply, position, solution, phase, opening, themes, details, due
FROM attempts JOIN puzzles ON puzzles.id = puzzle LEFT JOIN cards USING (position)
WHERE round = ? ORDER BY number
"""


@dataclass(frozen=True)
class Topic:
    """Which puzzles. An empty field lets all through."""

    theme: str = ""  # Lichess's name
    phase: str = ""
    opening: str = ""  # its family, such as Sicilian Defense
    game: int | None = None


EVERY_TOPIC = Topic()


def puzzles_on(library: Library, topic: Topic) -> list[sqlite3.Row]:
    """The player's puzzles. First come those where most was lost that their peers would have kept."""
    return library.query(_PUZZLES, vars(topic))


class Practice:
    """`clock` gives the seconds since 1970. All results are plain data."""

    def __init__(self, library: Library, clock: Callable[[], float] = time.time) -> None:
        self._library, self._clock = library, clock

    def topics(self) -> Data:
        """What there is to practise, and the results of the latest rounds. A new puzzle counts as due."""
        puzzles, now = puzzles_on(self._library, EVERY_TOPIC), self._clock()
        due_puzzles = [puzzle for puzzle in puzzles if _is_due(puzzle, now)]

        def listed(column: str, keys_of: Callable[[str], Sequence[str]] = lambda value: [value]) -> list[Data]:
            total, due = (
                Counter(chain.from_iterable(keys_of(row[column]) for row in rows)) for rows in (puzzles, due_puzzles)
            )
            return [
                {"key": key, "name": THEME_NAMES.get(key, key), "total": count, "due": due[key]}
                for key, count in total.most_common()
            ]

        rounds = self._library.query(
            "SELECT id, started, count(*) AS size, sum(outcome IS 'solved') AS solved, "
            "sum(outcome IS 'failed') AS failed FROM rounds JOIN attempts ON round = id "
            "GROUP BY id HAVING count(outcome) ORDER BY id DESC LIMIT ?",
            [ROUNDS_LISTED],
        )
        return {
            "total": len(puzzles),
            "due": len(due_puzzles),
            "new": sum(puzzle["due"] is None for puzzle in puzzles),
            "learned": sum(bool(puzzle["is_learned"]) for puzzle in puzzles),
            "next_due": min((puzzle["due"] for puzzle in puzzles if not _is_due(puzzle, now)), default=None),
            "themes": listed("themes", cache(self._library.decoded)),
            "phases": sorted(listed("phase"), key=lambda row: PHASES.index(row["key"])),
            "openings": listed("opening"),
            "rounds": [dict(row) for row in rounds],
        }

    def start(self, topic: Topic = EVERY_TOPIC, size: int = ROUND_SIZE, *, early: bool = False) -> Data:
        """Ends the unfinished round. Puzzles that have come back go first, then new ones, and with `early` the rest."""
        if not 1 <= size <= LARGEST_ROUND:
            raise InputError(f"a round has from 1 to {LARGEST_ROUND} puzzles, not {size}")
        puzzles, now = puzzles_on(self._library, topic), self._clock()
        chosen = sorted((each for each in puzzles if _is_due(each, now)), key=lambda each: each["due"] is None)
        if early:
            chosen += sorted((each for each in puzzles if not _is_due(each, now)), key=lambda each: each["due"])
        if not chosen:
            raise InputError("none of these puzzles is due yet" if puzzles else "there are no such puzzles")
        with self._library.transaction():
            self._library.query("UPDATE rounds SET ended = ? WHERE ended IS NULL", [now])
            round_id = self._library.insert("rounds", started=now)
            for number, puzzle in enumerate(chosen[:size], 1):
                self._library.insert("attempts", round=round_id, number=number, puzzle=puzzle["id"])
            return self.round(round_id)

    def current(self) -> Data | None:
        """The unfinished round."""
        round_id = self._library.value("SELECT max(id) FROM rounds WHERE ended IS NULL")
        found = self.round(round_id) if round_id else None
        return None if not found or found["is_over"] else found

    def round(self, round_id: int) -> Data:
        attempts, in_hand = self._attempts(round_id)
        outcomes = Counter(attempt["outcome"] for attempt in attempts)
        return {
            "id": round_id,
            "size": len(attempts),
            "number": attempts.index(in_hand) + 1 if in_hand else len(attempts),
            "solved": outcomes["solved"],
            "failed": outcomes["failed"],
            "is_over": in_hand is None,
            "puzzle": self._task(in_hand) if in_hand else None,
            "results": [
                {"move": self._details(attempt)["played"]}
                | {key: attempt[key] for key in ("game", "ply", "outcome", "due")}
                for attempt in attempts
                if attempt["outcome"]
            ],
        }

    def attempt(self, round_id: int, typed: str, is_as_good: Comparison = lambda *_: False) -> Data:
        """A right move is made, with the reply. A wrong one is a failure, and leaves the position for another try.

        A mate, or a move that `is_as_good` as the solution's, solves the puzzle at once.
        """
        attempt = self._open_attempt(round_id)
        board, rest = self._position(attempt)
        move, after = parse_move(board, typed), board.copy()
        after.push(move)
        # Before the transaction, so that a search does not hold up other writers.
        is_correct = (
            move == rest[0]
            or after.is_checkmate()
            or (not self._repeats_fault(attempt, move) and is_as_good(board, move, rest[0]))
        )
        with self._library.transaction():
            judged, attempt = attempt, self._open_attempt(round_id)
            if any(attempt[key] != judged[key] for key in ("number", "plies")):
                raise InputError("the round has gone on to another position")
            if not is_correct:
                self._grade(attempt, "failed")
            elif move == rest[0] and rest[2:]:
                self._set(attempt, plies=attempt["plies"] + 2)
            else:
                self._grade(attempt, "solved")
                self._set(attempt, last_move=move.uci(), is_over=True)
            return {"correct": is_correct, "round": self.round(round_id)}

    def hint(self, round_id: int) -> Data:
        """The square of the piece to move. It counts as a failure."""
        with self._library.transaction():
            attempt = self._open_attempt(round_id)
            self._grade(attempt, "failed")
            _, rest = self._position(attempt)
            return {"square": chess.square_name(rest[0].from_square), "round": self.round(round_id)}

    def reveal(self, round_id: int) -> Data:
        """Gives up the puzzle in hand."""
        with self._library.transaction():
            attempt = self._open_attempt(round_id)
            self._grade(attempt, "failed")
            self._set(attempt, is_over=True)
            return self.round(round_id)

    def next(self, round_id: int) -> Data:
        """Goes on from a puzzle that is over."""
        with self._library.transaction():
            _, attempt = self._attempts(round_id)
            if attempt and not attempt["is_over"]:
                raise InputError("solve this puzzle or give it up before the next")
            if attempt:
                self._library.query("UPDATE rounds SET in_hand = ? WHERE id = ?", [attempt["number"] + 1, round_id])
            following = self.round(round_id)
            return self.end(round_id) if following["is_over"] else following

    def end(self, round_id: int) -> Data:
        """The puzzles that were not tried stay due."""
        self._library.query("UPDATE rounds SET ended = ? WHERE id = ? AND ended IS NULL", [self._clock(), round_id])
        return self.round(round_id)

    def _attempts(self, round_id: int) -> tuple[list[sqlite3.Row], sqlite3.Row | None]:
        """The round's puzzles whose games have not been deleted, and the one in hand."""
        found = self._library.query("SELECT in_hand, ended FROM rounds WHERE id = ?", [round_id])
        if not found:
            raise NotFoundError(f"the library has no round of practice {round_id}")
        (number, ended), attempts = found[0], self._library.query(_ATTEMPTS, [round_id])
        return attempts, next((each for each in attempts if ended is None and each["number"] >= number), None)

    def _open_attempt(self, round_id: int) -> sqlite3.Row:
        _, attempt = self._attempts(round_id)
        if attempt is None or attempt["is_over"]:
            raise InputError("this puzzle is over" if attempt else "this round is over")
        return attempt

    def _repeats_fault(self, attempt: sqlite3.Row, move: chess.Move) -> bool:
        """The review has judged that move already, and knew how the game went on."""
        moves = list(self._library.game(attempt["game"]).mainline_moves())
        return not attempt["plies"] and move == moves[attempt["ply"]]

    def _details(self, attempt: sqlite3.Row) -> Data:
        details: Data = self._library.decoded(attempt["details"])
        return details

    def _position(self, attempt: sqlite3.Row) -> tuple[chess.Board, list[chess.Move]]:
        """The board as the solver has it now, and the rest of the solution."""
        details = self._details(attempt)
        board, solution = _start(details), [chess.Move.from_uci(word) for word in attempt["solution"].split()]
        for move in solution[: attempt["plies"]]:
            board.push(move)
        return board, solution[attempt["plies"] :]

    def _task(self, attempt: sqlite3.Row) -> Data:
        details, solution = self._details(attempt), attempt["solution"].split()
        made = _steps(details, [*solution[: attempt["plies"]], *filter(None, [attempt["last_move"]])])
        task = {
            **{key: attempt[key] for key in ("game", "ply", "phase", "opening")},
            "start_fen": details["fen"],
            "fen": made[-1]["fen"] if made else details["fen"],
            "chess960": details["chess960"],
            "side": chess.COLOR_NAMES[_start(details).turn],
            "moves": made,
            "played": details["played"],
            "has_failed": attempt["outcome"] == "failed",
            "is_over": bool(attempt["is_over"]),
        }
        if not attempt["is_over"]:
            return task
        return task | {
            "solution": _steps(details, solution),
            "advice": details["advice"],
            "themes": [THEME_NAMES.get(theme, theme) for theme in self._library.decoded(attempt["themes"])],
            "peers": details["peers"],
            "due": attempt["due"],
        }

    def _set(self, attempt: sqlite3.Row, **columns: object) -> None:
        self._library.query(
            f"UPDATE attempts SET {', '.join(f'{name} = ?' for name in columns)} WHERE round = ? AND number = ?",
            [*columns.values(), attempt["round"], attempt["number"]],
        )

    def _grade(self, attempt: sqlite3.Row, outcome: str) -> None:
        """Only the first outcome counts, and it is stored at once, so that a reload does not undo a failure."""
        if attempt["outcome"]:
            return
        stored = self._library.value("SELECT card FROM cards WHERE position = ?", [attempt["position"]])
        card = fsrs.Card.from_dict(self._library.decoded(stored)) if stored else fsrs.Card(attempt["puzzle"])
        rating = fsrs.Rating.Good if outcome == "solved" else fsrs.Rating.Again
        card, _ = SCHEDULER.review_card(card, rating, datetime.fromtimestamp(self._clock(), UTC))
        row = [attempt["position"], card.due.timestamp(), outcome == "solved", encoded(card.to_dict())]
        self._library.query("REPLACE INTO cards VALUES (?, ?, ?, ?)", row)
        self._set(attempt, outcome=outcome)


def _is_due(puzzle: sqlite3.Row, now: float) -> bool:
    return bool(puzzle["due"] is None or puzzle["due"] <= now)


def _start(details: Data) -> chess.Board:
    return chess.Board(details["fen"], chess960=details["chess960"])


def _steps(details: Data, line: Sequence[str]) -> list[Data]:
    board = _start(details)
    return [{"uci": uci, "san": board.san_and_push(board.parse_uci(uci)), "fen": board.fen()} for uci in line]
