import io
import pickle
import tracemalloc

import chess.pgn
import pytest
from hypothesis import given, settings, strategies

from engine.errors import InputError
from tests.formats.games import boards
from zermelo.formats.limits import MAX_GAME_PLIES, MAX_VARIATION_DEPTH
from zermelo.formats.pgn import game_text, parse_game, read_game_texts, read_games
from zermelo.formats.records import Skipped

GOOD = '[Event "good"]\n\n1. d4 d5 1/2-1/2\n\n'
ANNOTATED = r"""[Event "Club \"A\" \\ final"]
[White "Réti"]
[Opening "Open [game]"]

{ Before } 1. e4 $1 { [%clk 0:03:00] } 1... e5 ( { Sharper is } 1... c5 2. Nf3 ( 2. c3 d5 ) 2... d6 )
( 1... e6 $5 ) 2. Nf3 -- 3. Nxe5 { The end } 1-0
"""


def sans(record):
    return " ".join(node.san() for node in record.game.mainline())


@pytest.mark.parametrize(
    "text",
    [
        "e4 e5 Nf3",
        "1.e4 e5 2.Nf3",
        '[Event "x"] // the first round\n[Site "y"] # away\n\n1. e4 e5 2. Nf3 *',
        '[Event "x"] [Site "y"] 1. e4 e5 2. Nf3 *',
        '[event "x"]\n\n\n[Site "y"]\n1. e4\n\ne5\n\n2.\nNf3 1-0',
        'My best games\n=============\n# one\n% two\n\n[Event "x"]\n\n1. e4 e5 2. Nf3 *\n\nThat is all.',
        '[White "John "Jack" Doe"]\n[Site "C:\\games\\"]\n1. e2e4 e7-e5 2. ♘f3 ½-½',
        "[Event \u201cx\u201d]\n1. e4!? 1\u2026 e5?? 2. Nf3 +- 1\u20130",
        "1. e4 ; a { remark\ne5 \\$14 2. Nf3= {two\n\n[%clk 1:00:00] lines} 0-1 {resigns}",
        '[Variant "From Position"]\n[FEN ""]\n1. e4 e5 2. Nf3',
    ],
)
def test_a_game_is_read_as_found_in_the_wild(saved, text):
    assert [sans(record) for record in read_games(saved(text))] == ["e4 e5 Nf3"]


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 1-0 1. d4 0-1",
        "1. e4\n\n1. d4\n",
        '[Event "a"]\n1. e4\n[Event "b"]\n1. d4',
        '[Event "a"] 1. e4 *[Event "b"] 1. d4 *',
        '[Event "a"]\n1. e4 *\n\nRound 2\n\n[Event "b"]\n1. d4',
    ],
)
def test_games_are_told_apart_without_the_usual_separators(saved, text):
    assert [sans(record) for record in read_games(saved(text))] == ["e4", "d4"]


def test_tags_comments_and_variations_come_out_as_python_chess_keeps_them(saved):
    (record,) = read_games(saved(ANNOTATED))
    assert game_text(record.game).split() == str(chess.pgn.read_game(io.StringIO(ANNOTATED))).split()
    assert record.game.headers["Event"] == 'Club "A" \\ final'


