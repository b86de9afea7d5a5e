"""Reasons without a tactic, each tested by an experiment.

One thing on the board is changed, and the score of a search must then change by a large part of what the move lost.
"""

import chess

from zermelo.api.history import outcome
from zermelo.display.chances import chance_lost
from zermelo.game_review.evaluation import Evaluation, Search
from zermelo.game_review.fault import Fault, after_pass
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import Continuation, piece_name, value_at
from zermelo.game_review.verdicts import INACCURACY_LOSS
from zermelo.words import side_name

LEAST_SHARE = 0.4  # of the fault's loss
SHOWN_PLIES = 4
LATEST_TRADE = 1  # the ply of its first capture


def _explains(fault: Fault, better: Evaluation, worse: Evaluation) -> bool:
    """A change that would not even be an inaccuracy is within the noise of two searches."""
    change = chance_lost(better.score.pov(fault.mover), worse.score.pov(fault.mover))
    return change >= INACCURACY_LOSS and fault.share(better, worse) >= LEAST_SHARE


def trade(fault: Fault, search: Search) -> Reason | None:
    """The two pieces that one line trades are taken off the board in the other line, which keeps them."""
    for line, other in ((fault.played, fault.missed), (fault.missed, fault.played)):
        if not (found := first_trade(line)) or not (board := without(other, found[1])):
            continue
        plies, squares = found
        evaluation, pieces = search(board), _traded(fault.board, squares)
        if line is fault.played and _explains(fault, fault.best, evaluation):
            verb = "Trades" if fault.board.is_capture(fault.move) else "Allows a trade of"
            return fault.allows(f"{verb} {pieces}, which helps {side_name(not fault.mover)}.", plies - 1)
        if line is fault.missed and _explains(fault, evaluation, fault.reply):
            words = f"{line.sans(1)}, with a trade of {pieces} that helps {side_name(fault.mover)}"
            return fault.misses(f"Misses {words}.", plies)
    return None


def first_trade(line: Continuation) -> tuple[int, list[chess.Square]] | None:
    """The plies of an even trade of pieces that opens the line, and the squares of the two, the mover's first."""
    start = line.boards[0]
    pieces = chess.SquareSet(start.occupied & ~start.pawns & ~start.kings)
    for plies in range(2, min(LATEST_TRADE + 2, len(line.moves)) + 1):
        gone = [square for square in pieces if line.capture_of(square, 0, plies) is not None]
        is_pair = len(gone) == 2 and start.color_at(gone[0]) != start.color_at(gone[1])
        if is_pair and len({value_at(start, square) for square in gone}) == 1:
            return plies, sorted(gone, key=lambda square: start.color_at(square) != line.side)
    return None


def without(line: Continuation, squares: list[chess.Square]) -> chess.Board | None:
    """The position after the line's first move, less the pieces that began on these squares. None if it trades them."""
    if any(line.capture_of(square, 0, SHOWN_PLIES) is not None for square in squares):
        return None
    board, move = line.boards[1].copy(stack=False), line.moves[0]
    if line.boards[0].is_castling(move) and not all(map(board.piece_at, squares)):
        return None
    for square in squares:
        board.remove_piece_at(move.to_square if square == move.from_square else square)
    board.castling_rights = board.clean_castling_rights()
    return board if board.is_valid() and not outcome(board) else None


def _traded(board: chess.Board, squares: list[chess.Square]) -> str:
    own, other = (piece_name(board, square) for square in squares)
    return f"{own}s" if own == other else f"{side_name(board.turn)}'s {own} for a {other}"


def misplacement(fault: Fault, search: Search) -> Reason | None:
    """The piece is put back where it stood, which is a pass."""
    board, move = fault.board, fault.move
    passed = after_pass(board)
    if not passed or board.is_capture(move) or move.promotion or not _explains(fault, search(passed), fault.reply):
        return None
    source, target = map(chess.square_name, (move.from_square, move.to_square))
    if board.is_castling(move):
        return fault.allows(f"Castles too soon or on the wrong side: the king stood better on {source}.", SHOWN_PLIES)
    if board.piece_type_at(move.from_square) == chess.PAWN:
        return fault.allows(
            f"Weakens {side_name(fault.mover)}'s position: the pawn stood better on {source}.", SHOWN_PLIES
        )
    name = piece_name(board, move.from_square)
    return fault.allows(f"Misplaces the {name} on {target}: it stood better on {source}.", SHOWN_PLIES)
