"""Why a move is illegal, in words that a beginner can check on the board."""

import chess

from zermelo.words import side_name

_PAWN_HOME = {chess.WHITE: chess.BB_RANK_2, chess.BLACK: chess.BB_RANK_7}
_PAWN_STEP = {chess.WHITE: 8, chess.BLACK: -8}
_WAYS_TO_MOVE = {
    chess.PAWN: "a pawn moves one square forward, or two from its first square, and captures one square diagonally",
    chess.KNIGHT: "a knight moves two squares one way and one to the side",
    chess.BISHOP: "a bishop moves along diagonals",
    chess.ROOK: "a rook moves along ranks and files",
    chess.QUEEN: "a queen moves along ranks, files and diagonals",
    chess.KING: "a king moves one square",
}


def why_not(
    board: chess.Board, piece_type: chess.PieceType | None, origins: chess.Bitboard, target: chess.Square
) -> str:
    """Why no piece of this type on these squares can move to the target. With no type, `origins` is one square."""
    if not any(board.legal_moves):
        return f"the game has ended in {'checkmate' if board.is_check() else 'stalemate'}"
    ours = board.occupied_co[board.turn] if piece_type is None else board.pieces_mask(piece_type, board.turn)
    candidates = list(chess.SquareSet(ours & origins))
    if not candidates:
        return _why_no_piece(board, piece_type, origins)
    if target in candidates and (len(candidates) == 1 or piece_type != chess.PAWN):
        return f"{_piece(board, target)} is there already"
    if board.color_at(target) == board.turn:
        return f"{chess.square_name(target)} is occupied by {side_name(board.turn)}'s own {_name(board, target)}"

    # The piece that comes nearest to making the move is the one that was meant.
    for move in board.generate_pseudo_legal_moves(ours & origins, chess.BB_SQUARES[target]):
        if not board.is_castling(move):
            return _why_unsafe(board, move)
    for origin in sorted(candidates, key=lambda square: chess.square_distance(square, target)):
        if obstacle := _obstacle(board, origin, target):
            return obstacle
    name, destination = _name(board, candidates[0]), chess.square_name(target)
    subject = f"{_piece(board, candidates[0])} cannot" if len(candidates) == 1 else f"no {name} can"
    return f"{subject} reach {destination}: {_WAYS_TO_MOVE[board.piece_type_at(candidates[0]) or chess.PAWN]}"


def why_no_castling(board: chess.Board, *, kingside: bool) -> str:
    """Why the side to move cannot castle on that wing."""
    refusal = f"{side_name(board.turn)} cannot castle {'kingside' if kingside else 'queenside'}"
    king = board.king(board.turn)
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    rights = chess.SquareSet(board.clean_castling_rights() & home)
    rook = next((square for square in rights if king is not None and (square > king) == kingside), None)
    if king is None or rook is None:
        return f"{refusal} because the king or that rook has moved, or the rook is gone"
    if board.is_check():
        return f"{refusal} because the king is in check from {_pieces(board, board.checkers())}"

    king_to = chess.lsb(home & (chess.BB_FILE_G if kingside else chess.BB_FILE_C))
    rook_to = chess.lsb(home & (chess.BB_FILE_F if kingside else chess.BB_FILE_D))
    crossed = chess.SquareSet.between(king, king_to)
    needed = crossed | chess.SquareSet.between(rook, rook_to) | chess.SquareSet([king_to, rook_to])
    if blockers := (needed & board.occupied) - chess.SquareSet([king, rook]):
        return f"{refusal} because {_pieces(board, blockers)} {'is' if len(blockers) == 1 else 'are'} in the way"
    for square in crossed:
        if attackers := board.attackers(not board.turn, square):
            crossing = chess.square_name(square)
            return f"{refusal} because the king would cross {crossing}, attacked by {_pieces(board, attackers)}"
    # In Chess960 the rook itself may be what shields the king's new square.
    after = board.copy(stack=False)
    after.remove_piece_at(rook)
    attackers = after.attackers(not board.turn, king_to)
    return f"{refusal} because the king would be in check from {_pieces(board, attackers)}"


def _why_no_piece(board: chess.Board, piece_type: chess.PieceType | None, origins: chess.Bitboard) -> str:
    square = chess.lsb(origins)
    if piece_type is None:
        if board.piece_at(square):
            return f"{_piece(board, square)} is {side_name(not board.turn)}'s, and it is {side_name(board.turn)}'s move"
        return f"there is no piece on {chess.square_name(square)}"
    file, rank = chess.FILE_NAMES[chess.square_file(square)], chess.RANK_NAMES[chess.square_rank(square)]
    places = {
        chess.BB_SQUARES[square]: f" on {file}{rank}",
        chess.BB_FILES[chess.square_file(square)]: f" on the {file}-file",
        chess.BB_RANKS[chess.square_rank(square)]: f" on rank {rank}",
    }
    return f"{side_name(board.turn)} has no {chess.piece_name(piece_type)}{places.get(origins, '')}"


def _why_unsafe(board: chess.Board, move: chess.Move) -> str:
    after = board.copy(stack=False)
    after.push(move)
    king = after.king(board.turn)
    assert king is not None
    attackers = after.attackers(after.turn, king)
    if king == move.to_square:
        return f"the king would be in check from {_pieces(after, attackers)}"
    if standing := attackers & board.checkers():
        return f"it leaves the king in check from {_pieces(after, standing)}"
    if board.is_pinned(board.turn, move.from_square):
        return f"{_piece(board, move.from_square)} is pinned to the king by {_pieces(after, attackers)}"
    return f"taking en passant would expose the king to {_pieces(after, attackers)}"


def _obstacle(board: chess.Board, origin: chess.Square, target: chess.Square) -> str | None:
    """What blocks a piece that otherwise moves this way; None if it never moves that way."""
    path = chess.SquareSet.between(origin, target)
    if board.piece_type_at(origin) == chess.PAWN:
        if chess.BB_PAWN_ATTACKS[board.turn][origin] & chess.BB_SQUARES[target]:
            return _why_no_pawn_capture(board, target)
        step = _PAWN_STEP[board.turn]
        at_home = chess.BB_SQUARES[origin] & _PAWN_HOME[board.turn]
        if target != origin + step and not (at_home and target == origin + 2 * step):
            return None
        path.add(target)
    else:
        alone = chess.BaseBoard.empty()
        alone.set_piece_at(origin, board.piece_at(origin))
        if target not in alone.attacks(origin):
            return None
    blocker = min(path & board.occupied, key=lambda square: chess.square_distance(origin, square))
    return f"{_piece(board, origin)} is blocked by {_piece(board, blocker)}"


def _why_no_pawn_capture(board: chess.Board, target: chess.Square) -> str:
    passed = target - _PAWN_STEP[board.turn]
    passing_rank = chess.BB_RANK_5 if board.turn == chess.WHITE else chess.BB_RANK_4
    if passed in board.pieces(chess.PAWN, not board.turn) & passing_rank:
        return f"{_piece(board, passed)} can be taken en passant only right after it has advanced two squares"
    return f"there is nothing to capture on {chess.square_name(target)}"


def _name(board: chess.Board, square: chess.Square) -> str:
    piece_type = board.piece_type_at(square)
    assert piece_type is not None
    return chess.piece_name(piece_type)


def _piece(board: chess.Board, square: chess.Square) -> str:
    return f"the {_name(board, square)} on {chess.square_name(square)}"


def _pieces(board: chess.Board, squares: chess.SquareSet) -> str:
    return " and ".join(_piece(board, square) for square in squares)
