import json
import sqlite3
from contextlib import closing
from pathlib import Path

import chess
import pytest

from engine.errors import InputError
from tests.library.games import MISSED_MATE, add, add_pgn, add_reviewed, line, pgn, read_back
from zermelo.cli.main import invoke
from zermelo.library.database import LibraryError, NotFoundError, default_path
from zermelo.library.export import games_pgn
from zermelo.library.games import Library, Search


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(pgn() + pgn("1. e4 Ke7") + pgn("1. d4 {mine} (1. c4) d5", White="Änna"), "utf-8")
    return lambda *arguments: (invoke(arguments), *capsys.readouterr())


def test_a_second_import_adds_only_what_is_new_and_an_export_gives_all_back(run):
    status, printed, errors = run("import", "games.pgn", "--json")
    assert (status, json.loads(printed)) == (0, {"added": 2, "known": 0, "skipped": 1})
    assert "games.pgn, line 11: game 2" in errors
    assert json.loads(run("export", "out.pgn", "--json")[1])["games"] == 2
    _, second = read_back(Path("out.pgn").read_text("utf-8"))
    assert (second.headers["White"], len(second.variations), "mine" in str(second)) == ("Änna", 2, True)
    Path("more.pgn").write_text(pgn("1. Nf3"))
    assert f"1 game added to {default_path()}, 2 already known" in run("import", "out.pgn", "more.pgn")[1]
    assert "Wrote 1 game to" in run("export", "out.pgn", "--search", "zukertort")[1]


