"""The moves that a person of some rating would choose, and what each costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import chess
from chess.engine import Limit, Score
from rich.text import Text

from zermelo.api import Engine, human_moves
from zermelo.api.history import searchable
from zermelo.display.chances import chance_lost
from zermelo.display.notation import numbered_line, san_line, score_json, score_text
from zermelo.review.verdicts import judge

MOST_SHOWN, LEAST_CHANCE = 8, 0.02
SHOWN_PLIES = 6
HEADING = "Chance   Score  Cost  Line"


@dataclass(frozen=True)
class Choice:
    moves: Sequence[chess.Move]  # the move, and best play after it
    chance: float
    score: Score  # for its player
    cost: float  # in points of winning chances, beside the best move
    mark: str


@dataclass(frozen=True)
class Choices:
    board: chess.Board
    elo: int
    choices: Sequence[Choice]

    def as_json(self) -> dict[str, object]:
        moves = [
            {
                "san": self.board.san(choice.moves[0]),
                "uci": choice.moves[0].uci(),
                "chance": round(choice.chance, 4),
                "score": score_json(self._for_white(choice.score)),
                "cost": choice.cost,
                "line": san_line(self.board, choice.moves),
            }
            for choice in self.choices
        ]
        return {"human": {"elo": self.elo, "moves": moves}}

    def text(self) -> Iterator[Text]:
        if not self.choices:
            return
        yield Text()
        yield Text(f"What a player rated {self.elo} would choose", "bold")
        yield Text(HEADING, "dim")
        for choice in self.choices:
            first = numbered_line(self.board, choice.moves[:1])
            rest = numbered_line(self.board, choice.moves[:SHOWN_PLIES]).removeprefix(first)
            yield Text.assemble(
                (f"{choice.chance:>6.0%}", "bold"),
                f"  {score_text(self._for_white(choice.score)):>6}  {choice.cost:>4.0f}  ",
                (first + choice.mark, "red" if choice.mark else ""),
                rest,
            )
        yield Text("The cost is in points of the player's winning chances, beside the best move.", "dim")

    def _for_white(self, score: Score) -> Score:
        return score if self.board.turn == chess.WHITE else -score


def weigh_choices(
    engine: Engine, board: chess.Board, elo: int, best: chess.Move | None, limit: Limit, model: str = ""
) -> Choices:
    """The likeliest moves and the best one, all scored in one search so that they can be compared."""
    chances = human_moves(board, elo, model=model)
    if not chances:
        return Choices(board, elo, ())
    least = min(LEAST_CHANCE, max(chances.values()))
    likely = list(islice((move for move, chance in chances.items() if chance >= least), MOST_SHOWN))
    moves = [move for move in chances if move in likely or move == best]
    infos = engine.analyse(searchable(board), limit, multipv=len(moves), root_moves=moves)
    found = {info["pv"][0]: info for info in infos}
    choices, top = [], max(info["score"].relative for info in infos)
    for move in moves:
        # A limit that is too short for one ply of every line leaves some moves out.
        info = found.get(move) or engine.analyse(searchable(board), Limit(depth=1), root_moves=[move])
        score = info["score"].relative
        choices.append(
            Choice(info["pv"], chances[move], score, max(0.0, chance_lost(top, score)), judge(top, score).mark)
        )
    return Choices(board, elo, choices)