@pytest.mark.parametrize("name", ["Chess960", "chess 960", "fischerandom", "Fischer Random", "FRC", "Freestyle", None])
def test_chess960_is_known_by_any_name_or_by_its_castling_rights(saved, name):
    tag = f'[Variant "{name}"]' if name else ""
    (record,) = read_games(saved(f'{tag}[FEN "nbbqrkrn/pppppppp/8/8/8/8/PPPPPPPP/NBBQRKRN w KQkq - 0 1"]\n1. O-O *'))
    assert record.game.end().board().board_fen().endswith("NBBQRRKN")


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        ("1. e4 e5\n2. Ke3 *", 7, "White's move 2: Ke3 is illegal"),
        ("1. e4 e5 2. Sf3 *", 6, "'Sf3' is not a move"),
        ("1. e4 e5 2. Pf3 d6 *", 6, "Pf3 is ambiguous: it could be Nf3 or f3"),
        ("1. e4 e5 (1... c5) 2. Nc3 Nc6) 2. Nf3 Nf6 *", 6, "never opened, and the main line does not go on with '2.'"),
        ("1. e4 e5 {or} Nc3 Nc6 first} 2. Nf3 Nf6 *", 6, "never opened, and the main line does not go on with '2.'"),
        ("1. e4 e5 {or 2. Nf3 Nc6 {so} 3. Bb5 *", 6, "another { inside it, and the main line does not go on"),
        ('[Variant "King of the Hill"]\n1. e4 *', 5, "is not standard chess"),
        ('[Variant "Three-check"]\n1. e4 *', 5, "is not standard chess"),
        ('[Variant "Odd"]\n1. e5 *', 7, "the variant 'Odd' is unknown"),
        ("1. e4 (1. d4 *", 6, "opened with ( and never closed"),
        ("1. e4 {oops\ne5 *", 6, "opened with { and never closed"),
        ('[Variant "Crazyhouse"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *', 5, "'Crazyhouse' is not standard chess"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n*', 5, "a king is missing"),
        ("1. e4" + " (1. d4" * (MAX_VARIATION_DEPTH + 1) + ")" * (MAX_VARIATION_DEPTH + 1), 6, "nested more than"),
    ],
)
def test_one_bad_game_is_named_and_the_rest_are_read(saved, bad, line, cause):
    before, skipped, after = read_games(saved(f'{GOOD}[Event "bad"]\n{bad}\n\n{GOOD}'))
    assert (sans(before), sans(after), after.number) == ("d4 d5", "d4 d5", 3)
    assert f"input.txt, line {line}: game 2: " in str(skipped)
    assert cause in skipped.cause


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("1. e4 0\u20131", "0-1"),
        ('[Result "½-½"] 1. e4 ½-½', "1/2-1/2"),
        ('[Result "1-0"] 1. e4 *', "1-0"),
        ("e4", "*"),
    ],
)
def test_the_result_comes_from_the_tag_or_else_from_the_moves(saved, text, result):
    (record,) = read_games(saved(text))
    assert record.game.headers["Result"] == result


def test_a_file_whose_only_game_is_bad_is_one_error(saved):
    with pytest.raises(InputError, match="line 1: game 1: the variant 'Atomic'"):
        list(read_games(saved('[Variant "Atomic"]\n1. e4 *')))


def test_the_longest_game_is_read_sent_and_written_and_a_longer_one_refused(saved):
    shuffle = "Nf3 Nf6 Ng1 Ng8 " * (MAX_GAME_PLIES // 4)
    longest, longer = (
        parse_game(pickle.loads(pickle.dumps(text))) for text in read_game_texts(saved(f"{shuffle}*\n{shuffle}e4 *"))
    )
    assert game_text(longest.game).count("N") == MAX_GAME_PLIES
    assert "longer than 20,000 plies" in longer.cause


def test_the_deepest_variation_is_read_and_written(saved):
    (record,) = read_games(saved("1. e4" + " (1. d4" * MAX_VARIATION_DEPTH + ")" * MAX_VARIATION_DEPTH))
    assert game_text(record.game).count("d4") == MAX_VARIATION_DEPTH


def test_memory_does_not_grow_with_the_file(saved):
    def peak(games):
        path = saved(GOOD * games)
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_game_texts(path)) == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4000) < 2 * peak(400)


@settings(max_examples=30)
@given(boards)
def test_games_written_by_python_chess_are_read_back(tmp_path_factory, board):
    path = tmp_path_factory.getbasetemp() / "written.pgn"
    path.write_text(str(chess.pgn.Game.from_board(board)))
    (record,) = read_games(path)
    assert list(record.game.mainline_moves()) == board.move_stack


PIECES_OF_PGN = [
    "e4",
    "e5",
    "Nf3",
    "1.",
    "(",
    ")",
    "{",
    "}",
    ";",
    "\n",
    "\n\n",
    "*",
    "1-0",
    "$1",
    "!?!",
    "--",
    "[",
    '"',
]
PIECES_OF_PGN += ['[A "b"]', '[FEN "x"]', '[Variant "?"]', "\\", "+-"]


@settings(max_examples=300)
@given(strategies.lists(strategies.sampled_from(PIECES_OF_PGN), max_size=14))
def test_a_damaged_game_never_reaches_the_one_before_it(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "damaged.pgn"
    path.write_text(GOOD + " ".join(pieces))
    first, *rest = read_games(path)
    assert sans(first) == "d4 d5"
    assert all(isinstance(record, Skipped) or game_text(record.game) for record in rest)