def test_a_file_that_cannot_be_used_does_not_keep_out_the_others(run):
    Path("variant.pgn").write_text(pgn(Variant="Atomic"))
    status, printed, errors = run("import", "variant.pgn", "missing.pgn", "games.pgn", "--json")
    assert (status, json.loads(printed)["added"], errors.count("error: ")) == (2, 2, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("import", "give a PGN file"),
        ("import missing.pgn", "missing.pgn: no such file"),
        ("import games.pgn --library games.pgn", "games.pgn is not a library"),
        ("import games.pgn --library .", "is not a file"),
        ("import games.pgn --library no/folder.sqlite", "cannot write"),
        ("export out.pgn --library missing.sqlite", "there is no library at missing.sqlite"),
        ("export own.sqlite --library own.sqlite", "it is the same file"),
        ("export own.sqlite --library own.sqlite --puzzles", "it is the same file"),
    ],
)
def test_bad_arguments_are_named_and_harm_no_file(run, library, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, printed, errors = run(*arguments.split())
    assert (status, printed, message in errors) == (2, "", True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def execute(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 2"), "format version 2"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "not a library"),
        (lambda path: path.write_bytes(b"x"), "not a library"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
        (lambda path: path.write_bytes(b"\0" * 100 + path.read_bytes()[100:]), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(run, spoil, message):
    run("import", "games.pgn")
    spoil(default_path())
    before = default_path().read_bytes()
    for command in (["import", "games.pgn"], ["export", "out.pgn"]):
        status, _, errors = run(*command)
        assert (status, message in errors, str(default_path()) in errors) == (2, True, True)
    assert default_path().read_bytes() == before


def test_a_changed_value_is_never_misread(library):
    game_id = add_reviewed(library, MISSED_MATE)
    library.query("""UPDATE reviews SET analysis = replace(analysis, '"nodes":', '"nodes":1')""")
    assert (library.review(game_id), library.entry(game_id)["review"]) == (None, "waiting")
    library.query("UPDATE texts SET pgn = replace(pgn, 'Qf3', 'Qh3')")
    with pytest.raises(LibraryError, match="damaged"):
        library.game(game_id)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (pgn("1. e2e4 {good} e7e5 $1 (1... c5)", White=" ANNA", Round="-", Annotator="Carl"), True),
        (pgn(Date="????.??.??").replace("\n", "\r\n"), True),
        (pgn("1. e4 e5 2. Nf3"), False),
        (pgn(FEN=chess.STARTING_FEN.replace("RNBQ", "1NBQ").replace("KQkq", "Kkq")), False),
        *((pgn(**{tag: "2"}), False) for tag in ("Black", "Round", "UTCTime", "Event")),
    ],
)
def test_a_game_is_known_by_its_moves_players_and_occasion(library, other, is_same):
    add(library)
    assert add_pgn(library, other).known == is_same


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        (Search(), [2, 1, 3, 4]),
        (Search("RETI"), [2]),
        (Search("anna sicilian"), [1]),
        (Search("100%"), [3]),
        (Search("%"), [3]),
        (Search("_"), []),
        (Search("' OR 1 --"), []),
        (Search("b20"), [1]),
        (Search(side="black"), [2]),
        (Search(outcome="win"), [2, 1]),
        (Search(outcome="loss"), [3]),
        (Search(outcome="draw"), []),
        (Search(since="2024-03-10"), [2]),
        (Search(until="2024-03"), [2, 1, 3]),
        (Search(since="1997", until="1997"), [3]),
    ],
)
def test_a_search_lists_the_newest_first(library, search, expected):
    add(library, "1. e4 c5", Date="2024.03.09", Result="1-0")
    add(library, White="Réti", Black="Anna", Date="2024.3.31", UTCTime="9:00:00", Result="0-1")
    add(library, Date="1997.??.15", Event="100% club", Black="Carl", Result="0-1")
    add(library, White="Dora", Black="Emil", Result="1/2-1/2")
    found = library.search(search)
    assert ([game["id"] for game in found["games"]], found["total"]) == (expected, len(expected))
    assert [game["id"] for game in library.search(search, offset=1, limit=1)["games"]] == expected[1:2]


@pytest.mark.parametrize("search", [Search(side="red"), Search(outcome="x"), Search(since="May"), Search("\ud800")])
def test_a_bad_search_is_refused(library, search):
    with pytest.raises(InputError):
        library.search(search)


def test_the_player_is_guessed_until_named(library):
    def sides():
        return [library.entry(game_id)["side"] for game_id in library.ids()]

    add(library)
    assert sides() == [None]
    add(library, White="Carl", Black="anna")
    assert sides() == ["white", "black"]
    library.set_names(["BELA", " "])
    assert (library.names(), sides()) == (["BELA"], ["black", None])
    library.set_side(2, chess.WHITE)
    assert sides() == ["black", "white"]


def test_a_deleted_game_leaves_nothing_and_its_id_is_not_used_again(library):
    game_id = add_reviewed(library, MISSED_MATE)
    library.keep_variation(game_id, line("d4"))
    assert library.delete([game_id, 99]) == 1
    for table in ("texts", "reviews", "summaries", "puzzles", "variations"):
        assert library.query(f"SELECT * FROM {table}") == []
    assert add(library) != game_id
    for method in (library.game, library.entry, library.review, library.ask_for_review):
        with pytest.raises(NotFoundError, match=f"no game {game_id}"):
            method(game_id)


def test_tried_lines_are_kept_and_exported_beside_the_review(library):
    game_id, played = add_reviewed(library, MISSED_MATE), "e4 e5 Bc4 Nc6 Qh5 Nf6 Qf3"
    for sans in ("e4 c5", "e4 c5 Nf3 d6", "e4", "e4 c5 Nf3", f"{played} Nd4", "d4"):
        library.keep_variation(game_id, line(sans))
    library.forget_variation(game_id, line("d4"))
    library.forget_variation(game_id, line("e4 c5 Nf3 d6"))
    with pytest.raises(InputError, match="illegal"):
        library.keep_variation(game_id, line("e4") * 2)
    with Library(library.path) as reopened:
        assert reopened.variations(game_id) == [line(f"{played} Nd4"), line("e4 c5 Nf3")]
        (text,) = games_pgn(reopened)
    (game,) = read_back(text)
    assert list(game.mainline_moves()) == line(played)
    assert game.next().variations[1].end().board().move_stack == line("e4 c5 Nf3")
    assert [each.end().san() for each in game.end().parent.variations] == ["Qf3", "Nd4", "Qxf7#"]
    assert "Blunder" in str(game.end())
    assert add_pgn(library, text).known == 1


def test_a_failed_transaction_stores_nothing(library):
    library.set_current_game("1. e4")

    def fail():
        with library.transaction():
            add(library)
            library.set_current_game(None)
            library.entry(99)

    with pytest.raises(NotFoundError):
        fail()
    assert (library.ids(), library.current_game()) == ([], "1. e4")
