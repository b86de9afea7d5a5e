import pytest

from engine.errors import InputError
from zermelo.formats.openings import read_openings
from zermelo.formats.pgn import game_text, read_games
from zermelo.formats.positions import parse_position

GOOD = '[Event "good"]\n\n1. d4 d5 1/2-1/2\n\n'
MOVES = "1. e4 e5 2. Nf3 Nc6 *"


def sans(record):
    return " ".join(node.san() for node in record.game.mainline())


def movetext(record):
    return " ".join(game_text(record.game).partition("\n\n")[2].split())


def between_good_games(saved, text):
    before, record, after = read_games(saved(f'{GOOD}[Event "warning"]\n{text}\n\n{GOOD}'))
    assert (sans(before), sans(after), after.number, before.warnings, after.warnings) == ("d4 d5", "d4 d5", 3, (), ())
    assert sans(record) == "e4 e5 Nf3 Nc6"
    return record


@pytest.mark.parametrize(
    ("typed", "cause", "written"),
    [
        ("e5 (1... c5 2. Nf3.) 2. Nf3", "'Nf3.' is not a move", "e5 ( 1... c5 { 2. Nf3. } ) 2. Nf3"),
        ("(1. e5) e5 2. Nf3", "move 1 in a variation: e5 is illegal", "{ 1. e5 } 1... e5 2. Nf3"),
        ("(a fine move) e5 2. Nf3", "'a' is not a move", "{ a fine move } 1... e5 2. Nf3"),
        ("e5 (1... c5 2. Sf3 (2. c3) d6) 2. Nf3", "'Sf3'", "e5 ( 1... c5 { 2. Sf3 ( 2. c3 ) d6 } ) 2. Nf3"),
        ("e5 2. Nf3 (2... Nc6 3. Bb5) 2...", "does not replace", "e5 2. Nf3 { 2... Nc6 3. Bb5 } 2..."),
        ("e5 2. Nf3 (2... --) 2...", "does not replace", "e5 2. Nf3 { 2... -- } 2..."),
        ("{good}} e5 2. Nf3", "closed with } but was never opened", "{ good } 1... e5 2. Nf3"),
        ("{good} move} e5 2. Nf3", "never opened", "{ good } { move } 1... e5 2. Nf3"),
        ("best since 1972} e5 2. Nf3", "never opened", "{ best since 1972 } 1... e5 2. Nf3"),
        ("{or {say} d4} e5 2. Nf3", "another { inside", "{ or (say) d4 } 1... e5 2. Nf3"),
        ("e5 (1... c5)) 2. Nf3", "closed with ) but was never opened", "e5 ( 1... c5 ) 2. Nf3"),
        (") e5 2. Nf3", "never opened", "e5 2. Nf3"),
        ("e5 ((1... c5) 2. Nf3", "opened with ( twice", "e5 ( 1... c5 ) 2. Nf3"),
        ("e5 (1... c5 2. c3 d5 2. Nf3", "not closed with )", "e5 ( 1... c5 2. c3 d5 ) 2. Nf3"),
        ("e5 (1... c5; 2. c3) 2. Nf3", "a stray ; or {", "e5 ( 1... c5 2. c3 ) 2. Nf3"),
        ("e5 (1... {c5) {or} 2. Nf3", "a stray ; or {", "e5 ( 1... c5 ) { or } 2. Nf3"),
        ("$12345 e5 2. Nf3", "not an annotation glyph", "{ $12345 } 1... e5 2. Nf3"),
        ("] e5 2. Nf3", "']' is not a move", "{ ] } 1... e5 2. Nf3"),
    ],
)
def test_a_fault_beside_the_main_line_is_named_and_its_text_kept(saved, caplog, typed, cause, written):
    record = between_good_games(saved, f"\n1. e4 {typed}\nNc6 *")
    (warning,) = record.warnings
    assert "input.txt, line 7: game 2: " in warning
    assert cause in warning
    assert movetext(record) == f"1. e4 {written} Nc6 *"
    assert caplog.messages == [warning]


@pytest.mark.parametrize(
    "tag",
    [
        '[Annotator "Anon]',
        '[Annotator Anon"]',
        "[Annotator Anon]",
        "[Annotator 'Anon']",
        '[Annotator "Anon"',
        '[Annotator "Anon',
        'Annotator "Anon"]',
        '{[Annotator "Anon"]',
        '[(Annotator "Anon"]',
        '[[Annotator "Anon"]',
    ],
)
def test_a_tag_that_lacks_a_quote_or_a_bracket_is_read(saved, tag):
    record = between_good_games(saved, f'{tag}\n[White "W"]\n\n{MOVES}')
    assert [record.game.headers[name] for name in ("Event", "Annotator", "White")] == ["warning", "Anon", "W"]
    (warning,) = record.warnings
    assert "line 6: game 2: " in warning
    assert "is not of the form" in warning


def test_a_damaged_tag_does_not_swallow_the_rest_of_its_line(saved):
    record = between_good_games(saved, f'[Annotator "Anon] [White "W"] {MOVES}')
    assert (record.game.headers["Annotator"], record.game.headers["White"]) == ("Anon", "W")


def test_stray_text_among_the_tags_is_a_comment_and_does_not_make_two_games(saved):
    record = between_good_games(saved, f'[Site "x"] (round one)\n[Round "1"] replayed [White "y"]\n["z"]\n\n{MOVES}')
    assert "line 6: game 2: '(round one)' follows the tag Site" in record.warnings[0]
    assert movetext(record) == f'{{ (round one) }} {{ replayed }} {{ ["z"] }} {MOVES}'
    assert (len(record.warnings), record.game.headers["White"]) == (3, "y")


def test_an_unknown_variant_is_tried_as_chess(saved):
    record = between_good_games(saved, f'[Variant "Regular"]\n\n{MOVES}')
    (warning,) = record.warnings
    assert "line 6: game 2: the variant 'Regular' is unknown" in warning
    assert movetext(record) == f"{{ Variant: Regular }} {MOVES}"


def test_a_fault_in_an_opening_is_named(saved, caplog):
    (opening,) = read_openings(saved("1. e4 (1. e5) e5 *"))
    assert len(opening.board.move_stack) == 2
    assert "line 1: game 1: White's move 1 in a variation" in caplog.text


def test_a_fault_in_typed_moves_is_an_error():
    with pytest.raises(InputError, match=r"e5 is illegal[^;]*$"):
        parse_position("e4 (e5) e5")
