"""The patterns by which a line wins. Each must stand on the board, and lead to a capture or to mate in that line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from zermelo.game_review.material import Continuation, after, capture_gain, piece_name, value_at

# The keys are Lichess's names for its puzzles' themes.
THEME_NAMES = {
    "hangingPiece": "Hanging piece",
    "fork": "Fork",
    "pin": "Pin",
    "skewer": "Skewer",
    "discoveredAttack": "Discovered attack",
    "trappedPiece": "Trapped piece",
    "backRankMate": "Back-rank mate",
    "mate": "Mate",
}


class Pattern(NamedTuple):
    theme: str | None
    ply: int  # of the move that makes it
    words: str  # what that move does: "forking king and rook"


def patterns(line: Continuation, plies: int) -> list[Pattern]:
    """Those in the line's first `plies`, earliest first, and one of each kind."""
    found: dict[object, Pattern] = {}
    for ply in range(0, plies, 2):
        for find, theme in _FINDERS.items():
            if find not in found and (words := next(find(line, ply, plies), None)):
                found[find] = Pattern(theme, ply, words)
    return list(found.values())


def piece_on(board: chess.Board, square: chess.Square) -> str:
    return f"the {piece_name(board, square)} on {chess.square_name(square)}"


def takes_undefended(line: Continuation) -> bool:
    """Whether the line begins by taking something that nothing defends, not even from behind the taker."""
    target = line.moves[0].to_square
    return line.boards[0].color_at(target) == (not line.side) and not line.boards[1].attackers(not line.side, target)


def is_back_rank_mate(board: chess.Board) -> bool:
    """Mate along the king's first rank, with its own pieces on all the squares in front of it."""
    first_rank = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    king = board.king(board.turn)
    if king is None or not chess.BB_SQUARES[king] & first_rank or not board.checkers_mask() & first_rank:
        return False
    return not chess.BB_KING_ATTACKS[king] & ~first_rank & ~board.occupied_co[board.turn] and board.is_checkmate()


def _pair(board: chess.Board, first: chess.Square, second: chess.Square) -> str:
    names = piece_name(board, first), piece_name(board, second)
    return f"two {names[0]}s" if names[0] == names[1] else " and ".join(names)


def _is_target(board: chess.Board, attacker: chess.Square, square: chess.Square) -> bool:
    """Whether a piece is worth more than its attacker, or is undefended, even from behind the attacker."""
    guards = board.attackers_mask(board.turn, square, board.occupied & ~chess.BB_SQUARES[attacker])
    return value_at(board, square) > value_at(board, attacker) or not guards


def _stands_safe(board: chess.Board, square: chess.Square) -> bool:
    """A piece that only a pin or another piece's check keeps from being taken owes its success to that."""
    attackers = board.attackers(board.turn, square)
    if any(value_at(board, attacker) < value_at(board, square) for attacker in attackers):
        return False
    return not attackers or board.is_attacked_by(not board.turn, square)


