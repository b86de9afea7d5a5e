"""Reasons that rest on one strong move, allowed or missed, which wins nothing at once.

A search without that move must show that it is the point. The sentence then says what the move does.
"""

import chess
from chess.engine import Cp

from zermelo.game_review.evaluation import Evaluation, Search
from zermelo.game_review.fault import EFFORT, Fault, after_pass
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import Continuation, capture_gain, captured, is_ending, piece_name
from zermelo.game_review.tactics import piece_on, pins
from zermelo.game_review.verdicts import has_short_mate
from zermelo.words import side_name

LEAST_SHARE = 1 / 3  # of the fault's loss, by which the strong move must be better than any other
GUARD_SHARE = 2 / 3  # that the reply would not gain if the piece had stayed
THREAT_SHARE = 0.9  # that the reply would gain after a pass
LEAST_THREAT = 60  # centipawns that a pass would lose
QUICK_PLIES = 4  # in which a threat wins its material
SHOWN_PLIES = 3
QUICK_CHECKS = 3
OTHER_HALF = 4  # its first rank, from 0


def strong_move(fault: Fault, search: Search, rivals: int = 0) -> Reason | None:
    """The reply or the better move, whichever stands out more from all but `rivals` of the moves of its position."""
    reasons = {}
    if fault.reply.pv and (words := _purpose(search, fault.allowed, fault.reply)):
        share = fault.share(_next_best(search, fault.next_board, fault.reply, rivals), fault.reply)
        cause = lost_guard(fault, search) or standing_threat(fault, search)
        reasons[fault.allows(f"Allows {fault.allowed.sans(1)}, {words}{cause}.", SHOWN_PLIES)] = share
    if words := _purpose(search, fault.missed, fault.best):
        share = fault.share(fault.best, _next_best(search, fault.board, fault.best, rivals))
        reasons[fault.misses(f"Misses {fault.missed.sans(1)}, {words}.", SHOWN_PLIES)] = share
    return max((reason for reason in reasons if reasons[reason] >= LEAST_SHARE), key=reasons.__getitem__, default=None)


def standing_threat(fault: Fault, search: Search | None) -> str:
    """A clause to say so, if the reply would have done as much harm had the player passed."""
    passed = after_pass(fault.board)
    if not search or not passed or capture_gain(passed, fault.move.from_square):
        return ""  # After a pass, the attacked piece that the move rescued would be lost whatever the reply.
    found = _reply_to_pass(fault, search)
    return ": that was already the threat" if found and fault.share(fault.best, found) >= THREAT_SHARE else ""


def lost_guard(fault: Fault, search: Search | None) -> str:
    """A clause on the square that the moved piece has stopped guarding, if the reply goes there and needs that."""
    source, target = fault.move.from_square, fault.reply.pv[0].to_square
    if (
        not search
        or target == fault.move.to_square
        or target not in fault.board.attacks(source)
        or target in fault.next_board.attacks(fault.move.to_square)
        or fault.board.is_castling(fault.move)
    ):
        return ""
    found = _reply_to_pass(fault, search)
    if found is None or fault.share(found, fault.reply) < GUARD_SHARE:
        return ""
    return f": {piece_on(fault.board, source)} was guarding {chess.square_name(target)}"


def _reply_to_pass(fault: Fault, search: Search) -> Evaluation | None:
    """What the same reply would be worth after a pass. None if it would not be the same move, or not be legal."""
    passed, reply = after_pass(fault.board), fault.reply.pv[0]
    if not passed or not passed.is_legal(reply) or captured(passed, reply) != captured(fault.next_board, reply):
        return None
    return search(passed, EFFORT, [reply])


def _next_best(search: Search, board: chess.Board, best: Evaluation, passed_over: int) -> Evaluation:
    others = list(board.legal_moves)
    for _ in range(passed_over + 1):
        others = [move for move in others if move != best.pv[0]]
        best = search(board, 1, others) if others else best
    return best


def _purpose(search: Search, line: Continuation, evaluation: Evaluation) -> str | None:
    """What the line's first move does."""
    if line.boards[0].is_capture(line.moves[0]):
        return _check(line) or _doubling(line) or _capture_with_tempo(line)
    return (
        _threat(search, line, evaluation)
        or _check(line)
        or _pin(line)
        or _attack(line)
        or _pawn_move(line)
        or _piece_move(line)
    )


def _capture_with_tempo(line: Continuation) -> str | None:
    board, square = line.boards[0], line.moves[0].to_square
    attack = not line.capture_of(square, 1, 2) and _attack(line, ~board.pawns)
    return f"taking a {piece_name(board, square)} and {attack}" if attack else None


