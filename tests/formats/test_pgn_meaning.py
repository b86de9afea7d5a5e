"""PGN that a careless reader takes for another game."""

import chess
import chess.pgn
import pytest

from zermelo.cli.main import invoke
from zermelo.formats.pgn import game_text, parse_game, read_game_texts
from zermelo.formats.pgn.comments import comments_of, copy_game

ITALIAN = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5"
BOTH_CAN_CASTLE = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5"
STALE_RIGHT = '[FEN "3k4/8/8/8/8/8/1r6/R5K1 w Q - 0 1"]'
ROOK_ENDING = '[FEN "3rk3/8/8/8/8/8/8/R3K3 w - - 0 1"]'


@pytest.fixture
def read(saved):
    def read(text):
        (record,) = map(parse_game, read_game_texts(saved(text)))
        return record

    return read


def sans(record):
    return [node.san() for node in record.game.mainline()]


def movetext(record):
    return " ".join(game_text(record.game).partition("\n\n")[2].split())


@pytest.mark.parametrize(
    ("result", "end", "more"),
    [
        ("0-0", "0-0", []),
        ("0-0", "0\u20130 {neither came}", []),
        ("0-0", "0 - 0", []),
        ("0:0", "0:0", []),
        ("--", "--", []),
        ("1/2-0", "1/2-0", []),
        ("0-0", "4. 0-0", ["O-O"]),
        ("0-0", "4. 0-0 Nf6 0-0", ["O-O", "Nf6"]),
        ("0-0", "4. d3 Nf6 5. 0-0 0-0", ["d3", "Nf6", "O-O"]),
        ("0-0", "4. d3 Nf6 5. 0-0 0-0 0-0", ["d3", "Nf6", "O-O", "O-O"]),
        ("0-0", "4. d3 Nf6 5. 0-0 0-0 *", ["d3", "Nf6", "O-O", "O-O"]),
        ("1-0", "0-0", ["O-O"]),
    ],
)
def test_a_last_word_that_repeats_the_result_tag_is_no_move(read, result, end, more):
    record = read(f'[Result "{result}"]\n\n{ITALIAN} {end}')
    assert (sans(record)[6:], record.game.headers["Result"], record.warnings) == (more, result, ())
    assert sans(read(game_text(record.game))) == sans(record)


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        *((typed, "1/2-1/2") for typed in ("½-½", "½ \u2013 ½", "½", "1/2", "0.5-0.5", "0,5:0,5", "Draw", "remis")),
        *((typed, "1-0") for typed in ("1:0", "1 - 0", "1\u20130", "1-O", "+:-", "1F-0F")),
        *((typed, "0-1") for typed in ("0:1", "0\u20141", "-:+")),
    ],
)
def test_a_result_is_read_as_typed_in_the_tag_or_after_the_moves(read, typed, result):
    for text in (f'[Result "{typed}"] 1. e4 e5', f"1. e4 e5 {typed}"):
        assert movetext(read(text)) == f"1. e4 e5 {result}"


def test_a_last_evaluation_symbol_is_no_result(read):
    assert movetext(read("1. e4 e5 +-")) == "1. e4 e5 $18 *"


@pytest.mark.parametrize("null", ["<>", "--", "Z0", "0000", "@@@@"])
def test_after_a_null_move_the_same_side_castles(read, null):
    board = read(f"{BOTH_CAN_CASTLE} 4. Nc3 {null} 5. O-O").game.end().board()
    assert (board.king(chess.WHITE), board.king(chess.BLACK)) == (chess.G1, chess.E8)


@pytest.mark.parametrize("rest", ["4. Nc3 5. O-O", "4. Nc3 ... 5. O-O", "4. Nc3 \u2014 5.O-O", "4... O-O"])
def test_a_move_is_not_given_to_the_other_side_when_one_is_missing(read, rest):
    assert "O-O is numbered as" in read(f"{BOTH_CAN_CASTLE} {rest}").cause


