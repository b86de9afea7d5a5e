"""Questions about one position: its legal moves, the engine's lines, what people play, and the verdict on a move."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress

import chess
import chess.pgn
import flask
from chess.engine import EngineTerminatedError, InfoDict, Limit

from zermelo.analysis.people import score_choices
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.app.guards import after_moves, asked_position, field
from zermelo.app.variations import stored_review
from zermelo.app.workspace import Workspace
from zermelo.display.board_view import moved_squares
from zermelo.formats.moves import parse_move
from zermelo.game_review.page_data import Data, evaluation, judged_move, line_data, tree_data
from zermelo.game_review.peers import Peers
from zermelo.game_review.reviewer import try_move
from zermelo.ratings import tagged_rating

LINES = 3
SHOWN_PLIES = 10
LINES_LIMIT = Limit(time=20.0, depth=40)
FIRST_DEPTH = 5  # Shallower lines would only flicker.
PEOPLE_LIMIT = Limit(nodes=60_000)
MOST_CHOICES = 5


def routes(workspace: Workspace, judge: Engine, one_judgement: threading.Lock, searcher: Engine) -> flask.Blueprint:
    """`judge` makes short searches, and `searcher` one long one, which the next ends."""
    blueprint, library = flask.Blueprint("analysis", __name__), workspace.library

    @blueprint.post("/moves")
    def moves() -> Data:
        return {"moves": legal_moves(asked_position())}

    @blueprint.post("/position")
    def position() -> Data:
        return tree_data(chess.pgn.Game.from_board(asked_position().copy(stack=False)))

    @blueprint.post("/lines")
    def lines() -> flask.Response:
        found = _deepening(searcher, searchable(asked_position()))
        return flask.Response((json.dumps(each) + "\n" for each in found), mimetype="application/x-ndjson")

    @blueprint.post("/people")
    def people() -> Data:
        board, rating = searchable(asked_position()), workspace.rating()
        with one_judgement:
            choices = score_choices(judge, board, rating, None, PEOPLE_LIMIT).choices[:MOST_CHOICES]
        shown = [
            line_data(board, each.line.moves[:1])[0]
            | evaluation(each.line.score)
            | {"chance": each.chance, "mark": each.mark}
            for each in choices
        ]
        return {"rating": rating, "moves": shown}

    @blueprint.post("/try")
    def tried() -> Data:
        game_id = field("game", int)
        review = stored_review(workspace, game_id)
        game = review.game if review else library.game(game_id)
        whole = after_moves(game.board())
        board, ply = searchable(whole), len(whole.move_stack)
        move, known = parse_move(board, field("move", str)), None
        if review and whole.move_stack == [each.move for each in review.report.moves[:ply]]:
            if ply < len(review.report.moves) and review.report.moves[ply].move == move:
                return judged_move(board, review.report.moves[ply], review.peers.get(ply), in_full=True)
            # The review searched deeper than there is time for now. It has no line where the game was over.
            known = review.report.analysis.evaluations[ply]
        with one_judgement:
            report = try_move(judge, board, move, known=known if known and known.pv else None)
        rating = (review and review.rating) or tagged_rating(game.headers, board.turn) or workspace.rating()
        peers = Peers.of(board, move, report.better[0], rating) if report.verdict.is_fault else None
        return judged_move(board, report, peers, in_full=True)

    return blueprint


def legal_moves(board: chess.Board) -> list[Data]:
    """Each with the squares where its piece may be put down. A king also castles by going to its rook."""
    moves = []
    for move in sorted(board.legal_moves, key=board.is_castling):
        targets = [moved_squares(board, move)[1]]
        if board.is_castling(move):
            rooks = board.clean_castling_rights() & board.occupied_co[board.turn]
            targets.append((chess.msb if board.is_kingside_castling(move) else chess.lsb)(rooks))
        promotion = move.promotion and chess.Piece(move.promotion, board.turn).symbol()
        moves.append({"uci": move.uci(), "from": move.from_square, "targets": targets, "promotion": promotion})
    return moves


def _deepening(engine: Engine, board: chess.Board) -> Iterator[Data]:
    """The best lines at each depth, and last those with which the search ended. It stops when its reader does."""

    def shown(infos: list[InfoDict]) -> Data:
        firsts = {info["pv"][0]: info for info in reversed(infos) if info.get("pv")}
        lines = [
            evaluation(info["score"]) | {"moves": line_data(board, info["pv"][:SHOWN_PLIES])}
            for info in sorted(firsts.values(), key=lambda info: info.get("multipv", 1))
        ]
        return {"depth": infos[0].get("depth", 0), "lines": lines}

    count = min(LINES, board.legal_moves.count())
    if not count:
        yield {"depth": 0, "lines": [], "isFinal": True}
        return
    with suppress(EngineTerminatedError), engine.analysis(board, LINES_LIMIT, multipv=count) as search:
        for info in search:
            is_exact = info.get("pv") and not (info.get("lowerbound") or info.get("upperbound"))
            if is_exact and info.get("multipv", 1) == count and info["depth"] >= FIRST_DEPTH:
                yield shown(search.multipv)
        yield shown(search.multipv) | {"isFinal": True}