def _hanging_piece(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    board, square = line.boards[0], line.moves[0].to_square
    if ply or not takes_undefended(line) or board.piece_type_at(square) == chess.PAWN:
        return
    value = value_at(board, square)
    is_trade = line.debt and line.debt.square == square and line.owed >= value
    if not is_trade and (line.boards[plies].is_checkmate() or line.balance(plies) + line.owed >= value - 1):
        yield f"taking the undefended {piece_name(board, square)} on {chess.square_name(square)}"


def _fork(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if board.piece_type_at(square) in (None, chess.KING) or not _stands_safe(board, square):
        return
    attacked = board.attacks(square) & board.occupied_co[board.turn] & ~board.pawns
    targets = [target for target in attacked if _is_target(board, square, target)]
    targets.sort(key=lambda target: -value_at(board, target))
    for victim in targets[::-1] if len(targets) > 1 else ():
        falls = line.capture_of(victim, ply + 1, min(plies, ply + 3))
        # A piece that takes the forker, and is taken, was won by the fork only if it was worth more.
        if falls and (line.moves[falls].to_square != square or value_at(board, victim) > value_at(board, square)):
            yield f"forking {_pair(board, targets[0], targets[1] if victim == targets[0] else victim)}"


def _skewer(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    if ply + 2 >= plies:
        return
    board, escape, capture = line.boards[ply + 1], line.moves[ply + 1], line.moves[ply + 2]
    front, back = escape.from_square, capture.to_square
    if (
        chess.BB_SQUARES[front] & chess.between(capture.from_square, back)
        and board.color_at(back) == board.turn
        and value_at(board, front) > value_at(board, back) > capture_gain(line.boards[ply + 3], back)
        and (board.piece_type_at(back) != chess.PAWN or (ply, capture.from_square) == (0, line.moves[0].to_square))
    ):
        verb = "skewering" if capture.from_square == line.moves[ply].to_square else "using the skewer of"
        yield f"{verb} {_pair(board, front, back)}"


def _double_check(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    if len(line.boards[ply + 1].checkers()) > 1:
        yield "giving double check"


def _discovery(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    before, board, move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
    if before.is_castling(move):
        return
    if board.is_check() and move.to_square not in board.checkers():
        yield "giving a discovered check"
    if ply + 2 < plies:
        capture = line.moves[ply + 2]
        if (
            chess.BB_SQUARES[move.from_square] & chess.between(capture.from_square, capture.to_square)
            and move.to_square not in (capture.from_square, capture.to_square)
            and board.color_at(capture.to_square) == board.turn
            and capture.to_square != line.moves[ply + 1].from_square
            and capture.to_square in board.attacks(capture.from_square)
        ):
            yield f"uncovering an attack on {piece_on(board, capture.to_square)}"


def pins(board: chess.Board, side: chess.Color) -> Iterator[tuple[chess.Square, chess.Square, chess.Square]]:
    """Each slider of `side` that pins a piece to its king or queen, with that piece and the one behind it."""
    royal = board.occupied_co[not side] & (board.kings | board.queens)
    for slider in chess.scan_forward(board.occupied_co[side] & (board.bishops | board.rooks | board.queens)):
        for front in chess.scan_forward(board.attacks_mask(slider) & board.occupied_co[not side]):
            for back in chess.scan_forward(chess.ray(slider, front) & royal):
                is_shield = chess.between(slider, back) & board.occupied == chess.BB_SQUARES[front]
                if is_shield and value_at(board, back) > max(value_at(board, slider), value_at(board, front)):
                    yield slider, front, back


def _pin(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    """A pinned piece is won because it cannot run, or looks on because it cannot take."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    for slider, front, back in pins(board, line.side):
        falls = line.capture_of(front, ply + 1, min(plies, ply + 5))
        is_won = falls and (line.moves[falls].to_square == front or value_at(board, front) > value_at(board, slider))
        is_attacked = square == slider or front in board.attacks(square)
        cannot_run = is_won and is_attacked and board.piece_type_at(front) != chess.PAWN
        cannot_take = (
            square in board.attacks(front) & ~chess.ray(slider, front)
            and (value_at(board, square) > value_at(board, front) or not board.is_attacked_by(line.side, square))
            and not line.capture_of(square, ply + 1, ply + 2)
        )
        if cannot_run or cannot_take:
            verb = "pinning" if slider == square else "using the pin of"
            yield f"{verb} {piece_on(board, front)} to the {piece_name(board, back)}"


def _trap(line: Continuation, ply: int, plies: int) -> Iterator[str]:
    """A piece with nowhere to go is attacked, or is shut in by this move and fetched later."""
    board, earlier = line.boards[ply + 1], after(line.boards[ply], chess.Move.null())
    if board.is_check():
        return
    for square in chess.scan_forward(board.occupied_co[board.turn] & ~board.pawns & ~board.kings):
        if line.capture_of(square, ply + 1, min(plies, ply + 5)) and _has_nowhere_to_go(board, square):
            is_attacked = capture_gain(after(board, chess.Move.null()), square)
            if is_attacked or not (earlier.was_into_check() or _has_nowhere_to_go(earlier, square)):
                yield f"trapping {piece_on(board, square)}"


def _has_nowhere_to_go(board: chess.Board, square: chess.Square) -> bool:
    """Whether a piece of the side to move is lost on every square that it can reach, though no pin holds it."""
    moves = board.generate_legal_moves(from_mask=chess.BB_SQUARES[square])
    return not board.is_pinned(board.turn, square) and all(
        capture_gain(after(board, move), move.to_square) > value_at(board, move.to_square) for move in moves
    )


_FINDERS: dict[Callable[[Continuation, int, int], Iterator[str]], str | None] = {
    _hanging_piece: "hangingPiece",
    _discovery: "discoveredAttack",
    _fork: "fork",
    _skewer: "skewer",
    _trap: "trappedPiece",
    _pin: "pin",
    _double_check: None,
}
