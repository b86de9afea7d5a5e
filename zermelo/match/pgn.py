"""A game of a match as PGN."""

import datetime

import chess.pgn

from zermelo.formats.pgn import game_text, tag_value
from zermelo.formats.pgn.comments import add_comment
from zermelo.match.competitor import Reply
from zermelo.match.referee import Referee
from zermelo.match.results import Ending, Verdict
from zermelo.match.settings import Match, side_of

CENTIPAWNS_PER_PAWN = 100
# The PGN standard's words for the Termination tag.
TERMINATIONS = {
    Ending.ADJUDICATED_WIN: "adjudication",
    Ending.ADJUDICATED_DRAW: "adjudication",
    Ending.TIME: "time forfeit",
    Ending.ILLEGAL_MOVE: "rules infraction",
    Ending.CRASH: "abandoned",
    Ending.HANG: "abandoned",
}


def as_pgn(match: Match, shared_tags: dict[str, str], number: int, referee: Referee, verdict: Verdict) -> str:
    white, black = (match.sides[side_of(colour, number)] for colour in chess.COLORS)
    game = chess.pgn.Game.from_board(referee.board)
    tags = {
        "Event": " v ".join(side.name for side in match.sides),
        "Date": datetime.date.today().strftime("%Y.%m.%d"),
        "Round": str(number),
        "White": white.name,
        "Black": black.name,
        "Result": verdict.result,
    }
    if white.limits.control == black.limits.control:
        tags["TimeControl"] = str(white.limits.control or "-")
    if white.limits != black.limits or tags["TimeControl"] != str(white.limits):
        tags |= {"WhiteLimit": str(white.limits), "BlackLimit": str(black.limits)}
    tags |= {"Termination": TERMINATIONS.get(verdict.ending, "normal"), "Ending": verdict.ending} | shared_tags
    if verdict.offender is not None:
        tags["Forfeit"] = chess.COLOR_NAMES[verdict.offender]
    game.headers.update({name: tag_value(value) for name, value in tags.items()})

    nodes = list(game.mainline())
    comments = ["book"] * (len(nodes) - len(referee.replies)) + [_comment(reply) for reply in referee.replies]
    for node, comment in zip(nodes, comments, strict=True):
        add_comment(node, comment)
    if verdict.offender is not None:
        add_comment(game.end(), f"{tags['Forfeit'].title()} forfeits, {verdict.ending.words}: {verdict.detail}")
    return game_text(game)


def _comment(reply: Reply) -> str:
    """`+0.25/12 0.104s`, from the mover's point of view, as match runners customarily write it."""
    time = f"{reply.seconds:.3f}s"
    if reply.score is None:
        return time
    mate = reply.score.mate()
    if mate is None:
        score = f"{reply.score.score(mate_score=0) / CENTIPAWNS_PER_PAWN:+.2f}"
    else:
        score = f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score}/{reply.depth or 0} {time}"