def _attack(line: Continuation, among: chess.Bitboard = chess.BB_ALL) -> str | None:
    """On the greatest piece that the moved one could now take with a gain."""
    if not (passed := after_pass(line.boards[1])):
        return None
    captures = passed.generate_legal_captures(chess.BB_SQUARES[line.moves[0].to_square], among)
    squares = [move.to_square for move in captures if not capture_gain(line.boards[0], move.to_square)]
    target = max(squares, key=lambda square: capture_gain(passed, square), default=None)
    return f"attacking {piece_on(passed, target)}" if target is not None and capture_gain(passed, target) else None


def _threat(search: Search, line: Continuation, evaluation: Evaluation) -> str | None:
    if not (passed := after_pass(line.boards[1])):
        return None
    found = search(passed, EFFORT / 4)
    threat = Continuation(passed, found.pv)
    if has_short_mate(found.score.relative):
        return f"threatening mate with {threat.sans(1)}"
    gain, expected = threat.payoff(), evaluation.score.relative.score()
    if not gain or gain.plies > QUICK_PLIES or expected is None or found.score.relative < Cp(expected + LEAST_THREAT):
        return None
    first = found.pv[0]
    is_plain_attack = first.from_square == line.moves[0].to_square and capture_gain(passed, first.to_square)
    is_new = not capture_gain(line.boards[0], first.to_square)
    if is_plain_attack or not is_new or not (passed.is_capture(first) or passed.gives_check(first) or first.promotion):
        return None
    return f"threatening to {'promote' if gain.promotions > 0 else f'win {gain}'} with {threat.sans(1)}"


def _check(line: Continuation) -> str | None:
    if not line.boards[1].is_check():
        return None
    defender = not line.side
    if line.boards[1].has_castling_rights(defender) and not line.boards[:3][-1].has_castling_rights(defender):
        return "after which the king cannot castle"
    return "with more checks to follow" if line.checks(2 * QUICK_CHECKS) == QUICK_CHECKS else None


def _doubling(line: Continuation) -> str | None:
    """A trade in which a pawn has to take back on a file that already has one."""
    square, defender = line.moves[0].to_square, not line.side
    if line.capture_of(square, 1, 2) is None or line.boards[0].piece_type_at(square) in (None, chess.PAWN):
        return None
    pawns = line.boards[2].pieces(chess.PAWN, defender)
    if square in pawns and len(pawns & chess.BB_FILES[chess.square_file(square)]) > 1:
        return f"doubling {side_name(defender)}'s pawns"
    return None


def _pin(line: Continuation) -> str | None:
    board = line.boards[1]
    for slider, front, back in pins(board, line.side):
        is_new = slider == line.moves[0].to_square and not line.capture_of(slider, 1, 2)
        if is_new and board.piece_type_at(front) != chess.PAWN:
            return f"pinning {piece_on(board, front)} to {piece_on(board, back)}"
    return None


def _pawn_move(line: Continuation) -> str | None:
    board, square = line.boards[1], line.moves[0].to_square
    if board.piece_type_at(square) != chess.PAWN:
        return None
    targets = board.attacks(square) & board.pieces(chess.PAWN, board.turn)
    if targets:
        return f"a pawn break against {chess.square_name(targets.pop())}"
    files = [chess.square_file(square) + step for step in (-1, 0, 1)]
    stoppers = [pawn for pawn in board.pieces(chess.PAWN, board.turn) if chess.square_file(pawn) in files]
    is_passed = all(_advance(pawn, line.side) <= _advance(square, line.side) for pawn in stoppers)
    if is_passed:
        return "advancing a passed pawn"
    return "gaining ground in the centre" if square in chess.SquareSet(chess.BB_CENTER) else None


def _piece_move(line: Continuation) -> str | None:
    board, move = line.boards[1], line.moves[0]
    if line.boards[0].is_castling(move):
        return "taking the king out of the centre"
    piece_type, file = line.boards[0].piece_type_at(move.from_square), chess.square_file(move.to_square)
    if piece_type in (None, chess.PAWN) or line.capture_of(move.to_square, 1, 2):
        return None
    is_new_file = file != chess.square_file(move.from_square)
    if piece_type == chess.ROOK and is_new_file and not board.pieces_mask(chess.PAWN, line.side) & chess.BB_FILES[file]:
        kind = "half-open" if board.pawns & chess.BB_FILES[file] else "open"
        return f"taking the {kind} {chess.FILE_NAMES[file]}-file"
    is_at_home = chess.BaseBoard().piece_at(move.from_square) == board.piece_at(move.to_square)
    if piece_type in (chess.KNIGHT, chess.BISHOP) and is_at_home and not is_ending(board):
        return f"developing the {chess.piece_name(piece_type)}"
    if _advance(move.from_square, line.side) < _advance(move.to_square, line.side) >= OTHER_HALF:
        return f"bringing the {chess.piece_name(piece_type)} forward into {side_name(board.turn)}'s half"
    return None


def _advance(square: chess.Square, side: chess.Color) -> int:
    """The rank as this side sees it, from 0."""
    return chess.square_rank(square if side == chess.WHITE else chess.square_mirror(square))
