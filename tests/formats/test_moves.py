import chess
import pytest
from hypothesis import given, settings, strategies

from tests.formats.games import boards
from zermelo.formats.moves import MoveError, parse_move

START = chess.STARTING_FEN
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTES = "3r3k/4P3/8/8/8/8/8/K7 w - - 0 1"
PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"
PAWN_OR_BISHOP = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1"
ONLY_BISHOP = "4k3/8/8/8/8/2n5/3B4/4K3 w - - 0 1"
CENTRE = "4k3/8/8/8/4p3/3P4/1P6/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("fen", "spellings", "uci"),
    [
        (START, "e4|E4|e2e4|E2E4|e2-e4|e2 e4|Pe4|♙e4|e4!?|e2\u2013e4| e4 ", "e2e4"),
        (START, "Nf3|nf3|NF3|g1f3|Ng1-f3|Ngf3|♘f3|♞f3|Nf3!!", "g1f3"),
        (START, "b4|B4|b2b4|B2B4|B2-B4", "b2b4"),
        (CASTLES, "O-O|0-0|o-o|OO|00|e1g1|e1h1|Ke1g1|0\u20130", "e1g1"),
        (CASTLES, "O-O-O|0-0-0+|ooo|e1c1|e1a1", "e1c1"),
        (PROMOTES, "e8Q|e8=Q|e8q|e7e8q|e8(Q)|e8/Q|e8=♕+", "e7e8q"),
        (PROMOTES, "exd8=N|ed8n|e7xd8N", "e7d8n"),
        (PASSANT, "exd6|exd6 e.p.|exd6ep|exd6e.p.+|ed6|e5:d6|e5\u00d7d6|EXD6", "e5d6"),
        (PAWN_OR_BISHOP, "bxc3|bc3", "b2c3"),
        (PAWN_OR_BISHOP, "Bxc3|BXC3|bdxc3", "d2c3"),
        (ONLY_BISHOP, "bxc3|bc3", "d2c3"),
    ],
)
def test_a_move_is_understood_however_it_is_typed(fen, spellings, uci):
    typed = spellings.split("|")
    assert {text: parse_move(chess.Board(fen), text).uci() for text in typed} == dict.fromkeys(typed, uci)


@pytest.mark.parametrize(
    ("fen", "text"),
    [(START, "Sf3"), (START, "Cf3"), (START, "\u041af3"), (CENTRE, "Dxe4"), (CENTRE, "Dd4"), (PROMOTES, "e8D")],
)
def test_another_languages_piece_is_never_taken_for_a_pawn(fen, text):
    with pytest.raises(MoveError, match=f"'{text}' is not a move: the piece letters are"):
        parse_move(chess.Board(fen), text)


@pytest.mark.parametrize(
    ("fen", "text", "reason"),
    [
        ("4r1k1/8/8/8/8/8/4N3/4K3 w - -", "Nc3", "the knight on e2 is pinned to the king by the rook on e8"),
        ("4r1k1/8/8/8/8/8/P7/4K3 w - -", "a3", "it leaves the king in check from the rook on e8"),
        ("3r2k1/8/8/8/8/8/8/4K3 w - -", "Kd1", "the king would be in check from the rook on d8"),
        ("6k1/8/8/1K2Pp1r/8/8/8/8 w - f6", "exf6", "en passant would expose the king to the rook on h5"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - -", "exd6", "en passant only right after"),
        (START, "Bc4", "the bishop on f1 is blocked by the pawn on e2"),
        (START, "bc4", "the bishop on f1 is blocked by the pawn on e2"),
        ("4k3/8/8/4p3/4P3/8/8/4K3 w - -", "e5", "the pawn on e4 is blocked by the pawn on e5"),
        (START, "Nd2", "d2 is occupied by White's own pawn"),
        (START, "Ng1", "the knight on g1 is there already"),
        (START, "Nd4", "no knight can reach d4: a knight moves"),
        (START, "e5", "the pawn on e2 cannot reach e5: a pawn moves"),
        (START, "exd3", "there is nothing to capture on d3"),
        (START, "e7e5", "the pawn on e7 is Black's, and it is White's move"),
        (START, "e4e5", "there is no piece on e4"),
        (START, "e4=Q", "only a pawn that reaches the last rank"),
        (START, "--", "a player cannot pass"),
        (CASTLES, "Qd4", "White has no queen$"),
        (CASTLES, "Rbd1", "White has no rook on the b-file"),
        (CENTRE, "Bb3", "White has no bishop"),
        (START, "O-O", "cannot castle kingside because the bishop on f1 and the knight on g1 are in the way"),
        ("4k3/8/8/8/8/8/8/R3K2R w K -", "O-O-O", "cannot castle queenside because the king or that rook has moved"),
        ("4r1k1/8/8/8/8/8/8/4K2R w K -", "e1g1", "because the king is in check from the rook on e8"),
        ("5rk1/8/8/8/8/8/8/4K2R w K -", "O-O", "because the king would cross f1, attacked by the rook on f8"),
        ("k5r1/8/8/8/8/8/8/4K2R w K -", "O-O", "because the king would be in check from the rook on g8"),
        ("4k3/8/8/8/8/8/8/1N2KN2 w - -", "Nd2", "ambiguous: it could be Nbd2 or Nfd2"),
        (PROMOTES, "e8", "needs a piece to promote to: e8=B, e8=N, e8=Q\\+ or e8=R\\+"),
        ("R5k1/5ppp/8/8/8/8/8/K7 b - -", "h6", "the game has ended in checkmate"),
    ],
)
def test_an_illegal_move_is_told_why(fen, text, reason):
    with pytest.raises(MoveError, match=reason):
        parse_move(chess.Board(fen), text)


def test_the_castling_rook_does_not_shield_its_king_in_chess960():
    board = chess.Board("6k1/8/8/8/8/8/8/rR2K3 w B -", chess960=True)
    with pytest.raises(MoveError, match="would be in check from the rook on a1"):
        parse_move(board, "O-O-O")


@settings(max_examples=60)
@given(boards)
def test_every_legal_move_is_read_back_from_python_chess_notations(board):
    for move in board.legal_moves:
        for text in (board.san(move), board.lan(move), board.uci(move)):
            assert parse_move(board, text) == move


@settings(max_examples=25)
@given(boards)
def test_every_other_move_gets_a_reason(board):
    for target in chess.SQUARE_NAMES:
        for text in (target, f"N{target}", f"B{target}", f"R{target}", f"Q{target}", f"K{target}", "O-O", "O-O-O"):
            try:
                expected = board.parse_san(text)
            except ValueError:
                with pytest.raises(MoveError, match=r"(illegal|ambiguous|promote to): \w.*\S$"):
                    parse_move(board, text)
            else:
                assert parse_move(board, text) == expected


@given(boards, strategies.text("abeghxKNBQP1248O0-=+\n\u212a ", max_size=6))
def test_any_text_is_a_legal_move_or_one_line_of_error(board, text):
    try:
        assert board.is_legal(parse_move(board, text))
    except MoveError as error:
        assert "\n" not in str(error)
