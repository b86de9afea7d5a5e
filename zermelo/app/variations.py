"""A game on the board, with the variations that were tried in it. An analysis is a game of the library too."""

from dataclasses import replace

import chess
import chess.pgn
import flask

from engine.errors import InputError
from zermelo.app.guards import after_moves, field
from zermelo.app.workspace import Workspace
from zermelo.formats.limits import MAX_VARIATION_DEPTH
from zermelo.formats.moves import parse_move
from zermelo.formats.positions import parse_position
from zermelo.formats.records import Skipped
from zermelo.game_review.page_data import Data, game_data, tree_data
from zermelo.game_review.report import ReviewedGame
from zermelo.library.export import add_variations
from zermelo.library.games import Search, games_in_text
from zermelo.ratings import tagged_rating

ANALYSIS = "analysis"  # the source of such a game, and the setting that holds the latest one's id
BLANK = 0  # in place of an id: the starting position, which is stored only when a move is made in it


def routes(workspace: Workspace) -> flask.Blueprint:
    blueprint, library = flask.Blueprint("variations", __name__), workspace.library

    def begin(text: str) -> int:
        with library.transaction():
            game_id = library.add_game(_game_to_analyse(text), ANALYSIS, needs_review=False)
            library.set_setting(ANALYSIS, game_id)
        return game_id

    @blueprint.post("/game")
    def game() -> Data:
        return _shown(workspace, field("game", int))

    @blueprint.post("/analysis")
    def analysis() -> Data:
        """Of the FEN or PGN in `text`. Without that, the latest."""
        if (text := field("text", str, None)) is not None:
            return _shown(workspace, begin(text))
        if latest := library.ids(Search(ids=[library.setting(ANALYSIS) or BLANK])):
            return _shown(workspace, latest[0])
        blank = {"number": BLANK, "title": "Analysis", "isAnalysis": True, "kept": [], "plies": 0}
        return tree_data(chess.pgn.Game()) | blank

    @blueprint.post("/keep")
    def keep() -> Data:
        game_id = field("game", int)
        board = after_moves(chess.Board() if game_id == BLANK else library.game(game_id).board())
        if (move := field("move", str, None)) is not None:
            board.push(parse_move(board, move))
        with library.transaction():
            game_id = game_id or begin("")
            library.keep_variation(game_id, board.move_stack)
            # Inside the transaction, so that a line that cannot be shown is not kept.
            return {"game": _shown(workspace, game_id), "moves": [move.uci() for move in board.move_stack]}

    @blueprint.post("/forget")
    def forget() -> Data:
        game_id = field("game", int)
        library.forget_variation(game_id, after_moves(library.game(game_id).board()).move_stack)
        return _shown(workspace, game_id)

    return blueprint


def stored_review(workspace: Workspace, game_id: int) -> ReviewedGame | None:
    """With the rating that its faults are measured against: the file's, the tags', or else the player's."""
    review, served = workspace.library.review(game_id), workspace.served
    if review is None:
        return None
    if served and served.rating and game_id in served.ids:
        return replace(review, rating=served.rating)
    is_tagged = any(tagged_rating(review.game.headers, colour) for colour in chess.COLORS)
    return review if review.rating or is_tagged else replace(review, rating=workspace.rating())


def _shown(workspace: Workspace, game_id: int) -> Data:
    library = workspace.library
    review, entry, kept = stored_review(workspace, game_id), library.entry(game_id), library.variations(game_id)
    tree = review.game if review else library.game(game_id)
    if add_variations(tree, kept, extend=True) > MAX_VARIATION_DEPTH:
        raise InputError(f"variations can be nested at most {MAX_VARIATION_DEPTH} deep")
    # An analysis has no last move: a line that goes on from its end is its main line.
    is_open = entry["source"] == ANALYSIS and not entry["result"].strip("*")
    data = game_data(review) if review else tree_data(tree, None if is_open else entry["plies"])
    if entry["source"] == ANALYSIS and not (entry["white"] or entry["black"]):
        data |= {"title": "Analysis", "occasion": []}
    return data | {
        "number": game_id,
        "isAnalysis": entry["source"] == ANALYSIS,
        "side": entry["side"],
        "plies": entry["plies"],
        "review": entry["review"],
        "reviewError": entry["review_error"],
        "kept": [" ".join(move.uci() for move in line) for line in kept],
    }


def _game_to_analyse(text: str) -> chess.pgn.Game:
    """PGN keeps its tags, comments and variations. Anything else is read as a POSITION."""
    records = list(games_in_text(text, "the pasted text")) if text.strip() else []
    is_pgn = text.lstrip("\ufeff \t\r\n").startswith("[")
    if is_pgn and len(records) != 1:
        raise InputError(f"this is {len(records)} games, not one; add them under Games")
    if len(records) == 1 and not isinstance(records[0], Skipped) and (is_pgn or "/" not in text.split()[0]):
        return records[0].game
    if is_pgn:
        raise InputError(str(records[0]))
    game = chess.pgn.Game.from_board(parse_position(text))
    game.headers.update(Event="Analysis", Result="*")
    return game