def test_wrong_numbers_are_harmless_where_only_one_side_can_play_the_move(read):
    assert sans(read("1. Nf3 2. Nf6 3. g3 3. g6")) == ["Nf3", "Nf6", "g3", "g6"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("2. Nf3 (=) Nc6", "2. Nf3 { (=) } 2... Nc6"),
        ("2. Nf3(=) Nc6", "2. Nf3 { (=) } 2... Nc6"),
        ("2. Nf3 (!) Nc6", "2. Nf3 $1 Nc6"),
        ("2. Nf3 ($142 2. Nc3) Nc6", "2. Nf3 ( 2. Nc3 $142 ) 2... Nc6"),
        ("2. Nf3 {a} (2. f4) {b} (2. d4) {c} Nc6", "2. Nf3 { a } ( 2. f4 ) { b } ( 2. d4 ) { c } 2... Nc6"),
        ("2. Nf3 (2. f4 d5 (2... d6) {a}) {b}", "2. Nf3 ( 2. f4 d5 ( 2... d6 ) { a } ) { b }"),
    ],
)
def test_a_mark_or_a_comment_stays_where_it_stood(read, typed, written):
    record = read(f"1. e4 e5 {typed} *")
    assert (movetext(record), record.warnings) == (f"1. e4 e5 {written} *", ())
    assert game_text(copy_game(record.game)) == game_text(record.game)


def test_a_clock_after_a_variation_is_still_its_moves(read):
    move = read("1. e4 (1. d4) {[%clk 0:03:00]} e5").game.next()
    assert (move.clock(), comments_of(move.next())) == (180, [])


@pytest.mark.parametrize("variant", ["Standard", "chess", "From Position", "Odds Chess"])
def test_a_stale_castling_right_does_not_make_a_standard_game_chess960(read, variant):
    game = read(f'[Variant "{variant}"]\n{STALE_RIGHT}\n1. Kf1').game
    assert (game.board().chess960, game.board().castling_rights) == (False, 0)
    assert "960" not in game_text(game)


def test_a_game_that_castles_as_in_chess960_is_chess960_whatever_its_tag(read):
    game = read('[Variant "Standard"][FEN "nbbqrkrn/pppppppp/8/8/8/8/PPPPPPPP/NBBQRKRN w KQkq - 0 1"] 1. O-O').game
    assert game.end().board().board_fen().endswith("NBBQRRKN")


@pytest.mark.parametrize("variant", ["Odds Chess", "odds", "Handicap", "Kids Chess", "Romantic", "Grand Prix"])
def test_a_name_is_not_refused_for_holding_the_letters_of_another_variant(read, variant):
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1"
    assert sans(read(f'[Variant "{variant}"]\n[FEN "{fen}"]\n1. e4')) == ["e4"]


@pytest.mark.parametrize("variant", ["Antichess", "S-Chess", "3-check", "Racing Kings", "Bughouse", "Atomic"])
def test_other_rules_are_refused(read, variant):
    assert "is not standard chess" in read(f'[Variant "{variant}"]\n1. e4').cause


@pytest.mark.parametrize("moves", ["1. Rb1 (1. Ta2) Rd7", "1. Rb1 Td7", "1. Rb1 (1. Cf3)"])
def test_r_is_not_a_rook_in_a_game_with_french_or_spanish_letters(read, moves):
    assert "White's move 1: Rb1 is ambiguous: R is the king" in read(f"{ROOK_ENDING} {moves}").cause


def test_one_foreign_letter_does_not_spoil_an_english_game(read):
    assert sans(read(f"{ROOK_ENDING} 1. Rb1 (1. Ta2) Kf7")) == ["Rb1", "Kf7"]


def test_a_review_leaves_a_comment_after_its_variation(saved, tmp_path):
    path, out = saved("1. e4 e5 (1... c5) {after} 2. Nf3 *"), tmp_path / "out.pgn"
    assert invoke(["review", str(path), "--nodes", "100", "--jobs", "1", "--pgn", str(out)]) == 0
    assert "( 1... c5 ) { after }" in " ".join(out.read_text().split())
