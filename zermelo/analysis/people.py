"""The moves that a person of some rating would choose, and what each costs."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
from chess.engine import Limit

from zermelo.analysis.lines import BestLine
from zermelo.api import Engine, human_moves
from zermelo.display.chances import chance_lost
from zermelo.display.notation import san_line, score_json
from zermelo.game_review.verdicts import judge

MOST_SHOWN, LEAST_CHANCE = 8, 0.02


@dataclass(frozen=True)
class Choice:
    line: BestLine  # the move, and best play after it
    chance: float
    cost: float  # in points of its player's expected score, compared with the best move
    mark: str

    def as_json(self) -> dict[str, object]:
        sans = san_line(self.line.board, self.line.moves)
        return {
            "san": sans[0],
            "uci": self.line.moves[0].uci(),
            "chance": round(self.chance, 4),
            "score": score_json(self.line.score.white()),
            "cost": self.cost,
            "line": sans,
        }


@dataclass(frozen=True)
class Choices:
    elo: int
    choices: Sequence[Choice]

    def as_json(self) -> dict[str, object]:
        return {"human": {"elo": self.elo, "moves": [choice.as_json() for choice in self.choices]}}


def score_choices(engine: Engine, board: chess.Board, elo: int, best: chess.Move | None, limit: Limit) -> Choices:
    """The likeliest moves and the best one, all scored in one search so that they can be compared.

    `best` is the best of all legal moves. If it is None, a search finds it.
    """
    chances = human_moves(board, elo, model=str(engine.protocol.config["HumanFile"] or ""))
    if not chances:
        return Choices(elo, ())
    best = best or engine.analyse(board, limit)["pv"][0]
    least = min(LEAST_CHANCE, max(chances.values()))
    likely = [move for move, chance in chances.items() if chance >= least][:MOST_SHOWN]
    moves = likely if best in likely else [*likely, best]
    infos = engine.analyse(board, limit, multipv=len(moves), root_moves=moves)
    found = {info["pv"][0]: info for info in infos}
    choices, top = [], max(info["score"].relative for info in infos)
    for move in moves:
        # A limit that is too short for one ply of every line leaves some moves out.
        line = BestLine.of(board, found.get(move) or engine.analyse(board, Limit(depth=1), root_moves=[move]))
        score = line.score.relative
        choices.append(Choice(line, chances[move], max(0.0, chance_lost(top, score)), judge(top, score).mark))
    return Choices(elo, choices)
